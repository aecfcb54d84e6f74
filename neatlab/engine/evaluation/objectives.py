"""A run's objectives are the task's own, and those that the settings trade its score against."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import Spec

# fmt: off


class ObjectiveSettings(Section, name="objectives", title="Objectives"):
    size: bool = setting(
        False, "Small networks",
        "Trade the score against the number of connections. The run keeps the best network of "
        "each size, on its Pareto front.", effect=Effect.FITNESS)
    pruning: float = setting(
        0.3, "Pruning",
        "The chance that a child loses a connection, while small networks are an objective.", 0, 1)
    behaviour: str = setting(
        "", "Behaviour to trade",
        "The name of one of the task's measures of behaviour, to trade the score against.",
        effect=Effect.FITNESS)
    prefer: Literal["less", "more"] = setting(
        "less", "Prefer", "Whether less of that behaviour is better, or more.",
        effect=Effect.FITNESS)

    @property
    def are_any(self) -> bool:
        return self.size or bool(self.behaviour)

    def unused(self) -> Iterator[str]:
        if not self.size:
            yield "pruning"
        if not self.behaviour:
            yield "prefer"

# fmt: on


class Objective(NamedTuple):
    name: str
    sign: int  # 1 if more is better, and -1 if less is


SIZE = Objective("connections", -1)


class Objectives(NamedTuple):
    """The objectives of a run, in order: the task's own, a behaviour, and the network's size."""

    settings: ObjectiveSettings
    spec: Spec

    @property
    def each(self) -> list[Objective]:
        settings = self.settings
        found = [Objective(name, 1) for name in self.spec.objectives or [self.spec.unit]]
        if settings.behaviour:
            found.append(Objective(settings.behaviour, 1 if settings.prefer == "more" else -1))
        if settings.size:
            found.append(SIZE)
        return found

    @property
    def are_several(self) -> bool:
        return bool(self.spec.objectives) or self.settings.are_any

    @property
    def signs(self) -> np.ndarray:
        return np.array([objective.sign for objective in self.each])

    def check(self) -> None:
        """Refuse a behaviour that the task does not measure."""
        name, measures = self.settings.behaviour, self.spec.measures
        if name and name not in measures:
            raise SettingsError(
                f'objectives.behaviour: {self.spec.title} does not measure "{name}". Choose one '
                f"of: {', '.join(measures)}."
            )

    def merits(self, scores: np.ndarray, measured: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Return a column for each objective, with the sign under which more is better.

        Each array has a row for each genome or episode. `measured` holds the task's measures of
        behaviour, and then its objectives after the score.
        """
        measures = list(self.spec.measures)
        columns = [scores, *measured[:, len(measures) :].T]
        if self.settings.behaviour:
            columns.append(measured[:, measures.index(self.settings.behaviour)])
        if self.settings.size:
            columns.append(sizes)
        return np.column_stack(columns).astype(float) * self.signs
