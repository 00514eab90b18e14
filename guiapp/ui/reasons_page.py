"""The inspector's "Why?" page: what each feature adds to the selected row's score."""

import math
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from guiapp.traces.trace import Reasons, Trace
from guiapp.ui.column_table import ColumnTable
from guiapp.ui.jobs import Lane
from guiapp.ui.session import Session
from guiapp.ui.widgets import plain_label


class ReasonsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._subject: tuple[Trace, int, int] | None = None
        self.lane = Lane(self)
        self.lane.finished.connect(self._show)
        self.title, self.total = plain_label(wrap=True), plain_label(wrap=True, bold=True)
        self.table = ColumnTable("Why this row?", "What each feature adds, the largest first.")
        self.table.draw_bars()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(3)
        for widget in self.title, self.table, self.total:
            widget.setMinimumWidth(1)
            layout.addWidget(widget)
        for signal in session.picture_changed, session.selection_changed, session.step_changed:
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        picture, index, step = (
            self._session.picture,
            self._session.selected_index,
            self._session.step,
        )
        if not (self.isVisible() and picture and picture.complete and index is not None):
            self._subject = None
            self.lane.cancel()
            self._clear("This follows when the fit ends.")
        elif (trace := picture.trace, index, step) != self._subject:
            self._subject = trace, index, step
            self.lane.start(lambda _: trace.reasons(index, step))

    def _clear(self, title: str) -> None:
        self.title.setText(title)
        self.table.show_columns({})
        self.total.clear()

    def _show(self, reasons: Reasons | None) -> None:
        if not (reasons and self._subject):
            self._clear("Here there is no one model's score to take apart.")
            return
        features = np.array(self._subject[0].split.dataset.features)
        order = np.argsort(-np.abs(reasons.parts), kind="stable")
        decimals = _decimals(reasons)
        written = partial(_to_decimals, decimals)
        self.title.setText(reasons.title)
        self.table.show_columns({"feature": features[order], "adds": reasons.parts[order]}, written)
        self.total.setText(_as_sum(reasons, decimals))


def _decimals(reasons: Reasons) -> int:
    """The same for every number, so that the eye can add them."""
    largest = np.abs([reasons.total, *reasons.parts]).max()
    if not 0 < largest < math.inf:
        return 3
    return max(0, 3 - math.ceil(math.log10(largest)))


def _to_decimals(decimals: int, value: float) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "−").replace("inf", "∞")


def _as_sum(reasons: Reasons, decimals: int) -> str:
    written = partial(_to_decimals, decimals)
    if reasons.start is None:
        return f"Sum: {written(reasons.total)}"
    start, total = round(reasons.start, decimals), round(reasons.total, decimals)
    sign = "+" if total >= start else "−"
    return f"Start {written(start)} {sign} {written(abs(total - start))} = {written(total)}"
