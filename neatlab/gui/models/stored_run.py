"""Reads everything that the window shows of a run's file."""

from dataclasses import replace
from typing import Any, NamedTuple

from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.history import History
from neatlab.engine.history.records import GenerationRecord
from neatlab.engine.history.summary import STOP_REASONS
from neatlab.gui import wording
from neatlab.storage.ownership import has_writer, writer_of
from neatlab.storage.run_file import RunFile


class StoredRun(NamedTuple):
    """One reading of a run's file. It is made on the background thread."""

    file: RunFile
    history: History  # of the first reading
    new_records: list[GenerationRecord]  # since the reading before
    log: list[str]  # the lines that are new
    generations: int
    experiment: Experiment
    champion: Agent | None
    champion_record: ChampionRecord | None
    message: str
    pending_edits: dict[str, Any]
    is_new_fork: bool  # it has played no generation of its own
    writer: str  # the program that is writing it now, if any

    @classmethod
    def read(cls, file: RunFile, earlier: "StoredRun | None" = None) -> "StoredRun":
        """Read the file, skipping the generations that an `earlier` reading has."""
        writer = writer_of(file)  # first, so that a run that has no writer is read to its end
        meta = file.meta()
        first = earlier.generations if earlier else 0
        records = file.records(first)
        last = first + len(records) - 1
        scored = last + bool(meta["task_change"])
        record, test = file.champion_record(scored) or (None, None)
        champion = earlier.champion if earlier and earlier.champion_record == record else None
        if record and champion is None:
            champion = file.champion(scored)
        elif champion and champion.test != test:
            champion = replace(champion, test=test)
        settings = file.experiment.settings
        return cls(
            file,
            earlier.history if earlier else History(records),
            records if earlier else [],
            [
                line
                for each in records
                for line in wording.log_lines(each, settings, wording.unit_name(file.spec.unit))
            ],
            last + 1,
            file.experiment_at(last),
            champion,
            record,
            "" if writer else STOP_REASONS.get(meta["stop_reason"], "The run was cut off."),
            file.pending_edits(),
            is_new_fork=meta["parent"] is not None and meta["parent"]["generation"] == last,
            writer=writer,
        )

    def read_on(self) -> "StoredRun":
        return self.read(self.file, self)

    def has_lost_writer(self) -> bool:
        return bool(self.writer) and not has_writer(self.file)
