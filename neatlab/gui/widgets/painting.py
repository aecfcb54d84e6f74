"""The fonts, painters and shapes that the hand-painted widgets share."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QImage,
    QPaintDevice,
    QPainter,
    QPainterPath,
    QPixmap,
)
from PySide6.QtWidgets import QWidget

CORNER = 6  # the radius of a picture's corners, in pixels


def smooth_painter(device: QPaintDevice) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def rounded(area: QRectF, radius: float = CORNER) -> QPainterPath:
    outline = QPainterPath()
    outline.addRoundedRect(area, radius, radius)
    return outline


def draw_rounded(painter: QPainter, area: QRectF, image: QImage, behind: QColor) -> None:
    """Draw an image with round corners. Covering them is quicker and smoother than clipping."""
    painter.drawImage(area, image)
    corners = rounded(area)
    corners.addRect(area)
    painter.fillPath(corners, behind)


def painted(widget: QWidget, paint: Callable[[QPainter], object]) -> QPixmap:
    """Return what `paint` draws on a clear pixmap of a widget's size, to keep between frames."""
    pixmap = QPixmap(widget.size() * widget.devicePixelRatioF())
    pixmap.setDevicePixelRatio(widget.devicePixelRatioF())
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        paint(painter)
    return pixmap


def sized_font(font: QFont, pixels: int, is_bold: bool = False) -> QFont:
    sized = QFont(font)
    sized.setPixelSize(pixels)
    sized.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    return sized


def code_font(widget: QWidget) -> QFont:
    """Return a fixed font to match a widget's, in which a traceback's carets line up."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    return sized_font(font, widget.fontInfo().pixelSize() - 1)
