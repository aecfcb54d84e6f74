"""In this task a network paints a picture, and a person picks the ones to breed from."""

from functools import lru_cache

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.network import Network
from neatlab.settings.declaration import Section, setting
from neatlab.tasks.patterns.painting import INPUTS, OUTPUTS, paint, paint_node
from neatlab.tasks.scenes import Canvas, Scene
from neatlab.tasks.task import Spec
from neatlab.tasks.unplayable import UnplayableTask

NEEDS_A_PERSON = (
    "Pictures have no score but your clicks, so they are bred only in the window. Start "
    "`neatlab`, and choose Pictures or open the run there."
)


# fmt: off
class PicturesSettings(Section, name="pictures", title="Pictures"):
    clicks: tuple[tuple[int, ...], ...] = setting(
        (), "Clicks",
        "For each of the first generations, the places in the grid that are picked, counted from "
        "0. An exported preset repeats its run with them.", 0, 1000, hidden=True)
# fmt: on


class Pictures(UnplayableTask[PicturesSettings]):
    name = "pictures"
    section = PicturesSettings
    is_scored_by_person = True
    only_algorithm = "interactive"  # no other can learn from one click in a generation
    remembers = False

    def describe(self) -> Spec:
        return Spec.of_function(
            INPUTS, OUTPUTS, title=self.title, unit="click", threshold=None, step_limit=1
        )

    def refusal(self) -> SettingsError:
        return SettingsError(NEEDS_A_PERSON)

    def scene(self) -> Scene:
        return PictureScene()


class PictureScene(Scene):
    """This scene shows a network's picture, or that of the node that the canvas names."""

    frames_per_second = 1

    def begin(self, network: Network, seed: int) -> None:
        self._network = network
        self.controller = network.controller()
        self.ending = None

    def advance(self) -> float:
        self.ending = "shown"
        return 0.0

    def draw(self, canvas: Canvas) -> np.ndarray:
        return _drawn(self._network, max(min(canvas.width, canvas.height), 1), canvas.node)

    def gauges(self) -> dict[str, str]:
        return {}


@lru_cache(4)  # a replay asks for the same picture at each of its steps
def _drawn(network: Network, side: int, node: int | None) -> np.ndarray:
    return paint_node(network, node, side) if node in network.keys else paint(network, side)
