"""The control of a setting that is a list: a button with a menu of ticks."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QPushButton

from guiapp.setting import REMARK, items
from guiapp.ui.actions import menu_text


class TickList(QPushButton):
    def __init__(self, edited: Callable[[str | None], None]) -> None:
        super().__init__()
        self._edited = edited
        self._labels: Mapping[str, str] = {}
        self._remark: str | None = None
        self.ticked: list[str] = []
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("none") + 32, super().sizeHint().height())

    minimumSizeHint = sizeHint

    def offer(self, labels: Mapping[str, str]) -> None:
        self._labels = {item: label for item, label in labels.items() if item != REMARK}
        self._remark = labels.get(REMARK)

    def show_value(self, value: str | None) -> None:
        self.ticked = items(value)
        count = sum(item in self._labels for item in self.ticked)
        self.setText(f"{count} of {len(self._labels)}" if count else "none")

    def _fill(self) -> None:
        self.menu().clear()
        for item, label in self._labels.items():
            action = self.menu().addAction(menu_text(label))
            action.setCheckable(True)
            action.setChecked(item in self.ticked)
            action.triggered.connect(partial(self._toggle, item))
        if self._remark:
            self.menu().addAction(menu_text(self._remark)).setEnabled(False)

    def _toggle(self, item: str, *_: object) -> None:
        ticked = [each for each in self.ticked if each != item and each in self._labels]
        if item not in self.ticked:
            ticked.append(item)
        self._edited(",".join(ticked) or None)
