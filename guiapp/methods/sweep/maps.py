"""The Sweep figure's maps: one for each value, and the refits at one value."""

import math
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import Bbox, BboxTransform

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.projection import Limits, Plane
from guiapp.figures.artists import Cells, Group, Points, packed
from guiapp.figures.cloud import Cloud, boldness
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.regions import Grid, borders
from guiapp.figures.theme import Mark, Stroke, Theme, faded
from guiapp.methods.sweep.refits import SEEN
from guiapp.methods.sweep.trace import SweepTrace, scored_sample
from guiapp.methods.sweep.wording import SweepWording
from guiapp.words import capital

_GAP = 7  # between small maps, in points
_SMALL_MAP_ROWS = 400
_SHADE = 0.24


class ScoredCloud(Cloud):
    """The scored rows alone: with no regions to draw, it is they that show a model's mistakes."""

    def __init__(self, plane: Plane, theme: Theme, labels: str) -> None:
        super().__init__(plane, theme, show_test=False, labels=labels)
        self.train = self.shown = scored_sample(plane.split)
        self.home, self.is_large = plane.extent, False

    def notes(self, marks: str = "markers") -> list[Key]:
        count, rows = len(self.split.y[self.split.scored]), f"{self.split.scored_name} rows"
        if len(self.shown) < count:
            rows = f"{len(self.shown):,} of {count:,} {rows}"
        return [Key(f"{marks} on {rows}"), *super().notes(marks)]


def in_plane(trace: SweepTrace, plane: Plane, cells: Ints) -> tuple[Grid, Ints]:
    """The lattice along the plane's axes, and its cells' classes as (up, across)."""
    assert trace.lattice
    edges = trace.lattice.edges
    if plane.is_strip:
        return Grid(edges[0], np.array([plane.extent.bottom, plane.extent.top])), cells[None]
    across, up = plane.features
    classes = cells.reshape(len(edges[0]) - 1, -1).transpose(up, across)
    return Grid(edges[across], edges[up]), classes


def _outline(box: Bbox) -> tuple[list[float], list[float]]:
    return Limits(box.x0, box.x1, box.y0, box.y1).outline


class SmallMaps(Panel):
    """The model on all training rows, at each value."""

    name = "maps"

    def __init__(self, trace: SweepTrace, cloud: Cloud) -> None:
        super().__init__(cloud.theme)
        self.trace, self.cloud, self.words = trace, cloud, SweepWording(trace)
        self._rows = cloud.train
        if cloud.plane.is_exact:
            self._rows = cloud.train[:: math.ceil(len(cloud.train) / _SMALL_MAP_ROWS)]

    def title(self, step: int) -> str:
        shown = f"mistakes (×) on the {self.trace.split.scored_name} rows"
        if self.cloud.plane.is_exact:
            shown = "the regions"
        return f"{capital(self.words.label)}: {shown} at each value"

    def _places(self) -> list[Bbox]:
        """In as many lines as make them largest, each with room for its value underneath."""
        (width, height), count, label = self.size, len(self.trace.values), self.face.line + 2

        def size(lines: int) -> tuple[float, float]:
            wide, high = width / math.ceil(count / lines) - _GAP, height / lines - label - 2
            return max(min(wide, 1.5 * high), 1), max(min(high, 1.2 * wide), 1)

        lines = max((1, 2, 3), key=lambda lines: min(size(lines)))
        (wide, high), columns = size(lines), math.ceil(count / lines)
        return [
            Bbox.from_bounds(
                2 + column * (wide + _GAP),
                height - 2 - line * (high + label + 2) - high,
                wide,
                high,
            )
            for line, column in (divmod(step, columns) for step in range(count))
        ]

    def plot(self, ax: Axes) -> None:
        theme, face, self._boxes = self.theme, self.face, self._places()
        left, right, bottom, top = self.cloud.plane.extent
        for step, box in enumerate(self._boxes):
            place = BboxTransform(Bbox.from_extents(left, bottom, right, top), box)
            if self.cloud.plane.is_exact:
                self._plot_regions(step, place)
            groups = self._groups(step, box.width)
            Points(ax, [(place.transform(points), mark) for points, mark in groups])
            self.line(*_outline(box), Stroke(theme.rule, 1))
            label = self.words.value(step)
            is_best = step == self.trace.result_step and not self.hides_next
            if is_best and face.width(f"{label} (best)") < box.width:
                label += " (best)"
            middle, label = box.x0 + box.width / 2, face.fit(label, box.width)
            self.text(middle, box.y0 - 4, label, ha="center", va="top")
        self._covers = []
        for box in self._boxes if self.hides_next else ():
            room = box.padded(_GAP / 2)
            cover = [room.x0, room.x1], box.y0 - 2, room.y1
            self._covers.append(self.band(*cover, theme.paper, animated=True, zorder=3))
        self._unknown = self.labels(ha="center", color=theme.muted, zorder=4)
        self._frame = self.moving_line(Stroke(theme.accent, 2.5), zorder=4, solid_joinstyle="miter")

    def _plot_regions(self, step: int, place: BboxTransform) -> None:
        theme = self.theme
        grid, classes = in_plane(self.trace, self.cloud.plane, self.trace.whole.cells[step])
        (x_scale, _, x_shift), (_, y_scale, y_shift), _ = place.get_matrix()
        grid = Grid(grid.x * x_scale + x_shift, grid.y * y_scale + y_shift)
        colours = map(theme.colour, range(self.trace.split.class_count))
        shades = packed([theme.wash(colour, _SHADE) for colour in colours])
        Cells(self.ax).set_data(*grid, shades.take(classes))
        self.line(*borders(grid, classes), Stroke(theme.wash(theme.ink, 0.8), 1), zorder=2.1)

    def _groups(self, step: int, width: float) -> list[Group]:
        cloud, rows, y = self.cloud, self._rows, self.trace.split.y
        size = min(max(width / 2.2 / len(rows) ** 0.5, 2), 4.5)
        alpha = 0.7 if cloud.plane.is_exact else 0.45
        groups = cloud.by_kind(rows, y[rows], lambda code: self.theme.mark(code, size, alpha))
        if cloud.plane.is_exact:
            return groups
        wrong = self.trace.whole.rows[step, rows] != y[rows]
        bold = boldness(wrong, few=30)
        return groups + cloud.alike(rows[wrong], cloud.cross._replace(size=5.5 * bold, width=bold))

    def update(self, moment: Moment) -> None:
        self._frame.set_data(*_outline(self._boxes[moment.step]))
        for step, cover in enumerate(self._covers):
            cover.set_visible(step > moment.step)
        hidden = self._boxes[moment.step + 1 : len(self._covers)]
        self._unknown.show((box.x0 + box.width / 2, box.y0 + box.height / 2, "?") for box in hidden)

    def step_at(self, x: float, y: float, step: int) -> int | None:
        reach = [box.padded(_GAP / 2) for box in self._boxes]
        return next((number for number, box in enumerate(reach) if box.contains(x, y)), None)


class RefitMap(Map):
    """The refits' boundaries or, with more features, the rows on which they go wrong."""

    name = "refits"

    def __init__(self, trace: SweepTrace, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.trace, self.words = trace, SweepWording(trace)
        self.aspect = None  # the lattice ends where the rows do
        self._ring = Mark("o", cloud.size + 2, None, faded(self.theme.ink, 0.7), 0.9)
        self._boundaries_at = lru_cache(maxsize=None)(self._boundaries)

    def title(self, step: int) -> str:
        return f"{self.words.refits} at {self.words.label} {self.words.value(step)}"

    def keys(self, step: int) -> list[Key]:
        if self.plane.is_exact:
            return [Key("one refit's boundary", Stroke(faded(self.theme.ink, 0.4), 1.2))]
        return [Key("most are wrong", self.cloud.cross), Key("some are", self._ring)]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self.plot_unsampled()
        Points(ax, self.cloud.by_class(self.cloud.train, 0.55) + self.cloud.test_rows())
        self._marks = Points(ax, animated=True)
        colour = faded(self.theme.ink, 0.3)
        self._lines = self.add(LineCollection([], colors=[colour], lw=1.2, zorder=3, animated=True))

    def _boundaries(self, step: int) -> list[Floats]:
        maps = (in_plane(self.trace, self.plane, each.cells[step]) for each in self.trace.refits)
        return [np.column_stack(borders(grid, classes)) for grid, classes in maps]

    def _mistakes(self, step: int) -> tuple[Bools, Bools]:
        """The rows that most refits get wrong, and those that only some do."""
        predictions = np.array([refit.rows[step] for refit in self.trace.refits])
        counted = predictions != SEEN
        wrong = (counted & (predictions != self.trace.split.y[self.cloud.shown])).sum(axis=0)
        most = 2 * wrong > counted.sum(axis=0)
        return most, (wrong > 0) & ~most

    def update(self, moment: Moment) -> None:
        super().update(moment)
        cloud = self.cloud
        if self.plane.is_exact:
            self._lines.set_segments(self._boundaries_at(moment.step))
        elif self.trace.refits:
            most, some = self._mistakes(moment.step)
            ring = self._ring._replace(width=self._ring.width * boldness(some, few=30))
            self._marks.groups = [
                *cloud.alike(cloud.shown[some], ring),
                *cloud.alike(cloud.shown[most], cloud.cross),
            ]
