"""A run's state is all that it carries from one generation to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.evaluation.scaling import INPUT_STATISTICS
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.self_play.hall import Hall
from neatlab.engine.stages.front import FrontState
from neatlab.engine.stages.keepers import KeeperState
from neatlab.engine.stages.learner import LearnerState
from neatlab.engine.stages.rankers import RankerState
from neatlab.engine.stages.schedule import ScheduleState
from neatlab.tasks.task import Spec


@dataclass(frozen=True)
class RunState:
    """A run's settings, the state of each stage, and its champion. It is never changed in place."""

    experiment: Experiment  # with the settings as they have been edited so far
    spec: Spec
    # Each stage's state:
    inputs: np.ndarray  # the scorer's INPUT_STATISTICS
    search: Any = None
    schedule: ScheduleState = field(default_factory=ScheduleState)
    ranker: RankerState = field(default_factory=RankerState)
    champion: RunChampion | None = None
    is_solved: bool = False  # whether the champion has solved the task
    learner: LearnerState = field(default_factory=LearnerState)
    hall: Hall = field(default_factory=Hall)  # the keeper's, in a task for two
    front: FrontState = field(default_factory=FrontState, kw_only=True)
    # The run's own:
    last: GenerationRecord | None = None
    fired: frozenset[int] = frozenset()  # the scheduled edits that have been made, by their index
    task_change: str | None = None  # a change to the task, for the next generation to log

    @classmethod
    def first(cls, experiment: Experiment, spec: Spec) -> Self:
        """Return the state before generation 0."""
        return cls(experiment, spec, np.zeros(len(spec.inputs), INPUT_STATISTICS))

    @property
    def generation(self) -> int:
        """Return the number of the generation to play next."""
        return self.last.generation + 1 if self.last else 0

    @property
    def seed(self) -> int:
        assert self.experiment.seed is not None
        return self.experiment.seed

    @property
    def champion_age(self) -> int:
        return self.generation - self.champion.record.promoted if self.champion else 0

    @property
    def keeper(self) -> KeeperState:
        return KeeperState(self.champion, self.is_solved, self.hall)

    @property
    def totals(self) -> Mapping[str, Any]:
        """Return the last generation's statistics, whose counts of steps are for the whole run."""
        return self.last.statistics if self.last else {}

    def total(self, statistic: str) -> Any:
        """Return a statistic that adds up over the run, such as `env_steps`."""
        return self.totals.get(statistic, 0)

    def current(self, key: str) -> Any:
        """Return a setting's value now, which the run may have adapted since the user set it."""
        mirrored = self.experiment.settings.declared[key].mirrors
        if self.last and mirrored in self.last.statistics:
            return self.last.statistics[mirrored]
        return self.experiment.settings[key]
