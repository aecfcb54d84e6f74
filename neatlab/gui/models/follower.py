"""Follows a run that another program writes. It takes no lock, and never writes."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.stored_run import StoredRun

LOOK_MILLISECONDS = 250


class Follower(QObject):
    """Polls a run's file for new generations, even after its end, since it may be resumed."""

    arrived = Signal(StoredRun)
    lost = Signal(str)

    def __init__(self, parent: QObject, background: BackgroundQueue) -> None:
        super().__init__(parent)
        self._background = background
        self._written: int | None = None  # the file's time of modification at the last reading
        self._timer = QTimer(self, singleShot=True, interval=LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._look)

    def watch(self, stored: StoredRun) -> None:
        self.stop()
        self._last, self._written = stored, None
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._background.drop(self)

    def _look(self) -> None:
        stored, written = self._last, None
        with suppress(OSError):  # reading it says what is wrong
            written = stored.file.path.stat().st_mtime_ns
        if written is not None and written == self._written and not stored.has_lost_writer():
            self._timer.start()
            return

        def take(newer: StoredRun) -> None:
            self._last, self._written = newer, written
            self._timer.start()
            self.arrived.emit(newer)

        self._background.submit(stored.read_on, take, self, lambda e: self.lost.emit(str(e)))
