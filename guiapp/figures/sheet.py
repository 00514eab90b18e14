"""A scene laid out at a size."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from matplotlib.backend_bases import RendererBase

from guiapp.data.projection import Limits
from guiapp.errors import InputError
from guiapp.figures.frame import Box, Frame
from guiapp.figures.legend import draw_keys, flow
from guiapp.figures.lettering import Font, wrap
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


class Part(NamedTuple):
    box: Box  # it draws nowhere else
    content: Hashable  # equal whenever it would draw the same
    draw: Callable[[], None]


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

        legend_lines = max(
            len(flow(scene.legend(step), self._body, page.width, 7)) for step in self._ends
        )
        legend_lines = min(legend_lines, max(1, page.height // (4 * self._body.line)))
        self._legend = page.inset(bottom=page.height - legend_lines * self._body.line)
        self._caption_lines = max((len(self._wrapped(step)) for step in captioned), default=0)
        below = self._caption_lines * self._caption.line + gap / 2 if self._caption_lines else 0
        body = page.inset(-gap / 2, -gap / 2, below, self._legend.height)

        slots = scene.slots if only is None else [_alone(scene, only)]
        cells = [self._cell(body, slot) for slot in slots]
        lines = [self._key_lines(s.panel, cell) for s, cell in zip(slots, cells, strict=True)]
        self.placed = []
        for slot, cell in zip(slots, cells, strict=True):
            # Panels in one row start level, whichever of them has the longest key.
            count = max(n for n, other in zip(lines, slots, strict=True) if other[3:] == slot[3:])
            below_title = cell.inset(top=self._title.line)
            plot = below_title.inset(top=count * self._small.line + gap / 3)
            keys = below_title.inset(bottom=below_title.height - count * self._small.line)
            self.placed.append(Placed(slot.panel, cell, keys, slot.panel.frame(plot, look, zoom)))

    def _cell(self, body: Box, slot: Slot) -> Box:
        """Every row has as much text, so the rows become equally tall as the type gets large."""
        evenness = min(max((30 - body.height / self._small.line) / 10, 0), 1)
        bottom, top = (
            edge + (0.5 - edge) * evenness * (0 < edge < 1) for edge in (slot.bottom, slot.top)
        )
        margin = self._gap / 2
        return body.part(slot.left, slot.right, bottom, top).inset(margin, margin, 0, margin)

    @property
    def _ends(self) -> tuple[int, ...]:
        return 0, min(1, self.scene.last_step), self.scene.last_step

    def _key_lines(self, panel: Panel, cell: Box) -> int:
        return max(len(flow(panel.keys(n), self._small, cell.width, 4)) for n in self._ends)

    def _wrapped(self, step: int) -> list[str]:
        return wrap(self.scene.caption(step), self._caption, self._page.width)

    def at(self, x: float, y: float) -> Placed | None:
        return next((each for each in self.placed if each.frame.box.holds(x, y)), None)

    def _pen(self, renderer: RendererBase, box: Box) -> Pen:
        return Pen(renderer, self.look, Frame.bare(box))

    def draw_still(self, renderer: RendererBase) -> None:
        if not self.look.transparent:
            self._pen(renderer, Box(0, 0, *self.size)).clear(self.look.theme.paper)
        for each in self.placed:
            pen = Pen(renderer, self.look, each.frame)
            each.panel.draw_axes(pen, each.cell)
            each.panel.draw_still(pen)

    def parts(self, renderer: RendererBase, moment: Moment, selected: int | None) -> Iterator[Part]:
        """All that can change between frames. `selected` is the position of a row to ring."""
        step, margin = moment.step, self._gap / 3

        def text_part(box: Box, draw: Callable[..., None], *content: Hashable) -> Part:
            padded = box.inset(-margin, -margin)
            return Part(padded, content, lambda: draw(self._pen(renderer, padded), box, *content))

        yield text_part(self._legend, draw_keys, tuple(self.scene.legend(step)), self._body)
        for each in self.placed:
            panel, cell = each.panel, each.cell
            title = cell.inset(bottom=cell.height - self._title.line)
            yield text_part(title, _draw_lines, (panel.title(step),), self._title)
            if each.keys.height >= self._small.line:
                yield text_part(each.keys, draw_keys, tuple(panel.keys(step)), self._small)
            ringed = selected if isinstance(panel, Map) else None
            draw = partial(self._draw_panel, renderer, each, moment, ringed)
            # Agg clips images a pixel late.
            reach = panel.reach(each.frame, step, self.look).inset(-1, -1, -1, -1)
            yield Part(reach, (panel.depends_on(moment), ringed), draw)
        if self._caption_lines:
            box = self._page._replace(height=self._caption_lines * self._caption.line)
            yield text_part(box, _draw_lines, tuple(self._wrapped(step)), self._caption)

    def _draw_panel(
        self, renderer: RendererBase, placed: Placed, moment: Moment, ringed: int | None
    ) -> None:
        pen = Pen(renderer, self.look, placed.frame)
        placed.panel.draw_step(pen, moment)
        if ringed is not None and isinstance(placed.panel, Map):
            placed.panel.draw_selection(pen, ringed)


def _draw_lines(pen: Pen, box: Box, lines: tuple[str, ...], font: Font) -> None:
    for number, line in enumerate(lines):
        pen.text(box.left, box.top - (number + 0.5) * font.line, line, font, room=box.width)


def _alone(scene: Scene, name: str) -> Slot:
    panels = {slot.panel.name: slot.panel for slot in scene.slots}
    if name not in panels:
        raise InputError(f"This figure has no panel {name!r}. It has: {', '.join(panels)}.")
    return Slot(panels[name], 0, 1, 0, 1)
