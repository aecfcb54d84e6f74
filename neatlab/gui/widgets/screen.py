"""Shows the pictures of a game."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from neatlab.gui import wording
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.painting import code_font, draw_rounded, rounded, smooth_painter
from neatlab.tasks.scenes import Canvas


def image_of(picture: np.ndarray) -> QImage:
    height, width, _ = picture.shape
    return QImage(picture.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class Screen(QWidget):
    """Shows a picture as large as fits, with a banner over it, or else a message."""

    resized = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Game picture")
        self.theme = theme
        self.image: QImage | None = None
        self.banner = self.message = ""
        self.banner_drop = 0.0  # as a share of the picture's height, to keep clear of a score
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(40, 40)

    @property
    def image_area(self) -> QRectF:
        if self.image is None:
            return QRectF(self.rect())
        size = QSizeF(self.image.size()).scaled(
            QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio
        )
        width, height = round(size.width()), round(size.height())
        return QRectF((self.width() - width) // 2, (self.height() - height) // 2, width, height)

    def canvas(self) -> Canvas:
        size = self.size() * self.devicePixelRatioF()
        return Canvas(size.width(), size.height(), self.theme.palette.is_dark)

    def pixel_at(self, position: QPointF) -> tuple[float, float]:
        """Return the picture's pixel under a point of the widget."""
        area = self.image_area
        scale = self.image.width() / max(area.width(), 1) if self.image else 1
        return (position.x() - area.left()) * scale, (position.y() - area.top()) * scale

    def display(self, picture: np.ndarray | None, banner: str = "", message: str = "") -> None:
        self.image = None if picture is None else image_of(picture)
        self.banner = banner
        self.message = message
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            if self.image is None:
                painter.setPen(self.theme.colour("muted"))
                self._paint_message(painter)
            else:
                self._paint_image(painter, self.image)
                self.paint_over(painter)
            if self.banner:
                self._paint_banner(painter)

    def paint_over(self, painter: QPainter) -> None:
        """Paint on top of the picture. Subclasses override this."""

    def _paint_message(self, painter: QPainter) -> None:
        alignment = Qt.AlignmentFlag.AlignCenter
        if wording.has_code(self.message):
            alignment = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            painter.setFont(code_font(self))
        area = self.image_area.adjusted(12, 0, -12, 0)
        painter.drawText(area, alignment | Qt.TextFlag.TextWordWrap, self.message)

    def _paint_image(self, painter: QPainter, image: QImage) -> None:
        area = self.image_area
        size = (area.size() * self.devicePixelRatioF()).toSize()
        if size != image.size():
            smooth = Qt.TransformationMode.SmoothTransformation
            image = image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
        draw_rounded(painter, area, image, self.theme.colour("card"))

    def _paint_banner(self, painter: QPainter) -> None:
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        top = self.image_area.top() + self.banner_drop * self.image_area.height() + 15
        room = QRectF(24, top, self.width() - 48, self.height())
        text = painter.boundingRect(room, flags, self.banner)
        pill = rounded(text.adjusted(-12, -4, 12, 4), 12)
        painter.fillPath(pill, self.theme.colour("text"))
        painter.setPen(self.theme.colour("card"))
        painter.drawText(room, flags, self.banner)
