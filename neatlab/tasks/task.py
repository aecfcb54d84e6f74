"""What every task offers: a description, episodes to score networks on, and a scene to watch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from neatlab.network.document import Document
from neatlab.network.forward import Mind
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS, Network
from neatlab.network.plans import Plans
from neatlab.settings.declaration import Section

MAX_STEPS = 1_000_000
EPISODE = np.dtype([("network", "i8"), ("seed", "i8"), ("limit", "i8")])
RESULT = np.dtype([("fitness", "f8"), ("score", "f8"), ("steps", "i8")])
# A pulse is an int64 array shared with whoever waits: it asks for a stop, and shows signs of life.
STOP, BEATS = 0, 1

Rules = TypeVar("Rules", bound=Section)


class Venue(Enum):
    """Where a task's episodes are played."""

    CALLER = auto()  # too quick to be worth handing out
    THREADS = auto()  # compiled, and frees the GIL
    PROCESSES = auto()


class Spec(Document):
    """What a network must fit, and how its score reads. `spaces` describes the two spaces.

    An input named "group: part" is drawn beside the others of its group.
    """

    title: str
    inputs: list[str] = Field(min_length=1, max_length=MAX_INPUTS)
    outputs: list[str] = Field(min_length=1, max_length=MAX_OUTPUTS)
    observation_space: dict[str, Any]
    action_space: dict[str, Any]
    unit: str
    threshold: float | None
    step_limit: int = Field(ge=1, le=MAX_STEPS)


class Played(NamedTuple):
    """One RESULT per episode and, if the task has episodes, a row of SUMS of what each observed."""

    results: np.ndarray
    observed: np.ndarray | None = None


class Canvas(NamedTuple):
    """The pixels that a picture may fill, the theme around it, and an input to point out."""

    width: int
    height: int
    dark: bool
    input: int | None = None


class Scene(ABC):
    """One network in one episode, a step at a time. `mind` holds the decision it has just made."""

    frames_per_second: float = 30
    legend: Mapping[str, str] = {}  # what the picture's colours mean
    mind: Mind
    ending: str | None

    @abstractmethod
    def begin(self, network: Network, seed: int) -> None:
        """Go to the start of an episode, and let the network look at it."""

    @abstractmethod
    def advance(self) -> float:
        """Act, look again unless that sets `ending`, and return what the step scored."""

    @abstractmethod
    def draw(self, canvas: Canvas) -> np.ndarray | None:
        """RGB rows, as with Gymnasium's `rgb_array`; None if the task has no picture."""

    @abstractmethod
    def gauges(self) -> dict[str, str]:
        """The few figures to show beside the picture."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulator."""


@dataclass(frozen=True)
class Task(ABC, Generic[Rules]):
    """A task under its settings. Without episodes, one evaluation gives the exact score."""

    name: ClassVar[str]
    section: ClassVar[type[Section]]
    venue: ClassVar[Venue]
    has_episodes: ClassVar[bool] = True

    rules: Rules

    @property
    def title(self) -> str:
        return self.section.title

    @property
    def is_flat(self) -> bool:
        """Whether it is drawn in 2-D, and so cheaply enough to show many at once."""
        return True

    @abstractmethod
    def describe(self) -> Spec: ...

    @abstractmethod
    def play(self, plans: Plans, episodes: np.ndarray, pulse: np.ndarray) -> Played:
        """Play each EPISODE. A result depends on nothing but its network, seed and limit."""

    @abstractmethod
    def scene(self) -> Scene: ...
