"""Compiles the engine's kernels into the cache, and a game's when it is first played. The window
has another process do it, and so stays responsive and quick to stop."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from neatlab.compiled import FOLDERS
from neatlab.errors import NeatlabError
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.replay.replay import Replay
from neatlab.runs.run import Run
from neatlab.source_digest import PACKAGE
from neatlab.tasks import probes
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.task import Backend, Task, episodes_of, new_heartbeat

ENGINE = "complete"
COMPILING = "Compiling the engine. This happens once, and takes about half a minute."

_loaded: set[tuple[str, str]] = set()  # algorithms and tasks whose kernels this process has


def is_warm(part: str = ENGINE) -> bool:
    """`part` may also be the name of a game's task."""
    try:
        return all(mark.exists() for mark in _marks(part))
    except OSError:
        return False


def warm_up() -> None:
    small = {"population.size": 4}
    floats = small | {"network.encoding": "float", "population.selection": "tournament"}
    for task, algorithm, changes in (
        ("snake", "neat", small),
        ("xor", "neat", small),
        ("snake", "ga", small),
        ("snake", "ga", floats),
    ):
        experiment = replace(Experiment.of(task, algorithm).changed(changes), seed=0)
        run = Run.start(experiment, Executor(), None)
        run.step()
        run.step()  # the first that breeds
        assert run.champion is not None
        Replay(experiment.task, run.champion.network, 0, 1)
    observe(np.zeros(1), np.zeros(1, SUMS))
    _mark_as_warm("snake")
    _mark_as_warm(ENGINE)


def load_kernels(experiment: Experiment) -> None:
    """Into this process, so that a run of the experiment is not timed for that."""
    task = experiment.task
    if (pair := (experiment.algorithm_name, task.name)) in _loaded:
        return
    _loaded.add(pair)
    sections = [section.name for section in experiment.algorithm_type.sections]
    own = {
        key: value
        for key, value in experiment.settings.items()
        if key.partition(".")[0] in sections
    }
    with suppress(NeatlabError):  # not all settings suit XOR
        on_xor = Experiment.of("xor", experiment.algorithm_name).changed(
            own | {"run.generations": 2, "run.keep_going": True}
        )
        Run.start(replace(on_xor, seed=0), Executor(), None, lambda _: None).finish()
    if task.backend is Backend.THREADS:
        warm_up_game(task)


def needs_warming(task: Task[Any]) -> bool:
    return task.backend is Backend.THREADS and not is_warm(task.name)


def warm_up_game(task: Task[Any]) -> None:
    spec = task.describe()
    networks = probes.networks(len(spec.inputs), len(spec.outputs))
    task.play(networks, episodes_of(np.arange(1), np.arange(1), 1), new_heartbeat())
    _mark_as_warm(task.name)


def _mark_as_warm(part: str) -> None:
    with suppress(OSError):  # without a cache, each process compiles for itself
        for mark in _marks(part):
            mark.touch()


def _marks(part: str) -> list[Path]:
    """A file in each of the cache's folders, which says that it holds all of that part."""
    return [folder / part for source, folder in FOLDERS.items() if PACKAGE in source.parents]


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # the window gets it too
        warm_up()
