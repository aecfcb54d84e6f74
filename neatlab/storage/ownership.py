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

NOTICE_SECONDS = 2.0  # of waiting for a reader, before that is said
LAST_WAIT_SECONDS = 10.0  # once the user has asked to stop


class WriterLock:
    """Taken as it is made. The system frees it when its process ends, however that happens."""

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
    """Each save leaves a new stamp in the file, and the next must find it there. So neither
    another run nor an older copy of this one is ever written to."""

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
        """A file that was moved to another disk and back is a new one to the system."""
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
    """The attempt fails while a writer lives, and only clears away the lock of one that died."""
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
    """How this process names itself in a run that it is writing."""
    started = Path(sys.argv[0])
    names = {"__main__.py": started.parent.name, "ipykernel_launcher.py": "a notebook"}
    name = names.get(started.name, started.name)
    return f"{'Python' if name in ('', '-', '-c') else name} (process {os.getpid()})"


def writer_of(file: RunFile) -> str:
    """The program that is writing a run now. Empty if the run is closed, or its writer died."""
    meta = file.meta()
    if meta["stop_reason"] is not None or not has_writer(file):
        return ""
    return meta.get("writer") or "another neatlab"


def _lock_path(file: RunFile) -> Path:
    """Name the lock after both the file and its run. A run whose file was moved still holds its
    lock, which Windows cannot delete, and must not keep a new run from taking the name."""
    return Path(f"{file.path}.{zlib.crc32(file.id.encode()):08x}.lock")


def outwait_readers(
    save: Callable[[], None], stop: threading.Event, notify: Callable[[str], None]
) -> None:
    """Try again for as long as another program holds the file, and say so once."""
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
