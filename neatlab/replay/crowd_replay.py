"""This module plays many networks on one seed for watching, in one world if they can share it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from neatlab.network.network import Network
from neatlab.replay.wall import BoardWall
from neatlab.tasks.games.kit.picture import Picture
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import Task


class CrowdFrame(NamedTuple):
    step: int
    steps: int | None  # the length of the longest episode, if that is known yet
    frames_per_second: float
    picture: Picture | None
    alive: np.ndarray
    scores: np.ndarray
    focus: int  # the player that the picture follows


class CrowdReplay:
    def __init__(self, task: Task[Any], networks: Sequence[Network], seed: int, limit: int) -> None:
        self._scene = task.crowd(networks, seed, limit) or BoardWall(task, networks, seed, limit)

    def frame(self, step: int, canvas: Canvas, colours: Sequence[str], focus: int) -> CrowdFrame:
        """Return a step's frame. If the player in focus is dead, follow the best living player."""
        scene = self._scene
        scene.seek(step)
        alive = scene.alive
        scores = scene.scores
        if not alive[focus] and alive.any():
            focus = int(np.where(alive, scores, -np.inf).argmax())
        picture = scene.draw(canvas, colours, focus)
        timing = scene.step, scene.steps, scene.frames_per_second
        return CrowdFrame(*timing, picture, alive, scores, focus)

    def close(self) -> None:
        self._scene.close()
