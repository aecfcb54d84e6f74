"""Lists the run's events by generation: edits, champions, extinctions and failures."""

from collections import deque

from PySide6.QtWidgets import QPlainTextEdit

from neatlab.gui.models.models import Models
from neatlab.gui.models.open_run import LOG_LINES
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets.plain import named


class LogPane(Pane):
    title = "Log"

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.text = named(QPlainTextEdit(readOnly=True, maximumBlockCount=LOG_LINES), "Log")
        self.text.setTabStopDistance(48)
        self.text.setTabChangesFocus(True)
        self._unshown: deque[str] = deque(maxlen=LOG_LINES)
        self.set_body(self.text)
        self.lab.logged.connect(self._add)
        self.lab.replaced.connect(self._clear)

    def refresh(self) -> None:
        if self._unshown:
            self.text.appendPlainText("\n".join(self._unshown))
            self._unshown.clear()
        is_empty = self.text.document().isEmpty()
        self.show_notice("Your edits and each new champion will be noted here." if is_empty else "")

    def _add(self, lines: list[str]) -> None:
        self._unshown += lines
        self.invalidate()

    def _clear(self) -> None:
        self._unshown.clear()
        self.text.clear()
        self.invalidate()
