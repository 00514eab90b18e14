"""Painting data: the tools, undo, and keeping the model a step behind the mouse at most."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from guiapp.data.dataset import Floats
from guiapp.data.sketch import Sketch
from guiapp.data.source import Source
from guiapp.errors import InputError
from guiapp.methods import METHODS
from guiapp.ui.canvas import Touch
from guiapp.ui.session import Session
from guiapp.ui.state import Painting

TOOLS = {
    "Brush": "Drag to spray points of the chosen class.",
    "Move": "Drag one point, and watch the model follow.",
    "Erase": "Drag over points to remove them.",
    "Relabel": "Drag over points to give them the chosen class.",
}
_RADIUS, _SPACING = 14, 5  # of the tools, in pixels


class Painter(QObject):
    """Turns strokes and commands into changes of the session's painting."""

    refused = Signal(object)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._random = np.random.default_rng(0)
        self._before_stroke: Sketch | None = None
        self._last_touch = np.zeros(2)
        self._held: int | None = None
        session.picture_changed.connect(self._catch_up)

    @property
    def painting(self) -> Painting | None:
        return self._session.state.painting

    @property
    def tools_out(self) -> bool:
        return bool(self.painting and self.painting.tools_out)

    def begin(self, sketch: Sketch, **values: object) -> None:
        self._leave_tab_without_maps()
        self._session.begin_painting(Painting.of(sketch), **values)

    def set_tools_out(self, on: bool) -> None:
        if on:
            self._leave_tab_without_maps()
        self._update(tools_out=on)

    def _leave_tab_without_maps(self) -> None:
        if not self._session.experiment.record.can_paint:
            self._session.choose_tab(next(each.tab for each in METHODS.values() if each.can_paint))

    def choose_tool(self, name: str) -> None:
        self._update(tool=name)

    def choose_class(self, code: int) -> None:
        self._update(class_code=code)

    def mark_saved(self, source: Source | None) -> None:
        if self.painting and source is self.painting.source:
            self._update(saved=self.painting.submitted)

    def _update(self, **values: Any) -> None:
        if self.painting:
            self._session.set_painting(replace(self.painting, **values))

    def add_class(self) -> None:
        self._edit(Sketch.with_new_class)
        if self.painting:
            self._update(tool="Brush", class_code=len(self.painting.sketch.classes) - 1)

    def add_label_noise(self) -> None:
        self._edit(lambda sketch: sketch.with_label_noise(self._random))

    def add_outliers(self) -> None:
        self._edit(lambda sketch: sketch.with_outliers(self._random))

    def clear(self) -> None:
        self._edit(lambda sketch: sketch.without(np.ones(len(sketch.y), bool)))

    def undo(self) -> None:
        if self.painting and self.painting.history.earlier and not self._before_stroke:
            self._session.set_painting(self.painting.undo().submit())

    def redo(self) -> None:
        if self.painting and self.painting.history.undone and not self._before_stroke:
            self._session.set_painting(self.painting.redo().submit())

    def _edit(self, change: Callable[[Sketch], Sketch]) -> None:
        if not (painting := self.painting):
            return
        try:
            sketch = change(painting.sketch)
        except InputError as error:
            self.refused.emit(error)
            return
        if sketch is painting.sketch:
            return
        if self._before_stroke and self._before_stroke is not painting.sketch:
            # One stroke is one step of undo, however many edits it makes.
            painting = replace(painting, sketch=sketch)
            # Restarting the fit at every move of the mouse would never let one finish.
            if not self._session.fitter.busy:
                painting = painting.submit()
        else:
            painting = painting.edited(sketch).submit()
        self._session.set_painting(painting)

    def _catch_up(self) -> None:
        if self.painting:
            self._session.set_painting(self.painting.submit())

    def press(self, touch: Touch) -> None:
        if not (painting := self.painting):
            return
        self._before_stroke, self._held = painting.sketch, None
        if len(gaps := _gaps(painting.sketch, touch)) and gaps.min() <= _RADIUS:
            self._held = int(gaps.argmin())
        if painting.tool != "Move":
            self._apply(painting, touch, spread=0)

    def drag(self, touch: Touch) -> None:
        if not (painting := self.painting):
            return
        is_brush = painting.tool == "Brush"
        travelled = np.hypot(*(self._last_touch - (touch.x, touch.y))) / touch.scale
        if not is_brush or (travelled >= _SPACING and touch.box.contains(touch.x, touch.y)):
            self._apply(painting, touch, spread=_RADIUS / 2)

    def release(self) -> None:
        self._before_stroke = None
        self._catch_up()

    def _apply(self, painting: Painting, touch: Touch, spread: float) -> None:
        """A click with the brush puts one point exactly; a drag sprays around the pointer."""
        tool, code = painting.tool, painting.class_code
        self._last_touch = np.array([touch.x, touch.y])
        if tool == "Brush":
            count = 2 if spread else 1
            pixels = self._random.normal(self._last_touch, spread * touch.scale, (count, 2))
            points = touch.data(pixels)
            self._edit(lambda sketch: sketch.with_points(points, code))
        elif tool == "Erase":
            self._edit(lambda sketch: sketch.without(_gaps(sketch, touch) <= _RADIUS))
        elif tool == "Relabel":
            self._edit(lambda sketch: sketch.relabelled(_gaps(sketch, touch) <= _RADIUS, code))
        elif (held := self._held) is not None and held < len(painting.sketch.y):
            x, y = touch.data(np.clip(self._last_touch, *touch.box.get_points()))
            self._edit(lambda sketch: sketch.moved(held, (x, y)))


def _gaps(sketch: Sketch, touch: Touch) -> Floats:
    """Each point's distance from the pointer, in pixels at scale 1."""
    offsets = touch.to_pixels.transform(sketch.points) - (touch.x, touch.y)
    gaps: Floats = np.hypot(*offsets.T) / touch.scale
    return gaps
