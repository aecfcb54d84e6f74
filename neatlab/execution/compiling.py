"""This module times numba's compiler, and tells the user when it is at work."""

import threading
import time
from collections.abc import Callable

from numba.core import event

COMPILING = "Compiling what this needs. It happens once, and can take half a minute."


class _Stopwatch(event.Listener):
    """A stopwatch that runs while any thread holds numba's compiler lock, or waits for it."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._threads = 0
        self._seconds = 0.0
        self._moment = 0.0

    def on_start(self, _: object) -> None:
        self.advance(1)

    def on_end(self, _: object) -> None:
        self.advance(-1)

    def advance(self, new_threads: int = 0) -> float:
        """Update the number of threads at the lock, and return the total seconds so far."""
        with self._guard:
            now = time.perf_counter()
            if self._threads:
                self._seconds += now - self._moment
            self._moment = now
            self._threads += new_threads
            return self._seconds


class _Announcer(event.Listener):
    tell: Callable[[str], None] | None = None
    once: Callable[[], object] | None = None
    _has_spoken = False

    def on_start(self, compilation: event.Event) -> None:
        is_ours = str(compilation.data["dispatcher"].py_func.__module__).startswith("neatlab.")
        if is_ours and self.tell and not self._has_spoken:
            self._has_spoken = True
            self.tell(COMPILING)
        if is_ours and (once := self.once):
            self.once = None
            once()

    def on_end(self, _: object) -> None:
        pass


_stopwatch = _Stopwatch()
_announcer = _Announcer()
event.register("numba:compiler_lock", _stopwatch)
event.register("numba:compile", _announcer)


def compiling_seconds() -> float:
    """Return the seconds that this process has spent compiling kernels or loading cached ones."""
    return _stopwatch.advance()


def announce_compiling(notify: Callable[[str], None]) -> None:
    """Have `notify` tell the user the first time that a kernel must be compiled."""
    _announcer.tell = notify


def call_when_compiling(function: Callable[[], object] | None) -> None:
    """Call `function` once, when the next kernel must be compiled. None cancels the request."""
    _announcer.once = function
