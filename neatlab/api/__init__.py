"""The Python API. It drives the same loop as the window, and imports no Qt."""

from neatlab.api.champion import Champion, load
from neatlab.api.evolution import Evolution, evolve, resume
from neatlab.api.window import show
from neatlab.tasks.user.marking import task

__all__ = ["Champion", "Evolution", "evolve", "load", "resume", "show", "task"]
