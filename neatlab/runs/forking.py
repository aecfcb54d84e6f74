"""A fork is a new run that goes on from a past generation of another run."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from neatlab.engine.editing import with_edits
from neatlab.engine.evaluation.testing import require_code
from neatlab.engine.experiment import Experiment, Scheduled
from neatlab.engine.limits import LIMIT_KEYS
from neatlab.engine.person import CLICKS, picks_in
from neatlab.execution.executors import Executor
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.library import create_file
from neatlab.storage.ownership import has_writer
from neatlab.storage.run_file import RunFile
from neatlab.tasks.user.code import UserCode


def fork(
    file: RunFile,
    generation: int,
    path: Path,
    changes: Mapping[str, Any] | None = None,
    repeats_edits: bool = True,
) -> RunFile:
    """Make a new run of the generations up to this one, with `changes` to go on with.

    With `repeats_edits`, the original's later edits join its schedule.
    """
    rebuild_generation(file, generation)
    by_hand = {
        at: {edit.key: edit.new for edit in edits if edit.scheduled is None}
        for at, edits in file.edits().items()
    }
    by_hand[file.generation_count()] = file.pending_edits()
    later = [Scheduled(made, generation=at) for at, made in by_hand.items() if at > generation]
    repeated = [entry for entry in later if entry.changes and repeats_edits]
    schedule = (*file.experiment.schedule, *repeated)
    meta = {
        "parent": {"name": file.meta()["name"], "file": file.path.name, "generation": generation},
        **edits_as_meta(file, file.experiment_at(generation), changes or {}),
    }
    return file.copy_until(generation, path, replace(file.experiment, schedule=schedule), meta)


def edits_as_meta(
    file: RunFile, experiment: Experiment, changes: Mapping[str, Any]
) -> dict[str, Any]:
    """Check edits for a run to go on with, and return them as its file holds them."""
    edited = with_edits(experiment, changes, file.spec)
    pending = {key: edited.settings[key] for key in changes if key not in LIMIT_KEYS}
    return {"pending_edits": pending, "limits": vars(edited.limits)}


def experiment_that_repeats(file: RunFile) -> Experiment:
    """Return an experiment that gives the same run again, with the logged edits as its schedule."""
    edits, count = file.edits(), file.generation_count()
    fired = {edit.scheduled for made in edits.values() for edit in made}
    schedule = [
        Scheduled({edit.key: edit.new for edit in made}, generation=at)
        for at, made in edits.items()
    ]
    schedule += [
        entry
        for place, entry in enumerate(file.experiment.schedule)
        if place not in fired and (entry.generation is None or entry.generation >= count)
    ]
    went_on = any(record.solved or record.ending for record in file.records(last=count - 2))
    limits = {"generations": count, "max_steps": 0, "max_seconds": 0, "keep_going": went_on}
    experiment = file.experiment.changed({f"run.{name}": value for name, value in limits.items()})
    if experiment.task.is_scored_by_person:
        clicks = [picks_in(outcome.results) for outcome in file.outcomes_since(0)]
        experiment = experiment.changed({CLICKS: clicks})
    return replace(experiment, schedule=tuple(schedule))


def create_fork(
    file: RunFile,
    generation: int,
    changes: Mapping[str, Any],
    out: Path | None,
    code: UserCode | None,
    executor: Executor,
) -> RunFile:
    """Make a fork that is about to be played. Bad edits and a missing task leave no file."""
    edits_as_meta(file, file.experiment_at(generation), changes)
    task = file.experiment.with_code(code).task
    require_code(task, file.spec)
    executor.describe(task)
    if not task.can_play:
        executor.check(task)  # which says why not
    create = partial(fork, file, generation, changes=changes)
    return create_file(create, out, f"{file.meta()['name']} fork")


def store_edits(file: RunFile, changes: Mapping[str, Any]) -> None:
    """Add to a fork's pending edits, unless another program has begun to play the fork."""
    if not has_writer(file):
        pending = file.pending_edits() | dict(changes)
        file.annotate(**edits_as_meta(file, file.experiment_at(), pending))
