"""Saves a plot as PNG, SVG or CSV, with its title and legend."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.picture_export import export_figure
from neatlab.gui.widgets.plot import LegendEntry, Plot

MARGIN, LINE = 10, 18
_WRAPPED = Qt.TextFlag.TextWordWrap


class Caption(NamedTuple):
    place: QPoint
    text: str
    colour: str


def export_plot(
    plot: Plot,
    title: str,
    legend: Sequence[LegendEntry],
    remark: str,
    csv: str,
    theme: Theme,
    path: Path,
) -> None:
    """Export a plot with its title and legend above it, and its remark below."""
    captions = _captions(plot, title, legend)
    area = plot.rect().translated(MARGIN, captions[-1].place.y() + MARGIN)
    below = area.translated(0, area.height() + MARGIN * bool(remark))
    below.setHeight(
        plot.fontMetrics().boundingRect(below, _WRAPPED, remark).height() * bool(remark)
    )
    size = QSize(area.width() + 2 * MARGIN, below.y() + below.height() + MARGIN)

    def paint(painter: QPainter) -> None:
        painter.fillRect(0, 0, size.width(), size.height(), theme.colour("card"))
        painter.setFont(plot.font())
        for place, text, colour in captions:
            painter.setPen(theme.colour(colour))
            painter.drawText(place, text)
        painter.setPen(theme.colour("muted"))
        painter.drawText(below, _WRAPPED, remark)
        with plot.at_scale(painter.transform().m11()):
            plot.scene().render(painter, QRectF(area), plot.mapToScene(plot.rect()).boundingRect())

    export_figure(path, size, paint, csv)


def _captions(plot: Plot, title: str, legend: Sequence[LegendEntry]) -> list[Caption]:
    """Lay out the title and then the legend, on as many lines as they need."""
    width_of = plot.fontMetrics().horizontalAdvance
    y = MARGIN + 12
    captions = [Caption(QPoint(MARGIN, y), title, "text")]
    x = MARGIN + width_of(title) + 20
    for name, colour, mark in legend:
        indent = width_of(f"{mark} ")
        if x + indent + width_of(name) > MARGIN + plot.width():
            x = MARGIN
            y += LINE
        captions.append(Caption(QPoint(x, y), mark, colour))
        captions.append(Caption(QPoint(x + indent, y), name, "muted"))
        x += indent + width_of(name) + 14
    return captions
