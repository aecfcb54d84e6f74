"""Compiles every kernel into the cache. The window has another process do it, and so stays
responsive and quick to stop on a first launch."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from neatlab.compiled import FOLDERS
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.replay.replay import Replay
from neatlab.runs.run import Run
from neatlab.source_digest import PACKAGE
from neatlab.tasks.observed import SUMS, observe

COMPILING = "Compiling the engine. This happens once, and takes about half a minute."


def is_warm() -> bool:
    try:
        return all(mark.exists() for mark in _marks())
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
    with suppress(OSError):  # without a cache, each process compiles for itself
        for mark in _marks():
            mark.touch()


def _marks() -> list[Path]:
    """A file in each of the engine's cache folders, which says that the folder is full."""
    return [folder / "complete" for source, folder in FOLDERS.items() if PACKAGE in source.parents]


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # the window gets it too
        warm_up()
