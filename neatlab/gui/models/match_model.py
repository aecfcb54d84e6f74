"""A match between the user, on the keyboard, and a network, another rival or nobody."""

from typing import Any

from PySide6.QtCore import QObject

from neatlab.core.errors import NeatlabError
from neatlab.core.streams import fresh_seed
from neatlab.engine.agent import Agent
from neatlab.gui.models.animation import Animation
from neatlab.gui.models.render_process import RenderProcess
from neatlab.replay.match import Match, MatchFrame
from neatlab.tasks.seats import COACH, Rival, from_seat
from neatlab.tasks.task import MAX_STEPS, Task

TICK_MILLISECONDS = 8  # a step is taken close to its time, so that steering feels even


class MatchModel(Animation):
    """Animates a match. It waits for a key at the start, and again after a pause."""

    def __init__(self, parent: QObject, renderer: RenderProcess) -> None:
        super().__init__(parent, renderer)
        self._timer.setInterval(TICK_MILLISECONDS)
        self.opponent: Agent | None = None
        self.task: Task[Any] | None = None
        self.seed = 0
        # In a game for two, the user has this seat. A named stand-in takes the agent's place.
        self.seat = 0
        self.stand_in: tuple[str, Rival] | None = None
        self._seated_for = ""  # the title of the game that those two were chosen for
        self.frame: MatchFrame | None = None
        self.colours = "#000000", "#000000"  # the user's and the rival's
        self.held: set[str] = set()
        self._tapped: set[str] = set()  # since the last step, though perhaps let go again

    @property
    def steps(self) -> int:
        if self.frame is None:
            return 0
        return self.frame.step if self.frame.ending else MAX_STEPS

    def episode_of(self, agent: Agent) -> tuple[int, int] | None:
        is_opponent = self.opponent is not None and agent.network is self.opponent.network
        return (self.seed, agent.spec.step_limit) if is_opponent else None

    def play(self, is_playing: bool) -> None:
        """Pause the match. Only a key press starts it."""
        self.pause()

    def seek(self, step: int) -> None:
        """Matches do not support seeking."""

    def load(self, against: Agent | Task[Any] | None) -> None:
        """Begin a match against an agent, or a game of a task with no opponent."""
        if self.task:
            self.renderer.drop()
        self.opponent = against if isinstance(against, Agent) else None
        self.task = against.task if isinstance(against, Agent) else against
        self.seed = fresh_seed()
        rival: Rival = self.opponent.network if self.opponent else COACH
        if self.task and self.task.title != self._seated_for:
            self.take_seat(self.task, 0, None)
        if self.task and self.task.seats == 2:
            self.seed = from_seat(self.seed, self.seat)
            if self.stand_in:
                self.opponent, rival = None, self.stand_in[1]
        self.frame = None
        self.is_playing = False
        self._tapped.clear()
        self._rewind()
        self.loaded.emit()
        if against:
            arguments = rival, self.seed
            self.renderer.load(Match, against, arguments, lambda _: self._begin(), self._fail)

    def take_seat(self, task: Task[Any], seat: int, stand_in: tuple[str, Rival] | None) -> None:
        """Choose the user's seat and any stand-in, for the next matches of this task."""
        self._seated_for, self.seat, self.stand_in = task.title, seat, stand_in

    def press(self, key: str) -> None:
        """Hold a key down, and take the next step at once so that the key feels responsive."""
        if self.frame and key in self.frame.keys and not self.frame.ending:
            self.held.add(key)
            self._tapped.add(key)
            self.is_playing = True
            self._position = max(self._position, self.frame.step + 1)
            self._fetch()
            self.changed.emit()

    def release(self, key: str) -> None:
        self.held.discard(key)
        self.changed.emit()

    def pause(self) -> None:
        self.held.clear()
        self.is_playing = False
        self.changed.emit()

    def _fetch(self) -> None:
        wanted = self.position, self.canvas, self.colours
        if self._claim_frame(wanted):
            self.renderer.fetch((*wanted, self.held | self._tapped), self._arrived, self._fail)
            if self.frame and self.position > self.frame.step:
                self._tapped.clear()

    def _arrived(self, frame: MatchFrame) -> None:
        self.frame = frame
        self.frames_per_second = frame.frames_per_second
        self.moved.emit()
        if self._tapped:
            self._position = max(self._position, frame.step + 1)
            self._fetch()

    def _fail(self, error: NeatlabError) -> None:
        self._give_up(str(error))
