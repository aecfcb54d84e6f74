"""The ask/tell interface: an algorithm proposes a population, and the caller scores it.

An algorithm keeps nothing itself. Its state is a NamedTuple of arrays and numbers that it never
changes in place, so a cancelled generation leaves no trace and any state can be a checkpoint.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.documents import Document
from neatlab.network.graphs import Graphs
from neatlab.network.network import Network
from neatlab.settings.declaration import Section
from neatlab.settings.values import Settings

if TYPE_CHECKING:
    from neatlab.algorithms.birth import Operators
    from neatlab.algorithms.trace import BreedingTrace

NOBODY = -1
MAX_POPULATION = 10_000
MAX_POPULATION_GENES = 20_000_000
MEMBER = np.dtype([("id", "<i8"), ("born", "<i4"), ("species", "<i4")])

State = TypeVar("State")


class Feature(Enum):
    """What an algorithm has to show. A pane that needs one is offered only with it."""

    SPECIES = auto()  # and a threshold and a distance that form them
    GROWTH = auto()  # networks gain genes, which have innovation numbers
    DIVERSITY = auto()  # the statistics `diversity` and `mutation_threshold`
    KEPT_GENOMES = auto()  # see `Algorithm.kept_genomes`
    MAP = auto()  # a map of behaviours, told by the events `MapBegun` and `CellsTaken`


class KeptGenomes(NamedTuple):
    """Featured genomes that a method has set aside, as a table."""

    genomes: list[tuple[int, int]]  # each row's generation and genome id
    columns: dict[str, list[float]]
    note: str


class Population(NamedTuple):
    """`parents` holds a row of genome ids per member, the fittest first, padded with NOBODY."""

    members: np.ndarray
    parents: np.ndarray
    graphs: Graphs

    def take(self, indices: np.ndarray) -> "Population":
        return Population(self.members[indices], self.parents[indices], self.graphs.take(indices))


class Standings(NamedTuple):
    """A generation's results, as `tell` takes them: one entry for each member.

    `selection_fitness` is the fitness that parents are chosen by. It is always finite.
    `behaviours` has a column for each of the task's measures.
    """

    selection_fitness: np.ndarray
    score: np.ndarray
    crowned: int = NOBODY  # the member that has just become the champion
    behaviours: np.ndarray = np.zeros((0, 0))
    lengths: np.ndarray | None = None  # of its episodes, on average


class Featured(NamedTuple):
    """A member that the run stores and lists: usually the best of its species.

    `size` is that species' size, or 0 if the member is featured for another reason.
    """

    member: int
    size: int
    stale: int = 0  # generations since its species last improved


@dataclass(frozen=True)
class Report:
    """What `tell` returns for the record. An `ending` says why the method is complete."""

    statistics: dict[str, float]
    featured: list[Featured]
    events: list[Event] = field(default_factory=list)
    ending: str | None = None


@dataclass(frozen=True)
class Algorithm(ABC, Generic[State]):
    """A search under its settings, for networks with so many inputs and outputs.

    Its `sections` declare population.size, and `tell` features the best member at least. Breeding
    depends only on its arguments and the settings, since past generations are bred again.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    sections: ClassVar[tuple[type[Section], ...]]
    state_type: ClassVar[Any]
    features: ClassVar[frozenset[Feature]] = frozenset()
    general: ClassVar[Mapping[str, Any]] = {}  # where its general settings leave the defaults
    selects_by_fitness: ClassVar[bool] = True  # if not, novelty in its place has no effect
    keeps_none: ClassVar[str] = ""  # what to say where `kept_genomes` gives None
    summary_fields: ClassVar[Mapping[str, type[Document]]] = {}  # see `summary`

    settings: Settings
    inputs: int
    outputs: int
    measures: Mapping[str, tuple[float, float] | None] = field(default_factory=dict)
    trace: "BreedingTrace | None" = None  # if given, `begin` and `ask` note in it how they bred

    @classmethod
    def conflicts(cls, settings: Settings) -> Iterator[tuple[str, str]]:
        """(key, reason) for each setting that cannot work with those of another section."""
        return iter(())

    def check_measures(self) -> None:
        """Raise a SettingsError if its settings do not fit the task's measures."""

    @abstractmethod
    def genes_each(self) -> int:
        """How many connections a genome of the first generation has, on average."""

    @abstractmethod
    def misfit(self, founder: Network) -> str | None:
        """Why a saved network cannot start a population under these settings, or None if it can."""

    @abstractmethod
    def begin(self, founders: Sequence[Network], rng: np.random.Generator) -> State:
        """Generation 0: the founders and their mutants, or random genomes if there are none."""

    @abstractmethod
    def ask(
        self, state: State, generation: int, edited: Collection[str], rng: np.random.Generator
    ) -> State:
        """The state that holds `generation`, bred from the scored one before it.

        `population` gives its genomes. `edited` names the settings changed since the last one.
        """

    @abstractmethod
    def population(self, state: State) -> Population:
        """The genomes that `begin` or `ask` proposed."""

    @abstractmethod
    def tell(self, state: State, generation: int, standings: Standings) -> tuple[State, Report]:
        """Take the standings of the population that `begin` or `ask` proposed."""

    def forget_fitness(self, state: State, generation: int) -> State:
        """Reset the records of best fitness, after an edit that changes what fitness means."""
        return state

    def ranked_challengers(self, state: State, selection_fitness: np.ndarray) -> np.ndarray:
        """The members, by how well they are likely to do in fresh episodes."""
        return (-selection_fitness).argsort(kind="stable")

    def operators(self, state: State, generation: int) -> "Operators | None":
        """Its crossover and mutation as they are in a scored generation, if it has any."""
        return None

    @classmethod
    def unused(cls, settings: Settings) -> Iterator[str]:
        """The keys that have no effect because of a setting in another section."""
        return iter(())

    @classmethod
    def ends_by_itself(cls, settings: Settings) -> bool:
        """Whether a report is sure to give an `ending` sooner or later."""
        return False

    def summary(
        self, last: Mapping[str, float], events: Sequence[tuple[int, Event]], featured: np.ndarray
    ) -> dict[str, Any]:
        """Return its `summary_fields`, from a run's last statistics, events and featured rows."""
        return {}

    @classmethod
    def kept_genomes(
        cls,
        settings: Settings,
        events: Sequence[tuple[int, Event]],
        featured: np.ndarray,
        unit: str,
    ) -> KeptGenomes | None:
        """None if it sets none aside under these settings."""
        return None


def newborn(first_id: int, count: int, generation: int) -> np.ndarray:
    """MEMBER rows with new ids."""
    members = np.zeros(count, MEMBER)
    members["id"] = np.arange(first_id, first_id + count)
    members["born"] = generation
    return members


def orphans(count: int) -> np.ndarray:
    """The `parents` of members that have none."""
    return np.full((count, 1), NOBODY, np.int64)


def offspring_identities(
    members: np.ndarray,
    their_parents: np.ndarray,
    matings: np.ndarray,
    is_elite: np.ndarray,
    next_id: int,
    generation: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The members and parents of a new generation. An elite keeps its id, birth and parents.

    `matings` holds a row of indices into `members` per child, padded with NOBODY.
    """
    elites = matings[is_elite, 0]
    children = newborn(next_id, len(matings), generation)
    children[is_elite] = members[elites]
    width = max(matings.shape[1], their_parents.shape[1])
    parents = np.full((len(matings), width), NOBODY, np.int64)
    parents[:, : matings.shape[1]] = np.where(matings == NOBODY, NOBODY, members["id"][matings])
    parents[is_elite, : their_parents.shape[1]] = their_parents[elites]
    return children, parents
