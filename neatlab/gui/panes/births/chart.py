"""Paints the table of a birth's genes. If they do not all fit, an overview strip is added."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from neatlab.gui.models.theme import Theme
from neatlab.gui.panes.births.genes import MUTATED, BirthGenes, GeneCell
from neatlab.gui.widgets.painting import sized_font

# Lengths at a scale of 1:
ROW = 21
TITLE_LINE = 12
STRIP_ROW = 4
STRIP_GAP = 6
HEADINGS_WIDTH = 80
NARROWEST, WIDEST = 62, 96
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter


class GeneChart:
    """A table of genes that scrolls sideways. `first` is its leftmost visible column."""

    def __init__(self, genes: BirthGenes, theme: Theme, font: QFont, width: float) -> None:
        self.genes = genes
        self._theme = theme
        self._sized = partial(sized_font, font)
        count = max(len(genes.genes), 1)
        room = max(width - HEADINGS_WIDTH, NARROWEST)
        self.columns = min(count, int(room // NARROWEST))
        if self.columns < count:  # scrolling is needed anyway, so names may have more room
            self.columns = max(int(room // min(self._widest_title() + 8, WIDEST)), 1)
            self.columns = min(self.columns, int(room // NARROWEST))
        self._column_width = room / self.columns
        if self.columns == count:
            self._column_width = min(self._column_width, WIDEST)
        rows = len(genes.headings)
        strip_height = rows * STRIP_ROW if self.columns < count else 0
        self.strip = QRectF(HEADINGS_WIDTH, 0, room, strip_height)
        top = strip_height + STRIP_GAP * bool(strip_height)
        height = 3 * TITLE_LINE + 3 + rows * ROW
        self._table = QRectF(HEADINGS_WIDTH, top, self.columns * self._column_width, height)
        self.height = self._table.bottom()
        self.width = self._table.right()
        self.first = 0
        self.centre_on(genes.first_changed())

    def scroll_to(self, first: int) -> None:
        self.first = max(min(first, len(self.genes.genes) - self.columns), 0)

    def centre_on(self, column: int) -> None:
        self.scroll_to(column - self.columns // 2)

    def column_at(self, point: QPointF) -> int | None:
        if not self._table.contains(point):
            return None
        column = self.first + int((point.x() - self._table.left()) // self._column_width)
        return column if column < min(self.first + self.columns, len(self.genes.genes)) else None

    def strip_column_at(self, x: float) -> int:
        return int((x - self.strip.left()) / self.strip.width() * len(self.genes.genes))

    def column_area(self, column: int) -> QRectF:
        left = self._table.left() + (column - self.first) * self._column_width
        return QRectF(left, self._table.top(), self._column_width, self._table.height())

    def paint(self, painter: QPainter) -> None:
        rows_top = self._table.top() + 3 * TITLE_LINE + 3
        painter.setFont(self._sized(10))
        painter.setPen(self._theme.colour("muted"))
        corner = QRectF(0, self._table.top(), HEADINGS_WIDTH - 8, TITLE_LINE)
        painter.drawText(corner, _RIGHT, "innovation")
        painter.setFont(self._sized(12, is_bold=True))
        for row, (heading, colour) in enumerate(self.genes.headings):
            painter.setPen(self._theme.colour(colour))
            area = QRectF(0, rows_top + row * ROW, HEADINGS_WIDTH - 8, ROW)
            painter.drawText(area, _RIGHT, heading)
        shown = self.genes.genes[self.first : self.first + self.columns]
        for column, gene in enumerate(shown, self.first):
            area = self.column_area(column)
            self._paint_title(painter, area, self.genes.title(gene))
            painter.setFont(self._sized(12))
            for row, cell in enumerate(self.genes.cells(gene)):
                box = QRectF(area.left() + 1, rows_top + row * ROW + 1, area.width() - 2, ROW - 2)
                if cell:
                    _paint_cell(painter, self._theme, cell, box)
        if self.strip.height():
            self._paint_strip(painter)

    def _paint_title(self, painter: QPainter, area: QRectF, lines: tuple[str, ...]) -> None:
        for place, line in enumerate(lines):
            painter.setFont(self._sized(10 if place else 11, is_bold=not place))
            painter.setPen(self._theme.colour("muted" if place else "text"))
            metrics = QFontMetricsF(self._sized(10))
            text = metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, area.width() - 3)
            box = QRectF(area.left(), area.top() + place * TITLE_LINE, area.width(), TITLE_LINE + 1)
            painter.drawText(box, _CENTRE, text)

    def _paint_strip(self, painter: QPainter) -> None:
        """Paint the overview of all genes. Where several share a pixel, a mutated one wins."""
        genes = self.genes.genes
        strip = self.strip
        stride = math.ceil(len(genes) / strip.width())
        width = strip.width() / len(genes)
        for start in range(0, len(genes), stride):
            gene = max(genes[start : start + stride], key=self.genes.is_touched)
            for row, cell in enumerate(self.genes.cells(gene)):
                if cell and cell.fill:
                    colour = self._theme.colour(cell.colour)
                    colour.setAlphaF(1 if cell.colour == MUTATED else min(cell.fill * 2.2, 1))
                    left = strip.left() + start * width
                    box = QRectF(left, row * STRIP_ROW, width * stride - (width > 4), STRIP_ROW - 1)
                    painter.fillRect(box, colour)
        window = QRectF(strip.left() + self.first * width, 0, self.columns * width, strip.height())
        painter.setPen(QPen(self._theme.colour("text"), 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(window.adjusted(-1, -2, 0, 1), 2, 2)
        painter.setFont(self._sized(10))
        painter.setPen(self._theme.colour("muted"))
        area = QRectF(0, strip.center().y() - 8, HEADINGS_WIDTH - 8, 16)
        painter.drawText(area, _RIGHT, f"{len(genes):,} genes")

    def _widest_title(self) -> float:
        metrics = QFontMetricsF(self._sized(10))
        lines = {line for gene in self.genes.genes[:500] for line in self.genes.title(gene)}
        return max(map(metrics.horizontalAdvance, lines))


def _paint_cell(painter: QPainter, theme: Theme, cell: GeneCell, box: QRectF) -> None:
    """Paint one cell in the painter's font. A disabled gene is struck through."""
    colour = theme.colour(cell.colour)
    colour.setAlphaF(cell.fill)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(theme.colour("text" if cell.fill > 0.1 else "muted"))
    painter.save()
    font = painter.font()
    if cell.mark:
        painter.drawText(box.adjusted(4, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, cell.mark)
        box = box.adjusted(10, 0, 0, 0)
    font.setStrikeOut(cell.is_off)
    font.setItalic(not cell.fill)
    painter.setFont(font)
    painter.drawText(box, _CENTRE, cell.text)
    painter.restore()
