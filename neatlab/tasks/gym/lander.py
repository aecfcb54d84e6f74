"""This module draws many LunarLanders in one picture. Each flies in its own environment."""

from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np

from neatlab.network.network import Network
from neatlab.tasks.games.kit.colours import PLAYER
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.renderer import Renderer
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.gym.lander_drawing import LANDED, LanderDrawing
from neatlab.tasks.gym.recording import FAILED, Recording
from neatlab.tasks.gym.scene import EnvironmentScene
from neatlab.tasks.scenes import Canvas, MatchScene, Scene

# The left engine of Gymnasium's names pushes the lander to the left.
KEYS = {"up": ("main engine", 2), "left": ("go left", 1), "right": ("go right", 3)}
HUMAN_STEPS_PER_SECOND = 30


class Flight(Recording):
    """A flight records where one lander is after each step."""

    def renderer(self) -> Renderer:
        core: Any = self.scene.environment.unwrapped
        skyline = [core.sky_polys[0][0], *(piece[1] for piece in core.sky_polys)]
        return Renderer(LanderDrawing.with_options(), skyline)

    def _pose(self) -> dict[str, Any]:
        x, y, _, _, angle, _, _, _ = self.scene.observation.tolist()
        ending = {"crashed": FAILED, "landed": LANDED}.get(self.scene.ending or "", PLAYING)
        return {"x": x, "y": y, "angle": angle, "ending": ending}


class LanderScene(Scene):
    """This scene draws one lander in the crowd's style, in place of Gymnasium's own picture."""

    def __init__(self, scene: EnvironmentScene, limit: int) -> None:
        self._scene = scene
        self._limit = limit

    def begin(self, network: Network, seed: int) -> None:
        self._flight = Flight(self._scene, network, seed, self._limit)
        self._renderer = self._flight.renderer()
        self.frames_per_second = self._scene.frames_per_second
        self.controller = self._scene.controller
        self.ending = None

    def advance(self) -> float:
        reward = self._flight.advance()
        self.ending = self._scene.ending
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray:
        figure = Figure(self._flight.states[-1], PLAYER)
        return self._renderer.render(canvas, [figure], 0, np.zeros(0)).pixels

    def gauges(self) -> dict[str, str]:
        return self._scene.gauges()

    def close(self) -> None:
        self._scene.close()


class LanderMatch(MatchScene):
    def __init__(
        self, new_scene: Callable[[], EnvironmentScene], network: Network, seed: int, limit: int
    ) -> None:
        self.frames_per_second = HUMAN_STEPS_PER_SECOND
        self.keys = {key: what for key, (what, _) in KEYS.items()}
        self._human = Flight(new_scene(), network, seed, limit)
        self._rival = Flight(new_scene(), network, seed, limit)
        self._renderer = self._human.renderer()

    def advance(self, held: Set[str]) -> None:
        """Step both landers. Only one engine can fire, so keys held together take turns."""
        human = self._human
        actions = [action for key, (_, action) in KEYS.items() if key in held] or [0]
        human.advance(actions[len(human.states) % len(actions)])
        self.scores = human.states[-1]["score"], self._rivals_state()["score"]
        if human.is_over:
            self.ending = human.scene.ending or "out of time"

    def draw(self, canvas: Canvas, colours: Sequence[str]) -> Picture:
        states = self._human.states[-1], self._rivals_state()
        figures = [Figure(*pair) for pair in zip(states, colours, strict=False)]
        return self._renderer.render(canvas, figures, 0, np.zeros(0))

    def close(self) -> None:
        self._human.scene.close()
        self._rival.scene.close()

    def _rivals_state(self) -> dict[str, Any]:
        return self._rival.state_at(len(self._human.states) - 1)
