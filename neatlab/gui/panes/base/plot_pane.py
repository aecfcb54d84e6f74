"""A pane that holds one plot, with a legend in its header and an export in its menu."""

import html
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QMenu

from neatlab.errors import NeatlabError
from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.pane import Pane
from neatlab.gui.widgets import dialogs
from neatlab.gui.widgets.plain import column, holding
from neatlab.gui.widgets.plot import Plot
from neatlab.gui.widgets.plot_export import KINDS, export_plot


class PlotPane(Pane):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.plot = Plot(models.theme)
        self.plot.setAccessibleName(f"{self.title} plot")
        self.plot.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.plot.customContextMenuRequested.connect(self._show_menu)
        self.legend: list[tuple[str, str]] = []
        self._in_header = _legend_label()
        self._above = _legend_label()
        self._above.setWordWrap(True)
        self._above.hide()
        self.extras.addWidget(self._in_header)
        self.figure = holding(column(self._above, self.plot, spacing=0))  # for the pane's body

    def set_legend(self, entries: list[tuple[str, str]], note: str = "") -> None:
        """Entries are (name, colour)."""
        self.legend = entries
        marks = [
            f"<b style='color: {self.theme.colour(colour).name()}'>–</b>&nbsp;{_unbroken(name)}"
            for name, colour in entries
        ]
        for shown in (self._in_header, self._above):
            shown.setText("&nbsp;&nbsp; ".join([*marks, _unbroken(note)] if note else marks))
        self.fit_header()

    def fit_header(self) -> None:
        """A legend that has no room in the header goes above the plot."""
        others = self.extras.sizeHint().width()
        if not self._in_header.isHidden():
            others -= self._in_header.sizeHint().width() + self.extras.spacing()
        room = self.header_room - others - self.extras.spacing()
        fits = self._in_header.sizeHint().width() <= room
        self._in_header.setVisible(fits)
        self._above.setVisible(not fits and bool(self._above.text()))

    def csv(self) -> str:
        """The plotted numbers."""
        raise NotImplementedError

    def export_legend(self) -> list[tuple[str, str]]:
        return self.legend

    def fill_menu(self, menu: QMenu, position: QPoint) -> None:
        menu.addAction("Export plot…", self.choose_export)

    def choose_export(self) -> None:
        stem = Path(self.title.lower().replace(" ", "-"))
        dialogs.choose_target(self, f"Export {self.title}", stem, KINDS, self.export)

    def export(self, path: Path) -> None:
        try:
            export_plot(self.plot, self.title, self.export_legend(), self.csv(), self.theme, path)
        except NeatlabError as error:
            self.models.failed.emit(str(error))
        else:
            self.models.noted.emit(f"Exported {path.name}")

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu, position)
        menu.popup(self.plot.mapToGlobal(position))


def _legend_label() -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.RichText)
    made.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    made.setProperty("role", "muted")
    made.setMinimumWidth(1)
    made.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return made


def _unbroken(text: str) -> str:
    return html.escape(text).replace(" ", "&nbsp;")
