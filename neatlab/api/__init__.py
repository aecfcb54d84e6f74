"""The Python API. It drives the same loop as the window, and imports no Qt."""

from neatlab.api.champion import Champion, load
from neatlab.api.evolution import Evolution, evolve, fork, resume
from neatlab.api.individual import Member
from neatlab.api.reading import read
from neatlab.api.saved_run import SavedRun
from neatlab.api.saved_study import SavedStudy, SavedTrial
from neatlab.api.studying import study
from neatlab.api.window import show
from neatlab.tasks.user.marking import task

__all__ = [
    "Champion",
    "Evolution",
    "Member",
    "SavedRun",
    "SavedStudy",
    "SavedTrial",
    "evolve",
    "fork",
    "load",
    "read",
    "resume",
    "show",
    "study",
    "task",
]
