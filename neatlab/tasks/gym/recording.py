"""This module lets players who each have an environment of their own share one picture."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from neatlab.network.network import Network
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.renderer import Renderer
from neatlab.tasks.gym.scene import EnvironmentScene
from neatlab.tasks.scenes import Canvas, CrowdScene

FAILED = 1  # the `ending` of a player who has crashed or fallen


class Recording(ABC):
    """A recording is one player's episode. It keeps what is needed to draw each step again."""

    def __init__(self, scene: EnvironmentScene, network: Network, seed: int, limit: int) -> None:
        self.scene = scene
        self._limit = limit
        scene.begin(network, seed)
        self.states = [{"score": 0.0, "action": 0} | self._pose()]

    @property
    def is_over(self) -> bool:
        return self.scene.ending is not None or len(self.states) > self._limit

    def advance(self, action: Any = None) -> float:
        """Take a step, and return its reward. With no action, the network chooses."""
        chosen = self.scene.chosen_action() if action is None else action
        reward = self.scene.act(chosen)
        score = self.states[-1]["score"] + reward
        self.states.append({"score": score, "action": chosen} | self._pose())
        return reward

    def state_at(self, step: int) -> dict[str, Any]:
        while len(self.states) <= step and not self.is_over:
            self.advance()
        return self.states[min(step, len(self.states) - 1)]

    @abstractmethod
    def renderer(self) -> Renderer:
        """Return a renderer of this episode's world, which draws these states."""

    @abstractmethod
    def _pose(self) -> dict[str, Any]:
        """Return the player's `ending` so far, and whatever its drawing needs."""


class RecordedCrowd(CrowdScene):
    """Many players share one seed. Their steps are slow, so each is simulated on demand."""

    def __init__(self, recordings: Sequence[Recording]) -> None:
        self._recordings = recordings
        self._renderer = recordings[0].renderer()
        self.frames_per_second = recordings[0].scene.frames_per_second
        self.steps = None
        self.seek(0)

    @property
    def alive(self) -> np.ndarray:
        return np.array([state["ending"] != FAILED for state in self._states])

    @property
    def scores(self) -> np.ndarray:
        return np.array([state["score"] for state in self._states])

    def seek(self, step: int) -> None:
        self._states = [recording.state_at(step) for recording in self._recordings]
        if all(recording.is_over for recording in self._recordings):
            self.steps = max(len(recording.states) for recording in self._recordings) - 1
        self.step = min(step, self.steps or step)

    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture:
        figures = [Figure(*pair) for pair in zip(self._states, colours, strict=True)]
        return self._renderer.render(canvas, figures, focus, np.zeros(0))

    def close(self) -> None:
        for recording in self._recordings:
            recording.scene.close()
