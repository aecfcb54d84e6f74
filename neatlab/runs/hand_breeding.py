"""The user can cross and mutate copies of a run's genomes, with that run's own operators."""

from collections.abc import Callable

import numpy as np

from neatlab.algorithms.birth import Birth, Numbering, Operators, Relative
from neatlab.core.errors import NeatlabError
from neatlab.runs.mutation import Mutation
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile

MOST_DRAWS = 500
# What a mutation can be asked for, in the words that follow "until".
WISHES: dict[str, Callable[[Mutation], bool]] = {
    "something changes": lambda mutation: not mutation.is_empty,
    "it gains a node": lambda mutation: bool(mutation.new.nodes),
    "it gains a connection": lambda mutation: bool(mutation.new_alone),
}


def operators_at(file: RunFile, generation: int) -> Operators | None:
    """Return a generation's crossover and mutation, with the rates that had adapted by then."""
    algorithm = file.experiment_at(generation).algorithm(file.spec)
    return algorithm.operators(rebuild_generation(file, generation).search, generation)


class HandBreeder:
    """A breeder for the user's own crosses. It never reuses the run's innovation numbers."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._numbering = Numbering()
        self._generations_seen = 0

    def follow(self, file: RunFile) -> None:
        """Skip the innovation numbers and node keys that the run has used since the last call."""
        count = file.generation_count()
        if count > self._generations_seen and (newest := operators_at(file, count - 1)):
            self._pass(*newest.numbering)
        self._generations_seen = count

    def cross(self, operators: Operators, one: Relative, other: Relative) -> Birth:
        """Cross two genomes. The fitter is the first parent, or `one` if either has no fitness."""
        parents = [other, one] if other.fitness > one.fitness else [one, other]
        return operators.cross(parents, self._rng)

    def mutate(self, operators: Operators, parent: Relative, until: str) -> tuple[Birth, int]:
        """Mutate until a condition in WISHES holds. Return the mutant and the number of tries."""
        for draws in range(1, MOST_DRAWS + 1):
            birth = operators.mutate(parent, self._numbering, self._rng)
            if WISHES[until](Mutation.of(birth)):
                innovation = birth.child.connections["innovation"].max(initial=-1)
                self._pass(int(innovation) + 1, int(birth.child.nodes["key"].max()) + 1)
                return birth, draws
        raise NeatlabError(
            f"Cannot mutate it until {until}: that did not happen in {MOST_DRAWS:,} draws. This "
            "generation's mutation settings make it too rare, or the network has no room for it."
        )

    def _pass(self, innovation: int, key: int) -> None:
        own = self._numbering
        self._numbering = Numbering(max(own.innovation, innovation), max(own.key, key))
