"""The base of all panes. A pane refreshes only while it is visible."""

from collections.abc import Mapping, Set
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtWidgets import QFrame, QLayout, QStackedLayout, QWidget

from neatlab.algorithms.algorithm import Feature
from neatlab.gui.models.models import Models
from neatlab.gui.widgets.plain import container, label, row

REDRAW_GAP_MILLISECONDS = 45


class Pane(QFrame):
    title: ClassVar[str]
    needs: ClassVar[Feature | None] = None  # it is offered only for algorithms that have this
    redraw_order: ClassVar[int] = 0  # during a run, slow panes redraw one after another
    # Without any of these settings in use, its lines would be flat, and it is not offered.
    needs_any_of: ClassVar[tuple[str, ...]] = ()
    shows_title: ClassVar[bool] = True

    def __init__(self, models: Models) -> None:
        super().__init__()
        self.setObjectName("card")
        self.models = models
        self.lab = models.lab
        self.theme = models.theme
        self.extras = row()  # shown at the right of the header
        self.header_room = 0  # the width that the extras may take
        self.is_shown = False
        self._is_stale = True
        self._notice = label(role="muted", wraps=True)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._notice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._notice.setMinimumSize(1, 1)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._notice)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh_if_seen)
        self.setContentsMargins(8, 0, 8, 6)
        self.watch(models.theme.changed)

    @classmethod
    def suits(cls, features: Set[Feature], is_on: Mapping[str, bool]) -> bool:
        """Return whether to offer the pane for a run with these features and settings."""
        if cls.needs is not None and cls.needs not in features:
            return False
        switches = [is_on[key] for key in cls.needs_any_of if key in is_on]
        # A script's run has its features without our settings for them.
        return any(switches) if switches else cls.needs is not None or not cls.needs_any_of

    @property
    def notice(self) -> str:
        """The message that the pane shows in place of its content, if any."""
        return self._notice.text() if self._stack.currentIndex() == 0 else ""

    def hasHeightForWidth(self) -> bool:
        """Return False, or Qt would enlarge the window to a wrapped label's preferred height."""
        return False

    def set_body(self, body: QWidget | QLayout) -> None:
        self._stack.addWidget(container(body) if isinstance(body, QLayout) else body)
        self._stack.setCurrentIndex(1)

    def show_notice(self, notice: str) -> bool:
        """Show any message in place of the content, and return whether there is one."""
        self._notice.setText(notice)
        self._stack.setCurrentIndex(0 if notice else 1)
        return bool(notice)

    def watch(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._is_stale = True
        if self.is_shown and not self._soon.isActive():
            self._soon.start(
                self.redraw_order * REDRAW_GAP_MILLISECONDS if self.lab.is_advancing else 0
            )

    def set_shown(self, is_shown: bool) -> None:
        self.is_shown = is_shown
        self._soon.start(0)

    def refresh(self) -> None:
        """Bring the content up to date with the models."""

    def fit_header(self) -> None:
        """Fit the header's widgets into a changed `header_room`."""

    def _refresh_if_seen(self) -> None:
        if self.is_shown and self._is_stale:
            self._is_stale = False
            self.refresh()
