"""The tasks that the gallery shows. scripts/make_gallery.py draws their pictures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from neatlab.gui.models.theme import RESOURCES
from neatlab.storage.presets import load_preset
from neatlab.tasks.task import Task


class GalleryEntry(NamedTuple):
    preset: str
    title: str
    blurb: str
    wait: str
    can_be_cropped: bool = False  # nothing of interest lies at its picture's edges
    tuned: Mapping[str, str] = {}  # its presets for other methods, by algorithm

    @property
    def champion_path(self) -> Path:
        return RESOURCES / "champions" / f"{self.preset}.json"

    @property
    def film_path(self) -> Path:
        """The animation that a card plays in place of a champion, if its task has no episodes."""
        return RESOURCES / "gallery" / f"{self.preset}.webp"

    def is_for(self, task: Task[Any]) -> bool:
        """Return whether this is a task's card. The titles are compared first, which is quicker."""
        is_alike = task.title.startswith(self.title)  # as LunarLanderContinuous-v3 is too
        return is_alike and task.title == load_preset(self.preset).task.title

    def picture_path(self, is_dark: bool) -> Path:
        return RESOURCES / "gallery" / f"{self.preset}-{'dark' if is_dark else 'light'}.png"


METHODS = ("neat", "auto", "es", "ga", "map-elites")  # random search is only a control for studies
# The first eight fill the first screen, and the rest are under More games.
ENTRIES = (
    GalleryEntry(
        "snake", "Snake", "Seven rays, one fruit", "Learns in seconds", tuned={"ga": "snake-ga"}
    ),
    GalleryEntry(
        "lunar-lander",
        "LunarLander",
        "Land between the flags",
        "Learns in a minute",
        tuned={"map-elites": "lander-map"},
    ),
    GalleryEntry("creature", "Creature", "Draw it, and it walks", "Learns in seconds"),
    GalleryEntry(
        "volley",
        "Volley",
        "It plays itself, and then you",
        "Learns in a minute",
        tuned={"neat": "volley-neat"},
    ),
    GalleryEntry("race", "Race", "Brake for the corners", "Learns in seconds"),
    GalleryEntry("flappy", "Flappy", "A flock through the pipes", "Learns in seconds"),
    GalleryEntry("maze", "Maze", "Where novelty beats fitness", "Learns in seconds"),
    GalleryEntry("pictures", "Pictures", "Breed them by eye", "You choose", True),
    GalleryEntry("half-cheetah", "HalfCheetah", "Run on six motors", "Learns in a minute", True),
    GalleryEntry("xor", "XOR", "Why structure must grow", "Learns at once"),
    GalleryEntry("double-pole", "Double pole", "NEAT's classic test", "Learns at once"),
    GalleryEntry("boxes", "Boxes", "A small network wires a large one", "Learns in seconds"),
)
