"""The buttons of the painting tools."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QHBoxLayout, QToolButton, QWidget

from guiapp.ui.appearance import Appearance, qt_colour
from guiapp.ui.forms import ChoiceBox
from guiapp.ui.painting import TOOLS, Painter
from guiapp.ui.session import Session
from guiapp.ui.widgets import ToolButton, described

_GAP = 12  # between groups of buttons


class PaintBar(QWidget):
    def __init__(self, session: Session, painter: Painter, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self.buttons: dict[str, QToolButton] = {}
        self._halves = self._tools(painter), self._commands(painter)
        self._layout = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._layout.setContentsMargins(8, 3, 8, 3)
        self._layout.setSpacing(4)
        for stretch, half in enumerate(self._halves):
            self._layout.addLayout(half, stretch)
        self.setMinimumWidth(1)
        for signal in session.experiment_changed, session.painting_changed, appearance.changed:
            signal.connect(self._refresh)
        self.hide()

    def _button(self, name: str, tip: str, action: Callable[[], object]) -> QToolButton:
        self.buttons[name] = button = described(ToolButton(), name, tip)
        button.setText(name)
        button.clicked.connect(lambda: action())
        return button

    def _tools(self, painter: Painter) -> QHBoxLayout:
        row, group = QHBoxLayout(), QButtonGroup(self)
        for name, tip in TOOLS.items():
            button = self._button(name, tip, partial(painter.choose_tool, name))
            button.setCheckable(True)
            group.addButton(button)
            row.addWidget(button)
        row.addSpacing(_GAP)
        self.classes = described(ChoiceBox(), "Class", "The class that is painted.")
        self.classes.setMinimumContentsLength(7)
        self.classes.activated.connect(painter.choose_class)
        row.addWidget(self.classes)
        add_class = self._button("New class", "Add a class, and paint with it.", painter.add_class)
        row.addWidget(add_class)
        row.addSpacing(_GAP)
        row.addStretch()
        return row

    def _commands(self, painter: Painter) -> QHBoxLayout:
        row = QHBoxLayout()

        def add(name: str, tip: str, action: Callable[[], object]) -> None:
            row.addWidget(self._button(name, tip, action))

        add("Label noise", "Give 5% of the points a wrong class.", painter.add_label_noise)
        add("Outliers", "Add far-off points to each class.", painter.add_outliers)
        add("Clear", "Remove every point.", painter.clear)
        row.addSpacing(_GAP)
        add("Undo", "Undo (Ctrl+Z).", painter.undo)
        add("Redo", "Redo (Ctrl+Shift+Z).", painter.redo)
        row.addStretch()
        add("Done", "Put the tools away. The data stays.", partial(painter.set_tools_out, False))
        return row

    def event(self, event: QEvent) -> bool:
        """Where one line would widen the window, the buttons take two."""
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            needed = sum(half.sizeHint().width() for half in self._halves) + 2 * _GAP
            direction = QBoxLayout.Direction
            fits = needed <= self.width()
            self._layout.setDirection(direction.LeftToRight if fits else direction.TopToBottom)
        return super().event(event)

    def _refresh(self) -> None:
        state = self._session.state
        painting = state.painting
        self.setVisible(bool(painting and painting.tools_out and state.experiment.record.can_paint))
        if not painting:
            return
        self.buttons[painting.tool].setChecked(True)
        self.buttons["Undo"].setEnabled(bool(painting.history.earlier))
        self.buttons["Redo"].setEnabled(bool(painting.history.undone))
        self.classes.offer(painting.sketch.classes)
        self.classes.setCurrentIndex(painting.class_code)
        for code in range(self.classes.count()):
            swatch = QPixmap(14, 14)
            swatch.fill(qt_colour(self._appearance.theme.colour(code)))
            self.classes.setItemIcon(code, QIcon(swatch))
