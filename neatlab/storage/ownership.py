"""One program writes a run at a time, and only ever to the run's own file."""

import os
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from neatlab.core.errors import FileBusy, FileError, FileLost, SaveError
from neatlab.storage.run_file import RunFile
from neatlab.storage.run_format import RUN
from neatlab.storage.tables import Tables

NOTICE_SECONDS = 2.0  # how long a save waits for a reader before the user is told
LAST_WAIT_SECONDS = 10.0  # how long it waits once the user has asked to stop


class WriterLock:
    """A lock on writing a run, taken on creation. The system frees it however its process ends."""

    def __init__(self, file: RunFile) -> None:
        path = file.path
        self._path = _lock_path(file)
        self._lock = FileLock(self._path, thread_local=False)
        try:
            self._lock.acquire(blocking=False)
            self._identity = self._path.stat()
        except Timeout:
            raise FileError(
                f"{path} is being written by another neatlab. Stop that run first, or fork this "
                "one."
            ) from None
        except OSError as error:
            raise SaveError(
                f"Cannot write beside {path}: {error.strerror}. Use a folder that can be written."
            ) from None

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):  # it may be gone, and Windows leaves this to filelock
                if os.path.samestat(self._identity, self._path.stat()):
                    self._path.unlink()
            self._lock.release()


class OwnedFile:
    """A run's file, locked for writing. No other run, or older copy of this one, is written to.

    Each save leaves a new stamp in the file, and the next save must find it there.
    """

    def __init__(self, file: RunFile) -> None:
        self.path = file.path
        self._file = file
        self._lock = WriterLock(file)
        try:
            with file.reading() as tables:
                self._stamps = {tables.read_manifest("stamp")}
            self._identity = self.path.stat()
        except BaseException:
            self.release()
            raise

    @contextmanager
    def writing(self) -> Iterator[Tables]:
        if not self._is_in_place():
            raise self._lost()
        stamp = uuid4().hex
        with RUN.writing(self.path) as tables:
            if not self._holds_this_run(tables):
                raise self._lost()
            yield tables
            tables.write_manifest(stamp=stamp)
            self._stamps.add(stamp)  # an interrupt may come before or after the commit
        self._stamps = {stamp}
        self._identity = self.path.stat()

    def release(self) -> None:
        self._lock.release()

    def _holds_this_run(self, tables: Tables) -> bool:
        return (
            tables.read_manifest("id") == self._file.id
            and tables.read_manifest("stamp") in self._stamps
        )

    def _is_in_place(self) -> bool:
        """Return whether the path still holds this run, even if moved to another disk and back."""
        with suppress(OSError, FileError):
            if os.path.samestat(self._identity, self.path.stat()):
                return True
            with RUN.reading(self.path) as tables:
                return self._holds_this_run(tables)
        return False

    def _lost(self) -> FileLost:
        fate = "was moved, deleted or replaced"
        with suppress(OSError):
            for other in self.path.parent.iterdir():
                if other != self.path and os.path.samestat(self._identity, other.lstat()):
                    fate = f"was renamed to {other.name}"
        if self.path.exists():
            fate += ", and the file that has its name now is left untouched"
        return FileLost(
            f"This run's file, {self.path}, {fate}. Put it back to go on, or resume it where it "
            "is, from its last saved generation."
        )


def has_writer(file: RunFile) -> bool:
    """Return whether a live process holds the run's lock. Clear away the lock of a dead one."""
    if not _lock_path(file).exists():
        return False
    try:
        WriterLock(file).release()
    except FileError:
        return True
    return False


def is_being_written(path: Path) -> bool:
    """Return whether the file is a run, and a program is writing it."""
    try:
        return has_writer(RunFile(path))
    except FileError:
        return False


def this_program() -> str:
    """Return this program's name and process id, as stored in a run that it is writing."""
    started = Path(sys.argv[0])
    names = {"__main__.py": started.parent.name, "ipykernel_launcher.py": "a notebook"}
    name = names.get(started.name, started.name)
    return f"{'Python' if name in ('', '-', '-c') else name} (process {os.getpid()})"


def writer_of(file: RunFile) -> str:
    """Return the name of the program that is writing a run, or "" if none is."""
    meta = file.meta()
    if meta["stop_reason"] is not None or not has_writer(file):
        return ""
    return meta.get("writer") or "another neatlab"


def _lock_path(file: RunFile) -> Path:
    """Return the path of a run's lock, which is named after both the file and the run's id.

    A moved run still holds its lock, which Windows cannot delete, and must not block a new run.
    """
    return Path(f"{file.path}.{zlib.crc32(file.id.encode()):08x}.lock")


def outwait_readers(
    save: Callable[[], None], stop: threading.Event, notify: Callable[[str], None]
) -> None:
    """Retry a save for as long as another program holds the file, and tell the user once."""
    began = wanted = time.monotonic()
    has_said = False
    while True:
        try:
            save()
            if has_said:
                notify("The file is free again, and saved.")
            return
        except FileBusy as busy:
            now = time.monotonic()
            if not stop.is_set():
                wanted = now
            elif now - wanted > LAST_WAIT_SECONDS:
                raise
            if not has_said and now - began > NOTICE_SECONDS:
                has_said = True
                notify(f"Waiting. {busy}")
            time.sleep(0.1)  # other readers get their turn
