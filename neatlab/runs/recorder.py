"""Writes a run to its file as it goes, never more than a moment behind."""

import json
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from neatlab.errors import FileError, SaveError
from neatlab.evaluation.scores import Estimate
from neatlab.evolution.algorithm import NOBODY
from neatlab.runs import run_format
from neatlab.runs.generation import Step
from neatlab.runs.lineage import Lineage
from neatlab.runs.run_format import RUN, Genome, Row
from neatlab.tasks.task import Spec

SAVE_SECONDS = 1.0
CHECKPOINT_EVERY = 50


def writer_lock(path: Path) -> FileLock:
    """Taken. The system frees it when its process ends, however that happens."""
    lock = FileLock(f"{path.resolve()}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise FileError(
            f"{path} is being written by another neatlab. Stop that run first, or fork this one."
        ) from None
    except OSError as error:
        raise SaveError(
            f"Cannot write beside {path}: {error.strerror}. Use a folder that can be written."
        ) from None
    return lock


def release(lock: FileLock) -> None:
    with suppress(OSError):
        Path(lock.lock_file).unlink()
    lock.release()


class Recorder:
    """Rows wait in memory until a timer saves them in one transaction; a failed save loses none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failure: SaveError | None = None
        self.lineage = Lineage()
        self._lock = writer_lock(path)
        self._guard = threading.RLock()
        self._waiting: defaultdict[str, list[Row]] = defaultdict(list)
        self._timer: threading.Timer | None = None
        self._stored: set[int] = set()
        self._lined: set[int] = set()  # stored with all their ancestors
        self._unchecked: Step | None = None  # the last generation, if it is no checkpoint

    def add(self, step: Step, new_spec: Spec | None) -> None:
        generation, population = step.record.generation, step.population
        self.lineage.follow(generation, population)
        ids, wanted = population.members["id"].tolist(), step.record.featured["genome"].tolist()
        with self._guard:
            if (crowned := step.outcome.crowned) != NOBODY:
                wanted.append(ids[crowned])
                self._add_ancestors(np.array([crowned]))
            for id in set(wanted) - self._stored:
                self._add_genome(Genome.of(population, ids.index(id)))
            self._queue("outcomes", run_format.outcome_row(generation, step.outcome))
            if new_spec is not None:
                self._queue("specs", (generation, new_spec.model_dump_json()))
            self._queue("generations", run_format.record_row(step.record))  # last: it says "done"
            self._unchecked = step
            if generation % CHECKPOINT_EVERY == 0 or self.lineage.is_full:
                self._checkpoint()

    def add_test(self, scored: int, test: Estimate) -> None:
        self._queue("tests", (scored, test.model_dump_json()))

    def note(self, **meta: Any) -> None:
        for key, value in meta.items():
            self._queue("meta", (key, json.dumps(value)))

    def save(self) -> None:
        with self._guard:
            if self._timer is not None:
                self._timer.cancel()
                self._timer = None
            if not self._waiting:
                return
            try:
                with RUN.writing(self.path) as database:
                    for table, rows in self._waiting.items():
                        verb = "IGNORE" if table == "genomes" else "REPLACE"
                        marks = ", ".join("?" * len(rows[0]))
                        database.executemany(
                            f"INSERT OR {verb} INTO {table} VALUES ({marks})", rows
                        )
            except SaveError as error:
                self.failure = error
                raise
            self._waiting.clear()
            self.failure = None

    def close(self, stop_reason: str) -> None:
        """Save all and let go. If saving fails, it can be called again."""
        with self._guard:
            self._checkpoint()
            self.note(stop_reason=stop_reason)
            self.save()
        self.abandon()

    def abandon(self) -> None:
        if self._lock.is_locked:
            release(self._lock)

    def _checkpoint(self) -> None:
        if (step := self._unchecked) is None:
            return
        self._queue(
            "checkpoints", (step.record.generation, run_format.state_bytes(step.state.search))
        )
        # Any of the living may yet father a champion.
        self._add_ancestors(np.arange(len(step.population.members)))
        self.lineage.restart()
        living = step.population.members["id"].tolist() + step.population.parents[:, 0].tolist()
        self._stored.intersection_update(living)
        self._lined.clear()
        self._unchecked = None

    def _add_ancestors(self, members: np.ndarray) -> None:
        for genome in self.lineage.ancestors(members, self._lined):
            self._lined.add(genome.id)
            self._add_genome(genome)

    def _add_genome(self, genome: Genome) -> None:
        if genome.id not in self._stored:
            self._stored.add(genome.id)
            self._queue("genomes", run_format.genome_row(genome))

    def _queue(self, table: str, row: Row) -> None:
        with self._guard:
            self._waiting[table].append(row)
            if self._timer is None:
                self._timer = threading.Timer(SAVE_SECONDS, self._save_quietly)
                self._timer.daemon = True
                self._timer.start()

    def _save_quietly(self) -> None:
        with suppress(SaveError):  # the run finds it in `failure`
            self.save()
