"""The run behind a script's population: its file, and the executor that lets the script score."""

import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from neatlab.algorithms.algorithm import Population
from neatlab.errors import FileError, SaveError, SettingsError
from neatlab.execution.compiling import announce_compiling
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.history.records import GenerationRecord
from neatlab.neat.checkpoint_file import Checkpoint
from neatlab.neat.translation import Translation
from neatlab.network.compilation import CompiledNetworks
from neatlab.runs.rewind import fork
from neatlab.runs.run import Run, log_notice
from neatlab.settings.declaration import Effect
from neatlab.storage.library import create_file
from neatlab.storage.run_file import RunFile
from neatlab.tasks.task import RESULT, Rollouts, Spec, Task

Scorer = Callable[[Population, CompiledNetworks], Sequence[float]]
_NOTES_HEADING = "From a neat-python script.\nThese parts of its config are not exact:"


class ScriptExecutor(Executor):
    """Asks the script for a generation's fitnesses. What the script raises passes unchanged."""

    score: Scorer

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec = spec

    def check(self, task: Task[Any], across_processes: bool = False) -> Spec:
        return self.spec

    def announce(self, population: Population, compiled: CompiledNetworks) -> None:
        self._population = population

    def play(self, task: Task[Any], compiled: CompiledNetworks, episodes: np.ndarray) -> Rollouts:
        results = np.ones(len(episodes), RESULT)
        results["fitness"] = results["score"] = self.score(self._population, compiled)
        return Rollouts(results)


class ScriptRun:
    """Its file is made by the first `open`. It can be closed, and opened again."""

    def __init__(self, seed: int, out: Path | None, checkpoint: Checkpoint | None = None) -> None:
        self.seed = seed
        self.file: RunFile | None = None
        self._out = out
        self._checkpoint = checkpoint
        self._run: Run | None = None
        announce_compiling(log_notice)

    @property
    def played(self) -> int:
        """How many generations the open run has."""
        assert self._run is not None
        return self._run.state.generation

    def open(self, translation: Translation) -> None:
        if self._run is not None:
            return
        self._executor = ScriptExecutor(translation.spec)
        experiment = replace(translation.experiment, seed=self.seed)
        if self.file is None and self._checkpoint is not None:
            self.file = _fork_at(self._checkpoint, experiment.label)
            experiment = _founded_by(self._checkpoint, experiment)
        if self.file is None:
            start = partial(Run.start, experiment, self._executor)
            self._run = create_file(start, self._out, experiment.label)
            assert self._run.writer is not None
            self.file = RunFile(self._run.writer.path)
            self._run.writer.add_meta(notes="\n".join([_NOTES_HEADING, *translation.notes]))
        else:
            _check_sizes(self.file.spec, translation.spec)
            self._run = Run.resume(self.file, self._executor)
        self._closer = weakref.finalize(self, _close_forgotten, self._run)
        self.follow(translation)

    def follow(self, translation: Translation) -> None:
        """Take the config's values from the next generation on, but for those of the first."""
        assert self._run is not None
        _check_sizes(self._run.state.spec, translation.spec)
        wanted = translation.experiment.settings
        current = self._run.state.experiment.settings
        live = (key for key, each in wanted.declared.items() if each.effect is not Effect.NEW_RUN)
        self._run.edit({key: wanted[key] for key in live if wanted[key] != current[key]})

    def step(self, score: Scorer) -> GenerationRecord:
        assert self._run is not None
        self._executor.score = score
        try:
            return self._run.step()
        finally:
            del self._executor.score  # it would keep the population, and so the file, open

    def save(self) -> None:
        if self._run is not None:
            self._run.save()

    def close(self, stop_reason: str) -> None:
        if self._run is not None:
            self._run.close(stop_reason)
            self._let_go()

    def abandon(self) -> None:
        """After an interruption, which may have come halfway through a step."""
        if self._run is not None:
            with suppress(SaveError):
                self._run.abandon()
            self._let_go()

    def _let_go(self) -> None:
        self._closer.detach()
        self._run = None


def _fork_at(checkpoint: Checkpoint, label: str) -> RunFile | None:
    """None if its run is gone, as on another machine, or cannot be rebuilt."""
    facts = checkpoint.facts
    try:
        file = RunFile(Path(facts.run))
        if file.id != facts.run_id:
            raise FileError(f"{file.path} is another run now.")
        forked = partial(fork, file, facts.run_generation, repeats_edits=False)
        return create_file(forked, None, label)
    except FileError as error:
        log_notice(f"A new run begins with the checkpoint's genomes, without its history. {error}")
        return None


def _founded_by(checkpoint: Checkpoint, experiment: Experiment) -> Experiment:
    networks = checkpoint.networks()
    best_first = (-checkpoint.fitness[:-1]).argsort(kind="stable")
    chosen = best_first[: experiment.settings["population.size"]]
    return replace(experiment, founders=tuple(networks[place] for place in chosen))


def _check_sizes(before: Spec, now: Spec) -> None:
    if (before.inputs, before.outputs) != (now.inputs, now.outputs):
        raise SettingsError(
            f"num_inputs and num_outputs cannot change: this population's networks have "
            f"{len(before.inputs)} and {len(before.outputs)}."
        )


def _close_forgotten(run: Run) -> None:
    try:
        run.close("generations")
    except SaveError as error:
        log_notice(str(error))
