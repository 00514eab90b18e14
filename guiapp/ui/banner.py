"""Messages above the figure. Each has a name, and a new one replaces the last of its name."""

import traceback
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from guiapp.errors import InputError, describe
from guiapp.ui.widgets import button, described, plain_label

Remedy = tuple[str, Callable[[], object]]

# Translucent, so that they suit a light and a dark window alike.
_PROBLEM, _NOTE = QColor(213, 60, 30, 38), QColor(0, 114, 178, 38)


class _Tinted(QWidget):
    """Not by a style sheet, which would keep its text from following the theme."""

    def __init__(self, tint: QColor) -> None:
        super().__init__()
        self._tint = tint

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._tint)
            painter.fillRect(0, 0, 4, self.height(), QColor(self._tint.rgb()))


class Banner(QWidget):
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.messages: dict[str, str] = {}
        self._rows: dict[str, QWidget] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)

    def report(self, error: BaseException, name: str = "problem") -> None:
        remedy = None
        if not isinstance(error, InputError):
            details = "".join(traceback.format_exception(error))
            remedy = "Copy details", lambda: QApplication.clipboard().setText(details)
        self.tell(name, describe(error), remedy, _PROBLEM)

    def tell(
        self, name: str, text: str, remedy: Remedy | None = None, colour: QColor = _NOTE
    ) -> None:
        """An empty text takes the message away. One that was closed is not shown again."""
        if text == self.messages.get(name) and colour == _NOTE:
            return
        self.clear(name)
        if not text:
            return
        self.messages[name] = text
        self._rows[name] = row = _Tinted(colour)
        label = plain_label(text[:600], wrap=True)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setMinimumWidth(100)
        close = described(QToolButton(autoRaise=True), "Close", "Close this message.")
        close.setText("✕")
        close.clicked.connect(row.hide)
        close.clicked.connect(self.dismissed)
        layout = QHBoxLayout(row)
        layout.setContentsMargins(10, 3, 4, 3)
        layout.addWidget(label, 1)
        if remedy:
            offer, action = remedy
            layout.addWidget(button(offer, f"{offer}.", action))
        layout.addWidget(close)
        self._layout.addWidget(row)

    def clear(self, *names: str) -> None:
        for name in names:
            if self.messages.pop(name, None):
                row = self._rows.pop(name)
                row.hide()
                row.deleteLater()
