"""A sortable table over NumPy columns. Only the lines in view are ever formatted."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from guiapp.data.dataset import Bools, Ints
from guiapp.traces.trace import Columns
from guiapp.ui.widgets import as_typed, described
from guiapp.words import number

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _TIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_SWATCH = int(Qt.ItemDataRole.DecorationRole)
_PADDING = 12  # around a cell's text
_MEASURED = 200  # lines of a column, to find its width

Writer = Callable[[float], str]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.columns: list[np.ndarray] = []
        self.order: Ints = np.empty(0, np.intp)  # the line of the columns that each row shows
        self.write: Writer = number
        self.colours: dict[str, QColor] = {}  # by class

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def value(self, index: Index) -> Any:
        return self.columns[index.column()][self.order[index.row()]]

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.written(self.value(index))
        if role == _TIP:
            return as_typed(self.written(self.value(index)))
        return self.colours.get(self.value(index)) if role == _SWATCH else None

    def written(self, value: object) -> str:
        return self.write(float(value)) if isinstance(value, np.floating) else str(value)

    def likely_longest(self, column: int) -> list[str]:
        """Of a column of numbers: its extremes, the one nearest to 0, and a spread of the rest."""
        values = self.columns[column]
        sizes = np.abs(values[values != 0])
        extremes = (values.min(), values.max(), sizes.min()) if len(sizes) else ()
        spread = values[:: len(values) // _MEASURED + 1]
        return [self.written(each) for each in (*extremes, *spread)]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        is_title = role == _DISPLAY and orientation == Qt.Orientation.Horizontal
        return self.names[section] if is_title else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.order = np.arange(len(self.columns[0]) if self.columns else 0)
        if 0 <= column < len(self.columns):
            keys = self.columns[column]
            if keys.dtype == object:
                keys = pd.factorize(keys, sort=True)[0]
            self.order = np.argsort(keys, kind="stable")
            if order == Qt.SortOrder.DescendingOrder:
                self.order = self.order[::-1]
        self.endResetModel()


class _Cells(QStyledItemDelegate):
    """A number that does not fit is rounded. Cut short, it would read as another."""

    def __init__(self, parent: QObject, model: _Model) -> None:
        super().__init__(parent)
        self._model = model
        self.has_bars = False

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        value = self._model.value(index)
        if not isinstance(value, np.number):
            return
        option.textElideMode = Qt.TextElideMode.ElideNone
        if isinstance(value, np.floating):
            room = option.rect.width() - _PADDING // 2
            for digits in range(12, 0, -1):
                if option.fontMetrics.horizontalAdvance(option.text) <= room:
                    break
                option.text = f"{value:.{digits}g}"

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        value = self._model.value(index)
        if self.has_bars and isinstance(value, np.floating) and 0 < abs(value) < np.inf:
            share = abs(value) / np.abs(self._model.columns[index.column()]).max()
            bar = option.rect.adjusted(0, 2, 0, -2)
            bar.setWidth(round(share * bar.width()))
            colour = option.palette.placeholderText().color()
            colour.setAlpha(60)
            painter.fillRect(bar, colour)


class ColumnTable(QTableView):
    chosen = Signal(int)  # a line, as the columns were given

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        described(self, name, tip)
        self._model = _Model(self)
        self._highlighted: Bools = np.empty(0, bool)
        self._quiet = False
        self.setModel(self._model)
        self._cells = _Cells(self, self._model)
        self.setItemDelegate(self._cells)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(QSize(6, 12))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        # Highlighting would ask about every selected line.
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(lambda: self.highlight(self._highlighted))
        self.selectionModel().selectionChanged.connect(self._on_selection)

    def draw_bars(self) -> None:
        """Behind each number, as long as it is large."""
        self._cells.has_bars = True

    def colour_classes(self, colours: dict[str, QColor]) -> None:
        """A swatch tells classes apart where their names are cut short."""
        if colours != self._model.colours:
            self._model.colours = colours
            self.viewport().update()

    def show_columns(self, columns: Columns, write: Writer = number) -> None:
        model, header = self._model, self.horizontalHeader()
        if not (columns or model.names):
            return
        if list(columns) != model.names:
            self._highlighted = np.empty(0, bool)
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        model.names, model.write = list(columns), write
        model.columns = [np.asarray(each) for each in columns.values()]
        model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Numbers get the room that they need, and text shares the rest."""
        model, header, metrics = self._model, self.horizontalHeader(), self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 4)
        is_text = [column.dtype.kind in "OU" for column in model.columns]
        header.setStretchLastSection(not any(is_text))
        for column, name in enumerate(model.names):
            modes = QHeaderView.ResizeMode
            header.setSectionResizeMode(column, modes.Stretch if is_text[column] else modes.Fixed)
            if not is_text[column]:
                width = max(map(metrics.horizontalAdvance, [name, *model.likely_longest(column)]))
                if self._cells.has_bars:
                    width = max(width, metrics.horizontalAdvance("0" * 8))
                header.resizeSection(column, width + _PADDING)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.selectionModel().hasSelection():
            self.scrollTo(self.currentIndex())

    def highlight(self, lines: Bools) -> None:
        """Selects the first line that is true, without `chosen`."""
        self._highlighted, order = lines, self._model.order
        rows = np.flatnonzero(lines[order] if len(lines) == len(order) else False)
        self._quiet = True
        if len(rows):
            self.setCurrentIndex(self._model.index(int(rows[0]), 0))
        else:
            self.clearSelection()
        self._quiet = False

    def _on_selection(self) -> None:
        ranges = self.selectionModel().selection()
        if not self._quiet and not ranges.isEmpty():
            self.chosen.emit(int(self._model.order[ranges.first().top()]))
