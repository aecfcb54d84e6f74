"""Warming up compiles the kernels of algorithms and games into the cache, ahead of their use.

The window has another process do it, and so stays responsive and quick to stop.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.compiled import FOLDERS
from neatlab.core.errors import SettingsError
from neatlab.core.source_digest import PACKAGE
from neatlab.engine.experiment import Experiment
from neatlab.engine.learning.actions import Actions
from neatlab.engine.learning.buffer import ReplayBuffer
from neatlab.engine.learning.training import Networks, Sizes, trained
from neatlab.engine.person import CLICKS
from neatlab.execution.executors import Executor, rehearse
from neatlab.network.compilation import unscaled
from neatlab.network.network import Network
from neatlab.replay.replay import Replay
from neatlab.runs.run import Run
from neatlab.storage.presets import load_preset
from neatlab.tasks.observed import SUMS, observe
from neatlab.tasks.patterns.painting import paint
from neatlab.tasks.task import Backend, Trajectory
from neatlab.tasks.xor import Xor

FIRST_PRESET = "snake"  # the one that the window begins with
LEARNER = "learner"
SMALL = {"population.size": 8, "episodes.validation": 2}
# Kernels that are imported later are left out, since the process that warms up never marks those.
_MARKED = [folder for source, folder in FOLDERS.items() if PACKAGE in source.parents]


def is_warm() -> bool:
    """Return whether `warm_up` has nothing left to compile."""
    return all(map(_has_mark, (*ALGORITHMS, FIRST_PRESET, LEARNER)))


def is_warm_for(experiment: Experiment) -> bool:
    task = experiment.task
    is_game = task.backend is Backend.THREADS
    parts = experiment.algorithm_name, *[task.name] * is_game, *[LEARNER] * experiment.learns
    return all(map(_has_mark, parts))


def warm_up() -> None:
    """Compile the kernels of the window's first preset, and then those of every algorithm."""
    warm_up_for(load_preset(FIRST_PRESET))
    for algorithm in ALGORITHMS:
        warm_up_for(Experiment.general(Xor.name, algorithm))
    _warm_up_learner()


def warm_up_for(experiment: Experiment, stop: threading.Event | None = None) -> None:
    """Compile the kernels of an experiment's algorithm, and of any built-in game it plays."""
    task = experiment.task
    is_game = task.backend is Backend.THREADS
    if is_game and not _has_mark(task.name):
        rehearse(task)
        _mark_as_warm(task.name)
    if task.is_scored_by_person and not _has_mark(experiment.algorithm_name):
        clicked = experiment.changed({CLICKS: [[0, 1], [0]]})
        paint(_breed(replace(clicked, seed=0, founders=(), schedule=()), stop), 1)
        _mark_as_warm(experiment.algorithm_name)
    if not _has_mark(experiment.algorithm_name):
        for variant in _variants(task.name if is_game else Xor.name, experiment.algorithm_name):
            with suppress(SettingsError):  # not every variant suits the task
                _breed(variant, stop)
        observe(np.zeros(1), np.zeros(1, SUMS))
        _mark_as_warm(experiment.algorithm_name)
    if experiment.learns:
        _warm_up_learner()


def _warm_up_learner() -> None:
    if not _has_mark(LEARNER):
        spec = Experiment.of(Xor.name).task.describe()
        buffer = ReplayBuffer(spec)
        buffer.add(
            Trajectory(np.zeros((1, 2)), np.zeros((1, 1)), np.zeros((1, 1)), np.zeros(1), True)
        )
        sizes, rng = Sizes(2, 1, Actions.of(spec.action_space)), np.random.default_rng(0)
        trained(Networks.first(sizes, rng), sizes, buffer, unscaled(2), 1, rng)
        _mark_as_warm(LEARNER)


def _variants(task: str, algorithm: str) -> Iterator[Experiment]:
    """Yield small experiments that between them use every option of an algorithm's settings."""
    for base in (Experiment.general(task, algorithm), Experiment.of(task, algorithm)):
        sections = base.algorithm_type.sections
        declared = [each for section in sections for each in section.declared.values()]
        small = {key: value for key, value in SMALL.items() if key in base.settings}
        for change in ({}, *({each.key: choice} for each in declared for choice in each.choices)):
            with suppress(SettingsError):  # not every choice goes with the other settings
                yield replace(base.changed(small | change), seed=0)


def _breed(experiment: Experiment, stop: threading.Event | None) -> Network:
    """Play two generations and a replay, and return the champion's network."""
    run = Run.start(experiment, Executor(stop=stop), None, notify=lambda _: None)
    run.step()
    run.step()  # the first that breeds
    assert run.champion is not None
    Replay(experiment.task, run.champion.network, 0, 1)
    return run.champion.network


def _has_mark(part: str) -> bool:
    try:
        return all(mark.exists() for mark in _marks(part))
    except OSError:
        return False


def _mark_as_warm(part: str) -> None:
    with suppress(OSError):  # without a cache, each process compiles for itself
        for mark in _marks(part):
            mark.touch()


def _marks(part: str) -> list[Path]:
    """Return the files, one in each cache folder, that mark an algorithm or game as compiled."""
    return [folder / part for folder in _MARKED]


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # the window gets it too
        warm_up_for(load_preset(FIRST_PRESET))
        print("The first preset is ready.", flush=True)
        if sys.platform != "win32":
            os.nice(19)
        warm_up()
