"""A branch goes back to a past generation of a run that a person scores, and picks differently."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from neatlab.engine.person import CLICKS, PersonsPicks
from neatlab.execution.executors import Executor
from neatlab.runs.forking import fork, store_edits
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile


def branch(
    file: RunFile, generation: int, picks: Collection[int], changes: Mapping[str, Any], path: Path
) -> RunFile:
    """Make a new run that ends with these picks in that generation, and goes on with `changes`."""
    source = PersonsPicks(Executor(), lambda *_: picks)
    # The grid must be bred as it was, but no listed click may answer in the person's place.
    as_it_was = {edit.key: edit.new for edit in file.edits().get(generation, ())} | {CLICKS: ()}
    if generation:
        run = Run.resume(fork(file, generation - 1, path, as_it_was, repeats_edits=False), source)
    else:
        run = Run.start(file.experiment_at(0).changed(as_it_was), source, path)
    try:
        run.step()
    finally:
        run.close("stopped")
    store_edits(made := RunFile(path), {**changes, "run.generations": 0})
    return made
