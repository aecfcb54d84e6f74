"""This module declares the race's settings, in metres and seconds."""

from collections.abc import Iterator
from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.games.race.layouts import TRACKS
from neatlab.tasks.games.race.track import FIELD, BadTrack, Points, track_through

# fmt: off


class RaceSettings(Section, name="race", title="Race"):
    track: Literal["own", "circuit", "oval", "hairpins", "random"] = setting(
        "own", "Layout",
        "own: the track that you can edit, which begins as the circuit. random: a new track for "
        "each episode. The others come with neatlab.", effect=Effect.RULES, common=True)
    width: float = setting(
        10.0, "Road width", "The width of the road, in metres. The car's is 2.", 5, 14,
        effect=Effect.RULES, common=True)
    grip: float = setting(
        22.0, "Grip",
        "The sideways acceleration that the tyres hold, in m/s². Past it the car runs wide.",
        5, 60, effect=Effect.RULES, common=True)
    engine: float = setting(
        14.0, "Engine", "The acceleration from rest, in m/s². It fades towards the top speed.",
        2, 40, effect=Effect.RULES)
    brakes: float = setting(
        24.0, "Brakes", "The hardest braking, in m/s².", 0, 60, effect=Effect.RULES)
    top_speed: float = setting(
        60.0, "Top speed", "In metres a second.", 10, 90, effect=Effect.RULES)
    reach: float = setting(
        60.0, "Sensor reach", "How far the rays see, in metres.", 10, 150, effect=Effect.RULES)
    seconds: float = setting(
        45.0, "Time limit", "In seconds.", 5, 600, effect=Effect.RULES)
    points: Points = setting(
        TRACKS["circuit"], "Track",
        f"Your own track runs through these points, each as [x, y] in a field of {FIELD[0]} by "
        f"{FIELD[1]} metres with y down. The race starts at the first.", 0, max(FIELD),
        effect=Effect.RULES)
    # fmt: on

    @property
    def chosen_points(self) -> Points:
        """Return the points of the chosen track. They do not apply if the track is random."""
        return TRACKS.get(self.track, self.points)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.track != "random":
            try:
                track_through(self.chosen_points, self.width)
            except BadTrack as error:
                is_shipped = self.chosen_points in TRACKS.values()
                yield "race.width" if is_shipped else "race.points", str(error)
