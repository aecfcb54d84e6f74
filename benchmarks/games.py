"""Measure the games' speed on one core: python benchmarks/games.py [NAME...]

Each figure is the best of several tries in processor time, which other programs disturb little.
"""

import random
import runpy
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import rival
from bounce_env import BounceEnv
from reporting import main, report

from neatlab.api.script_code import ScriptCode
from neatlab.exchange.palette import species_colour
from neatlab.execution.executors import Executor
from neatlab.network.compilation import CompiledNetworks, compile_networks
from neatlab.network.network import Network
from neatlab.runs.run import Run
from neatlab.storage.champion_file import load_champion
from neatlab.tasks.games.kit.crowd import GameCrowd
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import Task, episodes_of

ROOT = Path(__file__).parent.parent
plain_games = runpy.run_path(str(ROOT / "tests" / "plain_games.py"))


def best_rate(work: Callable[[], int], tries: int = 7) -> float:
    """Return the best rate per CPU second of `work`, which returns how many units it did."""
    rates = []
    for _ in range(tries):
        began = time.process_time()
        rates.append(work() / (time.process_time() - began))
    return max(rates)


def steps_per_second(task: Task[Any], compiled: CompiledNetworks, seeds: int, limit: int) -> float:
    episodes = episodes_of(np.arange(len(compiled.unit_start) - 1), np.arange(seeds), limit)
    return best_rate(lambda: Executor().play(task, compiled, episodes).results["steps"].sum())


def snake() -> None:
    """Time the first release's Snake champion on 100, 4 and 1 episodes."""
    saved = load_champion(ROOT / "tests" / "fixtures" / "snake-champion.json")
    network = rival.network_like(saved.network)
    theirs = best_rate(lambda: sum(rival.play_snake(network) for _ in range(3)), 3)
    for episodes in (100, 4, 1):
        ours = steps_per_second(saved.task, saved.network.compiled, episodes, 10**6)
        report(f"Snake's champion × {episodes}, moves a second", ours, "neat-python", theirs)


def others() -> None:
    """Time each example champion on 100 seeds, and on one, which leaves seven vector lanes idle."""
    beginnings: dict[str, Callable[[Any], Any]] = {
        "race": lambda game: plain_games["Race"](game.settings, game.track_for(0)),
        "flappy": lambda game: plain_games["Flappy"](game.settings, _openings()),
        "maze": lambda game: plain_games["Maze"](game.settings),
        "double-pole": lambda game: plain_games["DoublePole"](game.settings),
    }
    for name, begin in beginnings.items():
        saved = load_champion(ROOT / "resources" / "champions" / f"{name}.json")
        limit = min(saved.spec.step_limit, 5000)
        theirs = _plain_rate(saved.task.game, begin, saved.network, min(limit, 1000))
        for episodes in (100, 1):
            ours = steps_per_second(saved.task, saved.network.compiled, episodes, limit)
            report(f"{name} × {episodes}, steps a second", ours, "neat-python", theirs)


def volley() -> None:
    """Time Volley with a network in each seat, against the plain version with neat-python's."""
    champion = _run_of("volley", {}, 400).champion
    assert champion is not None
    network, task = champion.network, champion.task.against(champion.network)
    activate = rival.network_like(network).activate

    def play() -> int:
        plain = plain_games["Volley"](task.settings, lambda: complex(random.uniform(-20, 20), 15))
        steps = 0
        while plain.ending is None and steps < 1000:
            plain.step([activate(plain.observe(seat)) for seat in (0, 1)])
            steps += 1
        return steps

    theirs = best_rate(play, 3)
    for episodes in (100, 1):
        ours = steps_per_second(task, network.compiled, episodes, champion.spec.step_limit)
        report(f"volley × {episodes}, both networks, steps a second", ours, "neat-python", theirs)


def _openings() -> list[float]:
    return [random.uniform(35, 65) for _ in range(102)]


def _plain_rate(game: Any, begin: Callable[[Any], Any], network: Network, limit: int) -> float:
    activate = rival.network_like(network).activate

    def play() -> int:
        plain, steps = begin(game), 0
        while plain.ending is None and steps < limit:
            outputs = activate(plain.observe())
            if game.is_continuous:
                plain.step([min(max(output, -1), 1) for output in outputs])
            else:
                plain.step(outputs.index(max(outputs)))
            steps += 1
        return steps

    return best_rate(play, 3)


def own() -> None:
    """Time an example user's game against its Gymnasium twin, on an evolved population."""
    game = runpy.run_path(str(ROOT / "examples" / "bounce.py"))["Bounce"]
    limit = {"environment.step_limit": game.step_limit}
    trained = _run_of(game, {}, 15)
    networks = _population(trained)
    ours = steps_per_second(trained.state.experiment.task, networks, 1, game.step_limit)
    task = _run_of(BounceEnv, limit, 0).state.experiment.task
    theirs = steps_per_second(task, networks, 1, game.step_limit)
    report("A user's game, one episode a genome, steps a second", ours, "as a class", theirs)


def _run_of(what: Any, changes: dict[str, Any], generations: int) -> Run:
    script = ScriptCode(())
    experiment = replace(script.experiment(what).changed(changes), seed=1)
    run = Run.start(experiment.with_code(script.code_for(experiment)), Executor(), None)
    for _ in range(generations):
        run.step()
    return run


def _population(run: Run) -> CompiledNetworks:
    state = run.state
    graphs = state.experiment.algorithm(state.spec).population(state.search).graphs
    return compile_networks(graphs, state.champion.network.scaling)


def crowds() -> None:
    """Time playing and drawing a whole generation over its first 300 steps."""
    for preset in ("race", "flappy", "maze-fitness", "snake", "creature"):
        run = _run_of(preset, {}, 15)
        state = run.state
        graphs = state.experiment.algorithm(state.spec).population(state.search).graphs
        best, size = state.champion.network, graphs.size
        networks = [Network(best.outputs, *graphs.graph(n), best.scaling) for n in range(size)]
        task = state.experiment.task
        crowd = task.crowd(networks[: task.largest_crowd], 0, 300)
        for canvas in (Canvas(670, 380, True), Canvas(1600, 900, True)):
            what = f"{len(crowd.states)} of {preset} at {canvas.width} × {canvas.height}"
            report(f"{what}, frames a second", _frames_per_second(crowd, canvas))


def _frames_per_second(crowd: GameCrowd, canvas: Canvas) -> float:
    colours = [species_colour(agent) for agent in range(len(crowd.states))]

    def show() -> int:
        for step in range(0, 300, 6):
            crowd.seek(step)
            crowd.draw(canvas, colours, 0)
        return 50

    return best_rate(show, 2)


if __name__ == "__main__":
    main(snake, others, volley, own, crowds)
