"""What every task offers: a description, episodes to score networks on, and a scene to watch."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import Field

from neatlab.core.behaviour import MAX_MEASURES, Measures
from neatlab.core.documents import Document
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS, Network
from neatlab.settings.declaration import Section
from neatlab.tasks.scenes import CrowdScene, MatchScene, Scene
from neatlab.tasks.user.code import UserCode

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.editor import WorldEditor

MOST_BOARDS = 12  # on a wall whose boards each have a simulator
MAX_STEPS = 1_000_000
# An episode to play: a network by its index, a seed and a step limit. A RESULT is what it gave.
# Fitness drives selection, and may be shaped. The score is in the task's own unit: it chooses the
# champion, and is compared with the threshold.
EPISODE = np.dtype([("network", "i8"), ("seed", "i8"), ("limit", "i8")])
RESULT = np.dtype([("fitness", "f8"), ("score", "f8"), ("steps", "i8")])
# A heartbeat is an array that a task shares with whoever waits for it. The task counts up
# heartbeat[BEATS] as it makes progress, and gives up once heartbeat[STOP] is set.
STOP, BEATS = 0, 1

# Whether the networks that play together affect each other's scores, or have none when alone.
Company = Literal["irrelevant", "matters", "needed"]

Rules = TypeVar("Rules", bound=Section)


def new_heartbeat() -> np.ndarray:
    return np.zeros(2, np.int64)


def episodes_of(networks: np.ndarray, seeds: np.ndarray, limit: int) -> np.ndarray:
    """Each network on each seed, network by network. `seeds` is one row, or one per network."""
    episodes = np.empty((len(networks), seeds.shape[-1]), EPISODE)
    episodes["network"] = networks[:, None]
    episodes["seed"] = seeds
    episodes["limit"] = limit
    return episodes.ravel()


def as_number(reward: Any) -> float:
    """A reward or a fitness as users' code returns it. None counts as NaN."""
    if isinstance(reward, np.ndarray):
        reward = reward.item()
    return math.nan if reward is None else float(reward)


class Backend(Enum):
    """Where a task's episodes are played."""

    CALLER = auto()  # too quick to be worth handing out
    THREADS = auto()  # compiled, and frees the GIL
    PROCESSES = auto()


class Spec(Document):
    """A task's inputs, outputs, threshold and step limit, and what `Task.check` measured.

    An input named "group: part" is drawn beside the others of its group.
    """

    title: str
    inputs: list[str] = Field(min_length=1, max_length=MAX_INPUTS)
    outputs: list[str] = Field(min_length=1, max_length=MAX_OUTPUTS)
    observation_space: dict[str, Any]
    action_space: dict[str, Any]
    unit: str  # of the score
    threshold: float | None
    step_limit: int = Field(ge=1, le=MAX_STEPS)
    measures: Measures = Field({}, max_length=MAX_MEASURES)  # of an episode's behaviour
    is_masked: bool = False  # it says which actions are legal, and the best of those is taken
    is_exact: bool = False  # it is deterministic, so one episode gives the true score
    # What `Task.check` found by playing:
    repeats: bool = True  # the same network and seed give the same episode
    ends: bool = True  # it ends its episodes itself, or has a step limit
    company: Company = "irrelevant"
    code_digest: str = ""  # of the user's code that defines it
    probe_digest: str = ""  # of the check's episodes


class Rollouts(NamedTuple):
    """What `Task.play` returns: a RESULT for each episode.

    `observed` has a row for each episode too, with the SUMS of each input, for input scaling.
    So has `behaviours`, with the task's measures.
    """

    results: np.ndarray
    observed: np.ndarray | None = None
    used_rng: bool = False  # an episode drew from a generator, which no exact task may
    behaviours: np.ndarray | None = None


@dataclass(frozen=True)
class Task(ABC, Generic[Rules]):
    """A task under its settings, with any code of a user's that defines it."""

    name: ClassVar[str]
    section: ClassVar[type[Section]]
    backend: ClassVar[Backend]
    can_play: ClassVar[bool] = True  # if not, a script's training scores are all that there is
    # A task whose episodes leave nothing to choose gives their settings here, by field.
    fixed_episodes: ClassVar[Mapping[str, Any] | None] = None
    steps_are_dear: ClassVar[bool] = False  # a step costs far more than a network's answer does
    remembers: ClassVar[bool] = True  # a network keeps its memory from one step to the next
    can_cut_episodes: ClassVar[bool] = True  # an episode has a score at any step
    may_have_fitness_unit: ClassVar[bool] = False  # one that is not the score's
    plays_together: ClassVar[bool] = False  # one call scores all, as `eval_genomes` does
    how_to_measure: ClassVar[str] = ""  # what a user must add for it to have a behaviour
    general: ClassVar[Mapping[str, Any]] = {}  # where it needs others than the general settings

    rules: Rules
    code: UserCode | None = field(default=None, kw_only=True, compare=False)
    # After so long, an episode that cannot be cut counts as endless.
    seconds_allowed: float = field(default=math.inf, kw_only=True, compare=False)

    @property
    def title(self) -> str:
        return self.section.title

    @property
    def is_2d(self) -> bool:
        """Whether it is drawn in 2-D, and so cheaply enough to show many at once."""
        return True

    @property
    def largest_crowd(self) -> int:
        """How many networks can be watched at once."""
        return MOST_BOARDS if self.is_2d else 0

    @property
    def shares_world(self) -> bool:
        """Whether its crowd is drawn in one world, and not as a wall of boards."""
        return False

    @property
    def measures_are_place(self) -> bool:
        """Whether its first two measures are a place in its picture."""
        return False

    @property
    def has_keys(self) -> bool:
        """Whether a human may be able to play it."""
        return False

    @property
    def is_stock(self) -> bool:
        """Whether it is an environment of Gymnasium's own that is known not to hang or crash."""
        return False

    def with_code(self, code: UserCode | None) -> Self:
        """Bound to that code if it defines this task, so that no other run ever runs it."""
        offer = code.offer(self.title) if code else None
        return replace(self, code=code if offer and offer.task == self.name else None)

    @abstractmethod
    def describe(self) -> Spec:
        """Its inputs, outputs and limits."""

    def check(self, heartbeat: np.ndarray) -> Spec:
        """The description, completed by playing a little. Our own tasks declare it all."""
        return self.describe()

    @abstractmethod
    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        """Play each EPISODE. A result depends on nothing but its network, seed and limit."""

    @abstractmethod
    def scene(self) -> Scene:
        """A new one, in which to watch an episode."""

    def crowd(self, networks: Sequence[Network], seed: int, limit: int) -> CrowdScene | None:
        """With None, each network is shown in a `scene` of its own."""
        return None

    def match(self, network: Network, seed: int) -> MatchScene | None:
        """A human against the network, if the task `has_keys`."""
        return None

    def editor(self) -> "WorldEditor | None":
        """Of its world, if that can be edited with the mouse."""
        return None
