"""In the ask/tell interface, an algorithm proposes a population and the caller scores it.

An algorithm keeps nothing itself. Its state is a NamedTuple of arrays and numbers that it never
changes in place, so a cancelled generation leaves no trace and any state can be a checkpoint.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from neatlab.algorithms.birth import Operators
from neatlab.algorithms.event import Event
from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results
from neatlab.algorithms.trace import BreedingTrace
from neatlab.core.documents import Document
from neatlab.network.network import Network
from neatlab.settings.declaration import Section
from neatlab.settings.values import Settings

State = TypeVar("State")


class Feature(Enum):
    """A feature is something that only some runs can show. Panes are offered by feature."""

    SPECIES = auto()  # and a threshold and a distance that form them
    GROWTH = auto()  # networks gain genes, which have innovation numbers
    DIVERSITY = auto()  # the statistics `diversity` and `mutation_threshold`
    HARVEST = auto()  # rounds, each of which may keep a genome for a final run
    LEARNER = auto()  # the statistics `evolution_fitness`, `learner_fitness` and `learner_share`
    MAP = auto()  # a map of behaviours, told by the events `MapBegun` and `CellsTaken`
    PICKS = auto()  # a person picks the parents from a grid
    FRONT = auto()  # a Pareto front, which comes from the objectives, and not from the algorithm
    RATINGS = auto()  # champions that have played each other, which comes from a task for two


class Featured(NamedTuple):
    """A featured genome is one that the run stores and lists, usually the best of its species.

    `size` is that species' size, or 0 if the member is featured for another reason.
    """

    member: int
    size: int
    stale: int = 0  # generations since its species last improved


@dataclass(frozen=True)
class Report:
    """An algorithm's report on a generation. An `ending` says why the method is complete."""

    statistics: dict[str, float]
    featured: list[Featured]
    events: list[Event] = field(default_factory=list)
    ending: str | None = None


@dataclass(frozen=True)
class Algorithm(ABC, Generic[State]):
    """An algorithm breeds networks with the given numbers of inputs and outputs.

    Its `sections` declare population.size, and `tell` reports at least the best genome as
    `Featured`, for the run to store. Breeding depends only on its arguments and the settings, since
    a past generation is rebuilt by breeding it again.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    sections: ClassVar[tuple[type[Section], ...]]
    state_type: ClassVar[Any]
    features: ClassVar[frozenset[Feature]] = frozenset()
    general: ClassVar[Mapping[str, Any]] = {}  # its general settings, where they are not defaults
    # These are added in turn, if a task has cheap steps and chance, and if it has two players.
    general_if_cheap: ClassVar[Mapping[str, Any]] = {}
    general_in_self_play: ClassVar[Mapping[str, Any]] = {}
    selects_by_fitness: ClassVar[bool] = True  # if not, novelty in its place has no effect
    summary_fields: ClassVar[Mapping[str, type[Document]]] = {}  # see `summary`

    settings: Settings
    inputs: int
    outputs: int
    measures: Mapping[str, tuple[float, float] | None] = field(default_factory=dict)
    trace: BreedingTrace | None = None  # if given, `begin` and `ask` note in it how they bred

    @classmethod
    def suited_to(cls, steps_are_dear: bool) -> "type[Algorithm[Any]]":
        """Return the class that does this algorithm's work on this kind of task."""
        return cls

    @classmethod
    def conflicts(cls, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield (key, reason) for each setting that conflicts with one in another section."""
        return iter(())

    def check_measures(self) -> None:
        """Raise a SettingsError if the settings do not fit the task's behaviour measures."""

    @abstractmethod
    def genes_each(self) -> int:
        """Return how many connections a genome of the first generation has, on average."""

    @abstractmethod
    def misfit(self, founder: Network) -> str | None:
        """Return why a saved network cannot start a population, or None if it can."""

    @abstractmethod
    def begin(self, founders: Sequence[Network], rng: np.random.Generator) -> State:
        """Make generation 0 from saved networks and their mutants, or else from random genomes."""

    @abstractmethod
    def ask(
        self, state: State, generation: int, edited: Collection[str], rng: np.random.Generator
    ) -> State:
        """Breed `generation` from the scored one before it, and return the state that holds it.

        `population` gives its genomes. `edited` names the settings changed since the last one.
        """

    @abstractmethod
    def population(self, state: State) -> Population:
        """Return the genomes that `begin` or `ask` proposed."""

    @abstractmethod
    def tell(self, state: State, generation: int, results: Results) -> tuple[State, Report]:
        """Take the proposed population's results, and return the new state and a report."""

    def forget_fitness(self, state: State, generation: int) -> State:
        """Reset the records of best fitness, after an edit that changes what fitness means."""
        return state

    def likely_best(self, state: State, selection_fitness: np.ndarray) -> np.ndarray:
        """Return the genomes' indices, with the likeliest to do well in fresh episodes first."""
        return (-selection_fitness).argsort(kind="stable")

    def explorers(self, state: State) -> np.ndarray:
        """Return the members that play only to gather steps, and so get starts of their own."""
        return np.zeros(0, np.int64)

    def operators(self, state: State, generation: int) -> Operators | None:
        """Return the crossover and mutation of a scored generation, or None if it has none."""
        return None

    @classmethod
    def unused(cls, settings: Settings) -> Iterator[str]:
        """Yield the keys of settings that have no effect because of another section."""
        return iter(())

    def summary(
        self, last: Mapping[str, float], events: Sequence[tuple[int, Event]], featured: np.ndarray
    ) -> dict[str, Any]:
        """Return the algorithm's own fields of a run's summary, as `summary_fields` declares."""
        return {}
