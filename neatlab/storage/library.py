"""The library is the folder of a user's runs. These functions list them and name new ones."""

import os
import re
import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TypeVar

from neatlab.core.errors import FileError, NameTaken
from neatlab.core.files import can_name_file, check_name, home
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.experiment import Experiment
from neatlab.storage import run_format
from neatlab.storage.ownership import is_being_written
from neatlab.storage.run_file import RunFile

Made = TypeVar("Made")


@dataclass(frozen=True)
class RunListing:
    """An entry in the list of runs. An unreadable run has only a name, a size and a `problem`."""

    path: Path
    name: str
    size: int
    notes: str = ""
    task: str = ""
    unit: str = ""
    algorithm: str = ""
    generations: int = 0
    validation: float | None = None
    test: Estimate | None = None
    training: float | None = None  # a script's run has this score, and neither of those above
    created: datetime | None = None
    parent: str = ""
    is_open: bool = False  # being written, or left so by a crash
    problem: str | None = None
    experiment: Experiment | None = None  # as the run began


def slug(label: str) -> str:
    """Turn any label into a short text that is safe in a file's name."""
    if not can_name_file(label):
        label = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "-", label.lower()).strip("-")[:50] or "run"


def new_path(label: str, suffix: str = run_format.SUFFIX) -> Path:
    """Return an unused path in the user's folder, such as snake-neat-3.neatlab."""
    folder = home() / ("runs" if suffix == run_format.SUFFIX else "studies")
    paths = (folder / f"{slug(label)}-{number}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def create_file(
    create: Callable[[Path], Made], out: Path | None, label: str, suffix: str = run_format.SUFFIX
) -> Made:
    """Create a file at `out`, or else under an unused name, retrying if that is taken meanwhile."""
    if out is not None:
        check_name(out)
        if out.suffix[1:].isalpha() and out.suffix.lower() != suffix:  # it would not open again
            raise FileError(f"{out} should end in {suffix}. `neatlab export` writes other formats.")
        return create(out)
    while True:
        with suppress(NameTaken):
            return create(new_path(label, suffix))


def read_listing(path: Path) -> RunListing:
    size = path.stat().st_size
    try:
        file = RunFile(path)
        meta = file.meta()
        record, test = file.champion_record() or (None, None)
        score = record.score if record else None
        is_validated = file.experiment.task.can_play
        parent = meta["parent"]
        return RunListing(
            path,
            meta["name"],
            size,
            notes=meta["notes"],
            task=file.spec.title,
            unit=file.spec.unit,
            algorithm=file.experiment.algorithm_type.title,
            generations=file.generation_count(),
            validation=score if is_validated else None,
            test=test,
            training=score if file.experiment.task.runs_only_in_script else None,
            created=datetime.fromisoformat(meta["created"]),
            parent=f"{parent['name']}, generation {parent['generation']}" if parent else "",
            is_open=meta["stop_reason"] is None,
            experiment=file.experiment,
        )
    except FileError as error:
        return RunListing(path, path.stem, size, problem=str(error))


def list_runs(opened: Collection[Path] = ()) -> list[RunListing]:
    """List the runs in the user's folder and in those of `opened`, the last written first."""
    folders = {home() / "runs", *(path.parent for path in opened)}
    paths = {path for folder in folders for path in folder.glob(f"*{run_format.SUFFIX}")}
    found = []
    for path in paths.union(opened):
        with suppress(OSError):  # removed meanwhile
            found.append((path.stat().st_mtime, read_listing(path)))
    return [entry for _, entry in sorted(found, key=lambda pair: -pair[0])]


def find_last_crashed() -> RunListing | None:
    """Return the newest run that was never closed and that nobody is writing, if there is one."""
    return next((e for e in list_runs() if e.is_open and not is_being_written(e.path)), None)
