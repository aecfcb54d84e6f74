"""A row of buttons of which one is chosen."""

from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from neatlab.gui.widgets.plain import row, tool_button


class Segments(QFrame):
    """Segmented buttons. A click only emits `clicked`; `show_chosen` marks the choice."""

    clicked = Signal(str)

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.buttons = {name: self._button(name) for name in names}
        self._chosen: str | None = None
        layout = row(*self.buttons.values(), spacing=0)
        layout.setContentsMargins(2, 2, 2, 2)
        self.setLayout(layout)

    def show_chosen(self, chosen: str | None) -> None:
        self._chosen = chosen
        for name, button in self.buttons.items():
            button.setChecked(name == chosen)

    def _button(self, name: str) -> QToolButton:
        def ask() -> None:
            self.show_chosen(self._chosen)
            self.clicked.emit(name)

        button = tool_button(name, ask, "segment")
        button.setCheckable(True)
        return button
