"""A run between two generations."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neatlab.evaluation.champion import Incumbent
from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.novelty import NO_BEHAVIOURS
from neatlab.evaluation.scaling import scaling_of
from neatlab.execution.executors import Executor
from neatlab.experiments.experiment import Experiment
from neatlab.history.records import GenerationRecord
from neatlab.tasks.task import Spec


@dataclass(frozen=True)
class RunState:
    """Its experiment holds the settings as edited so far."""

    experiment: Experiment
    spec: Spec
    observed: np.ndarray  # the INPUT_STATISTICS of each input, over all training
    algorithm_state: Any = None
    champion: Incumbent | None = None
    is_solved: bool = False  # by that champion
    last: GenerationRecord | None = None
    fired: frozenset[int] = field(default_factory=frozenset)  # the schedule's entries so far
    task_change: str | None = None  # one that was noticed, and that the next generation logs
    archive: np.ndarray = field(default_factory=NO_BEHAVIOURS.copy)  # novelty's past behaviours

    @property
    def generation(self) -> int:
        """The one to play next."""
        return self.last.generation + 1 if self.last else 0

    @property
    def seed(self) -> int:
        assert self.experiment.seed is not None
        return self.experiment.seed

    def total(self, statistic: str) -> Any:
        return self.last.statistics.get(statistic, 0) if self.last else 0

    def current(self, key: str) -> Any:
        """A setting's value now, which the run itself may have moved."""
        mirrored = self.experiment.settings.declared[key].mirrors
        if self.last and mirrored in self.last.statistics:
            return self.last.statistics[mirrored]
        return self.experiment.settings[key]

    def input_scaling(self) -> np.ndarray:
        """For the next generation. A run that began from champions keeps the first one's."""
        if founders := self.experiment.founders:
            return founders[0].scaling
        return scaling_of(self.observed, self.experiment.episodes.scale_inputs)

    def evaluator(self, executor: Executor) -> Evaluator:
        return Evaluator(
            self.experiment.task, self.spec, self.experiment.episodes, executor, self.seed
        )
