"""The base of the animations in which many networks play one episode."""

from PySide6.QtCore import QObject

from neatlab.core.errors import NeatlabError
from neatlab.gui.models.animation import Animation
from neatlab.gui.models.render_process import RenderProcess
from neatlab.replay.crowd_replay import CrowdFrame

LONGEST_LEAD = 0.2  # seconds; a crowd that is slow to simulate plays slowly


class CrowdAnimation(Animation):
    """Fetches the frames of the `CrowdReplay` that a subclass has loaded."""

    def __init__(self, parent: QObject, renderer: RenderProcess) -> None:
        super().__init__(parent, renderer)
        self.is_active = False
        self.frame: CrowdFrame | None = None
        self.colours: list[str] = []
        self._limit = 0
        self._is_loaded = False  # until then, the frame is the last crowd's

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
        self.frame = None
        self._give_up(f"They cannot be shown. {error}")
