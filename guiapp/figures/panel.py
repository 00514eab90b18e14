"""A panel: one titled part of a figure. What it draws depends only on the moment shown."""

from typing import NamedTuple

import numpy as np

from guiapp.data.projection import Limits
from guiapp.figures.frame import Axis, Box, Frame, ticks
from guiapp.figures.legend import Key
from guiapp.figures.lettering import Font, width_of
from guiapp.figures.pen import Pen, font_of
from guiapp.figures.theme import Look, Stroke, Theme


class Moment(NamedTuple):
    step: int
    progress: float = 1  # of the transition from the step before

    def phase(self, start: float, end: float) -> float:
        """How far a part of the transition has come, eased, from 0 to 1."""
        share = min(max((self.progress - start) / (end - start), 0), 1)
        return share * share * (3 - 2 * share)


class Panel:
    """Drawn in pixels. `draw_still` is kept as a background; `draw_step` runs for every frame."""

    name: str  # for exporting it alone
    animated = False
    scrubs = True  # whether a drag keeps asking for steps

    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    def title(self, step: int) -> str:
        raise NotImplementedError

    def keys(self, step: int) -> list[Key]:
        """The line under the title."""
        return []

    def frame(self, box: Box, look: Look, zoom: Limits | None) -> Frame:
        return Frame.bare(box)

    def draw_axes(self, pen: Pen, cell: Box) -> None:
        pass

    def draw_still(self, pen: Pen) -> None:
        pass

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        pass

    def depends_on(self, moment: Moment) -> Moment | int:
        """Unless it is animated, a transition's frames need not redraw it."""
        return moment if self.animated else moment.step

    def reach(self, frame: Frame, step: int, look: Look) -> Box:
        """Where `draw_step` draws."""
        return frame.box

    def step_at(self, frame: Frame, x: float, y: float, step: int) -> int | None:
        """The step that a click on this pixel asks for, while `step` is shown."""
        return None


class Plot(Panel):
    """A panel with two axes."""

    gridded = True
    right_margin = 0.6  # in font sizes

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        raise NotImplementedError

    def frame(self, box: Box, look: Look, zoom: Limits | None) -> Frame:
        font = font_of(look)
        x, y = self.axes(zoom)
        box = box.inset(right=self.right_margin * font.size, bottom=2.1 * font.line)
        widest = max((width_of(label, font) for _, label in _ticks_up(y, box, font)), default=0)
        labels = min(max(widest, 1.5 * font.size), 0.3 * box.width)
        left = labels + 0.5 * font.size + (1.15 * font.line if y.label else 0)
        return Frame(box.inset(left), x, y)

    def draw_axes(self, pen: Pen, cell: Box) -> None:
        box, x, y = pen.frame
        font, theme, margin = pen.small, self.theme, pen.within(cell.inset(right=-2))
        rule, gap = Stroke(theme.rule, 1), 0.35 * font.size
        room = box.left - cell.left - gap - (font.line if y.label else 0) if y.names else None

        ends: list[tuple[float, float]] = []
        for value, label in _ticks_up(y, box, font):
            row = box.bottom + y.share(value) * box.height
            level = min(row, box.top - 0.35 * font.size)
            margin.text(box.left - gap, level, label, font, theme.muted, align=1, room=room)
            ends += (box.left - gap / 2, row), (box.right if self.gridded else box.left, row)
        for value, label in self._ticks_across(pen):
            column = box.left + x.share(value) * box.width
            half = width_of(label, font) / 2
            centre = min(column, cell.right - half)
            margin.text(centre, box.bottom - 0.6 * font.line, label, font, theme.muted, align=0.5)
            ends += (column, box.bottom - gap / 2), (column, box.bottom)
        margin.segments(ends, rule)
        margin.rectangle((box.left - 1, box.right, box.bottom, box.top + 1), None, rule)

        middle = box.left + box.width / 2, box.bottom + box.height / 2
        margin.text(middle[0], cell.bottom + font.line / 2, x.title, align=0.5, room=box.width)
        # A long title goes on down, beside the ticks.
        left, room = cell.left + font.line / 2, box.top - cell.bottom
        level = min(middle[1], box.top - min(width_of(y.title, font), room) / 2)
        margin.text(left, level, y.title, align=0.5, room=room, upright=True)

    def _ticks_across(self, pen: Pen) -> tuple[tuple[float, str], ...]:
        """As many as fit without their labels touching."""
        box, axis, _ = pen.frame
        for most in range(min(10, box.width // (3 * pen.small.size)), 1, -1):
            found = ticks(axis, most)
            places = axis.share(np.array([value for value, _ in found])) * box.width
            widest = max((width_of(label, pen.small) for _, label in found), default=0)
            if (np.diff(places) > 1.3 * widest + 0.5 * pen.small.size).all():
                return found
        return ticks(axis, 2)[::2]


def _ticks_up(axis: Axis, box: Box, font: Font) -> tuple[tuple[float, str], ...]:
    lines = box.height / font.line
    return ticks(axis, max(2, int(lines) if axis.names else min(int(lines / 1.5), 9)))


class StepPlot(Plot):
    """A plot over the steps from `first` to `last`, with a cursor. A click jumps there."""

    first: int
    last: int

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        if moment.step >= self.first:
            pen.upright(moment.step, Stroke(self.theme.accent, 1.5))

    def reach(self, frame: Frame, step: int, look: Look) -> Box:
        box, x, half = frame.box, frame.pixel(step, frame.y.low)[0], 7 * look.scale + 2
        x = min(max(x, box.left), box.right)
        return box.inset(max(x - half - box.left, 0), max(box.right - x - half, 0))

    def step_at(self, frame: Frame, x: float, y: float, step: int) -> int | None:
        return min(max(round(frame.data(x, y)[0]), self.first), self.last)
