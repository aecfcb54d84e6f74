"""These functions export an episode of one or many networks as a GIF, without a display."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from neatlab.core.errors import FileError
from neatlab.core.files import replacing
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import require_code
from neatlab.exchange.film.lettering import Style, width_of, write
from neatlab.exchange.palette import LIGHT
from neatlab.execution.workers import Workers
from neatlab.replay import drawing_process
from neatlab.replay.crowd_replay import CrowdFrame, CrowdReplay
from neatlab.replay.replay import Replay, Trace
from neatlab.runs.groups import AgentGroup
from neatlab.tasks.scenes import Canvas

SIZE = 600, 400
TRIED_EPISODES = 5  # the median episode is shown, since a single episode may be unlucky
MOST_FRAMES = 750  # a longer episode is sped up
MOST_FRAMES_PER_SECOND = 30
LAST_FRAME_MILLISECONDS = 1500
MOST_NAMES = 8  # more would hide the game
LONGEST_NAME = 140  # pixels


def save_gif(
    agent: Agent,
    path: Path,
    episode: tuple[int, int] | None = None,
    stop: threading.Event | None = None,
    report: Callable[[float], None] = lambda share: None,
    is_dark: bool = True,
) -> None:
    """Save an episode as a GIF. `episode` is (seed, step limit), or None for a typical one."""
    canvas = Canvas(*SIZE, is_dark)
    with _drawing_process(agent, stop) as process:

        def load(seed: int, limit: int = agent.spec.step_limit) -> Trace:
            trace = process.call(
                drawing_process.load, Replay, agent.task, agent.network, seed, limit
            )
            assert trace is not None
            return trace

        if episode:
            trace = load(*episode)
        else:
            seeds = range(1 if agent.spec.is_exact else TRIED_EPISODES)
            trace = load(sorted(seeds, key=lambda seed: load(seed).score)[len(seeds) // 2])

        def picture_at(step: int) -> np.ndarray | None:
            return process.call(drawing_process.frame, step, canvas).picture

        _write_gif(path, agent, picture_at, trace.steps, trace.frames_per_second, report)


def save_crowd_gif(
    group: AgentGroup,
    colours: Sequence[str],
    path: Path,
    stop: threading.Event,
    report: Callable[[float], None],
    is_dark: bool,
    names: Sequence[str] = (),
) -> None:
    """Save many networks playing one episode as a GIF. The first must carry its task's code.

    Any `names` are listed in a corner, in their players' colours.
    """
    best = group.agents[0]
    arguments = best.task, [agent.network for agent in group.agents], group.seed, group.limit
    canvas = Canvas(*SIZE, is_dark)
    with _drawing_process(best, stop) as process:
        process.call(drawing_process.load, CrowdReplay, *arguments)

        def frame_at(step: int) -> CrowdFrame:
            return process.call(drawing_process.frame, step, canvas, colours, 0)

        def picture_at(step: int) -> np.ndarray | None:
            picture = frame_at(step).picture
            return _with_key(picture.pixels, names, colours) if picture else None

        last = frame_at(group.limit)
        _write_gif(path, best, picture_at, last.step, last.frames_per_second, report)


def _with_key(pixels: np.ndarray, names: Sequence[str], colours: Sequence[str]) -> np.ndarray:
    image = Image.fromarray(pixels)
    draw, style = ImageDraw.Draw(image), Style(13, LIGHT.text, 600)
    for place, (name, colour) in enumerate(zip(names[:MOST_NAMES], colours, strict=False)):
        width, middle = min(width_of(name, style), LONGEST_NAME), 16 + 22 * place
        draw.rounded_rectangle((6, middle - 10, 34 + width, middle + 9), 5, LIGHT.card)
        draw.ellipse((11, middle - 6, 22, middle + 5), colour)
        write(image, name, (28, middle), style, "lm", LONGEST_NAME)
    return np.asarray(image)


def _drawing_process(agent: Agent, stop: threading.Event | None) -> closing[Workers]:
    require_code(agent.task, agent.spec)
    return closing(Workers(1, stop or threading.Event(), agent.task.code))


def _write_gif(
    path: Path,
    agent: Agent,
    picture_at: Callable[[int], np.ndarray | None],
    steps: int,
    frames_per_second: float,
    report: Callable[[float], None],
) -> None:
    stride = math.ceil(frames_per_second / MOST_FRAMES_PER_SECOND)
    milliseconds = round(100 * stride / frames_per_second) * 10
    stride = max(stride, math.ceil(steps / MOST_FRAMES))
    images = []
    for step in [*range(0, steps, stride), steps]:
        if (picture := picture_at(step)) is None:
            raise FileError(f"{agent.spec.title} draws no picture to make a GIF of.")
        image = Image.fromarray(picture)
        image.thumbnail(SIZE)
        images.append(image.quantize(method=Image.Quantize.FASTOCTREE))
        report(step / steps)
    durations = [milliseconds] * (len(images) - 1) + [LAST_FRAME_MILLISECONDS]
    with replacing(path) as draft:
        images[0].save(draft, save_all=True, append_images=images[1:], duration=durations, loop=0)
