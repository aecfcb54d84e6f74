"""The field for a run's seed, with the lock that keeps it for new runs."""

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from neatlab.core.streams import MAX_SEED
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.plain import label, named, row, tool_button


class SeedRow(QWidget):
    def __init__(self, lab: Lab, theme: Theme) -> None:
        super().__init__()
        self._lab = lab
        self._theme = theme
        help = "The same seed, settings and edits give the same run."
        self.field = named(QLineEdit(alignment=Qt.AlignmentFlag.AlignRight), "Seed", help)
        digits = QRegularExpressionValidator(QRegularExpression(r"[0-9]{0,10}"), self)
        self.field.setValidator(digits)
        self.field.textEdited.connect(self._take_seed)
        self.field.editingFinished.connect(self.refresh)
        self.lock = tool_button("Keep this seed for new runs", self._toggle_lock)
        self.setLayout(row(label("Seed"), self.field, self.lock))

    def refresh(self) -> None:
        lab = self._lab
        if self.field.text() != str(lab.seed.value):
            self.field.setText(str(lab.seed.value))
        self.field.setReadOnly(lab.is_active or lab.is_followed)
        icon = ("lock", "orange") if lab.seed.is_locked else ("lock-open-variant-outline", "muted")
        self._theme.set_icon(self.lock, *icon)

    def _take_seed(self) -> None:
        """Take the seed as it is typed, since F5 starts a run without leaving the field."""
        if self.field.text():
            self._lab.set_seed(min(int(self.field.text()), MAX_SEED))

    def _toggle_lock(self) -> None:
        self._lab.seed.is_locked = not self._lab.seed.is_locked
        self.refresh()
