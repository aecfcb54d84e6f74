"""Plays episodes in the drawing process, and keeps time for them."""

import threading
import time
from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from neatlab.errors import NeatlabError
from neatlab.evaluation.testing import require_code
from neatlab.execution.workers import Workers
from neatlab.gui.models.background import BackgroundQueue
from neatlab.gui.models.loaded_code import LoadedCode
from neatlab.replay import drawing_process
from neatlab.replay.agent import Agent
from neatlab.replay.replay import Frame, Trace
from neatlab.tasks.task import Canvas

TICK_MILLISECONDS = 33
NO_OPENGL = (
    "MuJoCo's picture needs OpenGL. On Debian or Ubuntu:\n"
    "sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
)


class ReplayModel(QObject):
    """Shows one or more agents on one seed. Without a `canvas`, it steps but draws nothing."""

    loaded = Signal()
    moved = Signal()
    changed = Signal()  # playing, or the problem
    ticked = Signal()

    def __init__(self, parent: QObject, code: LoadedCode) -> None:
        super().__init__(parent)
        self._code = code
        self.agents: Sequence[Agent] = ()
        self.traces: list[Trace] = []
        self.frames: list[Frame] = []
        self.seed = self.limit = 0
        self.speed = 1.0
        self.is_playing = True
        self.problem = ""
        self.watched = 0.0  # seconds of play since the episode was loaded
        self.canvas: Canvas | None = None
        self._position = 0.0
        self._then = time.monotonic()
        self._asked: tuple[int, Canvas | None] | None = None
        self._can_draw = True
        self._stop = threading.Event()
        self._process = Workers(1, self._stop)
        self._background = BackgroundQueue(self)
        self._timer = QTimer(self, interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def steps(self) -> int:
        return max((trace.steps for trace in self.traces), default=0)

    @property
    def step(self) -> int:
        """The one that is on show."""
        return max((frame.step for frame in self.frames), default=0)

    @property
    def position(self) -> int:
        """The step that is wanted, whose frame may still be on its way."""
        return int(self._position)

    @property
    def is_over(self) -> bool:
        return bool(self.traces) and self._position >= self.steps

    def start_process(self) -> None:
        """It takes a second or two, which is better spent before the first champion."""
        self._background.submit(
            lambda: self._process.call(drawing_process.frames, 0, None), lambda _: None, self
        )

    def load(self, agents: Sequence[Agent], seed: int, limit: int) -> None:
        if not agents:
            self.frames = []
        self.agents = agents
        self.seed = seed
        self.limit = limit
        self.traces = []
        self.problem = ""
        self.watched = 0.0
        self._can_draw = True
        self._background.drop(self)
        self._timer.stop()
        self.loaded.emit()
        if agents:
            self._simulate(at=0)

    def play(self, is_playing: bool) -> None:
        if is_playing and self.is_over:
            self._position = 0.0
        self.is_playing = is_playing
        self.changed.emit()

    def seek(self, step: int) -> None:
        self._position = min(max(step, 0), self.steps)
        self._fetch()

    def nudge(self, steps: int) -> None:
        self.play(False)
        self.seek(self.position + steps)

    def release(self) -> None:
        """End the drawing process. It starts again when needed."""
        self.load((), 0, 0)
        self._background.submit(self._process.close, lambda _: None)

    def close(self) -> None:
        self._timer.stop()
        self._stop.set()
        self._background.close()
        self._process.close()

    def _simulate(self, at: float) -> None:
        agents = [self._code.bind(agent) for agent in self.agents]
        seed = self.seed
        limit = self.limit

        def begin(traces: list[Trace]) -> None:
            self.traces = traces
            self._position = at
            self._asked = None
            self.frames = [frame._replace(step=0) for frame in self.frames]
            self._then = time.monotonic()
            self._timer.start()
            self.loaded.emit()
            self._fetch()

        def work() -> list[Trace]:
            require_code(agents[0].task, agents[0].spec)
            self._process.serve(agents[0].task.code)
            shows = [(agent.task, agent.network) for agent in agents]
            return self._process.call(drawing_process.load, shows, seed, limit)

        self._background.submit(work, begin, self, otherwise=self._cannot_play)

    def _tick(self) -> None:
        now = time.monotonic()
        elapsed = min(now - self._then, 0.25)
        self._then = now
        if self.is_playing:
            advance = elapsed * self.speed * self.traces[0].frames_per_second
            self._position = min(self._position + advance, self.steps)
            self.watched += elapsed
        self._fetch()
        self.ticked.emit()

    def _fetch(self) -> None:
        """One frame is on its way at a time, so a slow picture skips steps and never lags."""
        wanted = self.position, self.canvas if self._can_draw else None
        if self.traces and wanted != self._asked and self._background.is_idle:
            self._asked = wanted
            self._background.submit(
                lambda: self._process.call(drawing_process.frames, *wanted),
                self._arrived,
                self,
                otherwise=self._cannot_draw if wanted[1] else self._cannot_play,
            )

    def _arrived(self, frames: list[Frame]) -> None:
        self.frames = frames
        self.moved.emit()

    def _cannot_draw(self, error: NeatlabError) -> None:
        cause = str(error).strip().rpartition("\n")[2][:160]
        self.problem = f"The game cannot be drawn: {cause}"
        if not self.agents[0].task.is_2d:
            self.problem += f"\n\n{NO_OPENGL}"
        self._can_draw = False
        self.frames = []
        self.changed.emit()
        self._simulate(at=self._position)

    def _cannot_play(self, error: NeatlabError) -> None:
        self._timer.stop()
        self.problem = f"It cannot be played. {error}"
        self.traces = []
        self.frames = []
        self.loaded.emit()
