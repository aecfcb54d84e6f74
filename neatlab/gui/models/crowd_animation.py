"""The base of the animations in which many networks play one episode."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject

from neatlab.core.errors import NeatlabError
from neatlab.engine.agent import Agent
from neatlab.gui.models.animation import Animation
from neatlab.gui.models.render_process import RenderProcess
from neatlab.replay.crowd_replay import CrowdFrame, CrowdReplay

LONGEST_LEAD = 0.2  # seconds; a crowd that is slow to simulate plays slowly


class CrowdAnimation(Animation):
    """Loads a `CrowdReplay`, and fetches its frames."""

    def __init__(self, parent: QObject, renderer: RenderProcess) -> None:
        super().__init__(parent, renderer)
        self.frame: CrowdFrame | None = None
        self.colours: list[str] = []
        self._limit = 0

    @property
    def focus(self) -> int:
        """The player who is drawn on top, and whom the camera follows."""
        raise NotImplementedError

    @property
    def steps(self) -> int:
        return (self.frame.steps or self._limit) if self.frame and self._is_loaded else 0

    @property
    def step(self) -> int:
        return self.frame.step if self.frame and self._is_loaded else 0

    @property
    def can_skip(self) -> bool:
        return self.frame is not None and self.frame.steps is not None

    @property
    def pixels(self) -> np.ndarray | None:
        return self.frame.picture.pixels if self.frame and self.frame.picture else None

    def _rewind(self) -> None:
        super()._rewind()
        self._is_loaded = False  # until it is, the frame is the last crowd's

    def _play_group(
        self,
        agents: list[Agent],
        seed: int,
        limit: int,
        on_load: Callable[[], object] = lambda: None,
    ) -> None:
        """Let the agents play one episode, in the first one's world."""

        def begin(_: object) -> None:
            self._limit, self.is_playing = limit, True
            on_load()
            self._begin()

        self._rewind()
        arguments = [agent.network for agent in agents], seed, limit
        self.renderer.load(CrowdReplay, agents[0], arguments, begin, self._fail)

    def _advance(self, seconds: float) -> None:
        super()._advance(seconds)
        if not self.can_skip and not self._was_scrubbed:
            lead = LONGEST_LEAD * self.speed_now * self.frames_per_second
            self._position = min(self._position, self.step + lead)

    def _fetch(self) -> None:
        wanted = self.position, self.canvas, self.colours, self.focus
        if self._claim_frame(wanted):
            self.renderer.fetch(wanted, self._arrived, self._fail)

    def _arrived(self, frame: CrowdFrame) -> None:
        self.frame = frame
        self.frames_per_second = frame.frames_per_second
        self._is_loaded = True
        if self._is_late:
            self._tick()
        self.moved.emit()

    def _fail(self, error: NeatlabError) -> None:
        self._give_up(f"The players cannot be shown. {error}")
