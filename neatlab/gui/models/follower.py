"""Follows a run that another program writes. It takes no lock, and never writes."""

from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.core.errors import NeatlabError
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.stored_run import StoredRun

LOOK_MILLISECONDS = 250


class Snapshot(NamedTuple):
    """The last reading of a run, with the file's modification time at that moment."""

    stored: StoredRun
    written: int | None


class Follower(QObject):
    """Polls a run's file for new generations, even after its end, since it may be resumed."""

    arrived = Signal(StoredRun)
    lost = Signal(str)

    def __init__(self, parent: QObject, background: BackgroundQueue) -> None:
        super().__init__(parent)
        self._background = background
        self._last: Snapshot | None = None
        self._timer = QTimer(self, singleShot=True, interval=LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._look)

    def watch(self, stored: StoredRun) -> None:
        self.stop()
        self._last = Snapshot(stored, None)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._background.drop(self)

    def _look(self) -> None:
        assert self._last is not None
        stored, before = self._last
        written = None
        with suppress(OSError):  # reading it says what is wrong
            written = stored.file.path.stat().st_mtime_ns
        if written is not None and written == before and not stored.has_lost_writer():
            self._timer.start()
            return
        self._background.submit(
            stored.read_on, lambda newer: self._take(Snapshot(newer, written)), self, self._fail
        )

    def _take(self, snapshot: Snapshot) -> None:
        self._last = snapshot
        self._timer.start()
        self.arrived.emit(snapshot.stored)

    def _fail(self, error: NeatlabError) -> None:
        self.lost.emit(str(error))
