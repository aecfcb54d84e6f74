"""Reads all that the window shows of a run file."""

from typing import Any, NamedTuple

from neatlab.experiments.experiment import Experiment
from neatlab.gui import wording
from neatlab.history.history import History
from neatlab.history.summary import STOP_REASONS
from neatlab.replay.agent import Agent
from neatlab.storage.run_file import RunFile


class StoredRun(NamedTuple):
    """It is read in the background."""

    file: RunFile
    history: History
    experiment: Experiment
    champion: Agent | None
    message: str
    log: list[str]
    pending_edits: dict[str, Any]
    is_new_fork: bool  # it has played no generation of its own

    @classmethod
    def read(cls, file: RunFile) -> "StoredRun":
        records = file.records()
        settings = file.experiment.settings
        unit = file.spec.unit
        meta = file.meta()
        last = len(records) - 1
        return cls(
            file,
            History(records),
            file.experiment_at(),
            file.champion(last + bool(meta["task_change"])) if records else None,
            STOP_REASONS.get(meta["stop_reason"], "It was not closed."),
            [line for record in records for line in wording.log_lines(record, settings, unit)],
            file.pending_edits(),
            is_new_fork=meta["parent"] is not None and meta["parent"]["generation"] == last,
        )
