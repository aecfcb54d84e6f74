"""The tasks that the gallery shows. scripts/make_gallery.py draws their pictures."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from neatlab.gui.models.theme import RESOURCES


class Exhibit(NamedTuple):
    preset: str
    title: str
    blurb: str
    wait: str
    can_be_cropped: bool = False  # nothing of interest lies at its picture's edges
    tuned: Mapping[str, str] = {}  # its presets for other methods, by algorithm

    @property
    def champion_path(self) -> Path:
        return RESOURCES / "champions" / f"{self.preset}.json"

    def picture_path(self, is_dark: bool) -> Path:
        return RESOURCES / "gallery" / f"{self.preset}-{'dark' if is_dark else 'light'}.png"


EXHIBITS = (
    Exhibit(
        "snake", "Snake", "Seven rays, one fruit", "Learns in seconds", tuned={"ga": "snake-ga"}
    ),
    Exhibit(
        "lunar-lander",
        "LunarLander",
        "Land between the flags",
        "Learns in a minute",
        tuned={"map-elites": "lander-map"},
    ),
    Exhibit("race", "Race", "Draw a track, and race on it", "Learns in seconds"),
    Exhibit("flappy", "Flappy", "A flock through the pipes", "Learns in seconds"),
    Exhibit("maze", "Maze", "Where novelty beats fitness", "Learns in seconds"),
    Exhibit("double-pole", "Double pole", "NEAT's classic test", "Learns at once"),
    Exhibit("half-cheetah", "HalfCheetah", "Run on six motors", "Learns in minutes", True),
    Exhibit("xor", "XOR", "Why structure must grow", "Learns at once"),
)
