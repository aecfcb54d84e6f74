"""Exports a table as a picture or as CSV, in the order that it has on screen."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter

from neatlab.exchange.tables import csv_text
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.table import Table

MARGIN, ROW, SWATCH, GAP = 12, 22, 12, 26
MOST_ROWS = 40  # in a picture
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class TableSheet:
    def __init__(self, table: Table, title: str, remark: str, theme: Theme) -> None:
        self._table = table
        self._title = title
        self._theme = theme
        self._order = table.order[:MOST_ROWS]
        left_out = len(table.order) - len(self._order)
        self._remark = remark + f" {left_out:,} more rows are left out." * bool(left_out)
        self._texts = [
            [column.title, *map(column.text_at, self._order)] for column in table.columns
        ]
        metrics = table.fontMetrics()
        self._widths = [max(map(metrics.horizontalAdvance, texts)) + GAP for texts in self._texts]
        top = MARGIN + ROW * (len(self._order) + 2) + 6
        self._below = QRect(MARGIN, top, max(sum(self._widths), 240), 1)
        self._below.setHeight(metrics.boundingRect(self._below, _WRAPPED, self._remark).height())

    def size(self) -> QSize:
        return QSize(self._below.right() + MARGIN, self._below.bottom() + MARGIN)

    def csv(self) -> str:
        columns = self._table.columns
        rows = ([column.values[row] for column in columns] for row in self._table.order)
        return csv_text([column.title.lower() for column in columns], rows)

    def paint(self, painter: QPainter) -> None:
        colour = self._theme.colour
        painter.fillRect(0, 0, self.size().width(), self.size().height(), colour("card"))
        painter.setFont(self._table.font())
        painter.setPen(colour("text"))
        painter.drawText(MARGIN, MARGIN + 12, self._title)
        painter.fillRect(MARGIN, MARGIN + 2 * ROW - 1, sum(self._widths), 1, colour("line"))
        left = MARGIN
        for column, texts, width in zip(
            self._table.columns, self._texts, self._widths, strict=True
        ):
            for line, text in enumerate(texts):
                area = QRect(left, MARGIN + ROW * (line + 1), width, ROW)
                painter.setPen(colour("text" if line else "muted"))
                painter.drawText(area, _RIGHT, text)
                if line and column.colour:
                    swatch = colour(column.colour(column.values[self._order[line - 1]]))
                    painter.fillRect(left + GAP, area.top() + 5, SWATCH, SWATCH, swatch)
            left += width
        painter.setPen(colour("muted"))
        painter.drawText(self._below, _WRAPPED, self._remark)
