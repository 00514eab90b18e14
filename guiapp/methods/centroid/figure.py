"""The Centroids figure, and its three maps."""

from functools import cache, lru_cache, partial

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.projection import Limits, Plane
from guiapp.data.wording import counted
from guiapp.figures.frame import Frame
from guiapp.figures.legend import Key
from guiapp.figures.maps import Cloud, Map
from guiapp.figures.panel import Moment
from guiapp.figures.pen import Pen
from guiapp.figures.scene import MAPS_FROM, THIRDS, Scene, row
from guiapp.figures.theme import DASHED, Mark, Stroke
from guiapp.methods.centroid import PruneSettings
from guiapp.methods.centroid.charts import (
    GLIDE,
    INITIAL,
    TIGHTEN,
    DistancePlot,
    PassAccuracy,
    PathPlot,
    centroid_size,
    draw_path,
    so_far,
)
from guiapp.methods.centroid.rows import PrunedRows
from guiapp.methods.centroid.shapes import Territories, outline, territories
from guiapp.methods.centroid.trace import PruneTrace
from guiapp.methods.centroid.wording import PruneWording
from guiapp.methods.settings import View
from guiapp.models.boundary import ellipse_limit
from guiapp.words import percent

MAP_PLACES = THIRDS


def scene(trace: PruneTrace, cloud: Cloud, _: View) -> Scene:
    theme, classes = cloud.theme, np.arange(trace.split.class_count)
    paths = np.array([cloud.plane.place(each, classes) for each in trace.centroids])
    if cloud.plane.is_exact and not cloud.plane.is_strip:
        cloud.home = _with_boundaries(trace, cloud.plane, paths[0])

    # With many classes, only those that lose rows have room for their share.
    noted = (trace.kept[-1] < trace.kept[0]) | (len(classes) <= 3 and trace.last_step > 0)

    def legend(step: int) -> list[Key]:
        lost = 1 - trace.kept[step] / trace.kept[0]
        wording = " ({} removed)" if len(classes) <= 3 else " (−{})"
        keys = cloud.keys(lambda k: wording.format(percent(lost[k])) if noted[k] else "")
        if trace.last_step:
            keys.append(Key("removed", Mark("o", 9, theme.grey)))
        if not cloud.plane.is_exact:
            keys.append(Key("misclassified", cloud.cross))
        return keys + cloud.notes("" if cloud.plane.is_exact else "crosses")

    maps = DataMap(cloud), InitialMap(trace, cloud, paths), PruningMap(trace, cloud, paths)
    charts = DistancePlot(trace, theme), PassAccuracy(trace, theme), PathPlot(cloud, paths)
    slots = row(maps, MAPS_FROM, 1) + row(charts, 0, MAPS_FROM)
    return Scene(
        slots, legend, PruneWording(trace).caption, trace.last_step, transition=2, dwell=0.7
    )


def _with_boundaries(trace: PruneTrace, plane: Plane, centroids: Floats) -> Limits:
    """Room for the first boundaries at the usual sigma, so the axes hold still as sigma moves."""
    usual, sigma = PruneSettings().sigma, trace.settings.sigma
    if trace.settings.rule == "ellipse":
        usual, sigma = ellipse_limit(usual, 2), ellipse_limit(sigma, 2)
    ratio = 1.04 * usual / sigma
    shapes = [
        outline(plane, state.boundary) * ratio + centre[:, None]
        for state, centre in zip(trace.steps[0].states, centroids.T, strict=True)
    ]
    points, (low, high) = np.hstack(shapes), np.reshape(plane.extent, (2, 2)).T
    spare = 0.3 * (high - low)
    low, high = (
        points.min(axis=1).clip(low - spare, low),
        points.max(axis=1).clip(high, high + spare),
    )
    return Limits(*np.column_stack([low, high]).ravel().tolist())


class DataMap(Map):
    name = "data"

    def title(self, step: int) -> str:
        return "Data"

    def keys(self, step: int) -> list[Key]:
        split = self.plane.split
        return [Key(f"{split.dataset.name}, {counted(split.train_count, 'training row')}")]

    def draw_still(self, pen: Pen) -> None:
        self.cloud.draw_all(pen)
        self.cloud.draw_test(pen)


class _CentroidMap(Map):
    def __init__(self, trace: PruneTrace, cloud: Cloud, paths: Floats) -> None:
        super().__init__(cloud)
        self.trace, self.paths = trace, paths  # (steps, 2, classes)
        self.before = Stroke(self.theme.muted, 1.4, DASHED)
        self.territories = lru_cache(maxsize=64)(self._territories)

    def _territories(self, frame: Frame, step: float) -> Territories:
        centroids = so_far(self.trace.centroids, step)[-1]
        return territories(self.plane, frame, centroids, self.trace)

    def shade(self, pen: Pen, step: float) -> None:
        if self.plane.is_exact:
            for code, points, codes in self.territories(pen.frame, step).areas:
                pen.outline(points, codes, pen.look.wash(self.theme.colour(code), 0.1))

    def draw_border(self, pen: Pen, step: float, stroke: Stroke) -> None:
        if self.plane.is_exact:
            x, y = self.territories(pen.frame, step).border
            pen.line(x, y, stroke)

    def draw_initial(self, pen: Pen, size: float) -> None:
        size = centroid_size(size, self.paths.shape[2])
        for code, (x, y) in enumerate(self.paths[0].T):
            shape = self.theme.mark(code).shape
            pen.mark(x, y, INITIAL._replace(shape=shape, size=size, width=size / 9))


class InitialMap(_CentroidMap):
    name = "initial"

    def title(self, step: int) -> str:
        return "Initial centroids"

    def keys(self, step: int) -> list[Key]:
        centroid = Key("centroid", INITIAL)
        return [centroid, Key("decision boundary", self.before)][: 1 + self.plane.is_exact]

    def draw_still(self, pen: Pen) -> None:
        self.shade(pen, 0)
        self.cloud.draw_all(pen, 0.7)
        self.cloud.draw_test(pen)
        self.draw_border(pen, 0, self.before)
        if not self.plane.is_exact:
            self.cloud.draw_predictions(pen, self.trace.steps[0].predictions)
        self.draw_initial(pen, 15)


class PruningMap(_CentroidMap):
    name = "pruning"
    animated = True

    def __init__(self, trace: PruneTrace, cloud: Cloud, paths: Floats) -> None:
        super().__init__(trace, cloud, paths)
        self._now = Stroke(self.theme.ink, 1.8)
        self._outline = cache(partial(outline, self.plane))
        self._rows = PrunedRows(trace, cloud)

    def title(self, step: int) -> str:
        if not self.trace.settings.optimize:
            return "Pruning is off"
        if not self.trace.last_step:
            return "Nothing to prune"
        return f"Pruning, pass {step} of {self.trace.last_step}" if step else "Before pruning"

    def keys(self, step: int) -> list[Key]:
        ring = Key("this pass", Mark("o", 10, self.theme.grey, self.theme.ink, 1.3))
        keys = [ring] if self.trace.last_step else []
        if self.plane.is_exact:
            keys += Key("before", self.before), Key("now", self._now)
        return keys

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        step, before = moment.step, max(moment.step - 1, 0)
        glide = before + (step - before) * moment.phase(*GLIDE)
        self.shade(pen, glide)
        self._rows.draw(pen, moment)
        self.cloud.draw_test(pen)
        self.draw_border(pen, 0, self.before)
        self.draw_border(pen, glide, self._now)
        if not self.plane.is_exact:
            self.cloud.draw_predictions(pen, self.trace.steps[int(glide)].predictions)
        elif self.trace.settings.optimize:
            self._draw_boundaries(pen, before, step, moment.phase(*TIGHTEN))
        self.draw_initial(pen, 8)
        draw_path(pen, so_far(self.paths, glide), 13, range(self.paths.shape[2]))

    def _draw_boundaries(self, pen: Pen, before: int, step: int, share: float) -> None:
        for code in range(self.paths.shape[2]):
            old, new = (
                self._outline(self.trace.boundary(n, code)) + self.paths[n, :, code, None]
                for n in (before, step)
            )
            x, y = old + (new - old) * share
            pen.shape(
                x, y, None, Stroke(self.theme.colour(code), centroid_size(2.2, self.paths.shape[2]))
            )
