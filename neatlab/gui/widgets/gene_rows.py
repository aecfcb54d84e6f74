"""Two genomes' connection genes in two rows, one above the other by innovation number."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from neatlab.gui.models.theme import Theme

KIND_COLOURS = {"matching": "blue", "disjoint": "pink", "excess": "green"}
CELL = QSize(62, 22)  # with room for its text
HEADING_WIDTH = 20
PER_LINE = 14  # in an export
MARGIN = 12
_CENTRE = Qt.AlignmentFlag.AlignCenter
_WRAPPED = Qt.TextFlag.TextWordWrap


class GenePair(NamedTuple):
    """A gene that a genome lacks has no text there."""

    innovation: int
    kind: str
    first: str
    second: str


class GeneCell(NamedTuple):
    """`fill` is how much of the colour its box has. With none it is a note, and has no box."""

    text: str
    colour: str
    fill: float
    mark: str = ""  # a letter before the text
    is_off: bool = False


def paint_cell(painter: QPainter, theme: Theme, cell: GeneCell, box: QRectF) -> None:
    """In the painter's font. A disabled gene is struck through."""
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


class GeneRows(QWidget):
    """On screen all genes share one line. The sheet, for an export, has as many as it needs."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Genes of the two genomes")
        self.setFixedHeight(2 * CELL.height())
        self._theme = theme
        self._pairs: Sequence[GenePair] = ()

    def show_pairs(self, pairs: Sequence[GenePair]) -> None:
        self._pairs = pairs
        self.setVisible(bool(pairs))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = min((self.width() - HEADING_WIDTH) / max(len(self._pairs), 1), CELL.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_line(painter, self._pairs, QPointF(), width)

    def sheet_size(self, caption: str) -> QSize:
        lines = math.ceil(len(self._pairs) / PER_LINE)
        words = self._caption_area(caption)
        height = words.bottom() + (1 + 3.4 * lines) * CELL.height() + 2 * MARGIN
        return QSize(round(words.width()) + 2 * MARGIN, round(height))

    def paint_sheet(self, painter: QPainter, caption: str) -> None:
        size = self.sheet_size(caption)
        words = self._caption_area(caption)
        painter.fillRect(0, 0, size.width(), size.height(), self._theme.colour("card"))
        painter.setFont(self.font())
        painter.setPen(self._theme.colour("text"))
        painter.drawText(words, _WRAPPED, caption)
        x = MARGIN
        for text, colour in (
            *((f"■ {kind}", colour) for kind, colour in KIND_COLOURS.items()),
            ("Each gene shows its weight, below its innovation number.", "muted"),
        ):
            painter.setPen(self._theme.colour(colour))
            painter.drawText(QPointF(x, words.bottom() + CELL.height()), text)
            x += self.fontMetrics().horizontalAdvance(text) + 16
        for line, start in enumerate(range(0, len(self._pairs), PER_LINE)):
            pairs = self._pairs[start : start + PER_LINE]
            top = words.bottom() + MARGIN + (2 + 3.4 * line) * CELL.height()
            self._paint_line(painter, pairs, QPointF(MARGIN, top), CELL.width())
            painter.setPen(self._theme.colour("muted"))
            for place, pair in enumerate(pairs):
                corner = QPointF(MARGIN + HEADING_WIDTH + place * CELL.width(), top - CELL.height())
                painter.drawText(QRectF(corner, CELL), _CENTRE, str(pair.innovation))

    def _caption_area(self, caption: str) -> QRectF:
        area = QRectF(MARGIN, MARGIN, HEADING_WIDTH + PER_LINE * CELL.width(), 1)
        area.setHeight(self.fontMetrics().boundingRect(area.toRect(), _WRAPPED, caption).height())
        return area

    def _paint_line(
        self, painter: QPainter, pairs: Sequence[GenePair], corner: QPointF, width: float
    ) -> None:
        font = QFont(self.font())
        font.setPixelSize(11)
        painter.setFont(font)
        has_text = width >= CELL.width()
        gap = 1 if width >= 6 else 0
        for row, heading in enumerate("AB"):
            top = corner.y() + row * CELL.height()
            painter.setPen(self._theme.colour("text"))
            painter.drawText(QRectF(corner.x(), top, 12, CELL.height()), _CENTRE, heading)
            for place, pair in enumerate(pairs):
                if text := (pair.first, pair.second)[row]:
                    left = corner.x() + HEADING_WIDTH + place * width
                    box = QRectF(left, top + 1, width - gap, CELL.height() - 2)
                    colour = KIND_COLOURS[pair.kind]
                    if has_text:
                        paint_cell(painter, self._theme, GeneCell(text, colour, 0.35), box)
                    else:
                        painter.fillRect(box, self._theme.colour(colour))
