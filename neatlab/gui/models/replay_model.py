"""Animates one agent's episode."""

from PySide6.QtCore import QObject

from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.gui.models.animation import Animation
from neatlab.gui.models.render_process import RenderProcess
from neatlab.gui.wording import ONLY_IN_SCRIPT
from neatlab.replay.replay import Frame, Replay, Trace

NO_OPENGL = (
    "MuJoCo's picture needs OpenGL. On Debian or Ubuntu:\n"
    "sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
)


class ReplayModel(Animation):
    def __init__(self, parent: QObject, renderer: RenderProcess) -> None:
        super().__init__(parent, renderer)
        self.agent: Agent | None = None
        self.trace: Trace | None = None
        self.frame: Frame | None = None
        self.seed = self.limit = 0
        self._can_draw = True

    @property
    def steps(self) -> int:
        return self.trace.steps if self.trace else 0

    def load(self, agent: Agent | None, seed: int = 0, limit: int = 0) -> None:
        """Load an episode. The last picture stays until the first new one arrives."""
        if self.agent:
            self.renderer.drop()
        self.agent = agent
        self.seed = seed
        self.limit = limit
        self.trace = None
        self.frame = self.frame if agent else None
        self._can_draw = True
        self._rewind()
        self.loaded.emit()
        self._simulate()

    def _simulate(self) -> None:
        def begin(trace: Trace) -> None:
            self.trace = trace
            self.frames_per_second = trace.frames_per_second
            self.frame = self.frame and self.frame._replace(step=0)
            self._asked = None
            self._begin()

        if self.agent and self.agent.task.runs_only_in_script:
            self._give_up(ONLY_IN_SCRIPT)
        elif self.agent:
            arguments = self.agent.network, self.seed, self.limit
            self.renderer.load(Replay, self.agent, arguments, begin, self._cannot_play)

    def _fetch(self) -> None:
        wanted = self.position, self.canvas
        if self.trace is None or wanted == self._asked or not self.renderer.is_idle:
            return
        self._asked = wanted
        if self.canvas is None:  # the trace has all that the other panes need
            self._arrived(Frame(self.position, None, {}, is_drawn=False))
        elif self._can_draw:
            self.renderer.fetch(wanted, self._arrived, self._cannot_draw)
        else:
            self.renderer.fetch((self.position, None), self._arrived, self._cannot_play)

    def _arrived(self, frame: Frame) -> None:
        self.frame = frame
        self.moved.emit()

    def _cannot_draw(self, error: NeatlabError) -> None:
        cause = str(error).strip().rpartition("\n")[2][:160]
        self.problem = f"The game cannot be drawn: {cause}"
        if self.agent and not self.agent.task.is_2d:
            self.problem += f"\n\n{NO_OPENGL}"
        self._can_draw = False
        self.frame = None
        self.changed.emit()
        self._simulate()

    def _cannot_play(self, error: NeatlabError) -> None:
        self.trace = None
        self._give_up(f"This genome cannot be played. {error}")


class LoopingReplay(ReplayModel):
    """A replay that starts again whenever its episode ends."""

    def _tick(self) -> None:
        super()._tick()
        if self.has_finished:
            self.restart()
