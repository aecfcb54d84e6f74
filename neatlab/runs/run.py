"""The one loop that the window, the command line, the Python API and studies all drive."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from neatlab.algorithms.algorithm import NOBODY
from neatlab.errors import EndlessEpisode, OutOfTime, SaveError
from neatlab.evaluation.evaluator import RandomnessDetected
from neatlab.evaluation.scaling import INPUT_STATISTICS
from neatlab.evaluation.scores import Estimate
from neatlab.evaluation.testing import fresh_seeds, play_test, require_code
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import LIMIT_KEYS, Experiment
from neatlab.files import stem_as_text
from neatlab.history.events import TaskChanged
from neatlab.history.genome import Genome
from neatlab.history.history import History
from neatlab.history.records import GenerationRecord
from neatlab.history.summary import Summary
from neatlab.replay.agent import Agent, champion_agent
from neatlab.runs import stopping, task_review
from neatlab.runs.generation import StepResult, play_generation
from neatlab.runs.rewind import restore_state
from neatlab.runs.state import RunState
from neatlab.storage.ownership import outwait_readers
from neatlab.storage.run_file import RunFile
from neatlab.storage.run_writer import RunWriter
from neatlab.streams import fresh_seed
from neatlab.tasks.user.code import UserCode

Notify = Callable[[str], None]  # tells the user something that is no error

log_notice: Notify = logging.getLogger("neatlab").warning


class Run:
    """A run under way: its state, its history so far, and the writer of its file.

    One thread steps it. `edit` and `executor.cancel` may come from any other.
    """

    def __init__(
        self, state: RunState, executor: Executor, writer: RunWriter | None, notify: Notify
    ) -> None:
        self.state = state
        self.executor = executor
        self.writer = writer
        self.history = History()
        self._keeps_history = True
        self.champion: Agent | None = None  # `state.champion`, ready to watch and to save
        self.limits = state.experiment.limits
        self.name = stem_as_text(writer.path) if writer else state.experiment.label
        self.is_testing = False
        self._notify = notify
        self._said: set[str] = set()
        self._champions_genome: Genome | None = None
        self._pending: dict[str, Any] = {}
        self._is_out_of_time = False
        self._guard = writer.batch_lock if writer else threading.RLock()

    @classmethod
    def start(
        cls,
        experiment: Experiment,
        executor: Executor,
        path: Path | None,
        notify: Notify = log_notice,
    ) -> Self:
        """A new run, with a fresh seed unless the experiment has one. No path, no file."""
        if experiment.seed is None:
            experiment = replace(experiment, seed=fresh_seed())
        executor.timeouts = stopping.timeouts(experiment.limits, None)
        spec = task_review.check_task(experiment, executor)
        experiment.check_fit(spec)
        experiment.check_founders(spec)
        writer = RunWriter(RunFile.create(path, experiment, spec)) if path else None
        state = RunState(experiment, spec, np.zeros(len(spec.inputs), INPUT_STATISTICS))
        run = cls(state, executor, writer, notify)
        run._say(*task_review.notices_of(spec))
        if writer:
            writer.add_stop_reason(None)
        return run

    @classmethod
    def resume(
        cls,
        file: RunFile,
        executor: Executor,
        code: UserCode | None = None,
        changes: Mapping[str, Any] | None = None,
        notify: Notify = log_notice,
    ) -> Self:
        """`code` is what the user has loaded, and `changes` are edits to go on with."""
        writer = RunWriter(file)
        try:
            state = restore_state(file, writer.lineage)
            state = replace(state, experiment=state.experiment.with_code(code))
            require_code(state.experiment.task, state.spec)
            run = cls(state, executor, writer, notify)
            run._load_from_file(file)
            run.edit(changes or {})
            executor.timeouts = stopping.timeouts(run.limits, state.last)
            run._commit_review(task_review.review_on_resume(state, executor))
            writer.add_stop_reason(None)
            run.save()
        except BaseException:
            writer.abandon()
            raise
        return run

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Check changes and store them now. They apply at the next generation; limits at once."""
        if not changes:
            return
        with self._guard:
            experiment = self.state.experiment
            pending = self._pending | experiment.live_changes(changes)
            limits = {f"run.{field}": value for field, value in vars(self.limits).items()}
            experiment = experiment.changed(limits | pending)
            experiment.check_fit(self.state.spec)
            self._pending = {key: value for key, value in pending.items() if key not in LIMIT_KEYS}
            self.limits = experiment.limits
            self._is_out_of_time = False
            if self.writer:
                self.writer.add_meta(pending_edits=self._pending, limits=vars(self.limits))
                with suppress(SaveError):  # it stays in the queue, and the next step reports it
                    self.writer.save()

    def evolve(self, before_each: Callable[[], None] = lambda: None) -> Iterator[GenerationRecord]:
        """Play generations until there is a reason to stop, and then test the champion."""
        while self.stop_reason() is None:
            before_each()
            try:
                record = self.step()
            except OutOfTime as error:
                self._is_out_of_time = True
                self._say(str(error))
                return
            yield record
        self.is_testing = True
        self.test_champion()

    def finish(self, before_each: Callable[[], None] = lambda: None) -> str:
        """Play to the end, and give the reason for it."""
        for _ in self.evolve(before_each):
            pass
        return self.stop_reason() or "stopped"

    def step(self) -> GenerationRecord:
        """Play one generation. If that is cancelled or fails, the run stays as it was."""
        if self.writer and self.writer.failure:
            self.save()
        self.executor.timeouts = stopping.timeouts(self.limits, self.state.last)
        pending = self._pending
        generation = self._play(pending)
        self._commit_generation(generation, pending)
        unit = self.state.spec.unit
        self._say(*(event.text(unit) for event in generation.record.events if event.is_notice))
        if not stopping.is_endless(self.state):
            mismatched = generation.mismatched
            is_last = self.stop_reason() is not None
            self._commit_review(
                task_review.review_after_generation(self.state, mismatched, is_last, self.executor)
            )
        return generation.record

    def stop_reason(self) -> str | None:
        if self._is_out_of_time:
            return "max_seconds"
        return stopping.stop_reason(self.state, self.limits, self._pending)

    def test_champion(self) -> Estimate | None:
        """The champion's test score. Made only to report, it changes nothing in the run."""
        if self.champion is None or self.state.champion is None:
            return None
        record = self.state.champion.record
        state = self.state
        can_test = state.experiment.task.can_play and not stopping.is_endless(state)
        if self.champion.test is None and can_test:
            seeds = fresh_seeds(state.seed, record.scored)
            network = self.champion.network
            try:
                test = play_test(self.executor, state.experiment.task, state.spec, network, seeds)
            except (EndlessEpisode, OutOfTime) as error:
                self._say(f"The champion has no test score. {error}")
                return None
            self.champion = replace(self.champion, test=test.estimate)
            if self.writer:
                self.writer.add_champion(record, test.estimate)
        return self.champion.test

    def save(self) -> None:
        """Bring the file up to date, however long others read it."""
        if self.writer:
            outwait_readers(self.writer.save, self.executor.stop, self._notify)

    def close(self, stop_reason: str) -> None:
        """End the workers and finish the file. After a SaveError it can be called again."""
        self.executor.close()
        if writer := self.writer:
            outwait_readers(lambda: writer.close(stop_reason), self.executor.stop, self._notify)

    def abandon(self) -> None:
        """Let go without a last checkpoint, when a step may have been cut off halfway."""
        self.executor.close()
        if self.writer:
            self.writer.add_stop_reason("stopped")
            try:
                self.writer.save()
            finally:
                self.writer.abandon()

    def give_up_history(self) -> History:
        """To a caller who adds the later records, and wants no `summary`."""
        self._keeps_history = False
        return self.history

    def summary(self, stop_reason: str) -> Summary:
        path = self.writer.path if self.writer else None
        test = self.champion.test if self.champion else None
        return stopping.summarise(self.state, self.history, test, path, stop_reason)

    def _load_from_file(self, file: RunFile) -> None:
        self.history = History(file.records())
        self.name = file.meta()["name"]
        self._pending = file.pending_edits()
        if self.state.champion:
            self.champion = file.champion().with_code(self.state.experiment.code)
            self._champions_genome = file.genome(self.state.champion.record.genome)

    def _play(self, pending: Mapping[str, Any]) -> StepResult:
        try:
            return play_generation(self.state, pending, self.executor)
        except RandomnessDetected:
            self._commit_review(task_review.rescore_as_stochastic(self.state, self.executor))
            return play_generation(self.state, pending, self.executor)

    def _commit_generation(self, generation: StepResult, applied: Mapping[str, Any]) -> None:
        state, record, outcome, population, _ = generation
        with self._guard:
            before = self.state
            self.state = state
            self._pending = {
                key: value
                for key, value in self._pending.items()
                if key not in applied or applied[key] is not value
            }
            if self.writer:
                if state.spec is not before.spec:
                    self.writer.add_spec(record.generation, state.spec)
                self.writer.add_generation(record, outcome, population, state.algorithm_state)
                if applied or before.task_change:
                    self.writer.add_meta(pending_edits=self._pending, task_change=None)
        if self._keeps_history:
            self.history.add(record)
        if outcome.crowned != NOBODY:
            self._champions_genome = Genome.of(population, outcome.crowned)
        if record.champion:
            self._update_champion_agent()

    def _commit_review(self, reviewed: RunState) -> None:
        """Take a state in which only the task, and with it the champion's score, may differ."""
        with self._guard:
            before = self.state
            self.state = reviewed
            if self.writer and reviewed.spec is not before.spec:
                self.writer.add_spec(reviewed.generation, reviewed.spec)
            if self.writer and reviewed.champion and reviewed.champion is not before.champion:
                self.writer.add_champion(reviewed.champion.record)
                self.writer.add_meta(task_change=reviewed.task_change)
        if reviewed.task_change and reviewed.champion is not before.champion:
            self._update_champion_agent()
            self._say(TaskChanged(change=reviewed.task_change).text(reviewed.spec.unit))
        self._say(*task_review.notices_of(reviewed.spec))

    def _update_champion_agent(self) -> None:
        state = self.state
        genome = self._champions_genome
        assert state.champion is not None
        assert genome is not None
        self.champion = champion_agent(
            state.champion, genome, state.experiment, state.spec, self.name
        )

    def _say(self, *notices: str) -> None:
        for notice in notices:
            if notice not in self._said:
                self._said.add(notice)
                self._notify(notice)
