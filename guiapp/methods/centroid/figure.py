"""The Centroids figure, and its three maps."""

from collections.abc import Hashable
from functools import cache, lru_cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.path import Path

from guiapp.data.dataset import Floats
from guiapp.data.projection import Limits, Plane
from guiapp.data.wording import counted
from guiapp.figures.artists import Group, Points
from guiapp.figures.cloud import Cloud
from guiapp.figures.confusion import Confusion
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map, StillMap
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.renderer import DIGIT_SPACE
from guiapp.figures.scene import MAPS_FROM, THIRDS, Scene, row
from guiapp.figures.theme import DASHED, Mark, Stroke, faded
from guiapp.methods.centroid import PruneSettings, PruneView
from guiapp.methods.centroid.charts import (
    CROWD,
    GLIDE,
    INITIAL,
    TIGHTEN,
    DistancePlot,
    PassScore,
    PathPlot,
    centroid_markers,
    centroid_size,
    joined,
    so_far,
)
from guiapp.methods.centroid.rows import PrunedRows
from guiapp.methods.centroid.shapes import Territories, border_point, outline, territories
from guiapp.methods.centroid.trace import PruneTrace
from guiapp.methods.centroid.wording import PruneWording
from guiapp.models.boundary import ellipse_limit

MAP_PLACES = THIRDS
_FAINT = 0.45  # the opacity of the boundary that a pass has left behind


def scene(trace: PruneTrace, cloud: Cloud, view: PruneView) -> Scene:
    theme, classes = cloud.theme, np.arange(trace.split.class_count)
    paths = np.array([cloud.plane.place(each, classes) for each in trace.centroids])
    if cloud.plane.is_exact and not cloud.plane.is_strip:
        cloud.home = _with_boundaries(trace, cloud, paths[0])

    maps = DataMap(cloud), InitialMap(trace, cloud, paths), PruningMap(trace, cloud, paths)
    charts: list[Panel] = [
        DistancePlot(trace, theme),
        PassScore(trace, theme),
        PathPlot(cloud, paths),
    ]
    height = MAPS_FROM
    if view.charts == "scores":
        charts, height = [PassScore(trace, theme), Confusion(trace, theme)], 0.48
    slots = (
        row(maps, 0, 1) if view.charts == "none" else row(maps, height, 1) + row(charts, 0, height)
    )
    legend = partial(_legend, trace, cloud, view.hide_next)
    caption = PruneWording(trace, view.hide_next).caption
    return Scene(theme, slots, legend, caption, trace.last_step, transition=2, dwell=0.7)


def _legend(trace: PruneTrace, cloud: Cloud, hides_next: bool, step: int) -> list[Key]:
    theme, is_few = cloud.theme, trace.split.class_count <= 3
    lost = 1 - trace.kept[step] / trace.kept[0]

    def share_removed(code: int) -> str:
        """With many classes, only those that lose rows have room for their share."""
        known = trace.kept[step if hides_next else -1, code]
        if known == trace.kept[0, code]:
            return " (0% removed)" if is_few and trace.last_step else ""
        # As wide at the start as at the end, so that the legend holds still.
        final = 1 - known / trace.kept[0, code]
        style = ".2%" if final < 0.01 else ".1%"
        share = format(lost[code], style)
        padding = DIGIT_SPACE * (len(format(final, style)) - len(share))
        return (f" ({share} removed)" if is_few else f" (−{share})") + padding

    keys = cloud.keys(share_removed)
    if trace.last_step:
        keys.append(Key("removed", Mark("o", 9, theme.grey)))
    if not cloud.plane.is_exact:
        return [*keys, Key("misclassified", cloud.cross), *cloud.notes("crosses")]
    if trace.last_step:
        keys.append(Key("old limit", Stroke(faded(theme.muted, _FAINT), 1.6)))
    if trace.settings.optimize:
        keys.append(Key("limit", Stroke(theme.muted, 2.2)))
    if _has_border_points(trace, cloud.plane):
        keys.append(Key("centroid + sigma × sd", Mark("X", 8, theme.muted)))
    return keys + cloud.notes("")


def _has_border_points(trace: PruneTrace, plane: Plane) -> bool:
    has_one = trace.settings.optimize and trace.settings.rule != "ellipse"
    return has_one and plane.is_exact and trace.split.class_count <= CROWD


def _with_boundaries(trace: PruneTrace, cloud: Cloud, centroids: Floats) -> Limits:
    """Room for the first boundaries at the usual sigma, so the axes hold still as sigma moves."""
    usual, sigma = PruneSettings().sigma, trace.settings.sigma
    if trace.settings.rule == "ellipse":
        usual, sigma = ellipse_limit(usual, 2), ellipse_limit(sigma, 2)
    ratio = 1.04 * usual / sigma
    shapes = [
        outline(cloud.plane, state.boundary) * ratio + centre[:, None]
        for state, centre in zip(trace.steps[0].states, centroids.T, strict=True)
    ]
    points, (low, high) = np.hstack(shapes), np.reshape(cloud.home, (2, 2)).T
    spare = 0.3 * (high - low)
    low, high = (
        points.min(axis=1).clip(low - spare, low),
        points.max(axis=1).clip(high, high + spare),
    )
    return Limits(*np.column_stack([low, high]).ravel().tolist())


class DataMap(StillMap):
    name = "data"

    def title(self, step: int) -> str:
        return "Data"

    def keys(self, step: int) -> list[Key]:
        split = self.plane.split
        return [Key(f"{split.dataset.name}, {counted(split.train_count, 'training row')}")]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self.plot_rows()
        Points(ax, self.cloud.test_rows())


class _CentroidMap(Map):
    def __init__(self, trace: PruneTrace, cloud: Cloud, paths: Floats) -> None:
        super().__init__(cloud)
        self.trace, self.paths = trace, paths  # (steps, 2, classes)
        self.before = Stroke(self.theme.muted, 1.4, DASHED)
        self._territories = lru_cache(maxsize=64)(self._find_territories)

    def _find_territories(self, view: Limits, step: float) -> Territories:
        centroids = so_far(self.trace.centroids, step)[-1]
        return territories(self.plane, view, centroids, self.trace)

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self.shading = self.add(PathCollection([], linewidths=0))

    def shade(self, step: float) -> None:
        areas, theme = self._territories(self.view, step).areas, self.theme
        self.shading.set_paths([Path(area.points, area.path_codes) for area in areas])
        self.shading.set_facecolor([theme.wash(theme.colour(area.code), 0.1) for area in areas])

    def border(self, step: float) -> Floats:
        return self._territories(self.view, step).border

    def plot_first_border(self) -> None:
        x, y = self.border(0)
        self.line(x, y, self.before)

    def initial_centroids(self, size: float) -> list[Group]:
        size = centroid_size(size, self.paths.shape[2])
        mark = INITIAL._replace(size=size, width=size / 9)
        return [
            (place[None], mark._replace(shape=self.theme.mark(code).shape))
            for code, place in enumerate(self.paths[0].T)
        ]


class InitialMap(_CentroidMap, StillMap):
    name = "initial"

    def title(self, step: int) -> str:
        return "Initial centroids"

    def keys(self, step: int) -> list[Key]:
        keys = [Key("centroid", INITIAL)]
        return [*keys, Key("decision boundary", self.before)] if self.plane.is_exact else keys

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self.plot_rows(0.7)
        on_top = self.cloud.test_rows()
        if self.plane.is_exact:
            self.shade(0)
            self.plot_first_border()
        else:
            on_top += self.cloud.mistakes(self.trace.steps[0].predictions)
        Points(ax, on_top + self.initial_centroids(15))


class PruningMap(_CentroidMap):
    name = "pruning"

    def __init__(self, trace: PruneTrace, cloud: Cloud, paths: Floats) -> None:
        super().__init__(trace, cloud, paths)
        self._now = Stroke(self.theme.ink, 1.8)
        self._rows = PrunedRows(trace, cloud)
        self._shape = cache(self._find_shape)

    def title(self, step: int) -> str:
        if not self.trace.settings.optimize:
            return "Pruning is off"
        if not self.trace.last_step:
            return "Nothing to prune"
        total = "" if self.hides_next else f" of {self.trace.last_step}"
        return f"Pruning, pass {step}{total}" if step else "Before pruning"

    def keys(self, step: int) -> list[Key]:
        ring = Key("just removed", Mark("o", 10, self.theme.grey, self.theme.ink, 1.3))
        keys = [ring] if self.trace.last_step else []
        if self.plane.is_exact:
            keys += Key("before", self.before), Key("now", self._now)
        return keys

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self.shading.set_animated(True)
        self._rows.plot(self)
        Points(ax, self.cloud.test_rows())
        if self.plane.is_exact:
            self.plot_first_border()
        self._border = self.moving_line(self._now)
        self.limits = self.add(LineCollection([], animated=True))
        self._paths = self.moving_line(Stroke(self.theme.ink, 1.4))
        self.markers = Points(ax, animated=True)

    def depends_on(self, moment: Moment) -> Hashable:
        return moment

    def update(self, moment: Moment) -> None:
        super().update(moment)
        step, before = moment.step, max(moment.step - 1, 0)
        glide = before + (step - before) * moment.phase(*GLIDE)
        self._rows.update(moment)
        under: list[Group] = []
        if not self.plane.is_exact:
            under = self.cloud.mistakes(self.trace.steps[int(glide)].predictions)
        else:
            self.shade(glide)
            self._border.set_data(*self.border(glide))
            if self.trace.settings.optimize:
                under = self._update_limits(before, step, moment.phase(*TIGHTEN))
        paths = so_far(self.paths, glide)
        self._paths.set_data(*joined(paths.T))
        current = centroid_markers(self.theme, paths[-1], 13, range(paths.shape[2]))
        self.markers.groups = under + self.initial_centroids(8) + current

    def _find_shape(self, step: int, code: int) -> Floats:
        """(points, 2): the closed outline, and then the border point."""
        boundary = self.trace.boundary(step, code)
        points = outline(self.plane, boundary)
        points = np.column_stack([points, points[:, 0], border_point(self.plane, boundary)])
        shape: Floats = points.T + self.paths[step, :, code]
        return shape

    def _update_limits(self, before: int, step: int, share: float) -> list[Group]:
        """The limit that removed this pass's rows stays, faintly. Returns the border points."""
        theme, classes = self.theme, self.paths.shape[2]
        lines, colours, widths, points = [], [], [], []
        for code in range(classes):
            old, colour = self._shape(before, code), theme.colour(code)
            now: Floats = old + (self._shape(step, code) - old) * share
            shapes = [(now, colour, 2.2)]
            if self.trace.kept[step, code] < self.trace.kept[before, code]:
                shapes.insert(0, (old, faded(colour, _FAINT), 1.6))
            for shape, shade, width in shapes:
                lines.append(shape[:-1])
                colours.append(shade)
                widths.append(centroid_size(width, classes))
                mark = Mark("X", centroid_size(5 * width, classes), shade, theme.paper, 0.8)
                points.append((shape[-1:], mark))
        self.limits.set_segments(lines)
        self.limits.set_color(colours)
        self.limits.set_linewidth(widths)
        return points if _has_border_points(self.trace, self.plane) else []
