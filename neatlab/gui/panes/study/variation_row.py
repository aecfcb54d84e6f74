"""The row of the study's form that picks one setting to vary, and its values."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from neatlab.core.errors import SettingsError
from neatlab.gui import wording
from neatlab.gui.widgets.plain import column, ignore_wheel, named, tip
from neatlab.settings.declaration import Declaration, spell
from neatlab.studies.arms import varied_values

NOTHING = "Choose a setting…"
NO_MORE = "Do not vary this"


class VariationRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._offered: dict[str, tuple[Declaration, Any]] = {}
        self.setting = named(QComboBox(), "Setting to vary")
        self.setting.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.setting.view().setMinimumWidth(320)
        self.setting.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setting.setMaxVisibleItems(20)
        self.setting.currentIndexChanged.connect(self._suggest_values)
        ignore_wheel(self.setting)
        self.values = named(QLineEdit(), "Values")
        self.values.textChanged.connect(self.changed)
        self.values.hide()
        self.setLayout(column(self.setting, self.values, spacing=2))

    @property
    def key(self) -> str | None:
        return self.setting.currentData()

    def offer(self, settings: dict[str, tuple[Declaration, Any]]) -> None:
        """Offer settings by name, each with its current value. A vanished choice is cleared."""
        chosen = self.key
        self._offered = settings
        self.setting.blockSignals(True)
        self.setting.clear()
        self.setting.addItem(NOTHING)
        for place, (name, (declaration, _)) in enumerate(settings.items(), start=1):
            self.setting.addItem(name, declaration.key)
            self.setting.setItemData(place, tip(declaration.help), Qt.ItemDataRole.ToolTipRole)
        self.setting.setCurrentIndex(max(self.setting.findData(chosen), 0) if chosen else 0)
        self.setting.blockSignals(False)
        self._show_choice()

    def listed(self) -> list[Any]:
        try:
            return varied_values(self.values.text())
        except SettingsError as error:
            raise SettingsError(f"{self.setting.currentText()}: {error}") from None

    def _suggest_values(self) -> None:
        self._show_choice()
        if self.key:
            declaration, value = self._offered[self.setting.currentText()]
            words = ("on", "off") if declaration.type is bool else declaration.choices
            is_one_word = words and not declaration.is_list
            now = wording.value_text(value) if isinstance(value, str) else spell(value)
            self.values.setText(", ".join(words) if is_one_word else f"{now}, ")
            self.values.setToolTip(tip(f"With commas between them. Each is {declaration.expects}."))
            self.values.setFocus()
        self.changed.emit()

    def _show_choice(self) -> None:
        self.setting.setItemText(0, NO_MORE if self.key else NOTHING)
        self.values.setVisible(self.key is not None)
