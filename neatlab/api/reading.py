"""`neatlab.read` opens a saved run or study for analysis."""

from pathlib import Path

from neatlab.api.saved_run import SavedRun
from neatlab.api.saved_study import SavedStudy
from neatlab.core.errors import FileError
from neatlab.engine.agent import Agent
from neatlab.exchange.opening import open_file
from neatlab.storage.run_file import RunFile
from neatlab.storage.study_file import StudyFile


def read(path: str | Path) -> SavedRun | SavedStudy:
    """Open a run or a study for reading only. Another program may still be writing the file."""
    found = open_file(Path(path))
    if isinstance(found, RunFile):
        return SavedRun(found)
    if isinstance(found, StudyFile):
        return SavedStudy(found)
    kind, call = ("champion", "load") if isinstance(found, Agent) else ("preset", "evolve")
    raise FileError(f"{path} is a {kind}, not a run or a study. Give it to neatlab.{call}.")
