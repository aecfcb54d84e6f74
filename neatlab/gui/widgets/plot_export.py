"""Saves a plot as PNG, SVG or CSV, with its title and legend."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from neatlab.errors import FileError
from neatlab.files import replacing, write_text
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.plot import Plot

KINDS = {".png": "Picture", ".svg": "Drawing", ".csv": "Numbers"}
PNG_SCALE = 3  # sharp on a slide
MARGIN, HEAD = 10, 26


def export_plot(
    plot: Plot, title: str, legend: Sequence[tuple[str, str]], csv: str, theme: Theme, path: Path
) -> None:
    """`legend` holds (name, colour) pairs."""
    size, suffix = plot.size() + QSize(2 * MARGIN, HEAD + 2 * MARGIN), path.suffix.lower()
    if suffix not in KINDS:
        raise FileError(f"Cannot export {path.name}: a plot exports to {', '.join(KINDS)}.")
    if suffix == ".csv":
        write_text(path, csv)
        return
    data = QBuffer()
    if suffix == ".png":
        image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(PNG_SCALE, PNG_SCALE)
            _paint(painter, size, plot, title, legend, theme)
        image.save(data, "PNG")  # type: ignore[call-overload]
    else:
        drawing = QSvgGenerator()
        drawing.setOutputDevice(data)
        drawing.setSize(size)
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setResolution(plot.logicalDpiX())
        with QPainter(drawing) as painter:
            _paint(painter, size, plot, title, legend, theme)
    with replacing(path) as draft:
        draft.write_bytes(data.data().data())


def _paint(
    painter: QPainter,
    size: QSize,
    plot: Plot,
    title: str,
    legend: Sequence[tuple[str, str]],
    theme: Theme,
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(0, 0, size.width(), size.height(), theme.colour("card"))
    painter.setFont(plot.font())
    x = float(MARGIN)
    for text, colour in ((title, "text"), *((f"— {name}", colour) for name, colour in legend)):
        painter.setPen(theme.colour(colour))
        painter.drawText(QPointF(x, MARGIN + 12), text)
        x += plot.fontMetrics().horizontalAdvance(text) + 14
    target = QRectF(MARGIN, MARGIN + HEAD, plot.width(), plot.height())
    for axis in plot.axes.values():
        axis.picture = None  # its cached drawing has the screen's resolution
    plot.scene().render(painter, target, plot.mapToScene(plot.rect()).boundingRect())
