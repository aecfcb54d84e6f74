"""Time the engine against neat-python on the same work: python benchmarks/speed.py [NAME...]"""

import tempfile
import time
import timeit
import tracemalloc
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import rival
from reporting import main, report

from neatlab.algorithms.results import EVALUATION, Results
from neatlab.algorithms.species.neat import Neat
from neatlab.engine.experiment import Experiment
from neatlab.execution.executors import Executor, executor_for
from neatlab.network.compilation import compile_networks, unscaled
from neatlab.runs.run import Run
from neatlab.storage.library import new_path
from neatlab.storage.presets import load_preset
from neatlab.tasks.gym import mujoco_setup
from neatlab.tasks.task import episodes_of

Tape = list[tuple[int, list[Any]]]  # each episode's seed and actions


def rate(experiment: Experiment, workers: int, generations: int, of: str) -> float:
    """Return how fast a recorded run's total `of` grows per second, after its first generation."""
    with tempfile.TemporaryDirectory() as folder:
        executor = executor_for(experiment.task, workers)
        run = Run.start(replace(experiment, seed=1), executor, Path(folder, "run"))
        run.step()
        before, began = run.state.total(of), time.perf_counter()
        for _ in range(generations):
            run.step()
        assert run.writer is not None
        run.writer.save()
        seconds = time.perf_counter() - began
        run.close("stopped")
    return (run.state.total(of) - before) / seconds


def xor() -> None:
    preset = load_preset("paper-xor")
    turns = [
        (rate(preset, 1, 100, "evaluations"), rival.xor_genomes_per_second(100)) for _ in range(5)
    ]
    ours, theirs = np.median(turns, axis=0)
    report("XOR with recording, genomes a second", ours, "neat-python", theirs)


def breeding() -> None:
    """Time breeding alone, with the compatibility threshold fixed at 3 in both libraries."""
    changes = {"population.size": 1000, "speciation.adapt": False}
    neat = Neat(Experiment.of("snake").changed(changes).settings, 14, 7)
    rng = np.random.default_rng(1)
    state, times = neat.begin((), rng), []
    for generation in range(11):
        began, selection_fitness = time.perf_counter(), rng.random(1000)
        results = Results(np.ones(1000, EVALUATION), np.zeros(0), selection_fitness, unscaled(14))
        state, _ = neat.tell(state, generation, results)
        state = neat.ask(state, generation + 1, (), rng)
        times.append(time.perf_counter() - began)
    ours, theirs = 1 / np.mean(times[1:]), 1 / rival.breeding_seconds(3)
    report("Breeding 1,000 genomes of 98 genes, generations a second", ours, "neat-python", theirs)


def snake() -> None:
    """Time the whole preset on one worker and on two, which take turns every 20 generations."""
    preset = replace(load_preset("snake"), seed=1)
    runs = [Run.start(preset, executor_for(preset.task, n), new_path("snake")) for n in (1, 2)]
    seconds = np.zeros(2)
    for end in range(20, preset.limits.generations + 1, 20):
        for which, run in enumerate(runs):
            began = time.perf_counter()
            while run.state.generation < end:
                run.step()
            run.save()
            seconds[which] += time.perf_counter() - began
        if end in (100, 500, preset.limits.generations):
            one, two = run.state.total("env_steps") / seconds
            report(f"{end:,} generations on two workers, moves a second", two, "one worker", one)
    for run in runs:
        run.close("generations")
    report("Its file, MB", run.writer.path.stat().st_size / 1e6)


def simulators() -> None:
    """Time a bare environment, one worker and two on the same episodes, taking turns 5 times."""
    for preset, changes, generations in (
        ("paper-lunar-lander", {}, 3),
        ("paper-half-cheetah", {"population.size": 100}, 1),
    ):
        experiment = replace(load_preset(preset).changed(changes), seed=1)
        tape = _taped(experiment, generations)
        rates = [
            [
                _bare(experiment, tape),
                *(rate(experiment, n, generations, "env_steps") for n in (1, 2)),
            ]
            for _ in range(5)
        ]
        bare, one, two = np.median(rates, axis=0)
        report(f"{preset} on one worker, steps a second", one, "bare", bare)
        report(f"{preset} on two workers, steps a second", two, "one worker", one)


def _taped(experiment: Experiment, generations: int) -> Tape:
    """Return the seeds and actions of the episodes that `rate` times."""
    tape: Tape = []

    class Taping(gymnasium.Wrapper):
        def reset(self, **options: Any) -> Any:
            tape.append((options["seed"], []))
            return super().reset(**options)

        def step(self, action: Any) -> Any:
            tape[-1][1].append(action)
            return super().step(action)

    mujoco_setup.route_warnings()
    id = experiment.settings["environment.id"]
    gymnasium.register("Taping", lambda: Taping(gymnasium.make(id)), max_episode_steps=1000)
    run = Run.start(experiment.changed({"environment.id": "Taping"}), Executor(), None)
    run.step()
    tape.clear()
    for _ in range(generations):
        run.step()
    del gymnasium.registry["Taping"]
    return tape


def _bare(experiment: Experiment, tape: Tape) -> float:
    """Return the steps per second of the stock environment, replayed with no network."""
    with closing(gymnasium.make(experiment.settings["environment.id"])) as environment:
        began = time.perf_counter()
        for seed, actions in tape:
            environment.reset(seed=seed)
            for action in actions:
                environment.step(action)
        return sum(len(actions) for _, actions in tape) / (time.perf_counter() - began)


def cluster() -> None:
    """Time the overhead of sending a batch of episodes to a local Dask cluster."""
    from distributed import LocalCluster

    preset = load_preset("cartpole")
    population = Neat(preset.settings, 4, 2).begin((), np.random.default_rng(1)).population
    task, compiled = preset.task, compile_networks(population.graphs, unscaled(4))
    episodes = episodes_of(np.arange(50), np.arange(1), 1)
    milliseconds = []
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as dask:
        for address in (dask.scheduler_address, None):
            with closing(executor_for(task, 2, address)) as executor:
                play = partial(executor.play, task, compiled, episodes)
                milliseconds.append(1000 * np.median(timeit.repeat(play, number=1, repeat=21)))
    remote, local = milliseconds
    report("50 one-step episodes on a cluster, milliseconds", remote, "local workers", local)


def scale() -> None:
    costs = []
    for size in (300, 3000):
        experiment = load_preset("snake").changed({"population.size": size})
        seconds = size / rate(experiment, 1, 5, "evaluations")
        tracemalloc.start()
        rate(experiment, 1, 5, "evaluations")
        costs.append((seconds * 1000, tracemalloc.get_traced_memory()[1] / 1e6))
        tracemalloc.stop()
    report("3,000 snakes, milliseconds a generation", costs[1][0], "300 snakes", costs[0][0])
    report("3,000 snakes, peak MB allocated", costs[1][1], "300 snakes", costs[0][1])


if __name__ == "__main__":
    main(xor, breeding, snake, simulators, cluster, scale)
