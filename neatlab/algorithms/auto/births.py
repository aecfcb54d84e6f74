"""How the learner's genomes came about, for the window to show."""

from collections.abc import Callable

from neatlab.algorithms.birth import Birth, Relative
from neatlab.algorithms.population import Population

CENTRE = (
    "It is the learner's centre: a moving average of the weights that the critic has taught by "
    "gradient. Nothing in it is random."
)
EXPLORER = "It is an explorer: the learner's newest weights, with noise on each of them."


def learner_births(
    evolved: Callable[[int], Birth] | None, population: Population, centre: int, last: Population
) -> Callable[[int], Birth]:
    """Return each member's birth. Those before the learner's `centre` were `evolved`."""

    def birth(member: int) -> Birth:
        if member < centre and evolved:
            return evolved(member)
        child = Relative.of(population, member)
        method = CENTRE if member == centre else EXPLORER
        ids = last.members["id"].tolist()
        if (parent := population.parents[member, 0]) not in ids:
            return Birth(child, method)
        return Birth.of_clone(child, Relative.of(last, ids.index(parent)))._replace(method=method)

    return birth
