"""The Python API drives the same run loop as the window. `neatlab` exports these names."""

# ruff: noqa: F401
from neatlab.api.champion import Champion, load
from neatlab.api.evolution import Evolution, evolve, fork, resume
from neatlab.api.individual import Member
from neatlab.api.reading import read
from neatlab.api.saved_run import SavedRun
from neatlab.api.saved_study import SavedStudy, SavedTrial
from neatlab.api.studying import study
from neatlab.api.window import show
from neatlab.tasks.patterns.substrate import Substrate
from neatlab.tasks.user.marking import task
