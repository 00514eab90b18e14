"""Maps: the panels that show rows in the plane. They zoom and pan together."""

from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Ints
from guiapp.data.projection import Limits
from guiapp.figures.artists import Cells, Points
from guiapp.figures.cloud import Cloud
from guiapp.figures.dots import Raster
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.point_labels import ALL_UP_TO, PointLabels
from guiapp.figures.scales import Scale
from guiapp.figures.spotlight import Spotlight
from guiapp.figures.theme import Mark

_PALE = 0.22  # of dots that lie under markers
_DOT, _REACH = 1.6, 9  # in points


class Map(Panel):
    """Subclasses call its `plot` and `update` too, which ring the selected row."""

    gridded = False
    has_weights = False  # whether it can label rows with theirs

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud.theme)
        self.cloud, self.plane, self.aspect = cloud, cloud.plane, cloud.plane.aspect

    @property
    def asked(self) -> Limits:
        """The limits before an axis is widened to suit the panel's shape."""
        return self.zoom or self.cloud.home

    @property
    def view(self) -> Limits:
        return Limits(*self.ax.get_xlim(), *self.ax.get_ylim())

    def scales(self) -> tuple[Scale, Scale]:
        limits, (x_name, y_name) = self.asked, self.plane.names
        x = Scale(limits.left, limits.right, x_name, names=self._tick_names(0))
        return x, Scale(limits.bottom, limits.top, y_name, names=self._tick_names(1))

    def _tick_names(self, axis: int) -> tuple[str, ...]:
        dataset, features = self.plane.split.dataset, self.plane.features
        if self.plane.is_strip and axis == 1:
            return dataset.classes
        is_category = (
            features and dataset.encoding and dataset.encoding[features[axis]].value is not None
        )
        return ("no", "yes") if is_category else ()

    def plot(self, ax: Axes) -> None:
        width, height = round(ax.bbox.width), round(ax.bbox.height)
        self._cell = max(1, round(_DOT * ax.figure.dpi / 72))  # in pixels
        self.raster = Raster.over(self.view, width, height, self._cell)
        self._selection = Points(ax, animated=True, zorder=5)
        self.spotlight: Spotlight | None = None  # made when it is first needed
        if self.cloud.labels == "rows":
            self._plot_row_numbers()

    def _plot_row_numbers(self) -> None:
        cloud, rows = self.cloud, self.few_rows
        rows = cloud.shown if rows is None else np.append(rows, cloud.test)
        labels = PointLabels(self, self.plane.xy, rows)
        chosen = labels.first_of(labels.outermost())
        numbers = [str(each) for each in cloud.split.row_numbers[rows[chosen]]]
        labels.show(chosen, numbers, np.full(len(chosen), self.largest_marker))

    @property
    def largest_marker(self) -> float:
        return self.cloud.size

    @property
    def few_rows(self) -> Ints | None:
        """The training rows in view, unless they are too many to draw as markers."""
        cloud = self.cloud
        return cloud.dots.binned(self.raster).few if cloud.is_large else cloud.train

    def plot_rows(self, alpha: float = 0.85) -> None:
        """Every training row: as markers if few are in view, else as dots."""
        if (rows := self.few_rows) is not None:
            Points(self.ax, self.cloud.by_class(rows, alpha))
            return
        dots = Cells(self.ax)
        dots.set_data(*self.raster.edges, self.cloud.dot_colours(self.raster, alpha))
        dots.set_zorder(Points.zorder)

    def plot_unsampled(self) -> None:
        """Large data lies pale under the sample that gets markers."""
        if self.cloud.is_large:
            self.plot_rows(_PALE)

    def plot_sample(self) -> None:
        self.plot_unsampled()
        Points(self.ax, self.cloud.by_class(self.cloud.train) + self.cloud.test_rows())

    def depends_on(self, moment: Moment) -> Hashable:
        return moment.step, moment.selected, moment.pointed

    def update(self, moment: Moment) -> None:
        if moment.pointed or self.spotlight:
            self.spotlight = self.spotlight or Spotlight(self, self.cloud)
            self.spotlight.show(moment.pointed, self.view)
        self._selection.groups = []
        if (index := moment.selected) is None:
            return
        theme = self.theme
        marks = [Mark("o", 20, None, theme.paper, 5), Mark("o", 20, None, theme.accent, 2.5)]
        if index not in self.cloud.shown:
            marks.insert(0, theme.mark(self.plane.split.y[index], 8, 1))
        self._selection.groups = [(self.plane.xy[:, [index]].T, mark) for mark in marks]

    def can_show(self, limits: Limits) -> bool:
        """Zooming ends where floats run out of digits, and where the data is a speck."""
        finest = 1e-11 * np.abs(limits).reshape(2, 2).max(axis=1)
        lengths, extent = np.array([limits.width, limits.height]), self.plane.extent
        shares = lengths / (extent.width, extent.height)
        return bool((lengths > finest).all() and 1e-14 < shares.min() < 50)

    def row_at(self, x: float, y: float) -> int | None:
        """The index of the drawn row nearest to a pixel, if any is near."""
        cloud, point, box = self.cloud, self.ax.figure.dpi / 72, self.ax.bbox
        rows = cloud.shown
        if cloud.is_large:
            across, up = int(x - box.x0) // self._cell, int(y - box.y0) // self._cell
            cells = int(_REACH * point) // self._cell
            near = cloud.dots.binned(self.raster).owners[
                max(up - cells, 0) : up + cells + 1, max(across - cells, 0) : across + cells + 1
            ]
            rows = np.append(rows, near[near >= 0])
        gaps = np.hypot(*(self.ax.transData.transform(self.plane.xy[:, rows].T) - (x, y)).T) / point
        # A marker wins over the dots around it.
        gaps[len(cloud.shown) :] += 2
        return int(rows[gaps.argmin()]) if gaps.min(initial=np.inf) <= _REACH else None


class StillMap(Map):
    """One that is the same at every step."""

    def depends_on(self, moment: Moment) -> Hashable:
        return moment.selected


def label_notes(maps: list[Map]) -> list[Key]:
    """What the labels beside these maps' rows are."""
    if not maps or (cloud := maps[0].cloud).labels == "none":
        return []
    is_few = len(cloud.shown) <= ALL_UP_TO
    if cloud.labels == "rows":
        return [Key("labels: row numbers" if is_few else "labels: outer rows; zoom in for more")]
    if any(each.has_weights for each in maps):
        return [Key("labels: weights" if is_few else "labels: largest weights; zoom in for more")]
    return [Key("no labels: these rows have no weights")]
