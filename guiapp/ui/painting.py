"""Painting data: the tools, undo, and keeping the model a step behind the mouse at most."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QToolButton, QWidget

from guiapp.data.dataset import Floats
from guiapp.data.sketch import ROLES, Sketch
from guiapp.errors import InputError, describe
from guiapp.experiment.source import Source
from guiapp.ui.appearance import qt_colour
from guiapp.ui.canvas import Touch
from guiapp.ui.forms import ChoiceBox
from guiapp.ui.session import Session
from guiapp.ui.stage import Stage
from guiapp.ui.widgets import ToolButton, described

TOOLS = {
    "Brush": "Drag to spray points of the chosen class.",
    "Move": "Drag one point, and watch the model follow.",
    "Erase": "Drag over points to remove them.",
    "Relabel": "Drag over points to give them the chosen class.",
}
_RADIUS, _SPACING = 14, 5  # of the tools, in pixels
_UNDO_DEPTH = 100
_START = "Brush some points, then choose another class and brush more. The model follows."


class PaintBar(QWidget):
    refused = Signal(object)

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self._session, self._stage = session, stage
        self._history: list[Sketch] = []
        self._undone: list[Sketch] = []
        self._source: Source | None = None  # the one that the session has from here
        self._sent: Sketch | None = None
        self._kept: Sketch | None = None  # as last saved, or as copied
        self._awaiting_picture = False
        self._random = np.random.default_rng(0)
        self._stroke_began: Sketch | None = None
        self._last_touch = np.zeros(2)
        self._held: int | None = None
        self._build()
        session.changed.connect(self._check_source)
        session.picture_changed.connect(self._catch_up)
        self.hide()

    def _build(self) -> None:
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 8, 3)
        layout.setSpacing(4)
        self.buttons: dict[str, QToolButton] = {}

        def add(name: str, tip: str, action: Callable[[], object] | None = None) -> QToolButton:
            self.buttons[name] = each = described(ToolButton(), name, tip)
            each.setText(name)
            if action:
                each.clicked.connect(lambda: action())
            layout.addWidget(each)
            return each

        self._tools = QButtonGroup(self)
        for name, tip in TOOLS.items():
            add(name, tip).setCheckable(True)
            self._tools.addButton(self.buttons[name])
        layout.addSpacing(8)
        self.classes = described(ChoiceBox(), "Class", "The class that is painted.")
        self.classes.setMinimumContentsLength(7)
        layout.addWidget(self.classes)
        add("New class", "Add a class, and paint with it.", self._add_class)
        layout.addSpacing(8)
        add(
            "Label noise",
            "Give 5% of the points a wrong class.",
            partial(self._sprinkle, Sketch.with_label_noise),
        )
        add(
            "Outliers",
            "Add far-off points to each class.",
            partial(self._sprinkle, Sketch.with_outliers),
        )
        add("Clear", "Remove every point.", self._clear)
        layout.addSpacing(8)
        add("Undo", "Undo (Ctrl+Z).", self.undo)
        add("Redo", "Redo (Ctrl+Shift+Z).", self.redo)
        layout.addStretch()
        add("Done", "Put the tools away. The data stays.", partial(self.set_active, False))

    @property
    def sketch(self) -> Sketch | None:
        return self._history[-1] if self._history else None

    @property
    def _tool(self) -> str:
        return next(name for name in TOOLS if self.buttons[name].isChecked())

    @property
    def active(self) -> bool:
        return self._stage.sketch is not None

    @property
    def unsaved(self) -> bool:
        return self.sketch is not self._kept and bool(self.sketch and len(self.sketch.y))

    def mark_saved(self, source: Source | None) -> None:
        if source is self._source:
            self._kept = self._sent

    def begin(self, sketch: Sketch) -> None:
        self._history, self._undone, self._kept = [sketch], [], sketch
        self._sent, self._source = sketch, _as_source(sketch)
        self.buttons["Brush"].setChecked(True)
        self.classes.setCurrentIndex(0)
        self._session.open(self._session.experiment.with_source(self._source))
        self.set_active(True)

    def set_active(self, on: bool) -> None:
        self.setVisible(on)
        self._stage.canvas.tool = self if on else None
        self._stage.sketch = self.sketch if on else None
        if on and self._session.experiment.settings.tab == "Compare":
            self._session.choose_tab("Centroids")
        self._refresh()
        self._stage.show_unfitted(_START if on and self._has_one_class() else "")
        if not on:
            self._session.change()

    def _has_one_class(self) -> bool:
        return bool(self.sketch) and len(np.unique(self._history[-1].y)) < 2

    def explain(self, error: Exception) -> None:
        """No model fits the sketch, so its points are shown alone."""
        self._stage.show_unfitted(_START if self._has_one_class() else describe(error))
        self._catch_up()

    def _check_source(self) -> None:
        if self._history and self._session.experiment.picked is not self._source:
            self._history, self._undone, self._kept, self._source = [], [], None, None
            self._stage.canvas.tool = self._stage.sketch = None
        # Compare has no map to paint on.
        self.setVisible(self.active and self._session.experiment.settings.tab != "Compare")

    def _edit(self, change: Callable[[Sketch], Sketch]) -> None:
        """One stroke is one step of undo, however many edits it makes."""
        if not (before := self.sketch):
            return
        try:
            after = change(before)
        except InputError as error:
            self.refused.emit(error)
            return
        if after is not before:
            if self._stroke_began and self._stroke_began is not before:
                self._history.pop()
            self._history, self._undone = [*self._history[-_UNDO_DEPTH:], after], []
            self._publish()

    def undo(self) -> None:
        if len(self._history) > 1 and not self._stroke_began:
            self._undone.append(self._history.pop())
            self._publish()

    def redo(self) -> None:
        if self._undone and not self._stroke_began:
            self._history.append(self._undone.pop())
            self._publish()

    def _publish(self) -> None:
        if self.active:
            self._stage.sketch = self.sketch
        self._refresh()
        # Restarting the fit at every move of the mouse would never let one finish.
        if not (self._awaiting_picture and self._stroke_began and self._session.busy):
            self._catch_up()

    def _catch_up(self) -> None:
        self._awaiting_picture = False
        if (sketch := self.sketch) and sketch is not self._sent:
            self._sent, self._source = sketch, _as_source(sketch)
            self._session.set(self._session.experiment.changed(picked=self._source), keep_zoom=True)
            self._awaiting_picture = True

    def _refresh(self) -> None:
        if not (sketch := self.sketch):
            return
        self.buttons["Undo"].setEnabled(len(self._history) > 1)
        self.buttons["Redo"].setEnabled(bool(self._undone))
        chosen = min(max(self.classes.currentIndex(), 0), len(sketch.classes) - 1)
        self.classes.offer(sketch.classes)
        self.classes.setCurrentIndex(chosen)
        theme = self._stage.canvas.theme.placing(())
        for code in range(len(sketch.classes)):
            swatch = QPixmap(14, 14)
            swatch.fill(qt_colour(theme.colour(code)))
            self.classes.setItemIcon(code, QIcon(swatch))

    def _add_class(self) -> None:
        self._edit(Sketch.with_new_class)
        self.classes.setCurrentIndex(self.classes.count() - 1)
        self.buttons["Brush"].setChecked(True)

    def _sprinkle(self, change: Callable[[Sketch, np.random.Generator], Sketch]) -> None:
        self._edit(lambda sketch: change(sketch, self._random))

    def _clear(self) -> None:
        self._edit(lambda sketch: sketch.without(np.ones(len(sketch.y), bool)))

    def press(self, touch: Touch) -> None:
        self._stroke_began, self._held = self.sketch, None
        if self.sketch and len(gaps := _gaps(self.sketch, touch)) and gaps.min() <= _RADIUS:
            self._held = int(gaps.argmin())
        if self._tool != "Move":
            self._apply(touch, spread=0)

    def drag(self, touch: Touch) -> None:
        is_brush = self._tool == "Brush"
        travelled = np.hypot(*(self._last_touch - (touch.x, touch.y))) / touch.scale
        if not is_brush or (travelled >= _SPACING and touch.frame.box.holds(touch.x, touch.y)):
            self._apply(touch, spread=_RADIUS / 2)

    def release(self) -> None:
        self._stroke_began = None
        self._catch_up()

    def _apply(self, touch: Touch, spread: float) -> None:
        """A click with the brush puts one point exactly; a drag sprays around the pointer."""
        tool, code = self._tool, self.classes.currentIndex()
        self._last_touch = np.array([touch.x, touch.y])
        if tool == "Brush":
            pixels = self._random.normal(
                self._last_touch, spread * touch.scale, (1 + bool(spread), 2)
            )
            points = np.array([touch.frame.data(x, y) for x, y in pixels])
            self._edit(lambda sketch: sketch.with_points(points, code))
        elif tool == "Erase":
            self._edit(lambda sketch: sketch.without(_gaps(sketch, touch) <= _RADIUS))
        elif tool == "Relabel":
            self._edit(lambda sketch: sketch.relabelled(_gaps(sketch, touch) <= _RADIUS, code))
        elif (held := self._held) is not None and self.sketch and held < len(self.sketch.y):
            box = touch.frame.box
            x, y = np.clip(self._last_touch, box[:2], (box.right, box.top))
            self._edit(lambda sketch: sketch.moved(held, touch.frame.data(x, y)))


def _as_source(sketch: Sketch) -> Source:
    return Source(sketch.table(), ROLES, painted=sketch.classes, painted_from=sketch.copied_from)


def _gaps(sketch: Sketch, touch: Touch) -> Floats:
    """Each point's distance from the pointer, in pixels at scale 1."""
    offsets = touch.frame.pixels(*sketch.points.T) - (touch.x, touch.y)
    gaps: Floats = np.hypot(*offsets.T) / touch.scale
    return gaps
