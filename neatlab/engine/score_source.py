"""A run's scores come from a source: the task's own episodes, or a user's script."""

from abc import ABC, abstractmethod
from dataclasses import replace

from neatlab.engine import task_review
from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.evaluation.testing import fresh_seeds, play_test
from neatlab.engine.experiment import Experiment
from neatlab.engine.setup import Setup
from neatlab.engine.stages.keepers import TrainingKeeper, ValidatingKeeper
from neatlab.engine.stages.scorer import EpisodeScorer
from neatlab.engine.stages.self_play import SelfPlayKeeper
from neatlab.engine.stages.stage import Scorer
from neatlab.engine.state import RunState
from neatlab.execution.executors import Executor
from neatlab.tasks.task import Spec


class ScoreSource(ABC):
    """A score source lasts for a whole run, and gives each generation its scorer and its keeper.

    These defaults suit a source that can give nothing but training scores.
    """

    def __init__(self, executor: Executor) -> None:
        self.executor = executor

    @abstractmethod
    def check(self, experiment: Experiment, before: Spec | None = None) -> Spec:
        """Describe the task. After an edit, its inputs and outputs must be those of `before`."""

    @abstractmethod
    def scorer(self, setup: Setup, state: RunState) -> Scorer: ...

    def keeper(self, setup: Setup, state: RunState) -> TrainingKeeper:
        return TrainingKeeper(setup, state.keeper)

    def review_on_resume(self, state: RunState) -> RunState:
        """Return the state with any change that the task has undergone since the run was saved."""
        spec = self.check(state.experiment, state.spec)
        return state if spec == state.spec else replace(state, spec=spec)

    def review_after_generation(
        self, state: RunState, mismatched: RunChampion | None, is_last: bool
    ) -> RunState:
        """Return the state with any change that the task has undergone during the run."""
        return state

    def test(self, state: RunState) -> Estimate | None:
        """Return the champion's score on fresh episodes, or None if there can be none."""
        return None


class TaskEpisodes(ScoreSource):
    """A score source that plays the task's own episodes, for training, validation and tests."""

    def check(self, experiment: Experiment, before: Spec | None = None) -> Spec:
        if before is None:
            return task_review.check_task(experiment, self.executor)
        return task_review.check_task_again(experiment, before, self.executor)

    def scorer(self, setup: Setup, state: RunState) -> Scorer:
        return EpisodeScorer(setup, state.inputs, task_review.evaluator_of(state, self.executor))

    def keeper(self, setup: Setup, state: RunState) -> TrainingKeeper:
        kind = SelfPlayKeeper if setup.experiment.task.seats == 2 else ValidatingKeeper
        return kind(
            setup, state.keeper, state.totals, task_review.evaluator_of(state, self.executor)
        )

    def review_on_resume(self, state: RunState) -> RunState:
        return task_review.review_on_resume(state, self.executor)

    def review_after_generation(
        self, state: RunState, mismatched: RunChampion | None, is_last: bool
    ) -> RunState:
        return task_review.review_after_generation(state, mismatched, is_last, self.executor)

    def test(self, state: RunState) -> Estimate | None:
        assert state.champion is not None
        seeds = fresh_seeds(state.seed, state.champion.record.scored)
        task, network = state.experiment.task, state.champion.network
        return play_test(self.executor, task, state.spec, network, seeds).estimate
