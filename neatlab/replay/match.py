"""This module lets a human play against a network on the same seed, or alone."""

from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.network import Network
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.seats import idle_network
from neatlab.tasks.task import Task, episodes_of, new_heartbeat


class MatchFrame(NamedTuple):
    """A frame of a match. After the human's episode ends, it shows the network's final score."""

    step: int
    frames_per_second: float
    keys: Mapping[str, str]
    picture: np.ndarray
    scores: tuple[float, ...]  # the human's, and then the network's if there is one
    ending: str | None
    unit: str


class Match:
    def __init__(self, task: Task[Any], network: Network | None, seed: int) -> None:
        self._spec = spec = task.describe()
        self._players = 2 if network else 1
        network = network or idle_network(spec)
        scene = task.match(network, seed)
        if scene is None or not scene.keys:
            raise SettingsError(f"{task.title} has no keys for a human.")
        self._scene = scene
        self._step = 0
        episodes = episodes_of(np.arange(1), np.array([seed]), spec.step_limit)
        (result,) = task.play(network.compiled, episodes, new_heartbeat()).results
        self._networks_score = float(result["score"])
        self._is_head_to_head = task.seats == 2

    def frame(
        self, step: int, canvas: Canvas, colours: Sequence[str], held: Set[str]
    ) -> MatchFrame:
        """Advance the match to `step` with these keys held, and return that step's frame."""
        scene = self._scene
        while self._step < step and scene.ending is None:
            scene.advance(held)
            self._step += 1
        has_own_score = scene.ending and not self._is_head_to_head
        scores = (scene.scores[0], self._networks_score) if has_own_score else scene.scores
        picture = scene.draw(canvas, colours[: self._players]).pixels
        result = scores[: self._players], scene.ending, self._spec.unit
        return MatchFrame(self._step, scene.frames_per_second, scene.keys, picture, *result)

    def close(self) -> None:
        self._scene.close()
