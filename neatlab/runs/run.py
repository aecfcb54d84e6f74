"""A `Run` is the one loop that the window, the command line, the Python API and studies drive."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.population import NOBODY
from neatlab.core.errors import EndlessEpisode, OutOfTime, SaveError
from neatlab.core.files import stem_as_text
from neatlab.core.streams import fresh_seed
from neatlab.engine import task_review
from neatlab.engine.agent import Agent, champion_agent
from neatlab.engine.editing import EditQueue, apply_edits, with_edits
from neatlab.engine.evaluation.evaluator import RandomnessDetected
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.evaluation.testing import require_code
from neatlab.engine.experiment import Experiment
from neatlab.engine.fitting import check_fit, check_founders
from neatlab.engine.generation import Generation, next_generation
from neatlab.engine.history.events import TaskChanged
from neatlab.engine.history.genome import Genome
from neatlab.engine.history.history import History
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.history.summary import Summary
from neatlab.engine.limits import LIMIT_KEYS
from neatlab.engine.person import BreedAgain, source_for
from neatlab.engine.score_source import ScoreSource
from neatlab.engine.self_tuning import tuned_to
from neatlab.engine.state import RunState
from neatlab.execution.executors import Executor
from neatlab.runs import stopping
from neatlab.runs.relearning import restore_learner
from neatlab.runs.rewind import restore_state
from neatlab.storage.ownership import outwait_readers
from neatlab.storage.run_file import RunFile
from neatlab.storage.run_writer import RunWriter
from neatlab.tasks.user.code import UserCode

Notify = Callable[[str], None]  # tells the user something that is no error

log_notice: Notify = logging.getLogger("neatlab").warning


class Run:
    """A run under way: its state, its history so far, and the writer of its file.

    One thread steps it. `edit` and `executor.cancel` may come from any other.
    """

    def __init__(
        self, state: RunState, source: ScoreSource, writer: RunWriter | None, notify: Notify
    ) -> None:
        self.state = state
        self.source = source
        self.writer = writer
        self.edits = EditQueue()
        self.history = History()
        self._keeps_history = True
        self.champion: Agent | None = None  # `state.champion`, ready to watch and to save
        self.limits = state.experiment.limits
        self.name = stem_as_text(writer.path) if writer else state.experiment.label
        self.is_testing = False
        self._notify = notify
        self._said: set[str] = set()
        self._champions_genome: Genome | None = None
        self._is_out_of_time = False
        self._learner_file: RunFile | None = None  # the next step restores the learner from it
        self._batch = writer.batch_lock if writer else nullcontext()

    @classmethod
    def start(
        cls,
        experiment: Experiment,
        source: ScoreSource | Executor,
        path: Path | None,
        notify: Notify = log_notice,
    ) -> Self:
        """Begin a run, with a fresh seed unless the experiment has one.

        An executor as the `source` plays the task's own episodes. With no `path` there is no file.
        """
        source = source_for(experiment, source) if isinstance(source, Executor) else source
        if experiment.seed is None:
            experiment = replace(experiment, seed=fresh_seed())
        source.executor.timeouts = stopping.timeouts(experiment.limits, None)
        spec = source.check(experiment)
        experiment = tuned_to(experiment, spec)
        check_fit(experiment, spec)
        check_founders(experiment, spec)
        writer = RunWriter(RunFile.create(path, experiment, spec)) if path else None
        run = cls(RunState.first(experiment, spec), source, writer, notify)
        run.take_edits_from(run.edits)
        run._say(*task_review.notices_of(spec))
        if writer:
            writer.add_stop_reason(None)
        return run

    @classmethod
    def resume(
        cls,
        file: RunFile,
        source: ScoreSource | Executor,
        code: UserCode | None = None,
        changes: Mapping[str, Any] | None = None,
        notify: Notify = log_notice,
    ) -> Self:
        """Go on with a stored run. `code` is what the user has loaded, and `changes` are edits."""
        source = source_for(file.experiment, source) if isinstance(source, Executor) else source
        writer = RunWriter(file)
        try:
            state = restore_state(file, writer.lineage)
            state = replace(state, experiment=state.experiment.with_code(code))
            require_code(state.experiment.task, state.spec)
            run = cls(state, source, writer, notify)
            run._load_from_file(file)
            run.take_edits_from(EditQueue({**file.pending_edits(), **(changes or {})}))
            source.executor.timeouts = stopping.timeouts(run.limits, state.last)
            run._commit_review(source.review_on_resume(state))
            writer.add_stop_reason(None)
            run.save()
        except BaseException:
            writer.abandon()
            raise
        return run

    @property
    def executor(self) -> Executor:
        return self.source.executor

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Check and queue edits to settings. Limits apply at once, and the rest next generation."""
        self.edits.add(changes)

    def take_edits_from(self, edits: EditQueue) -> None:
        """Use the caller's queue from now on. Edits that the run has accepted move into it."""
        with edits.lock:
            edits.waiting = {**self.edits.waiting, **edits.waiting}
            edits.attach(self._accept)
            self.edits = edits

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
        """Play until the run stops, and return the reason why it stopped."""
        for _ in self.evolve(before_each):
            pass
        return self.stop_reason() or "stopped"

    def step(self) -> GenerationRecord:
        """Play one generation. If that is cancelled or fails, the run stays as it was."""
        if self.writer and self.writer.failure:
            self.save()
        self.executor.timeouts = stopping.timeouts(self.limits, self.state.last)
        if self._learner_file:
            learner = restore_learner(self._learner_file, self.state, self.executor)
            self.state, self._learner_file = replace(self.state, learner=learner), None
        waiting = self.edits.waiting
        while (generation := self._play(waiting)) is None:
            waiting = self.edits.waiting
        self._commit_generation(generation, waiting)
        unit = self.state.spec.unit
        self._say(*(event.text(unit) for event in generation.record.events if event.is_notice))
        if not stopping.is_endless(self.state):
            is_last = self.stop_reason() is not None
            review = self.source.review_after_generation
            self._commit_review(review(self.state, generation.mismatched, is_last))
        return generation.record

    def stop_reason(self) -> str | None:
        if self._is_out_of_time:
            return "max_seconds"
        return stopping.stop_reason(self.state, self.limits, self.edits.waiting)

    def test_champion(self) -> Estimate | None:
        """Return the champion's test score, measuring it if needed. Evolution is not affected."""
        if self.champion is None or self.state.champion is None:
            return None
        if self.champion.test is None and not stopping.is_endless(self.state):
            try:
                test = self.source.test(self.state)
            except (EndlessEpisode, OutOfTime) as error:
                self._say(f"The champion has no test score. {error}")
                return None
            self.champion = replace(self.champion, test=test)
            if self.writer and test:
                self.writer.add_champion(self.state.champion.record, test)
        return self.champion.test

    def save(self) -> None:
        """Bring the run's file up to date, waiting for as long as other programs read it."""
        if self.writer:
            outwait_readers(self.writer.save, self.executor.stop, self._notify)

    def close(self, stop_reason: str) -> None:
        """End the workers and finish the file. After a SaveError it can be called again."""
        self.executor.close()
        if writer := self.writer:
            outwait_readers(lambda: writer.close(stop_reason), self.executor.stop, self._notify)

    def abandon(self) -> None:
        """Close the run without a last checkpoint, as a step may have been cut off halfway."""
        self.executor.close()
        if self.writer:
            self.writer.add_stop_reason("stopped")
            try:
                self.writer.save()
            finally:
                self.writer.abandon()

    def give_up_history(self) -> History:
        """Return the history, and stop adding to it. The caller adds the later records.

        The run can give no `summary` after this.
        """
        self._keeps_history = False
        return self.history

    def summary(self, stop_reason: str) -> Summary:
        path = self.writer.path if self.writer else None
        test = self.champion.test if self.champion else None
        return stopping.summarise(self.state, self.history, test, path, stop_reason)

    def _load_from_file(self, file: RunFile) -> None:
        self.history = History(file.records())
        if Feature.LEARNER in file.experiment.algorithm_type.features and len(self.history):
            self._learner_file = file
        self.name = file.meta()["name"]
        if self.state.champion:
            self.champion = file.champion().with_code(self.state.experiment.code)
            self._champions_genome = file.genome(self.state.champion.record.genome)

    def _accept(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """Check and store the queue's edits. Return those that wait for the next generation."""
        limits = {f"run.{field}": value for field, value in vars(self.limits).items()}
        edited = with_edits(self.state.experiment, {**limits, **changes}, self.state.spec)
        waiting = {key: edited.settings[key] for key in changes if key not in LIMIT_KEYS}
        self.limits = edited.limits
        self._is_out_of_time = False
        if self.writer:
            self.writer.add_meta(pending_edits=waiting, limits=vars(self.limits))
            with suppress(SaveError):  # the writer keeps it, and the next step reports the error
                self.writer.save()
        return waiting

    def _play(self, waiting: Mapping[str, Any]) -> Generation | None:
        """Play the next generation with these edits. Return None if it must begin again."""
        try:
            return next_generation(*apply_edits(self.state, waiting, self.source), self.source)
        except BreedAgain:
            return None
        except RandomnessDetected:
            self._commit_review(task_review.rescore_as_stochastic(self.state, self.executor))
            return next_generation(*apply_edits(self.state, waiting, self.source), self.source)

    def _commit_generation(self, generation: Generation, made: Mapping[str, Any]) -> None:
        state, population, record, outcome, _ = generation
        with self.edits.lock, self._batch:
            before = self.state
            self.state = state
            self.edits.remove(made)
            if self.writer:
                if state.spec is not before.spec:
                    self.writer.add_spec(record.generation, state.spec)
                self.writer.add_generation(generation)
                if made or before.task_change:
                    self.writer.add_meta(pending_edits=self.edits.waiting, task_change=None)
        if self._keeps_history:
            self.history.add(record)
        if outcome.results.new_champion != NOBODY:
            self._champions_genome = Genome.of(population, outcome.results.new_champion)
        if record.champion:
            self._update_champion_agent()

    def _commit_review(self, reviewed: RunState) -> None:
        """Adopt and store a state in which only the task and the champion's score may be new."""
        with self.edits.lock, self._batch:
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
