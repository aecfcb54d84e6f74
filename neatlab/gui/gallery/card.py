"""The card of one task in the gallery."""

from PySide6.QtCore import QEvent, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QEnterEvent,
    QFont,
    QFontMetrics,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from neatlab.gui.gallery.entries import GalleryEntry
from neatlab.gui.models.theme import Theme
from neatlab.gui.widgets.painting import rounded, sized_font, smooth_painter
from neatlab.tasks.scenes import Canvas

MARGIN = 12
RADIUS = 10
LINE_GAP = 4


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
        self.is_loading = False
        self._stills: dict[bool, QImage] = {}
        self.setText(entry.title)
        self.setAccessibleDescription(entry.blurb)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(110, 120)

    def show_preview(self, frame: QImage | None, is_loading: bool = False) -> None:
        self.preview, self.is_loading = frame, is_loading
        self.update()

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
        outline = rounded(QRectF(self.rect()).adjusted(1, 1, -1, -1), RADIUS)
        with smooth_painter(self) as painter:
            painter.fillPath(outline, colour("field"))
            painter.setClipPath(outline)
            self._paint_picture(painter)
            painter.setClipping(False)
            painter.strokePath(outline, QPen(colour(edge), 2.5 if self.is_chosen else 1.2))
            self._paint_words(painter)

    def _picture_area(self) -> QRectF:
        words = 2 * (self.fontMetrics().height() + LINE_GAP) + MARGIN
        return QRectF(self.rect()).adjusted(0, 0, 0, -words)

    def _paint_picture(self, painter: QPainter) -> None:
        is_dark = self._theme.palette.is_dark
        if is_dark not in self._stills:
            self._stills[is_dark] = QImage(str(self.entry.picture_path(is_dark)))
        image = self.preview or self._stills[is_dark]
        area = self._picture_area()
        ratio = self.devicePixelRatioF()
        keep = Qt.AspectRatioMode.KeepAspectRatio
        if self.entry.can_be_cropped:
            keep = Qt.AspectRatioMode.KeepAspectRatioByExpanding
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaled((area.size() * ratio).toSize(), keep, smooth)
        target = QRectF(area.topLeft(), QSizeF(image.size()) / ratio)
        target.moveCenter(area.center())
        if self.entry.can_be_cropped:  # the sky goes, and the legs stay
            target.moveBottom(area.bottom())
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        _extend_edges(painter, image, area, is_sideways=target.width() < area.width() - 1)
        painter.drawImage(target.toRect(), image)

    def _paint_words(self, painter: QPainter) -> None:
        entry, plain = self.entry, self.font()
        height = self.fontMetrics().height() + LINE_GAP
        top = self._picture_area().bottom() + MARGIN / 2
        line = QRectF(MARGIN, top, self.width() - 2 * MARGIN, height)
        heading = sized_font(plain, plain.pixelSize() + 2, is_bold=True)

        def write(
            text: str, font: QFont, colour: str, where: QRectF, side: Qt.AlignmentFlag
        ) -> None:
            painter.setFont(font)
            painter.setPen(self._theme.colour(colour))
            fitted = QFontMetrics(font).elidedText(
                text, Qt.TextElideMode.ElideRight, int(where.width())
            )
            painter.drawText(where, side | Qt.AlignmentFlag.AlignVCenter, fitted)

        write(entry.title, heading, "text", line, Qt.AlignmentFlag.AlignLeft)
        write(entry.blurb, plain, "muted", line.translated(0, height), Qt.AlignmentFlag.AlignLeft)
        small = sized_font(plain, plain.pixelSize() - 2)
        room = line.width() - QFontMetrics(heading).horizontalAdvance(entry.title) - MARGIN
        note = "Preparing…" if self.is_loading else entry.wait
        if QFontMetrics(small).horizontalAdvance(note) <= room:
            write(note, small, "muted", line, Qt.AlignmentFlag.AlignRight)


def _extend_edges(painter: QPainter, image: QImage, area: QRectF, is_sideways: bool) -> None:
    """Fill an area with a picture's outermost pixels, so that its sky and ground run on."""
    width, height = image.width(), image.height()
    if is_sideways:
        half = area.adjusted(0, 0, -area.width() / 2, 0)
        edges = image.copy(0, 0, 1, height), image.copy(width - 1, 0, 1, height)
    else:
        half = area.adjusted(0, 0, 0, -area.height() / 2)
        edges = image.copy(0, 0, width, 1), image.copy(0, height - 1, width, 1)
    painter.drawImage(half, edges[0])
    half.moveBottomRight(area.bottomRight())
    painter.drawImage(half, edges[1])
