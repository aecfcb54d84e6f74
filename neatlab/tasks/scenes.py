"""The ways to watch a task: one network, a crowd of them, or a human against a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from neatlab.network.forward import Controller
from neatlab.network.network import Network
from neatlab.tasks.games.kit.picture import Picture


def gauges_of(figures: Mapping[Any, Any]) -> dict[str, str]:
    """The numbers among these, as labels and short texts."""
    gauges = {}
    for name, value in figures.items():
        if isinstance(value, Real):
            size = abs(float(value))
            decimals = 0 if size.is_integer() or size >= 100 else 1 if size >= 10 else 2
            gauges[str(name).replace("_", " ").capitalize()] = f"{float(value):,.{decimals}f}"
    return gauges


class Footprints(NamedTuple):
    """Where episodes have ended: a byte for each cell of a square grid over an area of the world.

    It is 0 where none has, and larger where more have.
    """

    area: tuple[float, float, float, float]  # left, top, width and height
    side: int
    levels: bytes


class Canvas(NamedTuple):
    """The pixels that a picture may fill, the theme around it, and what else to show in it."""

    width: int
    height: int
    dark: bool
    input: int | None = None  # to point out
    footprints: Footprints | None = None

    def enlarged(self, pixels: int) -> "Canvas":
        """So that its longer side has at least so many."""
        scale = max(pixels / max(self.width, self.height), 1)
        return self._replace(width=round(scale * self.width), height=round(scale * self.height))


class Scene(ABC):
    """One network in one episode, played a step at a time for watching.

    `controller` holds the decision that the network has just made.
    """

    frames_per_second: float = 30
    legend: Mapping[str, str] = {}  # what the picture's colours mean
    legal: np.ndarray | None = None  # which outputs may be acted on now, if not all
    controller: Controller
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


class CrowdScene(ABC):
    """Many networks on one seed. Each plays just as it would alone."""

    frames_per_second: float
    steps: int | None  # after which all have ended; None while that is not known
    step: int

    @property
    @abstractmethod
    def alive(self) -> np.ndarray:
        """For each player, whether it is still playing or has ended well."""

    @property
    @abstractmethod
    def scores(self) -> np.ndarray:
        """Each player's so far."""

    @abstractmethod
    def seek(self, step: int) -> None:
        """Go to a step, or to the end if that comes first."""

    @abstractmethod
    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture | None:
        """The player in focus lies on top. None if the task has no picture."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulators."""


class MatchScene(ABC):
    """A human and a network on one seed, a step at a time."""

    frames_per_second: float
    keys: Mapping[str, str]  # what each does, by its name: left, right, up, down or space
    ending: str | None  # of the human's episode
    scores: tuple[float, float]  # the human's and the network's, so far

    @abstractmethod
    def advance(self, held: Set[str]) -> None:
        """Both take a step: the human as these keys say, and the network unless it has ended."""

    @abstractmethod
    def draw(self, canvas: Canvas, colours: Sequence[str]) -> Picture:
        """`colours` are the human's and the network's."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulators."""
