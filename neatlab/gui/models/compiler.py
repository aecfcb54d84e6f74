"""Compiles the kernels in another process on a first launch."""

import sys
import threading

from PySide6.QtCore import QObject, QProcess

from neatlab.engine.experiment import Experiment
from neatlab.runs import warmup


class Compiler(QObject):
    """Fills the kernel cache, and sets `ready` once the first preset's part is done or failed.

    The other algorithms are compiled after that, at a low priority.
    """

    def __init__(self, parent: QObject, first: Experiment) -> None:
        super().__init__(parent)
        self.ready = threading.Event()
        self._process = QProcess(self)
        self._process.finished.connect(self._done)
        self._process.errorOccurred.connect(self._done)
        self._process.readyReadStandardOutput.connect(self._done)
        if warmup.is_warm_for(first):
            self.ready.set()
        if not warmup.is_warm():
            self._process.start(sys.executable, ["-P", "-m", warmup.__name__])

    def close(self) -> None:
        self._process.kill()
        self._process.waitForFinished(1000)

    def _done(self) -> None:
        self.ready.set()
