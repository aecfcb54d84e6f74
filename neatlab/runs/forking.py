"""Makes the file of a fork that is about to be played, and stores its edits."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from neatlab.evaluation.testing import require_code
from neatlab.execution.executors import Executor
from neatlab.runs import rewind
from neatlab.storage.library import create_file
from neatlab.storage.ownership import has_writer
from neatlab.storage.run_file import RunFile
from neatlab.tasks.user.code import UserCode


def create_fork(
    file: RunFile,
    generation: int,
    changes: Mapping[str, Any],
    out: Path | None,
    code: UserCode | None,
    executor: Executor,
) -> RunFile:
    """Edits that cannot be made, and a task that cannot be had, leave no file."""
    rewind.edits_as_meta(file, file.experiment_at(generation), changes)
    task = file.experiment.with_code(code).task
    require_code(task, file.spec)
    executor.describe(task)
    if not task.can_play:
        executor.check(task)  # which says why not
    create = partial(rewind.fork, file, generation, changes=changes)
    return create_file(create, out, f"{file.meta()['name']} fork")


def store_edits(fork: RunFile, changes: Mapping[str, Any]) -> None:
    """Add to the edits that a fork will go on with, unless another program has taken it up."""
    if not has_writer(fork):
        pending = fork.pending_edits() | dict(changes)
        fork.annotate(**rewind.edits_as_meta(fork, fork.experiment_at(), pending))
