"""What a drawing process does. SDL and OpenGL live there, so that they never meet Qt."""

from collections.abc import Callable
from typing import Any

from neatlab.replay.crowd_replay import CrowdReplay
from neatlab.replay.match import Match
from neatlab.replay.replay import Replay, Trace

Show = Replay | CrowdReplay | Match

_shows: list[Show] = []  # at most one


def start() -> None:
    """Import what drawing needs, ahead of the first picture."""
    import pygame  # noqa: F401


def load(kind: Callable[..., Show], *arguments: Any) -> Trace | None:
    """Replace what is on show. A replay of one network gives its trace."""
    while _shows:
        _shows.pop().close()
    _shows.append(show := kind(*arguments))
    return show.trace if isinstance(show, Replay) else None


def frame(*arguments: Any) -> Any:
    """See `frame` of the kind that is on show."""
    return _shows[0].frame(*arguments)
