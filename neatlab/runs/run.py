"""The loop that the window, the command line and the Python API all drive."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from neatlab.evaluation.executors import Executor
from neatlab.evaluation.scores import Estimate, tested
from neatlab.evolution.algorithm import NOBODY
from neatlab.runs.experiment import LIMIT_KEYS, Experiment
from neatlab.runs.generation import RunState, described_again, play_generation
from neatlab.runs.history import History
from neatlab.runs.player import Player
from neatlab.runs.recorder import Recorder
from neatlab.runs.records import Record
from neatlab.runs.rewind import restored
from neatlab.runs.run_file import RunFile, crowned_player
from neatlab.runs.run_format import Genome
from neatlab.runs.summary import STOP_REASONS, ChampionSummary, Summary
from neatlab.streams import fresh_seed
from neatlab.tasks.observed import SUMS


class Run:
    """One thread steps it. `edit` and `executor.cancel` may come from any other."""

    def __init__(self, state: RunState, executor: Executor, recorder: Recorder | None) -> None:
        self.state, self.executor, self.recorder = state, executor, recorder
        self.history = History()
        self.champion: Player | None = None
        self.limits = state.experiment.limits
        self.name = recorder.path.stem if recorder else state.experiment.label
        self._crowned: Genome | None = None
        self._asked: dict[str, Any] = {}
        self._guard = threading.Lock()
        if recorder:
            recorder.note(stop_reason=None)

    @classmethod
    def start(cls, experiment: Experiment, executor: Executor, path: Path | None) -> Self:
        """A new run, with a fresh seed unless the experiment has one. No path, no file."""
        if experiment.seed is None:
            experiment = replace(experiment, seed=fresh_seed())
        executor.allow_silence(experiment.limits.hang_seconds)
        spec = executor.describe(experiment.task)
        experiment.check_fit(spec)
        experiment.check_founders(spec)
        recorder = Recorder(RunFile.create(path, experiment, spec).path) if path else None
        return cls(RunState(experiment, spec, np.zeros(len(spec.inputs), SUMS)), executor, recorder)

    @classmethod
    def resume(cls, file: RunFile, executor: Executor) -> Self:
        recorder = Recorder(file.path)
        try:
            state = restored(file, recorder.lineage)
            executor.allow_silence(state.experiment.limits.hang_seconds)
            described_again(state.experiment, state.spec, executor)
            run = cls(state, executor, recorder)
            recorder.save()
        except BaseException:
            recorder.abandon()
            raise
        run.history, run.name = History(file.records()), file.meta()["name"]
        if state.champion:
            run.champion, run._crowned = file.champion(), file.genome(state.champion.title.genome)
        return run

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Check changes now, and apply them at the next generation. Limits apply at once."""
        with self._guard:
            experiment = self.state.experiment
            asked = self._asked | experiment.live_changes(changes)
            limits = {f"run.{field}": value for field, value in vars(self.limits).items()}
            experiment = experiment.changed(limits | asked)
            experiment.check_fit(self.state.spec)
            self._asked = {key: value for key, value in asked.items() if key not in LIMIT_KEYS}
            self.limits = experiment.limits
        self.executor.allow_silence(self.limits.hang_seconds)
        if self.recorder and LIMIT_KEYS & set(changes):
            self.recorder.note(limits=vars(self.limits))

    def step(self) -> Record:
        """Play one generation. If that is cancelled or fails, the run stays as it was."""
        if self.recorder and self.recorder.failure:
            self.recorder.save()
        before, asked = self.state, self._asked
        step = play_generation(before, asked, self.executor)
        self.state = step.state
        self._forget(asked)
        if self.recorder:
            self.recorder.add(step, None if self.state.spec is before.spec else self.state.spec)
        self.history.add(step.record)
        if step.outcome.crowned != NOBODY:
            self._crowned = Genome.of(step.population, step.outcome.crowned)
        if step.record.title and self.state.champion and self._crowned:
            context = self.state.experiment, self.state.spec, self.name
            self.champion = crowned_player(self.state.champion, self._crowned, *context)
        return step.record

    def __iter__(self) -> Iterator[Record]:
        """Generations until the run has a reason to stop."""
        while self.stop_reason() is None:
            yield self.step()

    def stop_reason(self) -> str | None:
        last, limits = self.state.last, self.limits
        if last is None:
            return None
        reached = {
            "solved": last.solved and not limits.keep_going,
            "finished": last.ending and not limits.keep_going,
            "generations": 0 < limits.generations <= self.state.generation,
            "max_steps": 0 < limits.max_steps <= last.statistics["env_steps"],
            "max_seconds": 0 < limits.max_seconds <= last.statistics["seconds"],
        }
        return next((reason for reason, holds in reached.items() if holds), None)

    def test(self) -> Estimate | None:
        """The champion's test score. Made only to report, it changes nothing in the run."""
        if self.champion is None or self.state.champion is None:
            return None
        if self.champion.test is None:
            scored = self.state.champion.title.scored
            test = tested(self.state.arena(self.executor), self.champion.network, scored)
            self.champion = replace(self.champion, test=test)
            if self.recorder:
                self.recorder.add_test(scored, test)
        return self.champion.test

    def close(self, stop_reason: str) -> None:
        """End the workers and finish the file. After a SaveError it can be called again."""
        self.executor.close()
        if self.recorder:
            self.recorder.close(stop_reason)

    def abandon(self) -> None:
        """Let go without a last checkpoint, when a step may have been cut off halfway."""
        self.executor.close()
        if self.recorder:
            self.recorder.note(stop_reason="stopped")
            self.recorder.save()
            self.recorder.abandon()

    def summary(self, stop_reason: str) -> Summary:
        state, test = self.state, self.champion.test if self.champion else None
        solved = bool(state.last and state.last.solved)
        if test and state.experiment.episodes.solved_by == "test":
            solved = solved or test.reaches(state.spec.threshold)
        best = self.history.series("best_fitness")
        ending = state.last.ending if state.last and stop_reason == "finished" else None
        has_harvest = state.experiment.settings.get("harvest.enabled")
        return Summary(
            run=str(self.recorder.path) if self.recorder else None,
            seed=state.seed,
            stop_reason=stop_reason,
            message=ending or STOP_REASONS[stop_reason],
            solved=solved,
            generations=state.generation,
            evaluations=state.total("evaluations"),
            env_steps=state.total("env_steps"),
            seconds=state.total("seconds"),
            best_fitness=np.nanmax(best) if np.isfinite(best).any() else None,
            champion=ChampionSummary.of(self.champion) if self.champion else None,
            harvest=self.history.harvest() if has_harvest else None,
        )

    def _forget(self, applied: Mapping[str, Any]) -> None:
        with self._guard:
            self._asked = {
                key: value
                for key, value in self._asked.items()
                if key not in applied or applied[key] != value
            }
