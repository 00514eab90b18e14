"""A sheet's frames as pixels."""

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

from guiapp.figures.frame import Box
from guiapp.figures.panel import Moment
from guiapp.figures.sheet import Part, Sheet


class Blitter:
    """Renders a sheet's frames, redrawing only the parts that differ from the last frame's."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._renderer = RendererAgg(*sheet.size, 72)
        sheet.draw_still(self._renderer)
        self._pixels = np.asarray(self._renderer.buffer_rgba())
        self._still = self._pixels.copy()
        self._drawn: dict[int, Part] = {}
        self._listed: tuple[object, list[Part]] = None, []

    def stale(self, moment: Moment, selected: int | None = None) -> list[Box]:
        """Where that frame differs from the last one rendered."""
        boxes: list[Box] = []
        for number, part in self._changed(moment, selected):
            boxes += {self._drawn.get(number, part).box, part.box}
        return boxes

    def render(self, moment: Moment, selected: int | None = None) -> NDArray[np.uint8]:
        """(height, width, RGBA), valid until the next call."""
        height = self.sheet.size[1]
        for number, part in self._changed(moment, selected):
            if old := self._drawn.get(number):
                box = old.box
                area = np.s_[max(height - box.top, 0) : height - box.bottom, box.left : box.right]
                self._pixels[area] = self._still[area]
            self._drawn[number] = part
            part.draw()
        return self._pixels

    def _changed(self, moment: Moment, selected: int | None) -> list[tuple[int, Part]]:
        if self._listed[0] != (moment, selected):
            parts = list(self.sheet.parts(self._renderer, moment, selected))
            self._listed = (moment, selected), parts
        return [
            (number, part)
            for number, part in enumerate(self._listed[1])
            if number not in self._drawn or self._drawn[number].content != part.content
        ]
