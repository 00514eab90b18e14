"""The playback controls."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QPolygonF
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolButton, QWidget

from guiapp.ui.player import Player
from guiapp.ui.widgets import Slider, button, described, plain_label

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)

Shapes = list[Sequence[tuple[float, float]]]

# Polygons on a 16 by 16 grid. They are drawn in the text colour, which stock icons are not.
_BAR = [(3, 3), (5, 3), (5, 13), (3, 13)]
_CHEVRON = [(10, 2), (11.5, 3.5), (7, 8), (11.5, 12.5), (10, 14), (4, 8)]
_FIRST: Shapes = [_BAR, [(13, 3), (13, 13), (5.5, 8)]]
_ICONS: dict[str, Shapes] = {
    "First step": _FIRST,
    "Back": [_CHEVRON],
    "Play": [[(4, 2), (14, 8), (4, 14)]],
    "Pause": [[(x + dx, y) for x, y in [(0, 2), (3, 2), (3, 14), (0, 14)]] for dx in (3.5, 9.5)],
    "Forward": [[(16 - x, y) for x, y in _CHEVRON]],
    "Last step": [[(16 - x, y) for x, y in shape] for shape in _FIRST],
}


def _icon(name: str, colour: QColor) -> QIcon:
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for shape in _ICONS[name]:
            painter.drawPolygon(QPolygonF([QPointF(6 * x, 6 * y) for x, y in shape]))
    return QIcon(pixmap)


class Transport(QWidget):
    export_asked = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self._layout = layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 6)
        self.buttons: dict[str, QToolButton] = {}
        self._icons: dict[str, QIcon] = {}
        self._add("First step", "Go to the first step (Home).", lambda: player.go(0))
        self._add("Back", "Go one step back (Left).", player.back)
        self._add("Play", "Play or pause (Space).", player.toggle)
        self._add("Forward", "Go one step forward (Right).", player.forward)
        self._add("Last step", "Go to the last step (End).", lambda: player.go(player.last))
        self.buttons["Play"].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.buttons["Play"].setAutoRaise(False)

        self.scrubber = described(Slider(), "Step", "Drag through the steps.")
        self.scrubber.valueChanged.connect(player.go)
        self.counter = plain_label()
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = described(QComboBox(), "Speed", "How fast the steps play.")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(lambda n: setattr(player, "speed", SPEEDS[n]))
        self.export = button(
            "Export…", "Export figures, rows or code (Ctrl+E).", self.export_asked.emit
        )
        layout.addWidget(self.scrubber, 1)
        for widget in self.counter, self.speed, self.export:
            layout.addWidget(widget)
        player.state_changed.connect(self._refresh)
        self._restyle()

    def _add(self, name: str, tip: str, action: Callable[[], None]) -> None:
        self.buttons[name] = described(QToolButton(autoRaise=True), name, tip)
        self.buttons[name].clicked.connect(lambda: action())
        self._layout.addWidget(self.buttons[name])

    def changeEvent(self, event: QEvent) -> None:
        if self._icons and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()

    def _restyle(self) -> None:
        metrics = self.fontMetrics()
        size = round(1.25 * metrics.height())
        self._icons = {name: _icon(name, self.palette().buttonText().color()) for name in _ICONS}
        for name, each in self.buttons.items():
            each.setIcon(self._icons[name])
            each.setIconSize(QSize(size, size))
        # Fixed sizes, so that a step never lays the window out again.
        self.buttons["Play"].setFixedWidth(size + metrics.horizontalAdvance("Pause") + 24)
        self.counter.setFixedSize(metrics.horizontalAdvance("0000 / 0000") + 8, size)
        self.buttons["Play"].setText("")
        self._refresh()

    def _refresh(self) -> None:
        player, play = self._player, self.buttons["Play"]
        with QSignalBlocker(self.scrubber):
            self.scrubber.setMaximum(player.last)
            self.scrubber.setValue(player.step)
        self.counter.setText(f"{player.step} / {player.last}")
        if play.text() != (name := "Pause" if player.playing else "Play"):
            play.setText(name)
            play.setAccessibleName(name)
            play.setIcon(self._icons[name])
