"""The process that simulates and draws episodes, and the queue of requests to it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import require_code
from neatlab.execution.workers import Workers
from neatlab.gui import wording
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.loaded_code import LoadedCode
from neatlab.replay import drawing_process
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.task import Task

Then = Callable[[Any], object]
Otherwise = Callable[[NeatlabError], object]

SLOW_MILLISECONDS = 1000


class RenderProcess(QObject):
    """Holds one replay in a worker process. A new request cancels any unanswered one."""

    stalled = Signal()  # a request has waited for so long that the user needs a word

    def __init__(self, parent: QObject, code: LoadedCode) -> None:
        super().__init__(parent)
        self._code = code
        self._stop = threading.Event()
        self._process = Workers(1, self._stop, holds_state=True)
        self._background = BackgroundQueue(self)
        self._last_fetched: tuple[Any, ...] = ()
        self._title = ""  # of the loaded task
        self._patience = QTimer(self, singleShot=True, interval=SLOW_MILLISECONDS)
        self._patience.timeout.connect(self.stalled)

    @property
    def is_idle(self) -> bool:
        return self._background.is_idle

    @property
    def delay(self) -> str:
        """What to tell the user while a request takes long, as it does when a game compiles."""
        is_slow = self._title and not (self.is_idle or self._patience.isActive())
        return wording.preparing(self._title) if is_slow else ""

    @property
    def has_frame(self) -> bool:
        return any(isinstance(each, Canvas) for each in self._last_fetched)

    def start(self) -> None:
        """Start the process early, since that takes a second or two."""
        if self.is_idle:
            self._background.submit(
                lambda: self._process.call(drawing_process.start), lambda _: None, self
            )

    def load(
        self,
        kind: type,
        player: Agent | Task[Any],
        arguments: tuple[Any, ...],
        then: Then,
        otherwise: Otherwise,
    ) -> None:
        """Create the replay `kind(task, *arguments)` in the process, on a task or an agent's.

        This returns at once. `then` is called when the replay is loaded, or `otherwise` on an
        error.
        """
        task, saved = (player.task, player.spec) if isinstance(player, Agent) else (player, None)
        task = task.with_code(self._code.for_task(task, saved))
        self._last_fetched, self._title = (), task.title

        def work() -> Any:
            if saved:
                require_code(task, saved)
            self._process.serve(task.code)
            return self._process.call(drawing_process.load, kind, task, *arguments)

        self._patience.start()
        self._background.submit(work, then, self, otherwise)

    def fetch(self, arguments: tuple[Any, ...], then: Then, otherwise: Otherwise) -> None:
        """Request a frame of the loaded replay, and return at once.

        Later, on the window's thread, `then` gets the frame or `otherwise` gets the error.
        """
        self._last_fetched = arguments
        self._patience.start()
        work = partial(self._process.call, drawing_process.frame, *arguments)
        self._background.submit(work, then, self, otherwise)

    def fetch_again(
        self, changed: Callable[[Canvas], Canvas], then: Then, otherwise: Otherwise
    ) -> None:
        """Request the last frame again on a changed canvas. No later request cancels this one."""
        last = self._last_fetched
        arguments = [changed(each) if isinstance(each, Canvas) else each for each in last]
        self._patience.start()
        work = partial(self._process.call, drawing_process.frame, *arguments)
        self._background.submit(work, then, None, otherwise)

    def drop(self) -> None:
        self._background.drop(self)

    def close(self) -> None:
        self._stop.set()
        self._background.close()
        self._process.close()
