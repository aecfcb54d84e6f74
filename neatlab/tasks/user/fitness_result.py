"""This module checks what a user's fitness function returns for one network."""

from typing import Any, NamedTuple

from neatlab.core.behaviour import Measures, behaviour_from
from neatlab.core.errors import TaskError
from neatlab.tasks.task import as_number


class FitnessResult(NamedTuple):
    fitness: float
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
            return cls(checked_fitness(returned[0]), behaviour_from(returned[1], measures))
        hint = " To return a behaviour too, give neatlab.task its measures." if is_pair else ""
        return cls(checked_fitness(returned, hint))


def checked_fitness(fitness: object, hint: str = "") -> float:
    try:
        return as_number(fitness)
    except (TypeError, ValueError):
        message = f"A fitness must be one number, but it was {fitness!r:.60}.{hint}"
        raise TaskError(message) from None
