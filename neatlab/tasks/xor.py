"""This module defines the XOR task, whose four cases give an exact score."""

from types import MappingProxyType

import numpy as np

from neatlab.core.behaviour import Measures
from neatlab.core.compiled import kernel
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.forward import cleared_values, respond
from neatlab.network.graphs import span
from neatlab.network.network import Network
from neatlab.settings.declaration import Section
from neatlab.tasks.scenes import Canvas, Scene
from neatlab.tasks.task import BEATS, RESULT, Backend, Rollouts, Spec, Task

CASES = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
ANSWERS = np.array([0, 1, 1, 0])
MEASURES: Measures = {f"answer to {a:g}, {b:g}": (0, 1) for a, b in CASES}


class XorSettings(Section, name="xor", title="XOR"):
    """XOR has no settings."""


@kernel
def answer(units: np.ndarray, links: np.ndarray, scaling: np.ndarray, case: np.ndarray) -> float:
    """Return a network's output for one XOR case, on the scale 0..1, from a cleared state."""
    levels = np.zeros(1)
    respond(units, links, scaling, case, cleared_values(2, len(units)), levels)
    return levels[0]


@kernel
def _play(compiled: CompiledNetworks, episodes: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Score networks on XOR. Fitness is 4 less the squared error; the score counts cases right."""
    results = np.zeros(len(episodes), RESULT)
    for index in range(len(results)):
        result = results[index]
        units = span(compiled.units, compiled.unit_start, episodes[index].network)
        links = span(compiled.links, compiled.link_start, episodes[index].network)
        result.fitness = result.steps = len(CASES)
        for case in range(len(CASES)):
            output = answers[index, case] = answer(units, links, compiled.scaling, CASES[case])
            result.fitness -= (output - ANSWERS[case]) ** 2
            result.score += (output > 0.5) == ANSWERS[case]
    return results


class Xor(Task[XorSettings]):
    name = "xor"
    section = XorSettings
    backend = Backend.CALLER
    is_usually_exact = True
    fixed_episodes = MappingProxyType({})
    remembers = False

    def describe(self) -> Spec:
        return Spec(
            title=self.title,
            inputs=["a", "b"],
            outputs=["a XOR b"],
            observation_space={"kind": "binary", "shape": [2]},
            action_space={"kind": "binary", "shape": []},
            unit="cases right",
            threshold=len(CASES),
            step_limit=len(CASES),
            measures=MEASURES,
            is_exact=True,
        )

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> Rollouts:
        heartbeat[BEATS] += 1
        answers = np.zeros((len(episodes), len(CASES)))
        return Rollouts(_play(compiled, episodes, answers), behaviours=answers)

    def scene(self) -> Scene:
        return XorScene()


class XorScene(Scene):
    """This scene steps through the four XOR cases, over a map of the network's output."""

    frames_per_second = 1
    legend = {"output 1": "#e69f00", "output 0": "#3d8fc6"}  # noqa: RUF012

    def begin(self, network: Network, seed: int) -> None:
        self._network = network
        self.ending = None
        self._look(0)

    def advance(self) -> float:
        is_right = int((self.controller.levels[0] > 0.5) == ANSWERS[self._case])
        if self._case + 1 < len(CASES):
            self._look(self._case + 1)
        else:
            self.ending = "all four cases shown"
        return is_right

    def draw(self, canvas: Canvas) -> np.ndarray:
        from neatlab.tasks.xor_drawing import draw  # keeps SDL out of the window's process

        compiled = self._network.compiled
        return draw(
            lambda case: answer(compiled.units, compiled.links, compiled.scaling, case),
            list(zip(CASES, ANSWERS.tolist(), strict=True)),
            self._case,
            (self.legend["output 0"], self.legend["output 1"]),
            canvas,
        )

    def gauges(self) -> dict[str, str]:
        return {
            "Case": "{:.0f}, {:.0f}".format(*CASES[self._case]),
            "Output": f"{self.controller.levels[0]:.3f}",
            "Wanted": str(ANSWERS[self._case]),
        }

    def _look(self, case: int) -> None:
        self._case = case
        self.controller = self._network.controller()
        self.controller.step(CASES[case])
