"""This module draws many LunarLanders in one picture. Each flies in its own environment."""

from collections.abc import Callable, Sequence, Set
from typing import Any

import numpy as np

from neatlab.network.network import Network
from neatlab.tasks.games.kit.colours import PLAYER
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.renderer import Renderer
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.gym.lander_drawing import CRASHED, LANDED, LanderDrawing
from neatlab.tasks.gym.scene import EnvironmentScene
from neatlab.tasks.scenes import Canvas, CrowdScene, MatchScene, Scene

# The left engine of Gymnasium's names pushes the lander to the left.
KEYS = {"up": ("main engine", 2), "left": ("go left", 1), "right": ("go right", 3)}
HUMAN_STEPS_PER_SECOND = 30


class Flight:
    """A flight is one lander's episode. It records the lander's state after each step."""

    def __init__(self, scene: EnvironmentScene, network: Network, seed: int, limit: int) -> None:
        self.scene = scene
        self._limit = limit
        scene.begin(network, seed)
        self.states = [self._state(0.0, 0)]

    @property
    def is_over(self) -> bool:
        return self.scene.ending is not None or len(self.states) > self._limit

    def advance(self, action: int | None = None) -> float:
        """Take a step, and return its reward. With no action, the network chooses."""
        chosen = self.scene.chosen_action() if action is None else action
        reward = self.scene.act(chosen)
        self.states.append(self._state(self.states[-1]["score"] + reward, int(chosen)))
        return reward

    def state_at(self, step: int) -> dict[str, Any]:
        while len(self.states) <= step and not self.is_over:
            self.advance()
        return self.states[min(step, len(self.states) - 1)]

    def renderer(self) -> Renderer:
        core: Any = self.scene.environment.unwrapped
        skyline = [core.sky_polys[0][0], *(piece[1] for piece in core.sky_polys)]
        return Renderer(LanderDrawing.with_options(), skyline)

    def _state(self, score: float, action: int) -> dict[str, Any]:
        x, y, _, _, angle, _, _, _ = self.scene.observation.tolist()
        ending = {"crashed": CRASHED, "landed": LANDED}.get(self.scene.ending or "", PLAYING)
        return {"x": x, "y": y, "angle": angle, "action": action, "score": score, "ending": ending}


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


class LanderCrowd(CrowdScene):
    """Many landers fly on one seed. Steps take milliseconds, so each is simulated on demand."""

    def __init__(
        self,
        new_scene: Callable[[], EnvironmentScene],
        networks: Sequence[Network],
        seed: int,
        limit: int,
    ) -> None:
        self._flights = [Flight(new_scene(), network, seed, limit) for network in networks]
        self._renderer = self._flights[0].renderer()
        self.frames_per_second = self._flights[0].scene.frames_per_second
        self.steps = None
        self.seek(0)

    @property
    def alive(self) -> np.ndarray:
        return np.array([state["ending"] != CRASHED for state in self._states])

    @property
    def scores(self) -> np.ndarray:
        return np.array([state["score"] for state in self._states])

    def seek(self, step: int) -> None:
        self._states = [flight.state_at(step) for flight in self._flights]
        if all(flight.is_over for flight in self._flights):
            self.steps = max(len(flight.states) for flight in self._flights) - 1
        self.step = min(step, self.steps or step)

    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture:
        figures = [Figure(*pair) for pair in zip(self._states, colours, strict=True)]
        return self._renderer.render(canvas, figures, focus, np.zeros(0))

    def close(self) -> None:
        for flight in self._flights:
            flight.scene.close()


class LanderMatch(MatchScene):
    def __init__(
        self, new_scene: Callable[[], EnvironmentScene], network: Network, seed: int, limit: int
    ) -> None:
        self.frames_per_second = HUMAN_STEPS_PER_SECOND
        self.keys = {key: what for key, (what, _) in KEYS.items()}
        self.ending = None
        self.scores = 0.0, 0.0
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
        figures = [Figure(*pair) for pair in zip(states, colours, strict=True)]
        return self._renderer.render(canvas, figures, 0, np.zeros(0))

    def close(self) -> None:
        self._human.scene.close()
        self._rival.scene.close()

    def _rivals_state(self) -> dict[str, Any]:
        return self._rival.state_at(len(self._human.states) - 1)
