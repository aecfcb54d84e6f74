"""Saves a plot as PNG, SVG or CSV, with its title and legend."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QPoint, QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from neatlab.errors import FileError
from neatlab.files import replacing, write_text
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.plot import Plot

KINDS = {".png": "Picture", ".svg": "Drawing", ".csv": "Numbers"}
PNG_SCALE = 3  # sharp on a slide
MARGIN, LINE = 10, 18


class Caption(NamedTuple):
    place: QPoint
    text: str
    colour: str


def export_plot(
    plot: Plot, title: str, legend: Sequence[tuple[str, str]], csv: str, theme: Theme, path: Path
) -> None:
    """`legend` holds (name, colour) pairs."""
    suffix = path.suffix.lower()
    if suffix not in KINDS:
        raise FileError(f"Cannot export {path.name}: a plot exports to {', '.join(KINDS)}.")
    if suffix == ".csv":
        write_text(path, csv)
        return
    data = QBuffer()
    captions = _captions(plot, title, legend)
    size = plot.size() + QSize(2 * MARGIN, captions[-1].place.y() + 2 * MARGIN)
    if suffix == ".png":
        image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(PNG_SCALE, PNG_SCALE)
            _paint(painter, size, plot, captions, theme)
        image.save(data, "PNG")  # type: ignore[call-overload]
    else:
        drawing = QSvgGenerator()
        drawing.setOutputDevice(data)
        drawing.setSize(size)
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setResolution(plot.logicalDpiX())
        with QPainter(drawing) as painter:
            _paint(painter, size, plot, captions, theme)
    with replacing(path) as draft:
        draft.write_bytes(data.data().data())


def _captions(plot: Plot, title: str, legend: Sequence[tuple[str, str]]) -> list[Caption]:
    """The title and then the legend, on as many lines as they need."""
    captions = []
    x = MARGIN
    y = MARGIN + 12
    for text, colour in ((title, "text"), *((f"— {name}", colour) for name, colour in legend)):
        width = plot.fontMetrics().horizontalAdvance(text)
        if x > MARGIN and x + width > MARGIN + plot.width():
            x = MARGIN
            y = y + LINE
        captions.append(Caption(QPoint(x, y), text, colour))
        x += width + 14
    return captions


def _paint(
    painter: QPainter, size: QSize, plot: Plot, captions: list[Caption], theme: Theme
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(0, 0, size.width(), size.height(), theme.colour("card"))
    painter.setFont(plot.font())
    for place, text, colour in captions:
        painter.setPen(theme.colour(colour))
        painter.drawText(place, text)
    target = QRectF(MARGIN, size.height() - MARGIN - plot.height(), plot.width(), plot.height())
    with plot.at_scale(painter.transform().m11()):
        plot.scene().render(painter, target, plot.mapToScene(plot.rect()).boundingRect())
