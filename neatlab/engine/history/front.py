"""A run records its Pareto front as events, from which any past front can be read back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.core.documents import Score, Scored
from neatlab.engine.evaluation.objectives import SIZE, Objective
from neatlab.engine.evaluation.scores import Estimate


class FrontPoint(Scored):
    """A genome on the front, with its mean in each objective over its validation episodes.

    It plays with the input scaling of the `generation` in which it joined, and was last `scored`
    under that generation's rules. Once it has played a test, its first estimate is from those
    episodes.
    """

    genome: int
    generation: int
    scored: int
    estimates: list[Estimate]
    first_seed: int
    first_score: Score
    is_tested: bool = False  # it has played a whole test
    is_solved: bool = False

    @property
    def means(self) -> np.ndarray:
        return np.array([estimate.mean for estimate in self.estimates])


class FrontBegun(Event, kind="front begun"):
    """An empty front has begun, with these objectives. A sign of -1 says that less is better."""

    names: list[str]
    signs: list[int]

    def text(self, unit: str) -> str:
        return f"A front begins, of {self.names[0]} against {' and '.join(self.names[1:])}"


class FrontChanged(Event, kind="front changed"):
    """These genomes left the front, and these FrontPoints joined it or were scored again."""

    left: list[int]
    joined: list[dict[str, Any]]


class Front(NamedTuple):
    """The genomes that no other has beaten in every objective, with the highest score first."""

    objectives: Sequence[Objective] = ()
    points: Sequence[FrontPoint] = ()

    @property
    def names(self) -> list[str]:
        """Return the objectives' names. One that repeats an earlier name gets its number too."""
        given = [objective.name for objective in self.objectives]
        return [
            f"{name} {place + 1}" if name in given[:place] else name
            for place, name in enumerate(given)
        ]

    @property
    def means(self) -> np.ndarray:
        """Return a row for each point, with a column for each objective."""
        rows = [point.means for point in self.points]
        return np.reshape(rows, (len(self.points), len(self.objectives)))

    @property
    def merits(self) -> np.ndarray:
        """Return the means with the signs under which more is always better."""
        return self.means * [objective.sign for objective in self.objectives]

    @property
    def smallest_good(self) -> float:
        """Return the fewest connections that solve the task, or else those of the highest score.

        It is 0 unless the networks' size is an objective.
        """
        if not self.points or self.objectives[-1] != SIZE:
            return 0
        good = [point for point in self.points if point.is_solved] or self.points[:1]
        return min(point.means[-1] for point in good)

    def holding(self, points: Sequence[FrontPoint]) -> "Front":
        ordered = sorted(points, key=lambda point: (-point.estimates[0].mean, point.genome))
        return Front(self.objectives, ordered)

    def change_from(self, before: Sequence[FrontPoint]) -> list[Event]:
        """Return the event that makes this front of the points `before`, if they differ."""
        old = {point.genome: point for point in before}
        joined = [point for point in self.points if old.pop(point.genome, None) is not point]
        fields = [point.model_dump(mode="json", exclude_defaults=True) for point in joined]
        return [FrontChanged(left=list(old), joined=fields)] if old or joined else []


NO_FRONT = Front()


def front_at(events: Sequence[tuple[int, Event]], generation: float) -> Front | None:
    """Return the front as it stood after a generation, or None if the run had none."""
    newest: dict[int, dict[str, Any] | None] = {}
    for at, event in reversed(events):
        if at <= generation and isinstance(event, FrontChanged):
            for fields in event.joined:
                newest.setdefault(fields["genome"], fields)
            for genome in event.left:
                newest.setdefault(genome, None)
        elif at <= generation and isinstance(event, FrontBegun):
            points = [FrontPoint.model_validate(fields) for fields in newest.values() if fields]
            return Front(list(map(Objective, event.names, event.signs))).holding(points)
    return None
