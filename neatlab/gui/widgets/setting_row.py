"""The row of one setting: its name, its editors, and a button that resets it."""

from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

from neatlab.core.errors import SettingsError
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.fields import ChoiceField, Slider, TextField, editors_for
from neatlab.gui.widgets.plain import (
    Grow,
    column,
    label,
    row,
    set_role,
    tip,
    tool_button,
)
from neatlab.settings.declaration import Declaration, Effect, spell

NEEDS_A_FILE = "self_play.opponents", "saved champion"


class SettingRow(QWidget):
    def __init__(
        self, models: Models, declaration: Declaration, beside: "SettingRow | None" = None
    ) -> None:
        super().__init__()
        self.declaration = declaration
        self._models = models
        self._draft = models.lab.draft
        self._shown: object = None
        usual = self._draft.preset.settings[declaration.key]
        self.editors = editors_for(declaration, usual, self.commit)
        self.name = label(declaration.label, wraps=not declaration.beside)
        is_long = wording.is_long(usual)
        reset = "Reset to the preset's" if is_long else f"Reset to {wording.value_text(usual)}"
        self.reset = tool_button(reset, lambda: self.commit(usual))
        in_preset = "" if is_long else f"; the preset has {spell(usual)}"
        self.reset.setToolTip(tip(self.reset.text()))
        self.reset.setIconSize(QSize(15, 15))
        self.reset.setObjectName("small")
        self.note = label(role="changed")
        self.setToolTip(
            tip(
                f"{declaration.help}\n\nTakes {declaration.expects}{in_preset}. "
                f"An edit {declaration.effect.value}.\n"
                f"In presets and commands: {declaration.key}"
            )
        )
        for editor in self.editors:
            editor.setAccessibleName(declaration.label)
        layout = column(*self._lines(beside), self.note, spacing=0)
        layout.setContentsMargins(0, 0, 0, 0 if declaration.beside else 9)
        self.setLayout(layout)

    def commit(self, value: Any) -> None:
        try:
            if (self.declaration.key, value) == NEEDS_A_FILE:
                dialogs.choose_champion(self, "Train against", self._models.seats.train_against)
            else:
                self._draft.edit({self.declaration.key: value})
        except SettingsError as error:
            reason = wording.explained(error, self._draft.preset.settings)
            self._models.failed.emit(f"{self.declaration.label} was not changed.\n\n{reason}")
            if isinstance(self.editors[0], TextField):  # its text stays, to be corrected
                self.note.setText("Not applied")
                self.note.show()
                return
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        key = self.declaration.key
        file = self._models.lab.file
        value = self._draft.value(key)
        differs = self._draft.differs(key)
        is_fixed = self.declaration.effect is Effect.NEW_RUN
        is_late = is_fixed and file is not None and file.experiment.settings[key] != value
        is_followed = self._models.lab.is_followed
        shown = value, differs, is_late, is_followed, self._models.theme.palette
        is_dragged = any(isinstance(e, Slider) and e.isSliderDown() for e in self.editors)
        if is_dragged or shown == self._shown:
            return
        self._shown = shown
        for editor in self.editors:
            editor.show_value(value)
            editor.setEnabled(not is_followed)
        set_role(self.name, "changed" if differs else "")
        if differs:
            self.reset.setIcon(self._models.theme.icon("restore", "orange"))
        self.reset.setVisible(differs and not is_followed)
        self.note.setText("Applies to the next run")
        self.note.setVisible(is_late)

    def _lines(self, beside: "SettingRow | None") -> list[Any]:
        if self.declaration.beside:
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            return [row(*self.editors, self.name, self.reset, spacing=0)]
        names = row(Grow(self.name), self.reset, spacing=0)
        *sliders, field = self.editors
        below = [row(*sliders, *filter(None, [beside]))] if sliders or beside else []
        if isinstance(field, TextField) and self.declaration.type not in (int, float):
            return [column(names, field, spacing=3)]
        if isinstance(field, TextField):  # a run can move a number to one such as 0.00123
            field.setProperty("role", "number")
            field.setFixedWidth(self._models.theme.scaled(60 if sliders else 84))
        names.addSpacing(5 * isinstance(field, ChoiceField))
        names.addWidget(field)
        return [names, *below]
