"""A sortable table over NumPy columns. Only the lines in view are ever formatted."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from guiapp.data.dataset import Bools, Ints
from guiapp.experiment.trace import Columns
from guiapp.figures.words import number
from guiapp.ui.widgets import described

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY = int(Qt.ItemDataRole.DisplayRole)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.columns: list[np.ndarray] = []
        self.order: Ints = np.empty(0, np.intp)  # the line of the columns that each row shows
        self.digits = 4

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY:
            return None
        value = self.columns[index.column()][self.order[index.row()]]
        if isinstance(value, np.floating):
            return number(float(value), 4) if self.digits == 4 else f"{value:.{self.digits}g}"
        return str(value)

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


class ColumnTable(QTableView):
    chosen = Signal(int)  # a line, as the columns were given

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        described(self, name, tip)
        self._model = _Model(self)
        self._marked: Bools = np.empty(0, bool)
        self._quiet = False
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        # Highlighting would ask about every selected line.
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(lambda: self.highlight(self._marked))
        self.selectionModel().selectionChanged.connect(self._on_selection)

    def show_columns(self, columns: Columns, digits: int = 4) -> None:
        model, header = self._model, self.horizontalHeader()
        if not (columns or model.names):
            return
        if list(columns) != model.names:
            self._marked = np.empty(0, bool)
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        model.names, model.digits = list(columns), digits
        model.columns = [np.asarray(each) for each in columns.values()]
        model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def highlight(self, lines: Bools) -> None:
        """Selects the first line that is true, without `chosen`."""
        self._marked, order = lines, self._model.order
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
