"""The base of all episode animations: it keeps time, and asks for frames to be rendered."""

import time
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from neatlab.engine.agent import Agent
from neatlab.gui.models.render_process import RenderProcess
from neatlab.tasks.scenes import Canvas

TICK_MILLISECONDS = 30
END_PAUSE_SECONDS = 1.0  # on an episode's last frame
SKIP_NOTICE_SECONDS = 1.2
TOP_SPEED = 3.0  # beyond this speed the eye cannot follow, and it skips ahead instead

OUTDATED_SECONDS = 2.5  # even an episode that the run has left far behind is shown for so long


class FastForward(NamedTuple):
    """A plan to show a whole episode in `seconds`. It may skip ahead after `opening` seconds."""

    seconds: float
    opening: float
    first_speed: float = 1.0  # from which it speeds up


class Animation(QObject):
    """Plays an episode in real time. A slow renderer makes it drop frames, and never lag."""

    loaded = Signal()
    moved = Signal()
    changed = Signal()  # playing, or the problem
    ticked = Signal()

    frame: Any  # the one on screen, of a type that each subclass declares

    def __init__(self, parent: QObject, renderer: RenderProcess) -> None:
        super().__init__(parent)
        self.renderer = renderer
        self.canvas: Canvas | None = None  # without one, nothing is drawn
        self.speed: float | None = None  # None means Auto
        self.speed_now = 1.0
        self.is_playing = True
        self.frames_per_second = 30.0
        self._timer = QTimer(self, interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._rewind()

    @property
    def steps(self) -> int:
        """The length of the episode, or 0 until it is loaded."""
        raise NotImplementedError

    @property
    def step(self) -> int:
        """The step whose frame is on screen."""
        return self.frame.step if self.frame else 0

    @property
    def fast_forward(self) -> FastForward | None:
        return None

    @property
    def can_skip(self) -> bool:
        return True

    @property
    def position(self) -> int:
        """The step that the clock has reached. Its frame may not have arrived yet."""
        return int(self._position)

    @property
    def is_over(self) -> bool:
        return 0 < self.steps <= self._position

    @property
    def has_finished(self) -> bool:
        return self._seconds_over > END_PAUSE_SECONDS

    @property
    def has_just_skipped(self) -> bool:
        return self.watched < self._skipped_at + SKIP_NOTICE_SECONDS

    def is_outdated(self, generation: int, newest: int) -> bool:
        """Return whether the run has gone so far past `generation` that its episode should end."""
        return self.is_playing and self.watched > OUTDATED_SECONDS and newest > 2 * generation + 10

    def as_player(self, agent: Agent) -> Agent:
        """Return an agent as it plays here, which in a game for two is against its own opponent."""
        return agent

    def episode_of(self, agent: Agent) -> tuple[int, int] | None:
        """Return the episode's seed and step limit if the agent is one of several players in it."""
        return None

    def play(self, is_playing: bool) -> None:
        if is_playing and self.is_over:
            self.restart()
        self.is_playing = is_playing
        self.changed.emit()

    def restart(self) -> None:
        self._position = self.watched = self._seconds_over = 0.0
        self._skipped_at = -SKIP_NOTICE_SECONDS

    def seek(self, step: int) -> None:
        self._position = min(max(step, 0), self.steps)
        self._seconds_over = 0.0
        self._was_scrubbed = True
        self._fetch()

    def nudge(self, steps: int) -> None:
        self.play(False)
        self.seek(self.position + steps)

    def close(self) -> None:
        self._timer.stop()

    def _rewind(self) -> None:
        """Stop the clock, and reset it for another episode."""
        self._timer.stop()
        self.restart()  # `watched` counts the seconds of play since then
        self.problem = ""
        self._was_scrubbed = False
        self._is_late = False  # the last tick found a frame still on its way
        self._asked: object = None

    def _begin(self) -> None:
        self._then = time.perf_counter()
        self._timer.start()
        self.loaded.emit()
        self._fetch()

    def _tick(self) -> None:
        now = time.perf_counter()
        elapsed = min(now - self._then, 0.25)
        self._then = now
        if self.is_playing and self.steps:  # the first frame may wait for a game to compile
            self.watched += elapsed
            self._seconds_over = self._seconds_over + elapsed if self.is_over else 0.0
            self._advance(elapsed)
        self._is_late = not self.renderer.is_idle
        self._fetch()
        self.ticked.emit()

    def _advance(self, seconds: float) -> None:
        fast_forward = None if self.speed or self._was_scrubbed else self.fast_forward
        self.speed_now = self._speed_to_finish(fast_forward) if fast_forward else self.speed or 1.0
        advance = seconds * self.speed_now * self.frames_per_second
        self._position = min(self._position + advance, self.steps)

    def _speed_to_finish(self, fast_forward: FastForward) -> float:
        """Return the speed that ends the episode in time. Skip ahead if none is fast enough."""
        steps_in_time = max(fast_forward.seconds - self.watched, 0.5) * self.frames_per_second
        needed = (self.steps - self._position) / steps_in_time
        if self.can_skip and self.watched > fast_forward.opening and needed > 1.25 * TOP_SPEED:
            self._position = self.steps - TOP_SPEED * steps_in_time
            self._skipped_at = self.watched
        ramp = fast_forward.first_speed * (1 + self.watched * fast_forward.first_speed)
        return min(max(needed, 1.0), ramp, TOP_SPEED)

    def _claim_frame(self, wanted: object) -> bool:
        """Return whether to request this frame now, and if so note it as requested."""
        is_ready = self._timer.isActive() and self.canvas and self.renderer.is_idle
        is_due = bool(is_ready) and wanted != self._asked
        if is_due:
            self._asked = wanted
        return is_due

    def _give_up(self, problem: str) -> None:
        self._timer.stop()
        self.frame, self.problem = None, problem
        self.loaded.emit()

    def _fetch(self) -> None:
        """Request the frame at `position`, unless it is on screen or another is on its way."""
        raise NotImplementedError
