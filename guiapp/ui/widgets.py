"""Small widgets that several parts of the window use."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QSlider,
    QStyle,
    QToolButton,
    QWidget,
)

from guiapp.ui.jobs import Lane
from guiapp.words import without_flags

Widget = TypeVar("Widget", bound=QWidget)


def as_typed(text: str) -> str:
    """For tooltips, which take anything like a tag to be one."""
    return f"<qt>{html.escape(text)}</qt>"


def described(widget: Widget, name: str, tip: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(as_typed(without_flags(tip)))
    return widget


class PlainLabel(QLabel):
    """Every message in the window is shown in one: with no markup, and no flags."""

    def __init__(self, *, wrap: bool) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)

    def setText(self, text: str) -> None:
        super().setText(without_flags(text))


def plain_label(text: str = "", *, wrap: bool = False, bold: bool = False) -> QLabel:
    label = PlainLabel(wrap=wrap)
    label.setText(text)
    if bold:
        font = QFont()
        font.setBold(True)
        label.setFont(font)
    return label


def button(text: str, tip: str, action: Callable[[], object]) -> QPushButton:
    widget = described(QPushButton(text), text.rstrip("…"), tip)
    widget.clicked.connect(lambda: action())
    return widget


def resize_within_screen(window: QWidget, width: int, height: int) -> None:
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() * 0.92))


def in_a_row(*widgets: QWidget, stretch: QWidget | None = None) -> QWidget:
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is stretch))
    return holder


class Slider(QSlider):
    """Jumps to where it is clicked."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
        place, length = round(event.position().x() - handle / 2), self.width() - handle
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, length))
        super().mousePressEvent(event)


class ToolButton(QToolButton):
    """Underlined while it is chosen, which Fusion shows only faintly."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            with QPainter(self) as painter:
                painter.fillRect(1, self.height() - 4, self.width() - 2, 3, self.palette().accent())


class Activity(QWidget):
    """The progress of background work. It appears only if the work takes a noticeable time."""

    def __init__(
        self, lane: Lane | None = None, cancel: Callable[[], object] | None = None
    ) -> None:
        """Given a lane, it follows it by itself and offers to cancel it. Else `cancel` does."""
        super().__init__()
        self._lane, self._label = lane, plain_label()
        self._bar = described(QProgressBar(textVisible=False), "Progress", "How much is done.")
        self._bar.setFixedSize(110, 10)
        self._delay = QTimer(self, singleShot=True, interval=200)
        self._delay.timeout.connect(self.show)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 0, 8, 0)
        layout.addStretch()
        layout.addWidget(self._label)
        layout.addWidget(self._bar)
        if lane or cancel:
            self.cancel_button = button(
                "Cancel", "Stop, and change nothing.", cancel or self.cancel
            )
            layout.addWidget(self.cancel_button)
        if lane:
            lane.progressed.connect(self.advance)
            lane.finished.connect(self.end)
            lane.failed.connect(self.end)
        self.hide()

    def begin(self, label: str, fraction: float | None = None) -> None:
        self._label.setText(label)
        self.advance(fraction)
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()

    def advance(self, fraction: float | None) -> None:
        self._bar.setRange(0, 0 if fraction is None else 1000)
        self._bar.setValue(round(1000 * (fraction or 0)))

    def cancel(self) -> None:
        if self._lane:
            self._lane.cancel()
        self.end()

    def end(self) -> None:
        self._delay.stop()
        self.hide()
