"""Works out, in the background, how a generation's species shared their offspring."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.algorithms.trace import OffspringShares
from neatlab.core.errors import NeatlabError
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.open_run import Status
from neatlab.runs.births import trace_shares

REST_FACTOR = 20  # behind a live run, it rests this many times as long as it worked


class Offspring(QObject):
    """Holds one generation's shares of offspring, until those of another are ready."""

    changed = Signal()

    def __init__(self, parent: QObject, lab: Lab) -> None:
        super().__init__(parent)
        self._lab = lab
        self._background = lab.background
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.changed)
        self.generation = 0
        self.shares: OffspringShares | None = None
        self.problem = ""
        self._wanted: tuple[int, bool] | None = None
        self._is_busy = False
        lab.replaced.connect(self._forget)

    def trace(self, chosen: int | None) -> None:
        """Start working out the shares of the chosen generation, or else of the newest."""
        newest = len(self._lab.history) - 1
        generation = newest if chosen is None else chosen
        wanted = generation, generation == newest  # an edit may yet change the newest
        is_behind_run = chosen is None and self._lab.status is Status.RUNNING
        if wanted == self._wanted or (is_behind_run and (self._is_busy or self._rest.isActive())):
            return
        self._wanted = wanted
        self._is_busy = True
        saved = self._lab.file_when_saved()

        def work() -> tuple[OffspringShares | None, float]:
            began = time.thread_time()
            return trace_shares(saved(), generation), time.thread_time() - began

        def take(shares: OffspringShares | None, seconds: float, problem: str = "") -> None:
            self.generation = generation
            self.shares = shares
            self.problem = problem
            self._is_busy = False
            self._rest.start(round(seconds * REST_FACTOR * 1000))
            self.changed.emit()

        def refuse(error: NeatlabError) -> None:
            take(None, 1, str(error))

        self._background.submit(work, lambda traced: take(*traced), self, refuse)

    def _forget(self) -> None:
        self._background.drop(self)
        self._rest.stop()
        self.shares = None
        self.problem = ""
        self._wanted = None
        self._is_busy = False
