"""Scenes are the ways to watch a task: one network, many at once, or a human against a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from neatlab.network.forward import Controller
from neatlab.network.network import Network
from neatlab.tasks.games.kit.picture import Picture

# If two people share the keyboard, the one on the left has these keys in place of the usual ones.
LEFT_KEYS = {"left": "a", "right": "d", "up": "w", "down": "s", "space": "e"}
LEFT_KEYS |= dict(zip("123456789", "zxcvbnmkl", strict=True))


def gauges_of(figures: Mapping[Any, Any]) -> dict[str, str]:
    """Format the numeric values of a mapping for display. Return their texts by label."""
    gauges = {}
    for name, value in figures.items():
        if isinstance(value, Real):
            size = abs(float(value))
            decimals = 0 if size.is_integer() or size >= 100 else 1 if size >= 10 else 2
            gauges[str(name).replace("_", " ").capitalize()] = f"{float(value):z,.{decimals}f}"
    return gauges


class Footprints(NamedTuple):
    """Footprints are a heat map of where episodes have ended, on a square grid over `area`.

    `levels` has a byte for each cell: 0 where no episode has ended, and larger where more have.
    """

    area: tuple[float, float, float, float]  # left, top, width and height
    side: int
    levels: bytes


class Canvas(NamedTuple):
    """A canvas asks for a picture: it gives the largest size in pixels, the theme and overlays."""

    width: int
    height: int
    dark: bool
    input: int | None = None  # the input whose sensor is highlighted
    footprints: Footprints | None = None
    node: int | None = None  # the key of the input or node that is pointed at
    pointer: tuple[float, float] | None = None  # in shares of the picture's width and height
    record: float | None = None  # the champion's score, for a game that can mark it
    record_holder: str = "Champion"  # whose score that is
    shows_keys: bool = False  # a human plays, and may need to see which key works what

    def enlarged(self, pixels: int) -> "Canvas":
        """Return this canvas, scaled up until its longer side has at least `pixels`."""
        scale = max(pixels / max(self.width, self.height), 1)
        return self._replace(width=round(scale * self.width), height=round(scale * self.height))


class Scene(ABC):
    """A scene plays one network's episode a step at a time, for watching.

    `controller` is the running network, and holds the outputs that it has just computed.
    """

    frames_per_second: float = 30
    legend: Mapping[str, str] = {}  # what the picture's colours mean
    legal: np.ndarray | None = None  # the action mask over the outputs, or None if all are legal
    controller: Controller
    ending: str | None

    @abstractmethod
    def begin(self, network: Network, seed: int) -> None:
        """Start an episode, and give the network its first observation."""

    @abstractmethod
    def advance(self) -> float:
        """Take the network's action and return the reward. Observe again unless it was the last."""

    @abstractmethod
    def draw(self, canvas: Canvas) -> np.ndarray | None:
        """Return the picture as a (height, width, 3) RGB array, or None if the task has none."""

    @abstractmethod
    def gauges(self) -> dict[str, str]:
        """Return the figures to show beside the picture, as texts by label."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulator."""


class CrowdScene(ABC):
    """A crowd scene shows many networks on one seed. Each plays just as it would alone."""

    frames_per_second: float
    steps: int | None  # the length of the longest episode, or None while that is not known
    step: int

    @property
    @abstractmethod
    def alive(self) -> np.ndarray:
        """Return a boolean for each player: whether it is still playing or has succeeded."""

    @property
    @abstractmethod
    def scores(self) -> np.ndarray:
        """Return each player's score so far."""

    @abstractmethod
    def seek(self, step: int) -> None:
        """Move all players to `step`, or to the last step if the episodes end sooner."""

    @abstractmethod
    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture | None:
        """Draw all players, with player `focus` on top. Return None if the task has no picture."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulators."""


class MatchScene(ABC):
    """A match scene lets a human and a network play the same seed, a step at a time."""

    frames_per_second: float
    keys: Mapping[str, str]  # what each key (left, right, up, down, space, or 1 to 9) does
    ending: str | None = None  # how the human's episode ended
    scores: tuple[float, float] = 0.0, 0.0  # the human's and the network's, so far

    @property
    def rivals_controller(self) -> Controller | None:
        """Return the rival's running network, if its episode depends on the human's moves."""
        return None

    @abstractmethod
    def advance(self, held: Set[str]) -> None:
        """Step the human's episode with these keys held, and the network's unless it has ended."""

    @abstractmethod
    def draw(self, canvas: Canvas, colours: Sequence[str]) -> Picture:
        """Draw the human in the first colour, and the network in the second if there is one."""

    def close(self) -> None:  # noqa: B027 - most scenes hold nothing
        """Release the simulators."""
