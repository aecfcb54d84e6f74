"""Shows a birth's picture, scrolls its genes, and points one out in every network."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from neatlab.algorithms.birth import Relative
from neatlab.algorithms.population import NOBODY
from neatlab.gui.models.births import ShownBirth
from neatlab.gui.models.theme import Theme
from neatlab.gui.panes.births.genes import GeneId
from neatlab.gui.panes.births.network import BirthNetwork
from neatlab.gui.panes.births.picture import MOST_NETWORKS, BirthPicture
from neatlab.gui.widgets.painting import painted
from neatlab.gui.widgets.plain import ARROWS, tip

# A smaller pane shrinks the picture. One past the larger size magnifies it, for a class to read.
SMALLEST, LARGEST = QSizeF(640, 300), QSizeF(1000, 500)
SHEET = QSize(1000, 540)  # of an export
MARGIN = 12


class BirthView(QWidget):
    parent_chosen = Signal(object)  # a Relative

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("The parents, the child and their genes")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(120, 80)
        self._theme = theme
        self._networks = [BirthNetwork(theme, self) for _ in range(MOST_NETWORKS)]
        self._shown: ShownBirth | None = None
        self.picture: BirthPicture | None = None
        self.pointed: GeneId | None = None
        self.scale = 1.0
        self._backdrop: QPixmap | None = None
        self._is_dragging = False
        self._wheel = 0
        theme.changed.connect(self._lay_out)

    def show_birth(self, shown: ShownBirth) -> None:
        if shown is not self._shown:
            self._shown = shown
            self.picture = self.pointed = None
            self._lay_out()

    def paint_sheet(self, painter: QPainter) -> None:
        """Paint the birth for an export, at the size SHEET, around the visible genes."""
        self._lay_out(QSizeF(SHEET) - QSizeF(2 * MARGIN, 2 * MARGIN))
        painter.fillRect(0, 0, SHEET.width(), SHEET.height(), self._theme.colour("card"))
        painter.translate(MARGIN, MARGIN)
        if self.picture:
            self.picture.paint(painter)
            self.picture.paint_chart(painter)
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = painted(self, partial(self._paint_scaled, self.picture))
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.scale, self.scale)
            self.picture.paint_chart(painter)
            if self.pointed:
                self.picture.paint_pointed(painter, self.pointed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture is None or event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position() / self.scale
        chart = self.picture.chart
        self._is_dragging = chart.strip.contains(point - self.picture.chart_corner)
        gene = self.picture.gene_at(point)
        if self._is_dragging:
            self.mouseMoveEvent(event)
        elif parent := self._selectable_parent(point):
            self.parent_chosen.emit(parent)
        elif gene and point.y() < self.picture.chart_corner.y():
            chart.centre_on(self.picture.genes.genes.index(gene))
            self._point_at(gene)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.picture is None:
            return
        point = event.position() / self.scale
        chart = self.picture.chart
        if self._is_dragging:
            chart.centre_on(chart.strip_column_at(point.x() - self.picture.chart_corner.x()))
            self.update()
            return
        gene = self.picture.gene_at(point)
        parent = self._selectable_parent(point)
        is_link = parent or chart.strip.contains(point - self.picture.chart_corner)
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)
        words = self.picture.genes.story(gene) if gene else "See how it was born" if parent else ""
        QToolTip.showText(event.globalPosition().toPoint(), words and tip(words), self)
        if gene != self.pointed:
            self._point_at(gene)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel -= event.angleDelta().x() + event.angleDelta().y()
        columns = int(self._wheel / 40)  # three to a notch
        self._wheel -= columns * 40
        if self.picture:
            self.picture.chart.scroll_to(self.picture.chart.first + columns)
            self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Move the highlight from gene to gene with the arrow keys."""
        step, _ = ARROWS.get(event.key(), (0, 0))
        if not step or self.picture is None or not self.picture.genes.genes:
            super().keyPressEvent(event)
            return
        genes, chart = self.picture.genes.genes, self.picture.chart
        column = genes.index(self.pointed) + step if self.pointed else chart.first
        column = min(max(column, 0), len(genes) - 1)
        chart.scroll_to(min(max(chart.first, column - chart.columns + 1), column))
        self._point_at(genes[column])

    def _selectable_parent(self, point: QPointF) -> Relative | None:
        parent = self.picture.parent_at(point) if self.picture else None
        return parent if parent and parent.id != NOBODY else None

    def _point_at(self, gene: GeneId | None) -> None:
        self.pointed = gene
        self.update()

    def _lay_out(self, size: QSizeF | None = None) -> None:
        """Lay out the birth's networks and genes to fit this widget, or the given size."""
        if self._shown is None:
            return
        shrunk, magnified = (
            min(self.width() / bound.width(), self.height() / bound.height())
            for bound in (SMALLEST, LARGEST)
        )
        self.scale = min(shrunk, max(magnified, 1))
        old = self.picture
        size = size or QSizeF(self.size()) / self.scale
        self.picture = BirthPicture(self._shown, self._theme, self.font(), size, self._networks)
        if old:
            self.picture.chart.centre_on(old.chart.first + old.chart.columns // 2)
        self.pointed = None
        self._backdrop = None
        self.update()

    def _paint_scaled(self, picture: BirthPicture, painter: QPainter) -> None:
        painter.scale(self.scale, self.scale)
        picture.paint(painter)
