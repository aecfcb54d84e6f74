"""Exports an episode as a GIF, with no display."""

import math
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from PIL import Image

from neatlab.errors import FileError
from neatlab.evaluation.testing import require_code
from neatlab.execution.workers import Workers
from neatlab.files import replacing
from neatlab.replay import drawing_process
from neatlab.replay.agent import Agent
from neatlab.tasks.task import Canvas

CANVAS = Canvas(480, 400, dark=True)
MOST_FRAMES = 750  # a longer episode is sped up
MOST_FRAMES_PER_SECOND = 30
LAST_FRAME_MILLISECONDS = 1500


def save_gif(
    agent: Agent,
    path: Path,
    episode: tuple[int, int] | None = None,
    stop: threading.Event | None = None,
    report: Callable[[float], None] = lambda share: None,
) -> None:
    """`episode` is a seed and a step limit; by default, the recorded one."""
    require_code(agent.task, agent.spec)
    recorded = agent.episode
    seed, limit = episode or (recorded.seed if recorded else 0, agent.spec.step_limit)
    images = []
    with closing(Workers(1, stop or threading.Event(), agent.task.code)) as drawing:
        (trace,) = drawing.call(drawing_process.load, [(agent.task, agent.network)], seed, limit)
        stride = math.ceil(trace.frames_per_second / MOST_FRAMES_PER_SECOND)
        milliseconds = round(100 * stride / trace.frames_per_second) * 10
        stride = max(stride, math.ceil(trace.steps / MOST_FRAMES))
        for step in [*range(0, trace.steps, stride), trace.steps]:
            (frame,) = drawing.call(drawing_process.frames, step, CANVAS)
            if frame.picture is None:
                raise FileError(f"{agent.spec.title} draws no picture to make a GIF of.")
            image = Image.fromarray(frame.picture)
            image.thumbnail(CANVAS[:2])
            images.append(image.quantize(method=Image.Quantize.FASTOCTREE))
            report(step / trace.steps)
    durations = [milliseconds] * (len(images) - 1) + [LAST_FRAME_MILLISECONDS]
    with replacing(path) as draft:
        images[0].save(draft, save_all=True, append_images=images[1:], duration=durations, loop=0)
