"""neatlab is a desktop lab for neuroevolution. Importing it registers its games with Gymnasium."""

import importlib
from typing import TYPE_CHECKING, Any

from neatlab.core.errors import NeatlabError
from neatlab.core.importing import collector_paused

with collector_paused():
    from neatlab.tasks.games.registry import register_games

if TYPE_CHECKING:
    from neatlab.api import (
        Champion,
        Evolution,
        Member,
        SavedRun,
        SavedStudy,
        SavedTrial,
        Substrate,
        evolve,
        fork,
        load,
        read,
        resume,
        show,
        study,
        task,
    )

__version__ = "0.3.0"
__all__ = [
    "Champion",
    "Evolution",
    "Member",
    "NeatlabError",
    "SavedRun",
    "SavedStudy",
    "SavedTrial",
    "Substrate",
    "evolve",
    "fork",
    "load",
    "read",
    "resume",
    "show",
    "study",
    "task",
]

register_games()


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def __getattr__(name: str) -> Any:
    """Import the Python API when one of its names is first used, since that takes a second."""
    if name in __all__:
        with collector_paused():
            globals()[name] = getattr(importlib.import_module("neatlab.api"), name)
        return globals()[name]
    raise AttributeError(f"module 'neatlab' has no attribute {name!r}")
