"""What the drawing process does. SDL and OpenGL live there, so that they never meet Qt."""

from typing import Any

from neatlab.network.network import Network
from neatlab.replay.replay import Frame, Replay, Trace
from neatlab.tasks.task import Canvas, Task

_replays: list[Replay] = []


def load(shows: list[tuple[Task[Any], Network]], seed: int, limit: int) -> list[Trace]:
    """Replace the episodes on show."""
    while _replays:
        _replays.pop().close()
    _replays.extend([Replay(task, network, seed, limit) for task, network in shows])
    return [replay.trace for replay in _replays]


def frames(step: int, canvas: Canvas | None) -> list[Frame]:
    return [replay.frame(step, canvas) for replay in _replays]
