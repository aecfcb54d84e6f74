"""These functions export an episode of one or many networks as a GIF or an MP4 file."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from neatlab.core.errors import FileError
from neatlab.core.files import replacing
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import require_code
from neatlab.exchange.film.lettering import Style, width_of, write
from neatlab.exchange.palette import DARK, LIGHT
from neatlab.execution.workers import Workers
from neatlab.replay import drawing_process
from neatlab.replay.crowd_replay import CrowdFrame, CrowdReplay
from neatlab.replay.replay import Replay, Trace
from neatlab.runs.groups import AgentGroup
from neatlab.tasks.scenes import Canvas

GIF_SIZE, FILM_SIZE = (600, 400), (1280, 720)
TRIED_EPISODES = 5  # the median episode is shown, since a single episode may be unlucky
MOST_FRAMES, LONGEST_FILM_SECONDS = 750, 40  # a longer episode is sped up
MOST_FRAMES_PER_SECOND = 30
LAST_FRAME_MILLISECONDS = 1500
MOST_NAMES = 8  # more would hide the game
LONGEST_NAME = 11  # times the size of its letters


def save_episode(
    agent: Agent,
    path: Path,
    episode: tuple[int, int] | None = None,
    stop: threading.Event | None = None,
    report: Callable[[float], None] = lambda share: None,
    is_dark: bool = True,
) -> None:
    """Save an episode. `episode` is (seed, step limit), or None for a typical one."""
    canvas = Canvas(*_size_for(path), is_dark)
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

        _write(path, agent, picture_at, trace.steps, trace.frames_per_second, report)


def save_crowd_episode(
    group: AgentGroup,
    colours: Sequence[str],
    path: Path,
    stop: threading.Event,
    report: Callable[[float], None],
    is_dark: bool,
    names: Sequence[str] = (),
) -> None:
    """Save many networks playing one episode. The first must carry its task's code.

    Any `names` are listed in a corner, in their players' colours.
    """
    best = group.agents[0]
    arguments = best.task, [agent.network for agent in group.agents], group.seed, group.limit
    canvas = Canvas(*_size_for(path), is_dark)
    with _drawing_process(best, stop) as process:
        process.call(drawing_process.load, CrowdReplay, *arguments)

        def frame_at(step: int) -> CrowdFrame:
            return process.call(drawing_process.frame, step, canvas, colours, 0)

        def picture_at(step: int) -> np.ndarray | None:
            picture = frame_at(step).picture
            return _with_key(picture.pixels, names, colours) if picture else None

        last = frame_at(group.limit)
        _write(path, best, picture_at, last.step, last.frames_per_second, report)


def _with_key(pixels: np.ndarray, names: Sequence[str], colours: Sequence[str]) -> np.ndarray:
    image = Image.fromarray(pixels)
    size = max(13, image.width // 56)  # of the letters, which the other lengths follow
    draw, style, room = ImageDraw.Draw(image), Style(size, LIGHT.text, 600), LONGEST_NAME * size
    for place, (name, colour) in enumerate(zip(names[:MOST_NAMES], colours, strict=False)):
        right, middle = 2.6 * size + min(width_of(name, style), room), (1.2 + 1.7 * place) * size
        draw.rounded_rectangle((6, middle - 0.75 * size, right, middle + 0.7 * size), 5, LIGHT.card)
        draw.circle((1.3 * size, middle), 0.45 * size, colour)
        write(image, name, (2.15 * size, middle), style, "lm", room)
    return np.asarray(image)


def _size_for(path: Path) -> tuple[int, int]:
    return FILM_SIZE if path.suffix.lower() == ".mp4" else GIF_SIZE


def _drawing_process(agent: Agent, stop: threading.Event | None) -> closing[Workers]:
    require_code(agent.task, agent.spec)
    return closing(Workers(1, stop or threading.Event(), agent.task.code))


def _write(
    path: Path,
    agent: Agent,
    picture_at: Callable[[int], np.ndarray | None],
    steps: int,
    frames_per_second: float,
    report: Callable[[float], None],
) -> None:
    def image_at(step: int) -> Image.Image:
        if (picture := picture_at(step)) is None:
            raise FileError(f"{agent.spec.title} draws no picture to make {path.name} of.")
        report(step / steps)
        return Image.fromarray(picture)

    with replacing(path) as draft:
        write = _write_film if _size_for(path) == FILM_SIZE else _write_gif
        write(draft, image_at, steps, frames_per_second)


def _write_gif(
    path: Path, image_at: Callable[[int], Image.Image], steps: int, frames_per_second: float
) -> None:
    stride = math.ceil(frames_per_second / MOST_FRAMES_PER_SECOND)
    milliseconds = round(100 * stride / frames_per_second) * 10
    stride = max(stride, math.ceil(steps / MOST_FRAMES))
    images = []
    for image in map(image_at, [*range(0, steps, stride), steps]):
        image.thumbnail(GIF_SIZE)
        images.append(image.quantize(method=Image.Quantize.FASTOCTREE))
    durations = [milliseconds] * (len(images) - 1) + [LAST_FRAME_MILLISECONDS]
    images[0].save(path, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)


def _write_film(
    path: Path, image_at: Callable[[int], Image.Image], steps: int, frames_per_second: float
) -> None:
    from neatlab.exchange.film.encoding import FRAMES_PER_SECOND, encoding  # slow to import

    frames = math.ceil(min(steps / frames_per_second, LONGEST_FILM_SECONDS) * FRAMES_PER_SECOND)
    shown = np.linspace(0, steps, frames + 1).astype(int).tolist()
    shown += [steps] * (LAST_FRAME_MILLISECONDS * FRAMES_PER_SECOND // 1000)
    with encoding(path) as add:
        for step, repeats in groupby(shown):
            frame = ImageOps.pad(image_at(step).convert("RGB"), FILM_SIZE, color=DARK.window)
            for _ in repeats:
                add(frame)
