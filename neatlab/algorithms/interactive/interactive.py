"""Interactive evolution breeds from the genomes that a person has picked, as Picbreeder does.

It has NEAT's genes, crossover and mutation, but no species: the person keeps up the variety.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Feature, Featured, Report
from neatlab.algorithms.birth import Birth, Numbering
from neatlab.algorithms.genes.births import ClassicOperators, classic_births, fresh_innovations
from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.founding import first_population
from neatlab.algorithms.genes.rates import NumberMutation, Rates
from neatlab.algorithms.genes.settings import NetworkSettings
from neatlab.algorithms.interactive.founding import (
    numbering_after,
    random_activation,
    random_pattern,
)
from neatlab.algorithms.population import (
    NOBODY,
    Population,
    newborn,
    offspring_identities,
    orphans,
)
from neatlab.algorithms.results import Results
from neatlab.network.activations import SINE
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.declaration import Effect, Section, setting

SMALLEST_STEP, LARGEST_STEP = 0.09, 1.5  # of a weight, at the two ends of the slider
CROSSED = 0.6  # the share of children that have two parents, if several were picked
MOST_HIDDEN, MOST_CONNECTIONS = 40, 160  # a larger network would be slow to draw


# fmt: off
class GridSettings(Section, name="population", title="Population"):
    size: int = setting(
        15, "Size", "How many pictures each generation has.", 4, 40, effect=Effect.NEW_RUN)


class InteractiveSettings(Section, name="interactive", title="Breeding"):
    change: float = setting(
        0.5, "Change",
        "How much children differ from their parents, from small changes at 0 to wild ones at 1.",
        0, 1, common=True)
# fmt: on


class InteractiveState(NamedTuple):
    population: Population
    numbering: Numbering
    next_id: int
    picked: np.ndarray = np.zeros(0, np.int64)  # the members that are to breed


class Interactive(Algorithm[InteractiveState]):
    name = "interactive"
    title = "interactive evolution"
    sections = (InteractiveSettings, GridSettings)
    state_type = InteractiveState
    features = frozenset({Feature.GROWTH, Feature.PICKS})
    selects_by_fitness = False

    def genes_each(self) -> int:
        return len(random_pattern(self.inputs, self.outputs, np.random.default_rng(0))[1])

    def misfit(self, founder: Network) -> str | None:
        is_recurrent = founder.connections["recurrent"].any()
        return "it has recurrent connections, which a pattern cannot have" if is_recurrent else None

    def begin(self, founders: Sequence[Network], rng: Generator) -> InteractiveState:
        size = self.settings.of(GridSettings).size
        if founders:
            population, innovations = first_population(
                size, founders, NetworkSettings(), self._rates(0), rng
            )
            return InteractiveState(population, Numbering(*innovations.contents()[1:]), size)
        graphs = Graphs.of([random_pattern(self.inputs, self.outputs, rng) for _ in range(size)])
        population = Population(newborn(0, size, 0), orphans(size), graphs)
        return InteractiveState(population, numbering_after(self.inputs, self.outputs), size)

    def ask(
        self, state: InteractiveState, generation: int, edited: Collection[str], rng: Generator
    ) -> InteractiveState:
        """Keep each picked genome in its place, and fill the other places with their children."""
        parents, numbering = state.population, state.numbering
        matings = _matings(state.picked, parents.size, rng)
        is_kept = np.isin(np.arange(parents.size), state.picked) & (
            len(state.picked) < parents.size
        )
        children: list[Graphs] = []
        births: list[Callable[[int], Birth]] = []
        # Each child has a stream of its own, so the slider changes it by degrees.
        for place, own in enumerate(rng.spawn(parents.size)):
            rates = self._rates(generation, random_activation(own))
            innovations = fresh_innovations(numbering)
            recipe = matings[place, None], is_kept[place, None], rates, innovations, own
            if self.trace:
                births.append(classic_births(parents, *recipe))
            children.append(breed(parents.graphs, *recipe))
            numbering = Numbering(*innovations.contents()[1:])
        if self.trace:
            self.trace.births = lambda member: births[member](0)
        members, parent_ids = offspring_identities(
            parents.members, parents.parents, matings, is_kept, state.next_id, generation
        )
        population = Population(members, parent_ids, Graphs.joined(children))
        return InteractiveState(population, numbering, state.next_id + parents.size)

    def population(self, state: InteractiveState) -> Population:
        return state.population

    def tell(
        self, state: InteractiveState, generation: int, results: Results
    ) -> tuple[InteractiveState, Report]:
        picked = np.flatnonzero(results.selection_fitness == results.selection_fitness.max())
        featured = [Featured(member, 0) for member in picked.tolist()]
        return state._replace(picked=picked), Report({}, featured)

    def operators(self, state: InteractiveState, generation: int) -> ClassicOperators:
        return ClassicOperators(self._rates(generation + 1), state.numbering)

    def _rates(self, generation: int, activation: int = SINE) -> Rates:
        """Return the rates that the slider asks for. Any new node gets this `activation`."""
        change = self.settings.of(InteractiveSettings).change
        step = SMALLEST_STEP * (LARGEST_STEP / SMALLEST_STEP) ** change
        return Rates(
            generation=generation,
            inputs=self.inputs,
            outputs=self.outputs,
            has_bias_input=True,  # a bias in each node would drift, and spoil every symmetry
            self_loops=False,
            any_recurrence=False,
            hidden_activation=activation,
            max_hidden=MOST_HIDDEN,
            max_connections=MOST_CONNECTIONS,
            add_connection=min(1.4 * change, 1.0),
            add_node=change,
            delete_connection=0.0,
            delete_node=0.0,
            weight=NumberMutation(perturb=0.5, replace=0.0, step=step, new=3 * step**0.5),
            bias=NumberMutation(0.0, 0.0, 0.0, 0.0),
            half_life=0,
            change_activation=0.0,
            activations=np.zeros(0, np.uint8),
            average=False,
            stay_disabled=1.0,
        )


def _matings(picked: np.ndarray, size: int, rng: Generator) -> np.ndarray:
    """Return a first parent and a mate, or NOBODY, for each place. The picked take turns."""
    matings = np.full((size, 2), NOBODY)
    turns = np.arange(size) % len(picked)
    matings[:, 0] = picked[turns]
    if len(picked) > 1:
        mates = picked[(turns + rng.integers(1, len(picked), size)) % len(picked)]
        matings[:, 1] = np.where(rng.random(size) < CROSSED, mates, NOBODY)
    if len(picked) < size:
        matings[picked] = [(member, NOBODY) for member in picked]
    return matings
