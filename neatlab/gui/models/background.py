"""Runs slow work on a background thread, and hands the result to the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from neatlab.core.errors import Cancelled, NeatlabError

Result = TypeVar("Result")


class BackgroundQueue(QObject):
    """Does work in order. Newer work on a topic cancels the older work on that topic."""

    failed = Signal(str)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "neatlab-background")
        self._wanted: dict[object, tuple[Future[Any], Callable[[Any], object], Any]] = {}
        self._is_closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._wanted

    def submit(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        topic: object = None,
        otherwise: Callable[[NeatlabError], object] | None = None,
    ) -> None:
        if self._is_closed:
            return
        self.drop(topic)
        future = self._pool.submit(work)
        self._wanted[future if topic is None else topic] = future, then, otherwise
        future.add_done_callback(self._finished.emit)

    def drop(self, topic: object) -> None:
        if topic in self._wanted:
            self._wanted.pop(topic)[0].cancel()

    def close(self) -> None:
        """Finish the work that has no topic, such as saving a file, and cancel the rest."""
        self._is_closed = True
        for topic in [topic for topic in self._wanted if not isinstance(topic, Future)]:
            self.drop(topic)
        self._wanted.clear()
        self._pool.shutdown()

    def _report(self, error: NeatlabError) -> None:
        self.failed.emit(str(error))

    def _deliver(self, done: Future[Any]) -> None:
        for topic, (future, then, otherwise) in self._wanted.items():
            if future is done:
                del self._wanted[topic]
                try:
                    then(done.result())
                except NeatlabError as error:
                    (otherwise or self._report)(error)
                except Cancelled:
                    pass
                return
