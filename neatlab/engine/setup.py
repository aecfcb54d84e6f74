"""A setup holds the settings and the task that are in force during one generation."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from neatlab.algorithms.event import Event
from neatlab.engine.evaluation.objectives import Objectives
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.events import TaskChanged
from neatlab.engine.history.records import Edit
from neatlab.settings.declaration import Effect
from neatlab.tasks.task import Spec


class Setup(NamedTuple):
    """A generation's settings and task, and what changed just before it. Every stage gets this."""

    experiment: Experiment  # with the edits made
    spec: Spec
    generation: int
    edits: tuple[Edit, ...] = ()
    events: tuple[Event, ...] = ()
    changes_rules: bool = False  # older scores no longer hold
    changes_fitness: bool = False  # older fitness can no longer be compared with

    @classmethod
    def after(
        cls,
        edits: Sequence[Edit],
        events: Sequence[Event],
        experiment: Experiment,
        spec: Spec,
        generation: int,
    ) -> Self:
        """Return the setup after these edits and events, noting whether older scores still hold."""
        effects = {experiment.settings.declared[edit.key].effect for edit in edits}
        rules = Effect.RULES in effects or any(isinstance(each, TaskChanged) for each in events)
        fitness = rules or Effect.FITNESS in effects
        return cls(experiment, spec, generation, tuple(edits), tuple(events), rules, fitness)

    @property
    def seed(self) -> int:
        assert self.experiment.seed is not None
        return self.experiment.seed

    @property
    def objectives(self) -> Objectives:
        return Objectives(self.experiment.trades, self.spec)

    @property
    def edited(self) -> set[str]:
        """Return the keys of the settings that were edited just before this generation."""
        return {edit.key for edit in self.edits}
