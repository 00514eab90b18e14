"""A scene laid out at a size, and its frames as pixels."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from guiapp.data.projection import Limits
from guiapp.errors import InputError
from guiapp.figures.frame import Box, Frame
from guiapp.figures.legend import draw_keys, flow
from guiapp.figures.lettering import wrap
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.pen import Pen, font_of
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import BODY, TITLE, Look


class Placed(NamedTuple):
    panel: Panel
    cell: Box  # all of it
    keys: Box  # under the title
    frame: Frame


class Sheet:
    """`only` names one panel to show alone. Room is kept for the captions of `captioned` steps."""

    def __init__(
        self,
        scene: Scene,
        size: tuple[int, int],
        look: Look,
        zoom: Limits | None = None,
        only: str | None = None,
        captioned: Iterable[int] = (),
    ) -> None:
        self.scene, self.size, self.look = scene, size, look
        self._small, self._body = font_of(look), font_of(look, BODY)
        self._title, self._caption = font_of(look, TITLE, bold=True), font_of(look, TITLE)
        self._gap = gap = 12 * look.scale
        self._page = page = Box(0, 0, *size).inset(gap, gap, gap / 2, gap * 0.75)

        self._legend_lines = max(
            len(flow(scene.legend(step), self._body, page.width, 5)) for step in self._ends
        )
        self._caption_lines = max((len(self._wrapped(step)) for step in captioned), default=0)
        below = self._caption_lines * self._caption.line + gap / 2 if self._caption_lines else 0
        body = page.inset(-gap / 2, -gap / 2, below, self._legend_lines * self._body.line)

        slots = scene.slots if only is None else [_alone(scene, only)]
        cells = [body.part(*slot[1:]).inset(gap / 2, gap / 2, 0, gap / 2) for slot in slots]
        lines = [self._key_lines(s.panel, cell) for s, cell in zip(slots, cells, strict=True)]
        self.placed = []
        for slot, cell in zip(slots, cells, strict=True):
            # Panels in one row start level, whichever of them has the longest key.
            count = max(n for n, other in zip(lines, slots, strict=True) if other[3:] == slot[3:])
            below_title = cell.inset(top=self._title.line)
            plot = below_title.inset(top=count * self._small.line + gap / 3)
            keys = Box(cell.left, plot.top, cell.width, below_title.top - plot.top)
            self.placed.append(Placed(slot.panel, cell, keys, slot.panel.frame(plot, look, zoom)))

    @property
    def _ends(self) -> tuple[int, ...]:
        return 0, min(1, self.scene.last_step), self.scene.last_step

    def _key_lines(self, panel: Panel, cell: Box) -> int:
        return max(len(flow(panel.keys(n), self._small, cell.width, 4)) for n in self._ends)

    def _wrapped(self, step: int) -> list[str]:
        return wrap(self.scene.caption(step), self._caption, self._page.width)

    def at(self, x: float, y: float) -> Placed | None:
        return next((each for each in self.placed if each.frame.box.holds(x, y)), None)

    def _whole(self, renderer: RendererBase) -> Pen:
        return Pen(renderer, self.look, Frame.bare(Box(0, 0, *self.size)))

    def draw_still(self, renderer: RendererBase) -> None:
        if not self.look.transparent:
            self._whole(renderer).rectangle(
                (-1, self.size[0] + 1, -1, self.size[1] + 1), self.look.theme.paper
            )
        for each in self.placed:
            pen = Pen(renderer, self.look, each.frame)
            each.panel.draw_axes(pen, each.cell)
            each.panel.draw_still(pen)

    def draw_step(
        self, renderer: RendererBase, moment: Moment, selected: int | None = None
    ) -> None:
        """`selected` is the position of a row to ring."""
        whole, page, step = self._whole(renderer), self._page, moment.step
        draw_keys(whole, page, self.scene.legend(step), self._body, self._legend_lines)
        for panel, cell, keys, frame in self.placed:
            middle = cell.top - self._title.line / 2
            whole.text(cell.left, middle, panel.title(step), self._title, room=cell.width)
            draw_keys(whole, keys, panel.keys(step), self._small, keys.height // self._small.line)
            pen = Pen(renderer, self.look, frame)
            panel.draw_step(pen, moment)
            if selected is not None and isinstance(panel, Map):
                panel.draw_selection(pen, selected)
        if self._caption_lines:
            for number, line in enumerate(self._wrapped(step)):
                y = page.bottom + (self._caption_lines - number - 0.5) * self._caption.line
                whole.text(page.left, y, line, self._caption)


def _alone(scene: Scene, name: str) -> Slot:
    panels = {slot.panel.name: slot.panel for slot in scene.slots}
    if name not in panels:
        raise InputError(f"This figure has no panel {name!r}. It has: {', '.join(panels)}.")
    return Slot(panels[name], 0, 1, 0, 1)


class Blitter:
    """Renders a sheet's frames. Its still parts are drawn once and copied back under each."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._renderer = RendererAgg(*sheet.size, 72)
        sheet.draw_still(self._renderer)
        self._still = self._renderer.copy_from_bbox(Bbox.from_bounds(0, 0, *sheet.size))

    def render(self, moment: Moment, selected: int | None = None) -> NDArray[np.uint8]:
        """(height, width, RGBA), valid until the next call."""
        self._renderer.restore_region(self._still)
        self.sheet.draw_step(self._renderer, moment, selected)
        return np.asarray(self._renderer.buffer_rgba())
