"""This module lets a human play alone, beside a network on its seed, or against a rival."""

from collections import deque
from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.network import Network
from neatlab.replay.replay import Trace
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.seats import Rival, idle_network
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
    decision: Trace | None  # the last two steps of a network that plays the human head to head


class Match:
    def __init__(self, task: Task[Any], rival: Rival, seed: int) -> None:
        self._spec = spec = task.describe()
        self._players = 2 if rival or task.seats == 2 else 1
        self._networks_score: float | None = None  # known ahead if the human cannot affect it
        if task.seats == 2:
            scene = task.head_to_head(rival, seed)
        else:
            network = rival if isinstance(rival, Network) else idle_network(spec)
            scene = task.match(network, seed)
            episodes = episodes_of(np.arange(1), np.array([seed]), spec.step_limit)
            if scene and scene.keys:
                (result,) = task.play(network.compiled, episodes, new_heartbeat()).results
                self._networks_score = float(result["score"])
        if scene is None or not scene.keys:
            raise SettingsError(f"{task.title} has no keys for a human.")
        self._scene = scene
        self._step = 0
        self._decisions: deque[tuple[np.ndarray, np.ndarray, np.intp]] = deque(maxlen=2)

    def frame(
        self, step: int, canvas: Canvas, colours: Sequence[str], held: Set[str]
    ) -> MatchFrame:
        """Advance the match to `step` with these keys held, and return that step's frame."""
        scene = self._scene
        while self._step < step and scene.ending is None:
            scene.advance(held)
            self._step += 1
            if rival := scene.rivals_controller:
                self._decisions.append(
                    (rival.values.copy(), rival.levels.copy(), rival.outputs.argmax())
                )
        scores = scene.scores
        if scene.ending and self._networks_score is not None:
            scores = scores[0], self._networks_score
        picture = scene.draw(canvas, colours[: self._players]).pixels
        result = scores[: self._players], scene.ending, self._spec.plain_unit, self._decision()
        return MatchFrame(self._step, scene.frames_per_second, scene.keys, picture, *result)

    def close(self) -> None:
        self._scene.close()

    def _decision(self) -> Trace | None:
        if not self._decisions:
            return None
        values, levels, choices = map(np.array, zip(*self._decisions, strict=True))
        rewards, pace = np.zeros(len(values)), self._scene.frames_per_second
        return Trace(values, levels, rewards, 0.0, "", pace, {}, True, choices)
