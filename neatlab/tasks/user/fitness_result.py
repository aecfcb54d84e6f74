"""This module checks what a user's fitness function returns for one network."""

from typing import Any, NamedTuple

from neatlab.core.behaviour import Measures, behaviour_from
from neatlab.core.errors import TaskError
from neatlab.tasks.objectives import score_and_objectives
from neatlab.tasks.task import as_number


class FitnessResult(NamedTuple):
    fitness: float
    objectives: dict[str, float]  # empty unless there are several, of which `fitness` is the first
    behaviour: Any = ()

    @classmethod
    def of(cls, returned: Any, measures: Measures) -> "FitnessResult":
        """Check a returned fitness, or a (fitness, behaviour) pair if the task has measures."""
        is_pair = isinstance(returned, tuple | list) and len(returned) == 2
        if measures and not is_pair:
            raise TaskError(
                f"With measures, a network needs (fitness, behaviour), but got {returned!r:.60}."
            )
        if measures:
            behaviour = behaviour_from(returned[1], measures)
            return cls(*score_and_objectives(returned[0], "fitness"), behaviour)
        try:
            return cls(*score_and_objectives(returned, "fitness"))
        except TaskError as error:
            hint = " To return a behaviour too, give neatlab.task its measures." * is_pair
            raise TaskError(f"{error}{hint}") from None


def checked_fitness(fitness: object) -> float:
    try:
        return as_number(fitness)
    except (TypeError, ValueError):
        raise TaskError(f"A fitness must be one number, but it was {fitness!r:.60}.") from None
