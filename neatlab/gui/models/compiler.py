"""Compiles the kernels in another process on a first launch."""

import sys
import threading

from PySide6.QtCore import QObject, QProcess

from neatlab.runs import warmup


class Compiler(QObject):
    """`ready` is set once the cache is full, or once filling it has failed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.ready = threading.Event()
        self._process = QProcess(self)
        self._process.finished.connect(self._done)
        self._process.errorOccurred.connect(self._done)
        if warmup.is_warm():
            self.ready.set()
        else:
            self._process.start(sys.executable, ["-P", "-m", warmup.__name__])

    def close(self) -> None:
        self._process.kill()
        self._process.waitForFinished(1000)

    def _done(self) -> None:
        self.ready.set()
