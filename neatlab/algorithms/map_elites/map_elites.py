"""MAP-Elites (Mouret and Clune, 2015) breeds from a map of the best genome for each behaviour."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.algorithm import Algorithm, Feature, Featured, Report
from neatlab.algorithms.birth import Numbering
from neatlab.algorithms.event import Event
from neatlab.algorithms.genes.births import classic_births
from neatlab.algorithms.genes.breeding import breed
from neatlab.algorithms.genes.founding import first_population, misfit, pair_count
from neatlab.algorithms.genes.innovation import CHANGES_PER_CHILD, Innovations
from neatlab.algorithms.genes.rates import rates_of
from neatlab.algorithms.genes.settings import MutationSettings, NetworkSettings
from neatlab.algorithms.map_elites.archive import Archive
from neatlab.algorithms.map_elites.births import LineBirths, LineOperators
from neatlab.algorithms.map_elites.events import CellsTaken, MapBegun, MapSummary
from neatlab.algorithms.map_elites.line import most_alike, move_towards
from neatlab.algorithms.map_elites.settings import BatchSettings, MapSettings
from neatlab.algorithms.population import MAX_POPULATION_GENES, NOBODY, Population, newborn
from neatlab.algorithms.results import Results
from neatlab.core.behaviour import cells_of, filled_ranges
from neatlab.core.errors import SettingsError
from neatlab.network.network import Network
from neatlab.settings.values import Settings

GENERAL: dict[str, Any] = {
    "mutation.add_node": 0.01,
    "mutation.add_connection": 0.02,
    "mutation.perturb_weight": 1.0,
    "mutation.weight_step": 0.25,
    "mutation.replace_weight": 0.0,
    "mutation.bias_step": 0.1,
    "mutation.replace_bias": 0.0,
    "mutation.new_bias": 0.3,
    "network.hidden_activation": "tanh",
    "network.output_activation": "tanh",
    "network.max_hidden": 30,
    # Scores in the map must stay comparable, so the episodes stay as they are.
    "episodes.starts": "fixed",
    "episodes.adapt_training": False,
    "episodes.limit": 0,
    "episodes.validation_share": 0.05,
}


class MapState(NamedTuple):
    population: Population
    archive: Archive
    next_innovation: int
    next_key: int
    next_id: int
    ranges: np.ndarray = np.zeros((0, 2))  # of the two measures; empty until a map has begun
    floor: float = math.nan  # the QD score counts from it; NaN until a cell has been taken


class MapElites(Algorithm[MapState]):
    name = "map-elites"
    title = "MAP-Elites"
    sections = (MapSettings, BatchSettings, MutationSettings, NetworkSettings)
    state_type = MapState
    features = frozenset({Feature.MAP, Feature.GROWTH})
    general = GENERAL
    selects_by_fitness = False
    summary_fields = {"map": MapSummary}  # noqa: RUF012

    @classmethod
    def unused(cls, settings: Settings) -> Iterator[str]:
        yield "mutation.innovations"

    def check_measures(self) -> None:
        settings = self.settings.of(MapSettings)
        if max(settings.measures) >= len(self.measures):
            raise SettingsError(
                f"map.measures: a map needs the measures {list(settings.measures)}, counted from "
                f"0, but the task has {len(self.measures)}: {', '.join(self.measures)}."
            )
        if settings.side**2 * self.genes_each() > MAX_POPULATION_GENES:
            raise SettingsError(
                f"map.side: {settings.side**2:,} genomes of {self.genes_each():,} connections are "
                f"past the limit of {MAX_POPULATION_GENES:,} in all. Use a smaller map."
            )

    def genes_each(self) -> int:
        network = self.settings.of(NetworkSettings)
        return round(pair_count(network, self.inputs, self.outputs) * network.wiring)

    def misfit(self, founder: Network) -> str | None:
        return misfit(founder, self.settings.of(NetworkSettings))

    def begin(self, founders: Sequence[Network], rng: Generator) -> MapState:
        size = self.settings.of(BatchSettings).size
        rates = rates_of(self.settings, self.inputs, self.outputs, 0)
        network = self.settings.of(NetworkSettings)
        population, innovations = first_population(size, founders, network, rates, rng)
        parents = np.pad(population.parents, ((0, 0), (0, 1)), constant_values=NOBODY)
        population = population._replace(parents=parents)
        _, next_innovation, next_key = innovations.contents()
        return MapState(population, Archive.empty(population), next_innovation, next_key, size)

    def ask(
        self, state: MapState, generation: int, edited: Collection[str], rng: Generator
    ) -> MapState:
        settings = self.settings.of(MapSettings)
        size = self.settings.of(BatchSettings).size
        archive = state.archive

        # Choose parents from the map or, while nobody has had a score, from the last generation.
        if len(archive.cells):
            pool = archive.elites
            chances = archive.chances(settings.side, settings.focus)
            parents = rng.choice(len(archive.cells), size, p=chances)
            children = archive.children + np.bincount(parents, minlength=len(archive.cells))
            archive = archive._replace(children=children)
        else:
            pool = state.population
            parents = rng.integers(pool.graphs.size, size=size)

        # Move each child along the line to a mate, and mutate it.
        candidates = rng.integers(pool.graphs.size, size=(size, settings.suitors))
        mates = most_alike(pool.graphs, parents, candidates) if settings.line else parents
        amounts = rng.normal(0, settings.line, size)
        crossed = pool.graphs.take(parents)
        move_towards(crossed, pool.graphs, mates, amounts)
        rates = rates_of(self.settings, self.inputs, self.outputs, generation)
        room = size * CHANGES_PER_CHILD
        innovations = Innovations.with_room(room, state.next_innovation, state.next_key)
        clones = np.arange(size).reshape(size, 1)
        is_spared = np.zeros(size, bool)
        if self.trace:
            moved = pool.take(parents)._replace(graphs=crossed)
            mutants = classic_births(moved, clones, is_spared, rates, innovations, rng)
            self.trace.births = LineBirths(pool, parents, mates, amounts, mutants)
        graphs = breed(crossed, clones, is_spared, rates, innovations, rng)

        ids = pool.members["id"]
        parent_ids = np.column_stack([ids[parents], np.where(mates == parents, NOBODY, ids[mates])])
        population = Population(newborn(state.next_id, size, generation), parent_ids, graphs)
        _, next_innovation, next_key = innovations.contents()
        numbers = next_innovation, next_key, state.next_id + size
        return MapState(population, archive, *numbers, state.ranges, state.floor)

    def operators(self, state: MapState, generation: int) -> LineOperators:
        rates = rates_of(self.settings, self.inputs, self.outputs, generation + 1)
        numbering = Numbering(state.next_innovation, state.next_key)
        return LineOperators(rates, numbering, self.settings.of(MapSettings).line)

    def population(self, state: MapState) -> Population:
        return state.population

    def tell(self, state: MapState, generation: int, results: Results) -> tuple[MapState, Report]:
        settings = self.settings.of(MapSettings)
        pairs = results.behaviours[:, settings.measures].astype(float)
        is_sound = np.isfinite(pairs).all(axis=1)
        events: list[Event] = []
        if not len(state.ranges):
            state = state._replace(ranges=self._ranges(pairs[is_sound]))
            names = [list(self.measures)[measure] for measure in settings.measures]
            ranges = state.ranges.tolist()
            events.append(MapBegun(measures=names, ranges=ranges, side=settings.side))
        cells = cells_of(np.where(is_sound[:, None], pairs, 0), state.ranges, settings.side)
        scores = np.where(is_sound, results.evaluations["score"], math.nan)
        archive, entrants = state.archive.with_entries(state.population, cells, scores)
        if len(entrants):
            ids = state.population.members["id"][entrants]
            events.append(CellsTaken(cells=cells[entrants].tolist(), genomes=ids.tolist()))
        best = int(results.selection_fitness.argmax())
        featured = [Featured(member, 0) for member in sorted({best, *entrants.tolist()})]
        floor = self._floor(state, archive)
        summary = MapSummary.of(archive.scores, settings.side, floor)
        statistics = {"coverage": summary.coverage, "qd_score": summary.qd_score}
        return state._replace(archive=archive, floor=floor), Report(statistics, featured, events)

    def forget_fitness(self, state: MapState, generation: int) -> MapState:
        """Begin a new map. The old elites remain parents until new genomes take their cells."""
        archive = state.archive._replace(scores=np.full(len(state.archive.cells), -math.inf))
        return state._replace(archive=archive, ranges=state.ranges[:0], floor=math.nan)

    def summary(
        self, last: Mapping[str, float], events: Sequence[tuple[int, Event]], featured: np.ndarray
    ) -> dict[str, Any]:
        coverage = last.get("coverage", 0)
        cells = round(coverage * self.settings.of(MapSettings).side ** 2)
        return {"map": MapSummary(cells=cells, coverage=coverage, qd_score=last.get("qd_score", 0))}

    def _floor(self, state: MapState, archive: Archive) -> float:
        offset = self.settings.of(MapSettings).offset
        if offset != "auto":
            return float(offset)
        scores = archive.scores[archive.scores > -math.inf]
        if not math.isnan(state.floor) or not len(scores):
            return state.floor
        # Twice the lowest cost, so that cells a little worse than the first ones still count.
        return 2 * min(float(scores.min()), 0.0)

    def _ranges(self, pairs: np.ndarray) -> np.ndarray:
        settings = self.settings.of(MapSettings)
        own = [list(self.measures.values())[measure] for measure in settings.measures]
        return filled_ranges(settings.ranges or own, pairs, leaves_room=True)
