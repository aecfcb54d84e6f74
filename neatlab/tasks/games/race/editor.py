"""This module lets the mouse move, add and remove the points of a race track."""

from collections.abc import Sequence

import numpy as np

from neatlab.tasks.games.kit.editor import Pen, SettingChanges, WorldEditor, distances_to
from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.games.race.drawing import GRASS, ROAD
from neatlab.tasks.games.race.settings import RaceSettings
from neatlab.tasks.games.race.track import FIELD, BadTrack, curve_through, track_through

OUTLINE_POINTS = 300
# A dragged point takes its neighbours along by these shares, the nearest first, or most drags would
# make a kink. The first pull that gives a legal track is used.
PULLS = ((0.55, 0.12), (0.8, 0.45, 0.12), (0.9, 0.65, 0.35, 0.1), (0.3,), ())
POINTS_PER_NEIGHBOUR = 7  # a track with few points takes few along


class TrackEditor(WorldEditor):
    noun = "track"
    hint = "Drag a point. Click the road to add one, and right-click to remove one."

    settings: RaceSettings

    @property
    def handles(self) -> Sequence[Point]:
        return self.settings.chosen_points

    def as_it_is(self) -> SettingChanges:
        return {"track": "own", "points": self.handles}

    def blank(self) -> Pen:
        hint = "Hold the mouse button down, and draw a loop of any shape."
        return Pen(GRASS, ROAD, self.settings.width, hint, self._nearest)

    def move(self, handle: int, to: Point) -> SettingChanges:
        pulls = [pull for pull in PULLS if len(pull) * POINTS_PER_NEIGHBOUR <= len(self.handles)]
        tracks = [self._pulled(handle, to, pull) for pull in pulls]
        return next((track for track in tracks if self._fault(track) is None), tracks[0])

    def place_of_fault(self, changes: SettingChanges) -> Point | None:
        fault = self._fault(changes)
        return fault.place if fault else None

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

    def _nearest(self, stroke: Sequence[Point]) -> SettingChanges:
        from neatlab.tasks.games.race.freehand import nearest_track  # SciPy is slow to import

        return {"track": "own", "points": nearest_track(stroke, self.settings.width)}

    def _pulled(self, handle: int, to: Point, pull: Sequence[float]) -> SettingChanges:
        points = np.array(self.handles, float)
        shift = to - points[handle]
        for offset, share in enumerate((*reversed(pull), 1, *pull), start=-len(pull)):
            points[(handle + offset) % len(points)] += share * shift
        return self._track(points)

    def _fault(self, changes: SettingChanges) -> BadTrack | None:
        try:
            track_through(tuple(map(tuple, changes["points"])), self.settings.width)
        except BadTrack as fault:
            return fault
        return None

    def _track(self, points: np.ndarray) -> SettingChanges:
        margin = self.settings.width / 2
        inside = points.clip(margin, np.subtract(FIELD, margin))
        return {"track": "own", "points": inside.round(1).tolist()}
