"""Saves whatever a painter can draw as PNG or SVG."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer

from neatlab.core.errors import FileError
from neatlab.core.files import replacing, write_text
from neatlab.gui.widgets.painting import smooth_painter

PICTURE_KINDS = {".png": "Picture", ".svg": "Drawing"}
FIGURE_KINDS = PICTURE_KINDS | {".csv": "Numbers"}
PNG_SCALE = 3  # sharp on a slide
MOST_PNG_SIDE = 12_000


def export_figure(path: Path, size: QSize, paint: Callable[[QPainter], None], csv: str) -> None:
    """Write the picture or its numbers, as the extension says."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        write_text(path, csv)
    elif suffix == ".png":
        _save_png(path, size, paint)
    elif suffix == ".svg":
        _save_svg(path, size, paint)
    else:
        raise FileError(f"Cannot export {path.name}: this exports to {', '.join(FIGURE_KINDS)}.")


def save_svg_as_png(svg: str, path: Path) -> None:
    """Render an SVG to a PNG file. This needs no display."""
    if QGuiApplication.instance() is None:  # fonts need one
        QGuiApplication(["neatlab", *(["-platform", "offscreen"] * (sys.platform == "linux"))])
    renderer = QSvgRenderer(svg.encode())
    _save_png(path, renderer.defaultSize(), lambda on: renderer.render(on, renderer.viewBoxF()))


def save_image(image: QImage, path: Path) -> None:
    data = QBuffer()
    image.save(data, "PNG")  # type: ignore[call-overload]
    _write(path, data)


def _save_png(path: Path, size: QSize, paint: Callable[[QPainter], None]) -> None:
    scale = min(PNG_SCALE, MOST_PNG_SIDE / max(size.width(), size.height()))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    with smooth_painter(image) as painter:
        painter.scale(scale, scale)
        paint(painter)
    save_image(image, path)


def _save_svg(path: Path, size: QSize, paint: Callable[[QPainter], None]) -> None:
    data = QBuffer()
    drawing = QSvgGenerator()
    drawing.setOutputDevice(data)
    drawing.setSize(size)
    drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
    drawing.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInchX()))
    with smooth_painter(drawing) as painter:
        paint(painter)
    _write(path, data)


def _write(path: Path, data: QBuffer) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data.data().data())
