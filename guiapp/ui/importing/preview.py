"""The rows of a table being imported, under headings that show each column's role."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from guiapp.data.dataset import Ints
from guiapp.data.tables.cells import number_text
from guiapp.data.tables.table import Role
from guiapp.ui.importing.review import Loaded, Roles
from guiapp.ui.widgets import as_typed, described

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Item = Qt.ItemDataRole

FIRST_ROWS = 1_000
MOST_LISTED = 100_000
LONGEST_CELL = 200
WIDEST_COLUMN = 26  # in characters

# Translucent, so that they suit a light and a dark window alike.
_CLASS_TINT = QColor(0, 114, 178, 50)
_GAP_TINT = QColor(213, 60, 30, 70)


class PreviewModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._loaded: Loaded | None = None
        self._roles: Roles = ()
        self._rows: Ints = np.empty(0, np.intp)

    def show_table(self, loaded: Loaded | None, roles: Roles) -> None:
        self.beginResetModel()
        self._loaded, self._roles, self._rows = loaded, roles, self._first_rows(loaded)
        self.endResetModel()

    def show_rows(self, numbers: Ints | None) -> None:
        """The rows with these numbers, or the table's first rows."""
        rows = self._first_rows(self._loaded) if numbers is None else numbers[:MOST_LISTED] - 1
        if not np.array_equal(rows, self._rows):
            self.beginResetModel()
            self._rows = rows
            self.endResetModel()

    def show_roles(self, roles: Roles) -> None:
        self._roles = roles
        last = len(roles) - 1
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)
        self.dataChanged.emit(self.index(0, 0), self.index(len(self._rows) - 1, last))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._roles)

    def data(self, index: Index, role: int = _Item.DisplayRole) -> Any:
        if self._loaded is None:
            return None
        column, use = self._loaded.table.columns[index.column()], self._roles[index.column()]
        if role == _Item.DisplayRole:
            return self.text(index.row(), index.column())
        if role == _Item.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column.is_numeric else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _Item.ForegroundRole and use == Role.IGNORED:
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)
        if role == _Item.BackgroundRole and use in (Role.FEATURE, Role.CLASS):
            if column.has_gaps and column.gaps[self._rows[index.row()]]:
                return _GAP_TINT
            return _CLASS_TINT if use == Role.CLASS else None
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Item.DisplayRole
    ) -> Any:
        if self._loaded is None or role not in (_Item.DisplayRole, _Item.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{self._rows[section] + 1}" if role == _Item.DisplayRole else None
        name = self._loaded.table.columns[section].name
        if role == _Item.ToolTipRole:
            return as_typed(f"Column {section + 1}: {name[:LONGEST_CELL]}")
        short = name if len(name) <= WIDEST_COLUMN else name[: WIDEST_COLUMN - 1] + "…"
        return f"{short}\n{self._role_text(self._loaded, section)}"

    def text(self, line: int, position: int) -> str:
        assert self._loaded is not None
        cell = self._loaded.table.columns[position].cells.item(self._rows[line])
        if isinstance(cell, str):
            return cell[:LONGEST_CELL]
        return "" if np.isnan(cell) else number_text(cell)

    def _role_text(self, loaded: Loaded, position: int) -> str:
        role, reason = self._roles[position], loaded.reasons[position]
        if role == Role.IGNORED and reason:
            return f"ignored: {reason}"
        if role == Role.FEATURE and not loaded.table.columns[position].is_numeric:
            return "feature: one-hot"
        return role.value

    @staticmethod
    def _first_rows(loaded: Loaded | None) -> Ints:
        return np.arange(min(len(loaded.table.frame), FIRST_ROWS) if loaded else 0)


class Preview(QTableView):
    """A click selects a whole column."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Preview", "Click a column to change its role; Shift or Ctrl picks more.")
        self.content = PreviewModel(self)
        self.setModel(self.content)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        numbers = self.verticalHeader()
        numbers.setHighlightSections(False)
        numbers.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        numbers.setDefaultSectionSize(self.fontMetrics().height() + 6)

    def show_table(self, loaded: Loaded | None, roles: Roles) -> None:
        self.content.show_table(loaded, roles)
        metrics = self.fontMetrics()
        lines = range(min(self.content.rowCount(), 2 + 400 // max(len(roles), 1)))
        for position in range(len(roles)):
            heading = self.content.headerData(position, Qt.Orientation.Horizontal).split("\n")
            cells = (self.content.text(line, position)[:WIDEST_COLUMN] for line in lines)
            is_text = loaded and not loaded.table.columns[position].is_numeric
            longest_role = "feature: one-hot" if is_text else "ignored"
            widest = max(map(metrics.horizontalAdvance, [*heading, *cells, longest_role]))
            self.setColumnWidth(position, widest + 18)

    def selected_positions(self) -> list[int]:
        # Asking for selectedColumns() would visit every cell.
        spans = self.selectionModel().selection().toList()
        return sorted({i for span in spans for i in range(span.left(), span.right() + 1)})
