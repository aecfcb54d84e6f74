"""This module plays the episode of one scene, and fits it to the scene's length."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from neatlab.engine.agent import Agent
from neatlab.exchange.film.encoding import FRAMES_PER_SECOND
from neatlab.network.network import Network
from neatlab.replay.replay import Replay
from neatlab.tasks.games.kit.colours import PLAYER, themed
from neatlab.tasks.scenes import Canvas

MOST_STEPS = 10_000  # a longer episode is shown up to here, since playing it takes time too
SPEEDS = 1, 2, 3
SLOW_SPEEDS = 0.5, 0.25
SHORTEST_SECONDS = 2  # a shorter episode is slowed down
OPENING_SHARE = 0.5  # of a scene that leaves out its episode's middle


class Timing(NamedTuple):
    steps: list[int]  # the step that each frame shows
    speed: float
    cut: int | None = None  # the frame at which the episode skips ahead


def timing_of(steps: int, steps_per_second: float, seconds: float, may_hurry: bool) -> Timing:
    """Fit an episode into so many seconds. One that is too long shows its start and its end."""
    length = steps / steps_per_second
    speeds: Sequence[float] = SPEEDS if may_hurry else SPEEDS[:1]
    if length < SHORTEST_SECONDS:
        speeds = [SLOW_SPEEDS[length < SHORTEST_SECONDS / 2], *speeds]
    speed = next((each for each in speeds if length / each <= seconds), speeds[len(speeds) // 2])
    stride = speed * steps_per_second / FRAMES_PER_SECOND
    shown = [min(int(frame * stride), steps) for frame in range(math.ceil(steps / stride) + 1)]
    if length / speed <= seconds:
        return Timing(shown, speed)
    frames = round(seconds * FRAMES_PER_SECOND)
    cut = round(frames * OPENING_SHARE)
    return Timing(shown[:cut] + shown[cut - frames :], speed, cut)


class Shot(NamedTuple):
    picture: Image.Image | None
    alive: int  # players


class Take:
    """A take is a champion's episode. Any `others` play the same seed, each in its colour."""

    def __init__(
        self, agent: Agent, seed: int, others: Sequence[tuple[Network, str]], canvas: Canvas
    ) -> None:
        limit = min(agent.spec.step_limit, MOST_STEPS)
        self.canvas = canvas
        self._replay = Replay(agent.task, agent.network, seed, limit)
        self.trace = self._replay.trace
        self.is_whole = self.trace.steps < limit or limit == agent.spec.step_limit
        self._colours = [themed(PLAYER, canvas.dark), *(colour for _, colour in others)]
        networks = [agent.network, *(network for network, _ in others)]
        self._crowd = agent.task.crowd(networks, seed, limit) if others else None
        self.players = len(networks) if self._crowd else 1

    def shot(self, step: int) -> Shot:
        """Draw the episode after so many steps, as large as the canvas allows."""
        pixels: np.ndarray | None
        if self._crowd:
            self._crowd.seek(step)
            drawn = self._crowd.draw(self.canvas, self._colours, 0)
            pixels, alive = drawn.pixels if drawn else None, int(self._crowd.alive.sum())
        else:
            pixels, alive = self._replay.frame(step, self.canvas).picture, 1
        if pixels is None:
            return Shot(None, alive)
        picture = Image.fromarray(pixels).convert("RGB")
        size = self.canvas.width, self.canvas.height
        if abs(max(picture.width - size[0], picture.height - size[1])) > 1:
            picture = ImageOps.contain(picture, size, Image.Resampling.BILINEAR)
        return Shot(picture, alive)

    def close(self) -> None:
        self._replay.close()
        if self._crowd:
            self._crowd.close()
