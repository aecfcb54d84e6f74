"""This module defines how a game's world is edited with the mouse."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from neatlab.network.network import Network
from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.viewport import Area, Point

SettingChanges = dict[str, Any]  # by the settings' field names
Segment = tuple[Point, Point]


class Pen(NamedTuple):
    """A pen draws a whole world in one stroke, on a blank field."""

    field: Colour
    ink: Colour
    width: float  # in the world's units
    hint: str
    finish: Callable[[Sequence[Point]], SettingChanges]  # gives the legal world nearest to a stroke


class WorldEditor(ABC):
    """An editor turns mouse gestures, in world coordinates, into changes of a game's settings.

    A gesture that means nothing returns no changes.
    """

    noun: ClassVar[str]  # what the world is called, such as "track"
    hint: ClassVar[str] = ""
    # A sketch is a world that cannot work yet. Unless it is kept, a gesture stops short of one.
    keeps_sketches: ClassVar[bool] = False

    def __init__(self, settings: Any, view: Callable[[float], Area]) -> None:
        self.settings = settings
        self.view = view  # the game's `view` method

    @abstractmethod
    def as_it_is(self) -> SettingChanges:
        """Return the setting changes that make the world on show the user's own, editable world."""

    @abstractmethod
    def blank(self) -> SettingChanges | Pen:
        """Return the changes that give an empty world, or a pen if no empty world is legal."""

    @property
    @abstractmethod
    def handles(self) -> Sequence[Point]:
        """Return the points of the world that can be dragged."""

    @abstractmethod
    def move(self, handle: int, to: Point) -> SettingChanges:
        """Return the setting changes for dragging a handle to a new point."""

    @abstractmethod
    def add(self, start: Point, end: Point) -> SettingChanges:
        """Return the setting changes for a drag that starts away from any handle."""

    @abstractmethod
    def erase(self, at: Point, reach: float) -> SettingChanges:
        """Return the setting changes that remove what lies within `reach` of a point."""

    def outline(self, changes: SettingChanges) -> list[Sequence[Point]]:
        """Return the lines that preview an unfinished drag. Its changes need not be valid."""
        return []

    def fits(self, other: Any) -> bool:
        """Return whether a network from the `other` settings can play in this world."""
        return True

    def carried_over(self, network: Network, source: Any) -> Network | None:
        """Return what this world can keep of a network from the settings `source`, if anything."""
        return network

    def place_of_fault(self, changes: SettingChanges) -> Point | None:
        """Return the point of the world where these changes are invalid, for the window to mark.

        With None, the window marks the point under the mouse.
        """
        return None


def distances_to(segments: Sequence[Segment], point: Point) -> np.ndarray:
    starts, ends = np.array(segments, float).reshape(-1, 2, 2).transpose(1, 0, 2)
    runs = ends - starts
    along = ((point - starts) * runs).sum(axis=1) / np.maximum((runs**2).sum(axis=1), 1e-9)
    return np.hypot(*(starts + along.clip(0, 1)[:, None] * runs - point).T)
