"""A pane that holds one plot, with a legend in its header and an export in its menu."""

import html
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QCursor, QKeyEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip

from neatlab.gui.models.models import Models
from neatlab.gui.panes.base.figure_pane import FigurePane
from neatlab.gui.widgets.plain import (
    ARROWS,
    Grow,
    column,
    container,
    eliding_label,
    offer_menu,
    tip,
)
from neatlab.gui.widgets.plot import LegendEntry, Plot
from neatlab.gui.widgets.plot_export import export_plot

LEAST_EXPORT = QSize(640, 340)
WRAPPING_HEIGHT = 240  # a lower pane cuts its remark to one line


class PlotPane(FigurePane):
    longest_name = 170  # in pixels; a run's name can be of any length

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.plot = Plot(models.theme)
        self.plot.setAccessibleName(f"{self.title} plot")
        # Beside labels that wrap, its preferred height would count as its least.
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        offer_menu(self.plot, self.fill_menu)
        self.plot.scene().sigMouseMoved.connect(lambda at: self.pointed(self.point_under(at)))
        self.plot.scene().sigMouseClicked.connect(self._clicked)
        self.plot.installEventFilter(self)
        self.plot.viewport().installEventFilter(self)
        self.legend: list[LegendEntry] = []
        self.cursors: list[Any] = []  # lines that follow the user, and are left out of exports
        self.is_exporting = False
        self.remark = eliding_label("muted")
        self.remark.hide()
        self._in_header = _legend_label()
        self._above = _legend_label()
        self._above.setWordWrap(True)
        self._above.hide()
        self.extras.addWidget(self._in_header)
        self.figure = container(column(self._above, Grow(self.plot), self.remark, spacing=0))

    def point_under(self, position: QPointF) -> np.ndarray | None:
        """Return the plot's (x, y) at a position in its scene, or None outside the axes."""
        at = self.plot.left.mapSceneToView(position)
        is_inside = self.plot.left.sceneBoundingRect().contains(position) and not self.notice
        return np.array([at.x(), at.y()]) if is_inside else None

    def pointed(self, point: np.ndarray | None) -> None:
        """React to the mouse at a point of the plot, or to its leaving the plot."""

    def choose(self, point: np.ndarray) -> None:
        """React to a click at a point of the plot."""

    def move_selection(self, right: int, up: int) -> None:
        """React to an arrow key."""

    def show_readings(self, lines: list[str]) -> None:
        QToolTip.showText(QCursor.pos(), tip("\n".join(lines)) if lines else "", self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.pointed(None)
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in ARROWS:
            self.move_selection(*ARROWS[event.key()])
            return True
        return event.type() == QEvent.Type.ToolTip  # Qt's empty one would hide the readings

    def set_legend(self, entries: Sequence[tuple[str, ...]], note: str = "") -> None:
        """Show a legend, and a note after it. Each entry has the fields of a LegendEntry."""
        self.legend = [LegendEntry(*entry) for entry in entries]
        marks = [self._legend_markup(entry) for entry in self.legend]
        for shown in (self._in_header, self._above):
            shown.setText("&nbsp; ".join([*marks, _unbroken(note)] if note else marks))
        self.fit_header()

    def set_remark(self, text: str) -> None:
        """Show a sentence below the plot."""
        self.remark.setText(text)
        self.remark.setVisible(bool(text))
        self.remark.setToolTip(tip(text))
        self.remark.setWordWrap(self.height() > self.theme.scaled(WRAPPING_HEIGHT))

    def fit_header(self) -> None:
        """Put the legend in the header if it fits there, and otherwise above the plot."""
        others = self.extras.sizeHint().width()
        if not self._in_header.isHidden():
            others -= self._in_header.sizeHint().width() + self.extras.spacing()
        room = self.header_room - others - self.extras.spacing()
        fits = self._in_header.sizeHint().width() <= room
        self._in_header.setVisible(fits)
        self._above.setVisible(not fits and bool(self._above.text()))

    def export_title(self) -> str:
        return self.title

    def export_legend(self) -> list[LegendEntry]:
        return self.legend

    def redraw(self) -> None:
        """Lay the plot out again at once, after its size has changed."""
        self.plot.plotItem.layout.activate()

    def write_figure(self, path: Path) -> None:
        """Export the plot. A small one is enlarged for the export."""
        size = self.plot.size()
        self.is_exporting = True
        self.plot.resize(size.expandedTo(LEAST_EXPORT))
        self.redraw()
        hidden = [line for line in self.cursors if line.isVisible()]
        for line in hidden:
            line.hide()
        try:
            words = self.export_title(), self.export_legend(), self.remark.text()
            export_plot(self.plot, *words, self.csv(), self.theme, path)
        finally:
            for line in hidden:
                line.show()
            self.is_exporting = False
            self.plot.resize(size)
            self.redraw()

    def _clicked(self, event: Any) -> None:
        point = self.point_under(event.scenePos())
        if point is not None and event.button() == Qt.MouseButton.LeftButton:
            self.choose(point)

    def _legend_markup(self, entry: LegendEntry) -> str:
        colour = self.theme.colour(entry.colour).name(QColor.NameFormat.HexArgb)
        name = self.fontMetrics().elidedText(
            entry.name, Qt.TextElideMode.ElideMiddle, self.longest_name
        )
        # Word joiners keep a line from ending after a dash.
        mark = "".join(f"{sign}&#8288;" for sign in entry.mark)
        return f"<b style='color: {colour}'>{mark}</b>&nbsp;{_unbroken(name)}"


def _legend_label() -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.RichText)
    made.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    made.setProperty("role", "muted")
    made.setMinimumWidth(1)
    made.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return made


def _unbroken(text: str) -> str:
    return html.escape(text).replace(" ", "&nbsp;").replace("-", "-&#8288;")
