"""Messages, questions and file choosers. None of them blocks the event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from neatlab.gui import wording
from neatlab.gui.widgets.painting import code_font

CHAMPION_FILES = "Champions and runs (*.json *.neatlab)"


def tell(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    box = _box(parent, text, icon)
    box.addButton(QMessageBox.StandardButton.Ok)
    _show(box)


def ask(
    parent: QWidget,
    question: str,
    verb: str,
    on_yes: Callable[[], object],
    on_no: Callable[[], object] = lambda: None,
    is_destructive: bool = False,
) -> None:
    box = _box(parent, question, QMessageBox.Icon.Question)
    yes = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    no = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(no if is_destructive else yes)
    box.finished.connect(lambda: on_yes() if box.clickedButton() is yes else on_no())
    _show(box)


def ask_text(
    parent: QWidget, prompt: str, text: str, then: Callable[[str], object], lines: bool = False
) -> None:
    dialog = _input(parent, prompt)
    dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput, lines)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    _show(dialog)


def ask_choice(
    parent: QWidget, prompt: str, choices: list[str], then: Callable[[str], object]
) -> None:
    """Ask for one of the choices, or for any typed text."""
    dialog = _input(parent, prompt)
    dialog.setComboBoxItems(choices)
    dialog.setComboBoxEditable(True)
    dialog.textValueSelected.connect(then)
    _show(dialog)


def ask_number(parent: QWidget, prompt: str, most: int, then: Callable[[int], object]) -> None:
    dialog = _input(parent, prompt)
    dialog.setIntRange(0, most)
    dialog.setIntValue(most)
    dialog.intValueSelected.connect(then)
    _show(dialog)


def choose_files(
    parent: QWidget,
    title: str,
    kinds: str,
    then: Callable[[list[Path]], object],
    many: bool = False,
) -> None:
    dialog = QFileDialog(parent, title, "", kinds)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if many else modes.ExistingFile)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    _show(dialog)


def choose_champion(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    choose_files(parent, title, CHAMPION_FILES, lambda paths: then(paths[0]))


def choose_target(
    parent: QWidget, title: str, stem: Path, kinds: dict[str, str], then: Callable[[Path], object]
) -> None:
    """Ask where to save. `kinds` names each extension. Replacing a file needs confirming."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title, f"{stem}{next(iter(kinds))}", ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    _show(dialog)


def _box(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("neatlab")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text if len(text) < 3000 else f"{text[:1000]}\n…\n{text[-2000:]}")
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if wording.has_code(text):
        box.setStyleSheet(f'QLabel {{ font-family: "{QFontInfo(code_font(parent)).family()}"; }}')
    return box


def _input(parent: QWidget, prompt: str) -> QInputDialog:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("neatlab")
    dialog.setLabelText(prompt)
    return dialog


def _show(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
