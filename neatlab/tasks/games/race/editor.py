"""Edits a track by its points."""

from collections.abc import Sequence

import numpy as np

from neatlab.tasks.games.kit.editor import SettingChanges, WorldEditor, distances_to
from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.games.race.settings import RaceSettings
from neatlab.tasks.games.race.track import FIELD, curve_through

OUTLINE_POINTS = 300
# A dragged point takes its neighbours along by these shares, or most drags would make a kink.
PULL = {0: 1.0, 1: 0.55, -1: 0.55, 2: 0.12, -2: 0.12}
FEWEST_FOR_PULL = 16


class TrackEditor(WorldEditor):
    title = "Edit track"
    hint = "Drag a point. Click the road to add one, and right-click to remove one."

    settings: RaceSettings

    @property
    def handles(self) -> Sequence[Point]:
        return self.settings.chosen_points

    def as_it_is(self) -> SettingChanges:
        return {"track": "own", "points": self.handles}

    def move(self, handle: int, to: Point) -> SettingChanges:
        points = np.array(self.handles, float)
        shift = to - points[handle]
        for offset, share in (PULL if len(points) >= FEWEST_FOR_PULL else {0: 1.0}).items():
            points[(handle + offset) % len(points)] += share * shift
        return self._track(points)

    def add(self, start: Point, end: Point) -> SettingChanges:
        points = self.handles
        distances = distances_to(list(zip(points, [*points[1:], points[0]], strict=True)), start)
        if distances.min() > self.settings.width:
            return {}
        return self._track(np.insert(np.array(points, float), distances.argmin() + 1, end, axis=0))

    def erase(self, at: Point, reach: float) -> SettingChanges:
        distances = np.hypot(*np.subtract(self.handles, at).T)
        if distances.min() > reach:
            return {}
        return self._track(np.delete(np.array(self.handles, float), distances.argmin(), axis=0))

    def outline(self, changes: SettingChanges) -> list[Sequence[Point]]:
        points = np.array(changes["points"])
        points = points[(points != np.roll(points, 1, axis=0)).any(axis=1)]
        if len(points) < 3:
            return []
        curve = curve_through(points)
        along = np.linspace(0, curve.x[-1], OUTLINE_POINTS)
        forward = curve(along, 1)
        sideways = forward[:, ::-1] * (-1, 1) / np.hypot(*forward.T).clip(1e-9)[:, None]
        return [
            (curve(along) + side * self.settings.width / 2 * sideways).tolist() for side in (-1, 1)
        ]

    def _track(self, points: np.ndarray) -> SettingChanges:
        margin = self.settings.width / 2
        inside = points.clip(margin, np.subtract(FIELD, margin))
        return {"track": "own", "points": inside.round(1).tolist()}
