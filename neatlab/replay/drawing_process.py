"""These functions run in a drawing process, which keeps SDL and OpenGL apart from Qt."""

from collections.abc import Callable
from typing import Any

from neatlab.replay.crowd_replay import CrowdReplay
from neatlab.replay.match import Match
from neatlab.replay.replay import Replay, Trace

Show = Replay | CrowdReplay | Match

_shows: list[Show] = []  # the replay or match that is loaded, if any


def start() -> None:
    """Import pygame ahead of time, so that the first picture comes sooner."""
    import pygame  # noqa: F401


def load(kind: Callable[..., Show], *arguments: Any) -> Trace | None:
    """Replace the loaded replay or match. Return the trace, if it is one network's replay."""
    while _shows:
        _shows.pop().close()
    _shows.append(show := kind(*arguments))
    return show.trace if isinstance(show, Replay) else None


def frame(*arguments: Any) -> Any:
    """Return a frame of the loaded replay or match."""
    return _shows[0].frame(*arguments)
