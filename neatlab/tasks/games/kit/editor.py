"""How a game's world is edited with the mouse. Each gesture gives changes of its settings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from neatlab.tasks.games.kit.viewport import Area, Point

SettingChanges = dict[str, Any]  # by the settings' field names
Segment = tuple[Point, Point]


class WorldEditor(ABC):
    """The world of one game, in its own coordinates. A gesture that means nothing gives {}."""

    title: ClassVar[str]  # of the button
    hint: ClassVar[str]

    def __init__(self, settings: Any, view: Callable[[float], Area]) -> None:
        self.settings = settings
        self.view = view  # as `Game.view`

    @abstractmethod
    def as_it_is(self) -> SettingChanges:
        """The settings that give the world whose handles are on show."""

    @property
    @abstractmethod
    def handles(self) -> Sequence[Point]:
        """The points that can be dragged."""

    @abstractmethod
    def move(self, handle: int, to: Point) -> SettingChanges:
        """A handle is dragged."""

    @abstractmethod
    def add(self, start: Point, end: Point) -> SettingChanges:
        """The mouse is dragged from a place with no handle."""

    @abstractmethod
    def erase(self, at: Point, reach: float) -> SettingChanges:
        """Remove what lies within reach of a point."""

    @abstractmethod
    def outline(self, changes: SettingChanges) -> list[Sequence[Point]]:
        """Lines that show a gesture under way. The changes need not be valid."""

    def place_of_fault(self, changes: SettingChanges) -> Point | None:
        """Return where invalid changes go wrong, if that is not simply under the mouse."""
        return None


def distances_to(segments: Sequence[Segment], point: Point) -> np.ndarray:
    starts, ends = np.array(segments, float).reshape(-1, 2, 2).transpose(1, 0, 2)
    runs = ends - starts
    along = ((point - starts) * runs).sum(axis=1) / np.maximum((runs**2).sum(axis=1), 1e-9)
    return np.hypot(*(starts + along.clip(0, 1)[:, None] * runs - point).T)
