"""The card of one task in the gallery."""

from PySide6.QtCore import QEvent, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from neatlab.gui.gallery.entries import GalleryEntry
from neatlab.gui.models.theme import Theme
from neatlab.tasks.scenes import Canvas

MARGIN = 8
LINES = 3


class Card(QAbstractButton):
    """A button with a task's picture, or with the frames of `preview` while it is set."""

    hovered = Signal(bool)
    double_clicked = Signal()

    def __init__(self, entry: GalleryEntry, theme: Theme) -> None:
        super().__init__()
        self.entry = entry
        self._theme = theme
        self.is_chosen = False
        self.preview: QImage | None = None
        self._stills: dict[bool, QImage] = {}
        self.setText(entry.title)
        self.setAccessibleDescription(entry.blurb)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(110, 120)

    def canvas(self) -> Canvas:
        size = (self._picture_area().size() * self.devicePixelRatioF()).toSize()
        return Canvas(size.width(), size.height(), self._theme.palette.is_dark)

    def sizeHint(self) -> QSize:
        return QSize(240, 230)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hovered.emit(True)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(False)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self._theme.colour
        is_pointed_at = self.hasFocus() or self.underMouse()
        edge = "blue" if self.is_chosen else "muted" if is_pointed_at else "line"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(edge), 2 if self.is_chosen else 1))
            painter.setBrush(colour("field"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 8, 8)
            self._paint_picture(painter)
            self._paint_words(painter)

    def _picture_area(self) -> QRectF:
        words = LINES * (self.fontMetrics().height() + 3) + MARGIN
        return QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN - words)

    def _paint_picture(self, painter: QPainter) -> None:
        is_dark = self._theme.palette.is_dark
        if is_dark not in self._stills:
            self._stills[is_dark] = QImage(str(self.entry.picture_path(is_dark)))
        image = self.preview or self._stills[is_dark]
        area = self._picture_area()
        ratio = self.devicePixelRatioF()
        keep = Qt.AspectRatioMode.KeepAspectRatio
        size = QSizeF(image.size()).scaled(area.size(), keep)
        nearly_fits = size.width() * size.height() > 0.85 * area.width() * area.height()
        if nearly_fits or self.entry.can_be_cropped:
            keep = Qt.AspectRatioMode.KeepAspectRatioByExpanding
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaled((area.size() * ratio).toSize(), keep, smooth)
        target = QRectF(area.topLeft(), QSizeF(image.size()) / ratio)
        target.moveCenter(area.center())
        if self.entry.can_be_cropped:  # the sky goes, and the legs stay
            target.moveBottom(area.bottom())
        frame = QPainterPath()
        frame.addRoundedRect(area, 5, 5)
        painter.fillPath(frame, self._theme.colour("window"))
        painter.save()
        painter.setClipPath(frame)
        painter.drawImage(target, image)
        painter.restore()

    def _paint_words(self, painter: QPainter) -> None:
        entry = self.entry
        height = self.fontMetrics().height() + 3
        line = QRectF(12, self._picture_area().bottom() + MARGIN, self.width() - 24, height)
        heading = self.font()
        heading.setPixelSize(heading.pixelSize() + 2)
        heading.setWeight(heading.Weight.DemiBold)
        for text, colour, font in (
            (entry.title, "text", heading),
            (entry.blurb, "text", self.font()),
            (entry.wait, "muted", self.font()),
        ):
            painter.setFont(font)
            painter.setPen(self._theme.colour(colour))
            fitted = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(line.width())
            )
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)
            line.translate(0, height)
