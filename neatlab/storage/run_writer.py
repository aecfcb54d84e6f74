"""This module writes a run to its file as it goes, never more than a moment behind."""

import threading
from collections import defaultdict
from contextlib import suppress
from typing import Any

import numpy as np

from neatlab.algorithms.population import NOBODY
from neatlab.core.errors import SaveError
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.generation import Generation
from neatlab.engine.history.genome import Genome
from neatlab.storage import run_format
from neatlab.storage.checkpoints import pack_state
from neatlab.storage.genome_rows import Line, pack_genome
from neatlab.storage.lineage import Lineage
from neatlab.storage.ownership import OwnedFile, this_program
from neatlab.storage.run_file import RunFile
from neatlab.storage.tables import Row
from neatlab.tasks.task import Spec

SAVE_SECONDS = 1.0
CHECKPOINT_EVERY = 50


class RunWriter:
    """A writer queues a run's rows, and saves them on a timer. A failed save loses no rows.

    What is added while `batch_lock` is held is saved together.
    """

    def __init__(self, file: RunFile) -> None:
        self.path = file.path
        self.failure: SaveError | None = None
        self.lineage = Lineage()
        self.batch_lock = threading.RLock()
        self._file = OwnedFile(file)
        self._waiting: defaultdict[str, list[Row]] = defaultdict(list)
        self._timer: threading.Timer | None = None
        self._stored: dict[int, Line] = {}  # each with the line for its children
        self._stored_with_ancestors: set[int] = set()
        self._uncheckpointed: Generation | None = None

    def add_generation(self, finished: Generation) -> None:
        _, population, record, outcome, _ = finished
        generation = record.generation
        ids = population.members["id"].tolist()
        self.lineage.follow(generation, population)
        wanted = set(record.featured["genome"].tolist())
        if outcome.results.new_champion != NOBODY:
            wanted.add(ids[outcome.results.new_champion])
        with self.batch_lock:
            members = [ids.index(id) for id in sorted(wanted) if id not in self._stored]
            self._add_ancestors(np.array(members, int))
            for member in members:
                self._add_genome(Genome.of(population, member))
            self._queue("outcomes", run_format.outcome_row(generation, population, outcome))
            if record.edits:
                self._queue("edits", run_format.edits_row(record))
            if record.champion:
                self.add_champion(record.champion)
            self._queue("generations", run_format.record_row(record))  # last: it says "done"
            self._uncheckpointed = finished
            if generation % CHECKPOINT_EVERY == 0 or self.lineage.is_full:
                self._checkpoint()

    def add_champion(self, record: ChampionRecord, test: Estimate | None = None) -> None:
        self._queue("champions", run_format.champion_row(record, test))

    def add_spec(self, generation: int, spec: Spec) -> None:
        self._queue("specs", run_format.spec_row(generation, spec))

    def add_meta(self, **meta: Any) -> None:
        for row in run_format.meta_rows(meta):
            self._queue("meta", row)

    def add_stop_reason(self, stop_reason: str | None) -> None:
        """Store why the run stopped. None marks it as open, with this program as its writer."""
        self.add_meta(stop_reason=stop_reason, writer=None if stop_reason else this_program())

    def save(self) -> None:
        with self.batch_lock:
            self._cancel_timer()
            if not self._waiting:
                return
            try:
                with self._file.writing() as tables:
                    for table, rows in self._waiting.items():
                        tables.put(table, rows)
                    if finished := self._waiting.get("generations"):
                        tables.write_manifest(generations=finished[-1][0] + 1)
            except SaveError as error:
                self.failure = error
                self._start_timer()
                raise
            self._waiting.clear()
            self.failure = None

    def close(self, stop_reason: str) -> None:
        """Save a last checkpoint and release the file. If saving fails, call this again."""
        with self.batch_lock:
            self._checkpoint()
            self.add_stop_reason(stop_reason)
            self.save()
        self.abandon()

    def abandon(self) -> None:
        with self.batch_lock:
            self._cancel_timer()
            self._file.release()

    def _checkpoint(self) -> None:
        if self._uncheckpointed is None:
            return
        state, population, record, *_ = self._uncheckpointed
        learner = pack_state(state.learner.networks) if state.learner.networks else b""
        self._queue("checkpoints", (record.generation, pack_state(state.search), learner))
        # Any living genome may yet be the parent of a champion.
        self._add_ancestors(np.arange(len(population.members)))
        self.lineage.restart()
        living = population.members["id"].tolist() + population.parents[:, 0].tolist()
        self._stored = {id: self._stored[id] for id in living if id in self._stored}
        self._stored_with_ancestors.clear()
        self._uncheckpointed = None

    def _add_ancestors(self, members: np.ndarray) -> None:
        ancestors = self.lineage.ancestors(members, self._stored_with_ancestors)
        for genome in sorted(ancestors, key=lambda each: each.id):  # parents before children
            self._stored_with_ancestors.add(genome.id)
            self._add_genome(genome)

    def _add_genome(self, genome: Genome) -> None:
        if genome.id not in self._stored:
            line = self._stored.get(genome.parents[0], ()) if genome.parents else ()
            row, self._stored[genome.id] = pack_genome(genome, line)
            self._queue("genomes", row)

    def _queue(self, table: str, row: Row) -> None:
        with self.batch_lock:
            self._waiting[table].append(row)
            self._start_timer()

    def _start_timer(self) -> None:
        if self._timer is None:
            self._timer = threading.Timer(SAVE_SECONDS, self._save_when_due)
            self._timer.daemon = True
            self._timer.start()

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _save_when_due(self) -> None:
        with self.batch_lock, suppress(SaveError):  # the run finds it in `failure`
            if self._timer is threading.current_thread():
                self.save()
