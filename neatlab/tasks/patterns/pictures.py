"""In this task a network paints a picture, and a person picks the ones to breed from."""

from functools import lru_cache
from types import MappingProxyType
from typing import NoReturn

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.network import Network
from neatlab.settings.declaration import Section, setting
from neatlab.tasks.patterns.painting import INPUTS, OUTPUTS, paint, paint_node
from neatlab.tasks.scenes import Canvas, Scene
from neatlab.tasks.task import Backend, Spec, Task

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


class Pictures(Task[PicturesSettings]):
    """A task that has no episodes. Each picture that the person sees counts as one step."""

    name = "pictures"
    section = PicturesSettings
    backend = Backend.CALLER
    can_play = False
    is_scored_by_person = True
    fixed_episodes = MappingProxyType({"solved_by": "validation"})
    remembers = False
    can_cut_episodes = False

    @property
    def largest_crowd(self) -> int:
        return 0

    def describe(self) -> Spec:
        return Spec(
            title=self.title,
            inputs=list(INPUTS),
            outputs=list(OUTPUTS),
            observation_space={"kind": "values", "shape": [len(INPUTS)]},
            action_space={"kind": "values", "shape": [len(OUTPUTS)]},
            unit="click",
            threshold=None,
            step_limit=1,
            measures={},
        )

    def check(self, heartbeat: np.ndarray) -> NoReturn:
        raise SettingsError(NEEDS_A_PERSON)

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> NoReturn:
        raise SettingsError(NEEDS_A_PERSON)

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
