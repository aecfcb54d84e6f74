"""This module defines what every task offers: a description, episodes to score, and a scene."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import ConfigDict, Field

from neatlab.core.behaviour import MAX_MEASURES, Measures
from neatlab.core.documents import Document
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS, Network
from neatlab.settings.declaration import Section
from neatlab.tasks.scenes import CrowdScene, MatchScene, Scene
from neatlab.tasks.seats import COACH, Player, Rival, opponent_of
from neatlab.tasks.user.code import UserCode

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.editor import WorldEditor

MOST_BOARDS = 12  # the most networks to show at once, if each needs its own simulator
MAX_STEPS = 1_000_000
MAX_OBJECTIVES = 16
# An EPISODE says what to play: a network's index, a seed and a step limit. In its RESULT, fitness
# drives selection and may be shaped. The score is in the task's own unit: it chooses the champion,
# and is compared with the threshold.
EPISODE = np.dtype([("network", "i8"), ("seed", "i8"), ("limit", "i8")])
RESULT = np.dtype([("fitness", "f8"), ("score", "f8"), ("steps", "i8")])
# A heartbeat is an array that a task shares with whoever waits for it. The task counts up
# heartbeat[BEATS] as it makes progress, and gives up once heartbeat[STOP] is set.
STOP, BEATS = 0, 1

# Networks that play together may affect each other's scores, or need each other to score at all.
Interaction = Literal["irrelevant", "matters", "needed"]

THE_COACH, RANDOM_PLAYER = "the coach", "a random player"

TaskSettings = TypeVar("TaskSettings", bound=Section)


def new_heartbeat() -> np.ndarray:
    return np.zeros(2, np.int64)


def episodes_of(networks: np.ndarray, seeds: np.ndarray, limit: int) -> np.ndarray:
    """Return an EPISODE for each network on each seed. `seeds` is one row, or a row per network."""
    episodes = np.empty((len(networks), seeds.shape[-1]), EPISODE)
    episodes["network"] = networks[:, None]
    episodes["seed"] = seeds
    episodes["limit"] = limit
    return episodes.ravel()


def as_number(reward: Any) -> float:
    """Convert a reward or fitness that a user's code has returned to a float. None becomes NaN."""
    if isinstance(reward, np.ndarray):
        reward = reward.item()
    return math.nan if reward is None else float(reward)


class Backend(Enum):
    """A backend says where a task's episodes are played."""

    CALLER = auto()  # in the calling thread, for episodes too quick to hand out
    THREADS = auto()  # for compiled code, which frees the GIL
    PROCESSES = auto()


class Spec(Document):
    """A spec describes a task: its inputs, outputs and limits, and what `Task.check` found.

    An input named "group: part" is drawn beside the others of its group.
    """

    model_config = ConfigDict(serialize_by_alias=True)

    title: str
    inputs: list[str] = Field(min_length=1, max_length=MAX_INPUTS)
    outputs: list[str] = Field(min_length=1, max_length=MAX_OUTPUTS)
    traits: int = Field(default=0, ge=0)  # so many of the last outputs shape a body, and do not act
    observation_space: dict[str, Any]
    action_space: dict[str, Any]
    unit: str  # the unit of the score
    threshold: float | None
    step_limit: int = Field(ge=1, le=MAX_STEPS)
    measures: Measures = Field({}, max_length=MAX_MEASURES)  # the behaviour descriptor's parts
    is_masked: bool = False  # the task has an action mask, and the best legal action is taken
    is_exact: bool = False  # the task is deterministic, so one episode gives the true score
    coach: str = ""  # in a task for two, the name of its own fixed player
    # `Task.check` finds the rest by playing.
    objectives: list[str] = Field(default=[], max_length=MAX_OBJECTIVES)  # if it has several
    repeats: bool = True  # the same network and seed give the same episode
    ends: bool = True  # the task ends its episodes itself, or has a step limit
    interaction: Interaction = Field(default="irrelevant", alias="company")  # its name in files
    code_digest: str = ""  # a hash of the user's code that defines the task
    code_modules: list[str] = Field(default=[])  # its modules, named in errors but never imported
    probe_digest: str = ""  # a hash of the test episodes

    @classmethod
    def of_function(cls, inputs: Sequence[str], outputs: Sequence[str], **fields: Any) -> Self:
        """Return the spec of a task that calls a network as a function from numbers to numbers."""
        return cls(
            inputs=list(inputs),
            outputs=list(outputs),
            observation_space={"kind": "values", "shape": [len(inputs)]},
            action_space={"kind": "values", "shape": [len(outputs)]},
            **fields,
        )

    def with_coach(self, name: str) -> Self:
        """Return the spec of a task for two, whose unit says whom its scores are against."""
        return self.with_changes(coach=name, unit=f"{self.unit} against {name}")

    @property
    def plain_unit(self) -> str:
        """Return the unit without the opponent that it names in a task for two."""
        return self.unit.partition(" against ")[0] if self.coach else self.unit

    @property
    def opponent(self) -> str:
        """Return the name of the opponent that the unit names in a task for two."""
        return self.unit.partition(" against ")[2]


class Trajectory(NamedTuple):
    """The recorded steps of one episode, for a learner. Each array has a row for each step."""

    inputs: np.ndarray  # before they are scaled
    outputs: np.ndarray  # minus infinity for an option that was not legal
    levels: np.ndarray  # the outputs on the scale 0..1
    rewards: np.ndarray  # as they count towards fitness
    is_terminal: bool  # the episode ended with the last of them, and was not cut


class Rollouts(NamedTuple):
    """Rollouts are what `Task.play` returns. Each array has a row for each episode.

    A row is a RESULT in `results`, each input's SUMS (for input scaling) in `observed`, and the
    behaviour descriptor in `behaviours`.
    """

    results: np.ndarray
    observed: np.ndarray | None = None
    used_rng: bool = False  # an episode drew random numbers, so the task is not deterministic
    behaviours: np.ndarray | None = None
    trajectories: Sequence[Trajectory] = ()  # one for each episode, if the task records steps
    objectives: Sequence[Mapping[str, float]] = ()  # each episode's by name, if it has several


@dataclass(frozen=True)
class Task(ABC, Generic[TaskSettings]):
    """A task is a problem that networks are scored on, with its settings and any user's code."""

    name: ClassVar[str]
    section: ClassVar[type[Section]]
    backend: ClassVar[Backend]
    seats: ClassVar[int] = 1  # a task with two is played against `opponents`; see `seats.py`
    can_play: ClassVar[bool] = True  # if not, a script or a person gives all its scores
    is_scored_by_person: ClassVar[bool] = False
    only_algorithm: ClassVar[str | None] = None  # its name, if no other can search the task
    # A task that allows no choice of episode settings gives their values here, by field.
    fixed_episodes: ClassVar[Mapping[str, Any] | None] = None
    is_usually_exact: ClassVar[bool] = False  # it has no chance in it under its default settings
    steps_are_dear: ClassVar[bool] = False  # a step costs far more than a forward pass
    remembers: ClassVar[bool] = True  # a network keeps its memory from one step to the next
    can_cut_episodes: ClassVar[bool] = True  # an episode has a score at any step
    may_have_fitness_unit: ClassVar[bool] = False  # fitness may be in another unit than the score
    plays_together: ClassVar[bool] = False  # one call scores all, as `eval_genomes` does
    how_to_measure: ClassVar[str] = ""  # tells a user how to add a behaviour descriptor
    general: ClassVar[Mapping[str, Any]] = {}  # overrides the general default settings

    settings: TaskSettings
    code: UserCode | None = field(default=None, kw_only=True, compare=False)
    # An episode that cannot be cut short counts as endless after this many seconds.
    seconds_allowed: float = field(default=math.inf, kw_only=True, compare=False)
    # A task whose steps are dear returns up to so many of each episode, for a learner.
    recorded_steps: int = field(default=0, kw_only=True, compare=False)
    opponents: tuple[Player, ...] = field(default=(COACH,), kw_only=True)

    def against(self, *opponents: Player) -> Self:
        """Return the task for two with these opponents, of which each seed tells one."""
        return replace(self, opponents=opponents)

    def opponent_on(self, seed: int) -> Player:
        return self.opponents[int(opponent_of(seed, len(self.opponents)))]

    @property
    def title(self) -> str:
        """Return the name that users see: the task's `id` setting, if it has one."""
        return getattr(self.settings, "id", self.section.title)

    @property
    def runs_only_in_script(self) -> bool:
        """Return whether neatlab can neither evolve nor show the task by itself."""
        return not (self.can_play or self.is_scored_by_person)

    @property
    def is_2d(self) -> bool:
        """Return whether the task is drawn in 2-D, which is cheap enough to show many at once."""
        return True

    @property
    def has_gait(self) -> bool:
        """Return whether a player runs on legs, which a film must not speed up."""
        return not self.is_2d

    @property
    def largest_crowd(self) -> int:
        """Return how many networks can be watched at once."""
        return MOST_BOARDS

    @property
    def shares_world(self) -> bool:
        """Return whether many players are drawn in one world, rather than on a board each."""
        return False

    @property
    def measures_are_place(self) -> bool:
        """Return whether the first two behaviour measures are an (x, y) in the task's picture."""
        return False

    @property
    def has_keys(self) -> bool:
        """Return whether the task may have keyboard controls for a human player."""
        return False

    @property
    def has_practice(self) -> bool:
        """Return whether training uses other rules, which seeds of PRACTICE or more select."""
        return False

    @property
    def is_reliable(self) -> bool:
        """Return whether this is a built-in Gymnasium environment, known not to hang or crash."""
        return False

    def with_code(self, code: UserCode | None) -> Self:
        """Return a copy of the task that holds the user's code only if that code defines it."""
        offer = code.offer(self.title) if code else None
        return replace(self, code=code if offer and offer.task == self.name else None)

    @abstractmethod
    def describe(self) -> Spec:
        """Return the task's inputs, outputs and limits, without playing."""

    def check(self, heartbeat: np.ndarray) -> Spec:
        """Return the description with what test episodes show. Built-in tasks need to play none."""
        return self.describe()

    @abstractmethod
    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        """Play each episode. Its result must depend only on its network, seed and step limit."""

    @abstractmethod
    def scene(self) -> Scene:
        """Return a new scene, in which one network's episode can be watched."""

    def crowd(self, networks: Sequence[Network], seed: int, limit: int) -> CrowdScene | None:
        """Return a scene that shows all networks together, or None if each needs its own scene."""
        return None

    def match(self, network: Network, seed: int) -> MatchScene | None:
        """Return a scene in which a human plays against the network, or None if there is none."""
        return None

    def head_to_head(self, rival: Rival, seed: int) -> MatchScene | None:
        """Return a scene in which a human has one seat of a task for two, or None."""
        return None

    def editor(self) -> "WorldEditor | None":
        """Return the mouse editor of the task's world, such as a maze, or None if it has none."""
        return None
