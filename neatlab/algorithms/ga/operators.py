"""These operators cross and mutate the genetic algorithm's genomes, and explain each birth.

To learn who gave each bit, a parent of all zeros is crossed with one of all ones, with the same
random numbers.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.birth import BLEND, Birth, Inheritance, Numbering, Operators, Relative
from neatlab.algorithms.ga import variation
from neatlab.algorithms.ga.encoding import Encoding
from neatlab.algorithms.ga.harvest import CodedGenomes
from neatlab.algorithms.ga.settings import GaCrossoverSettings
from neatlab.algorithms.population import NOBODY


@dataclass(frozen=True)
class CodeOperators(Operators):
    """Crossover and mutation of coded genomes. Mutations repeat with the chance `threshold`."""

    encoding: Encoding
    crossover: GaCrossoverSettings
    step: float
    threshold: float

    def cross_pairs(
        self, codes: np.ndarray, pairs: np.ndarray, rng: Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return two children of each pair of parents, and a row of parents for each child."""
        if not self.crossover.enabled or len(codes) == 1:
            clones = pairs.ravel()
            return codes[clones], np.column_stack([clones, np.full(len(clones), NOBODY)])
        return self._spliced(codes, pairs, rng), pairs.repeat(2, axis=0)

    def mutate_codes(self, codes: np.ndarray, rng: Generator) -> None:
        if self.encoding.settings.encoding == "float":
            variation.change_weights(codes, self.threshold, self.encoding.bits, self.step, rng)
        else:
            variation.flip_bits(codes, self.threshold, self.encoding.bits, rng)

    def births(
        self, genomes: CodedGenomes, pairs: np.ndarray, elites: int, rng: Generator
    ) -> Callable[[int], Birth]:
        """Return a function that explains any child's birth.

        Call this before `cross_pairs`, since the function repeats it from a copy of `rng`.
        """
        start = deepcopy(rng)

        def birth(member: int) -> Birth:
            last = genomes.decoded(self.encoding)
            if member < elites:
                return Birth(Relative.of(last, member), "It is a founder, and has no parents.")
            child = member - elites
            rng = deepcopy(start)
            crossed, matings = self.cross_pairs(genomes.codes, pairs, rng)
            mutated = crossed.copy()
            self.mutate_codes(mutated, rng)
            mates = matings[child][matings[child] != NOBODY]
            parents = [Relative.of(last, mate) for mate in mates]
            if len(parents) == 1:
                return Birth.of_clone(self._decoded(mutated[child]), parents[0])
            marks = self._marks(len(pairs), deepcopy(start))[child]
            return self._crossed(parents, crossed[child], marks, mutated[child])

        return birth

    def cross(self, parents: Sequence[Relative], rng: Generator) -> Birth:
        marks = self._marks(1, deepcopy(rng))
        crossed = self._spliced(self._encoded(parents), np.array([[0, 1]]), rng)
        twin = rng.integers(2)
        return self._crossed(parents, crossed[twin], marks[twin], crossed[twin])

    def mutate(self, parent: Relative, numbering: Numbering, rng: Generator) -> Birth:
        codes = self._encoded([parent])
        inherited = Inheritance.from_one("Copy", self._decoded(codes[0]))
        self.mutate_codes(codes, rng)
        return Birth.of_clone(self._decoded(codes[0]), parent)._replace(inherited=inherited)

    def _spliced(self, codes: np.ndarray, pairs: np.ndarray, rng: Generator) -> np.ndarray:
        bits = self.encoding.bits
        stride = bits if self.encoding.settings.encoding == "float" else 1
        return variation.cross(codes, pairs, self.crossover.cuts, bits, stride, rng)

    def _marks(self, pairs: int, rng: Generator) -> np.ndarray:
        """Cross marker genomes, so that each child has a 1 for each bit from its second parent."""
        marked = np.repeat([[0], [2**self.encoding.bits - 1]], self.encoding.length, axis=1)
        return self._spliced(marked, np.tile([0, 1], (pairs, 1)), rng)

    def _crossed(
        self, parents: Sequence[Relative], crossed: np.ndarray, marks: np.ndarray, child: np.ndarray
    ) -> Birth:
        genes = self._decoded(crossed)
        donors = np.select([marks == 0, marks == 2**self.encoding.bits - 1], [0, 1], BLEND)
        links = len(genes.connections)
        node_donors = donors[links:] if len(donors) > links else np.zeros(len(genes.nodes), int)
        inherited = Inheritance(
            "Crossover", genes.nodes, genes.connections, node_donors, donors[:links], "bits of both"
        )
        method = "Its parents' genes were cut at the same places, and the pieces taken in turn."
        return Birth(self._decoded(child), method, parents, inherited)

    def _encoded(self, genomes: Sequence[Relative]) -> np.ndarray:
        return np.array([self.encoding.codes(each.nodes, each.connections) for each in genomes])

    def _decoded(self, codes: np.ndarray) -> Relative:
        return Relative(*self.encoding.graphs(codes[None]).graph(0))
