"""The editors of single settings, each chosen from a setting's declaration."""

import math
import re
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSlider

from neatlab.gui import wording
from neatlab.gui.widgets.plain import ignore_wheel, move_quietly
from neatlab.settings.declaration import Declaration, spell
from neatlab.settings.values import typed_value

Commit = Callable[[Any], None]
NOTCHES = 200
NARROWEST_CHOICE = 90  # pixels
WIDEST_SLIDER = 100_000


class Switch(QCheckBox):
    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self.clicked.connect(lambda: commit(self.isChecked()))

    def show_value(self, value: bool) -> None:
        self.setChecked(value)


class ChoiceField(QComboBox):
    def __init__(self, choices: tuple[str, ...], commit: Commit) -> None:
        super().__init__()
        self.addItems(choices)
        self.setMinimumWidth(NARROWEST_CHOICE)  # or a long choice would widen the whole panel
        self.activated.connect(lambda: commit(self.currentText()))
        ignore_wheel(self)

    def show_value(self, value: str) -> None:
        self.setCurrentText(value)


class TextField(QLineEdit):
    """A text field that reads and refuses values exactly as a preset does."""

    def __init__(self, declaration: Declaration, commit: Commit) -> None:
        super().__init__()
        self._declaration = declaration
        self._commit = commit
        if declaration.type in (int, float):
            self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._is_table = isinstance(declaration.default, dict)
        self.setPlaceholderText("{name = value}" if self._is_table else "")
        self.editingFinished.connect(self._finish)

    def show_value(self, value: Any) -> None:
        is_list = self._declaration.is_list
        text = ", ".join(map(_item_text, value)) if is_list else wording.value_text(value)
        text = "" if self._is_table and not value else text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        text = self.text().strip()
        if self._is_table and not text.startswith("{"):
            text = f"{{{text}}}"
        if self._declaration.has_rows:
            self._commit(typed_value(text if re.match(r"\[\s*[][]", text) else f"[{text}]"))
        elif self._declaration.is_list:
            self._commit([typed_value(part) for part in text.strip("[]").replace(",", " ").split()])
        else:
            self._commit(text if self._declaration.type is str else typed_value(text))


def _item_text(item: Any) -> str:
    if isinstance(item, tuple | list):
        return f"[{', '.join(map(_item_text, item))}]"
    return item if isinstance(item, str) else spell(item)


class Slider(QSlider):
    """A slider whose scale gives small values more room. One drag makes one edit."""

    def __init__(
        self, declaration: Declaration, usual: float, entry: TextField, commit: Commit
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(NOTCHES)
        self.setSingleStep(4)
        self.setTracking(False)
        assert declaration.low is not None
        assert declaration.high is not None
        self._low = declaration.low
        self._span = declaration.high - declaration.low
        self._is_whole = declaration.type is int
        self._commit = commit
        share = (usual - self._low) / self._span
        self._bend = min(math.log(share) / math.log(0.35), 6) if 0 < share < 0.2 else 1
        if self._is_whole and self._span <= NOTCHES / 4:
            self._bend = 1
            self.setMaximum(int(self._span))
            self.setSingleStep(1)
        self.setPageStep(max(self.maximum() // 10, 1))
        self.sliderMoved.connect(lambda notch: entry.show_value(self._value_at(notch)))
        self.valueChanged.connect(lambda notch: commit(self._value_at(notch)))
        ignore_wheel(self)

    def show_value(self, value: float) -> None:
        # A notch that gives this value already stays, or the arrow keys could get stuck.
        if not self.isSliderDown() and self._value_at(self.value()) != value:
            share = min(max((value - self._low) / self._span, 0), 1)
            move_quietly(self, round(share ** (1 / self._bend) * self.maximum()))

    def _value_at(self, notch: int) -> float:
        value = self._low + self._span * (notch / self.maximum()) ** self._bend
        rounded = min(max(float(f"{value:.2g}"), self._low), self._low + self._span)
        return round(rounded) if self._is_whole else round(rounded, 4)


Editor = Switch | ChoiceField | TextField | Slider


def editors_for(declaration: Declaration, usual: Any, commit: Commit) -> list[Editor]:
    """Return a slider and a field for a number, and one editor for any other setting."""
    if declaration.type is bool:
        return [Switch(commit)]
    if declaration.choices and not declaration.is_list:
        return [ChoiceField(declaration.choices, commit)]
    entry = TextField(declaration, commit)
    if declaration.type in (int, float) and (declaration.high or 0) <= WIDEST_SLIDER:
        return [Slider(declaration, usual, entry, commit), entry]
    return [entry]
