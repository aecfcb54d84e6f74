"""This module replays one episode. It keeps no frames: seeking back simulates from the seed."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from neatlab.engine.evaluation.testing import check_network_fits
from neatlab.network.network import Network
from neatlab.tasks.global_random import PrivateRandomState
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.spaces import legal_only
from neatlab.tasks.task import MAX_STEPS, Task


@dataclass(frozen=True)
class Trace:
    """A trace records what a network computed and earned in an episode, with a row per step."""

    values: np.ndarray  # every node's value, in the order of `Network.keys`
    levels: np.ndarray  # the outputs, on the scale 0..1
    rewards: np.ndarray
    score: float
    ending: str
    frames_per_second: float
    legend: dict[str, str]
    remembers: bool  # whether the network keeps its state between steps
    choices: np.ndarray  # the index of the largest legal output

    @property
    def steps(self) -> int:
        return len(self.rewards)


class Frame(NamedTuple):
    step: int
    picture: np.ndarray | None
    gauges: dict[str, str]
    is_drawn: bool  # whether a picture was asked for; if so, None means that the task has none


class Replay:
    """A replay shows one episode. Its own global random state keeps it apart from other replays."""

    def __init__(self, task: Task[Any], network: Network, seed: int, limit: int) -> None:
        self._network = network
        self._seed = seed
        self._random_state = PrivateRandomState()
        with self._random_state:
            check_network_fits(network, task.describe())
            self._scene = task.scene()
            self.trace = self._play(limit if task.can_cut_episodes else MAX_STEPS, task.remembers)
        self._step = self.trace.steps

    def frame(self, step: int, canvas: Canvas | None) -> Frame:
        """Return the frame after `step` steps. Without a canvas, the frame has no picture."""
        step = min(step, self.trace.steps)
        with self._random_state:
            if step < self._step:
                self._scene.begin(self._network, self._seed)
                self._step = 0
            while self._step < step:
                self._scene.advance()
                self._step += 1
            picture = self._scene.draw(canvas) if canvas else None
        return Frame(step, picture, self._scene.gauges(), canvas is not None)

    def close(self) -> None:
        self._scene.close()

    def _play(self, limit: int, remembers: bool) -> Trace:
        scene = self._scene
        scene.begin(self._network, self._seed)
        rewards: list[float] = []
        values = []
        levels = []
        choices = []
        score = 0.0
        while scene.ending is None and len(rewards) < limit:
            values.append(scene.controller.values.copy())
            levels.append(scene.controller.levels.copy())
            choices.append(legal_only(scene.controller.outputs, scene.legal).argmax())
            rewards.append(scene.advance())
            score += rewards[-1]
        return Trace(
            np.array(values),
            np.array(levels),
            np.array(rewards),
            score,
            scene.ending or "out of time",
            scene.frames_per_second,
            dict(scene.legend),
            remembers,
            np.array(choices),
        )


def decision(network: Network, trace: Trace, step: int) -> tuple[dict[int, float], np.ndarray]:
    """Return each node's value by its key, and each connection's signal, at a step of a trace."""
    step = min(step, trace.steps - 1)
    keys = network.keys
    links = network.connections
    now = trace.values[step]
    before = trace.values[step - 1] if step and trace.remembers else np.zeros_like(now)
    slots = {key: slot for slot, key in enumerate(keys)}
    sources = [slots[key] for key in links["source"].tolist()]
    carried = np.where(links["recurrent"], before[sources], now[sources])
    signals = np.nan_to_num(carried * links["weight"] * links["enabled"], posinf=0, neginf=0)
    return dict(zip(keys, now.tolist(), strict=True)), signals
