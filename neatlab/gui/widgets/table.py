"""A sortable, read-only table over columns of values."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from neatlab.gui import wording
from neatlab.gui.widgets.plain import tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
SPARE_PADDING = 6  # pixels that a column can lose and still show all of its text


class Column(NamedTuple):
    title: str
    values: np.ndarray | Sequence[Any]
    help: str = ""
    text: Callable[[Any], str] | None = None
    colour: Callable[[Any], str] | None = None  # for a swatch
    is_optional: bool = False  # it is left out where the table has no room for it

    def text_at(self, row: int) -> str:
        value = self.values[row]
        return (self.text or (str if isinstance(value, str) else wording.number))(value)


class Table(QTableView):
    """A table whose signal `chosen` gives a row's index in the data, whatever the sorting.

    The `stretching` column takes the spare width, and its tooltips hold its whole text.
    """

    chosen = Signal(int)

    def __init__(self, name: str, sorted_by: int = -1, stretching: int | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        if stretching is not None:
            self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._stretching = stretching
        self._model = _Model(self, stretching)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setMinimumSize(100, 50)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(1)
        self.setSortingEnabled(True)
        self.sortByColumn(sorted_by, Qt.SortOrder.DescendingOrder)
        header.setSortIndicatorShown(False)  # the title carries an arrow, which takes less room
        self.clicked.connect(self._choose)
        header.sortIndicatorChanged.connect(self._fit_columns)

    @property
    def columns(self) -> list[Column]:
        return self._model.columns

    @property
    def order(self) -> np.ndarray:
        """The rows' indices in the data, in their order on screen."""
        return self._model.order

    def fill(
        self,
        columns: list[Column],
        marked: np.ndarray | None = None,
        headings: Collection[int] = (),
    ) -> None:
        """Show these columns. `marked` flags rows to highlight, and `headings` are set in bold."""
        scrolled = self.verticalScrollBar().value()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self._model.headings = headings
        self._model.fill(columns)
        self._fit_columns()
        header = self.horizontalHeader()
        if self._stretching is None:
            header.setStretchLastSection(bool(columns) and _is_text(columns[-1]))
        else:
            header.setSectionResizeMode(self._stretching, QHeaderView.ResizeMode.Stretch)
        if marked is not None and marked.any():
            self.setAutoScroll(False)
            self.selectRow(int(marked[self._model.order].argmax()))
            self.setAutoScroll(True)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Fit the columns to their contents. If too wide, cut padding, then optional columns.

        A stretching column gives way by itself, so the others then keep their padding.
        """
        header = self.horizontalHeader()
        places = range(len(self.columns))
        for place in places:
            self.setColumnHidden(place, False)
        widths = {at: max(header.sectionSizeHint(at), self.sizeHintForColumn(at)) for at in places}
        room = self.viewport().width()
        optional = [place for place in places if self.columns[place].is_optional]
        while optional and sum(widths.values()) - SPARE_PADDING * len(widths) > room:
            self.setColumnHidden(optional[-1], True)
            del widths[optional.pop()]
        excess = sum(widths.values()) - room if self._stretching is None else 0
        squeeze = min(max(math.ceil(excess / max(len(widths), 1)), 0), SPARE_PADDING)
        for place, width in widths.items():
            header.resizeSection(place, width - squeeze)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before or event.key() == Qt.Key.Key_Return:
            self._choose(self.currentIndex())

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(int(self._model.order[index.row()]))


class _Model(QAbstractTableModel):
    def __init__(self, table: Table, stretching: int | None) -> None:
        super().__init__(table)
        self._stretching = stretching
        self._bold = QFont()
        self._bold.setWeight(QFont.Weight.DemiBold)
        self.headings: Collection[int] = ()
        self.columns: list[Column] = []
        self._sorted_by = -1
        self._is_descending = False
        self.order = np.zeros(0, np.int64)

    def fill(self, columns: list[Column]) -> None:
        self.beginResetModel()
        self.columns = columns
        self.order = np.arange(len(columns[0].values) if columns else 0)
        if 0 <= self._sorted_by < len(columns):
            values = np.asarray(columns[self._sorted_by].values)
            if values.dtype.kind == "f":
                values = np.nan_to_num(values, nan=-np.inf)
            self.order = values.argsort(kind="stable")[:: -1 if self._is_descending else 1]
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorted_by = column
        self._is_descending = order == Qt.SortOrder.DescendingOrder
        self.fill(self.columns)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _TEXT:
            arrow = "↓" if self._is_descending else "↑"
            return f"{column.title} {arrow}" if section == self._sorted_by else column.title
        if role == _ALIGNMENT:
            return _alignment(column)
        return tip(column.help) if role == _TIP and column.help else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _FONT:
            return self._bold if index.row() in self.headings else None
        if role == _TIP and index.column() == self._stretching:
            return tip(self.data(index, _TEXT))
        if role not in (_TEXT, _ALIGNMENT, _SWATCH):
            return None
        column = self.columns[index.column()]
        value = column.values[self.order[index.row()]]
        if role == _TEXT:
            return column.text_at(self.order[index.row()])
        if role == _SWATCH:
            colour = column.colour and column.colour(value)
            return QColor(colour) if colour else None
        return _alignment(column)


_TEXT, _TIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_ALIGNMENT, _SWATCH = int(Qt.ItemDataRole.TextAlignmentRole), int(Qt.ItemDataRole.DecorationRole)
_FONT = int(Qt.ItemDataRole.FontRole)


def _is_text(column: Column) -> bool:
    return bool(column.colour or (len(column.values) and isinstance(column.values[0], str)))


def _alignment(column: Column) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if _is_text(column) else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter
