"""The controls that every editor has, and the view in which a track or a maze is edited."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QPushButton

from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.editable_screen import EditableScreen
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import (
    STRETCH,
    button,
    column,
    eliding_label,
    named,
    row,
    set_role,
    tip,
)
from neatlab.gui.widgets.screen import Screen

NAME_WIDTH, LONGEST_NAME = 220, 60


class EditingView(GameView):
    """The base of the editors' views, with the controls that each has."""

    def __init__(self, models: Models, picture: Screen) -> None:
        self._editing = editing = models.stage.editing
        super().__init__(models, editing.preview, picture)
        self.name = named(QLineEdit(maxLength=LONGEST_NAME), "Name", "Its name in the gallery")
        self.name.setFixedWidth(NAME_WIDTH)
        self.name.textEdited.connect(editing.rename)
        self.name.returnPressed.connect(self.name.clearFocus)
        self.undo = button("Undo", editing.undo)
        self.done = button("Done", self._finish)
        QShortcut(QKeySequence.StandardKey.Undo, self, editing.undo)

    @property
    def caption(self) -> str:
        if self.models.selection.is_external and not self._editing.sketch:
            return "Edits change no saved champion"
        if self.models.lab.history and not self._editing.sketch:
            return "Edits apply at the next generation"
        return "Saved under Yours" if self._editing.creation else ""

    def refresh(self) -> None:
        self._enable(self.undo, self._editing.can_undo)
        creation = self._editing.creation
        self.name.setVisible(creation is not None)
        if creation and not self.name.hasFocus():
            self.name.setText(creation.name)

    def _enable(self, control: QPushButton, is_enabled: bool) -> None:
        if self.focusWidget() is control and not is_enabled:
            self.picture.setFocus()  # Qt would pass it on to the name, which a key then replaces
        control.setEnabled(is_enabled)

    def _finish(self) -> None:
        """Close the editor. If only a new run can take what was drawn, offer one."""
        is_waiting = self._editing.needs_new_run and not self._editing.sketch_fault
        self.models.stage.set_editing(False)
        if is_waiting and self._editing.sketch:
            self._editing.run_wanted.emit()


class EditorView(EditingView):
    def __init__(self, models: Models) -> None:
        editing = models.stage.editing
        self._screen = EditableScreen(models.theme, editing)
        super().__init__(models, self._screen)
        self.hint = eliding_label("muted")
        self.blank = button("", editing.start_from_blank, "Begin with an empty field")
        controls = row(self.name, STRETCH, self.blank, self.undo, self.done)
        self.setLayout(column(self.picture, self.hint, controls, spacing=3))

    def refresh(self) -> None:
        super().refresh()
        editing = self._editing
        frame = editing.preview.frame
        editor, fault = editing.editor, self._screen.fault
        editing.preview.canvas = self.picture.canvas()
        self.display(frame and frame.picture)
        hint = editor.hint if editor and not editing.pen else ""
        self.hint.setText(fault.reason if fault else hint)
        self.hint.setFixedHeight(self.fontMetrics().height())  # or the picture would jump
        self.hint.setToolTip(tip(self.hint.text()))
        set_role(self.hint, "changed" if fault else "muted")
        self.blank.setText(f"New {editor.noun}" if editor else "")
        self._enable(self.blank, editing.pen is None)
