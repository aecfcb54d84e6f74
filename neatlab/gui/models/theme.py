"""The light and dark themes. The window follows the system's unless the user chooses."""

from functools import cache
from importlib import resources
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from neatlab.exchange.palette import DARK, LIGHT, Palette

CHOICES = ("system", "light", "dark")
LARGE_TEXT = 1.3  # times the usual size, for a projector
_SIZES = {"score": 18, "figure": 19, "title": 22, "headline": 30, "main_button": 92}  # in pixels
RESOURCES = Path(str(resources.files("neatlab.resources")))
_ROLES = {
    "window": (QPalette.ColorRole.Window,),
    "card": (QPalette.ColorRole.Base, QPalette.ColorRole.HighlightedText),
    "field": (QPalette.ColorRole.Button, QPalette.ColorRole.AlternateBase),
    "text": (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text, QPalette.ColorRole.ButtonText),
    "muted": (QPalette.ColorRole.PlaceholderText,),
    "blue": (QPalette.ColorRole.Highlight, QPalette.ColorRole.Link, QPalette.ColorRole.Accent),
}


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Load the one icon font that is used. `qtawesome.icon` would load all twelve."""
    return qtawesome.IconicFont(*(font for font in qtawesome._BUNDLED_FONTS if font[0] == "mdi6"))


class Theme(QObject):
    changed = Signal()

    resized = Signal()  # the text has another size

    def __init__(self, window: QWidget, choice: str, has_large_text: bool) -> None:
        super().__init__(window)
        self._window = window
        self.has_large_text = has_large_text
        self._icons: dict[QAction | QAbstractButton, tuple[str, str]] = {}
        self.choose(choice)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def choose(self, choice: str) -> None:
        self.choice = choice
        is_system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.palette: Palette = {"light": LIGHT, "dark": DARK}.get(
            choice, DARK if is_system_dark else LIGHT
        )
        palette = QPalette(QColor(self.palette.field), QColor(self.palette.window))
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(role, self.colour(name))
        QGuiApplication.setPalette(palette)
        images = {name: (RESOURCES / f"{name}.svg").as_posix() for name in ("caret", "tick")}
        sheet = Template((RESOURCES / "theme.qss").read_text("utf-8"))
        font = QApplication.font()
        font.setPixelSize(self.scaled(QApplication.instance().property("text_size")))  # type: ignore[union-attr]
        QApplication.setFont(font)
        sizes = {f"{name}_size": f"{self.scaled(size)}px" for name, size in _SIZES.items()}
        self._window.setStyleSheet(sheet.substitute(self.palette._asdict() | images | sizes))
        for owner, (name, colour) in self._icons.items():
            owner.setIcon(self.icon(name, colour))
        self.changed.emit()

    def set_large_text(self, is_large: bool) -> None:
        self.has_large_text = is_large
        self.choose(self.choice)
        self.resized.emit()

    def scaled(self, pixels: float) -> int:
        """Return a length that grows with the text."""
        return round(pixels * (LARGE_TEXT if self.has_large_text else 1))

    def colour(self, name: str) -> QColor:
        """Return a colour of the palette by its name, or a colour written as #rrggbb."""
        return QColor(getattr(self.palette, name, name))

    def icon(self, name: str, colour: str = "text") -> QIcon:
        faint = self.palette.faint
        return _icon_font().icon(f"mdi6.{name}", color=self.colour(colour), color_disabled=faint)

    def set_icon(self, owner: QAction | QAbstractButton, name: str, colour: str = "text") -> None:
        """Give a long-lived button or action an icon that follows the theme."""
        if self._icons.get(owner) != (name, colour):
            self._icons[owner] = name, colour
            owner.setIcon(self.icon(name, colour))

    def _follow_system(self) -> None:
        self.choose(self.choice)
