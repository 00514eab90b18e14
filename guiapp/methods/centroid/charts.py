"""The charts under the centroid maps."""

import math
from collections.abc import Iterable

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.projection import Limits
from guiapp.figures.frame import Axis, span, steps_axis
from guiapp.figures.legend import Key
from guiapp.figures.lettering import width_of
from guiapp.figures.maps import Cloud
from guiapp.figures.panel import Moment, Plot, StepPlot
from guiapp.figures.pen import Pen
from guiapp.figures.theme import DASHED, Mark, Stroke, Theme, faded, rgba
from guiapp.methods.centroid.trace import BINS, BINS_TO_LIMIT, PruneTrace
from guiapp.words import capital, number

# A pass's transition. Until the first of these, the rows outside are only ringed.
FADE, GLIDE, TIGHTEN = (0.25, 0.48), (0.5, 0.76), (0.76, 1.0)
INITIAL = Mark("o", 9, rgba("#000000"), rgba("#ffffff"))


def so_far(values: Floats, step: float) -> Floats:
    """The values of each step up to this one, which may lie between two."""
    whole = math.floor(step)
    if whole == step:
        return values[: whole + 1]
    between = values[whole] + (values[whole + 1] - values[whole]) * (step - whole)
    return np.concatenate([values[: whole + 1], between[None]])


def centroid_size(size: float, classes: int) -> float:
    """Smaller where many would cover the rows."""
    return size * min(1, math.pow(6 / classes, 0.3))


def draw_path(pen: Pen, paths: Floats, size: float, codes: Iterable[int]) -> None:
    """These classes' centroids, at the end of their way through (steps, 2, classes)."""
    theme, size = pen.theme, centroid_size(size, paths.shape[2])
    for code in codes:
        x, y = paths.T[code]
        if len(x) > 1:
            pen.line(x, y, Stroke(theme.ink, 1.4))
        mark = theme.mark(code, size, 1)
        pen.mark(x[-1], y[-1], mark._replace(edge=theme.paper, width=0.38 * size))
        pen.mark(x[-1], y[-1], mark._replace(edge=theme.ink, width=0.15 * size))


class DistancePlot(Plot):
    """Each class's distances as shares of its own limit, which is true in any dimension."""

    name = "distances"
    animated = True

    def __init__(self, trace: PruneTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace = trace
        self._limit = Stroke(theme.ink, 1.6)
        self._overflows = any(step.histogram[:, -1].any() for step in trace.steps)
        self._word = "radius" if trace.settings.rule == "radius" else "limit"

    def title(self, step: int) -> str:
        return "Distance from the centroid"

    def keys(self, step: int) -> list[Key]:
        limits = [state.boundary.limit for state in self.trace.steps[step].states]
        if len(set(limits)) == 1:
            values = number(limits[0])
        elif len(limits) <= 3:
            values = " · ".join(map(number, limits))
        else:
            values = f"{number(min(limits))} to {number(max(limits))}"
        keys = [Key(f"{self._word} now {values}", self._limit)]
        return keys + [Key("last bar: all beyond")] * self._overflows

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        most = max(step.histogram.max() for step in self.trace.steps)
        across = Axis(0, BINS / BINS_TO_LIMIT, f"distance ÷ the class's {self._word}")
        return across, Axis(0.6, max(1.5 * most, 12), "rows", log=True)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        # Until the centroid has moved, the rows that this pass removes are still counted.
        step = moment.step if moment.progress > GLIDE[1] else max(moment.step - 1, 0)
        *classes, removed = np.maximum(self.trace.steps[step].histogram, 0.1).repeat(2, axis=1)
        x = (np.arange(BINS + 1) / BINS_TO_LIMIT).repeat(2)[1:-1]
        if removed.max() >= 1:
            pen.band(x, 0.1, removed, pen.look.wash(self.theme.grey, 0.8))
        for code, counts in enumerate(classes):
            colour = self.theme.colour(code)
            if len(classes) <= 3:
                pen.band(x, 0.1, counts, faded(colour, 0.2))
            pen.line(x, counts, Stroke(colour, 1.5))
        pen.upright(1, self._limit)


class PassAccuracy(StepPlot):
    name = "accuracy"

    def __init__(self, trace: PruneTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.first, self.last = trace, 0, trace.last_step
        self._plain, self._pruned = Stroke(theme.muted, 1.4, DASHED), Stroke(theme.ink, 2)

    def title(self, step: int) -> str:
        return f"{capital(self.trace.split.scored_name)} {self.trace.split.score_name} by pass"

    def keys(self, step: int) -> list[Key]:
        plain, pruned = self.trace.scores[[0, step]]
        keys = [Key(f"plain {plain:.3f}", self._plain), Key(f"pruned {pruned:.3f}", self._pruned)]
        return keys[: 1 + self.trace.settings.optimize]

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        return steps_axis(0, self.last, "pass"), span(self.trace.scores, least=0.05, most=1)

    def draw_still(self, pen: Pen) -> None:
        accuracies = self.trace.scores
        pen.level(accuracies[0], self._plain)
        pen.line(np.arange(len(accuracies)), accuracies, self._pruned)
        if self.last <= 30:
            pen.marks(np.arange(len(accuracies)), accuracies, Mark("o", 6, self.theme.ink))

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        super().draw_step(pen, moment)
        pen.mark(moment.step, self.trace.scores[moment.step], Mark("o", 9, self.theme.accent))


class PathPlot(Plot):
    """The magnified inset: every centroid's path, drawn from one common start."""

    name = "paths"
    animated = True
    gridded = False

    def __init__(self, cloud: Cloud, paths: Floats) -> None:
        super().__init__(cloud.theme)
        self.plane, self._shifts = cloud.plane, paths - paths[0]
        if self.plane.is_strip:
            self._shifts[:, 1] = paths[:, 1]
        self._moved = np.flatnonzero((paths != paths[0]).any(axis=(0, 1))).tolist()

    def title(self, step: int) -> str:
        return "Centroid paths, magnified"

    def keys(self, step: int) -> list[Key]:
        return [Key("start", INITIAL), Key("shift by pass" if self._moved else "no centroid moves")]

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        extent, axes = self.plane.extent, []
        lengths = extent.width, extent.height
        for shifts, length, name in zip(
            self._shifts.swapaxes(0, 1), lengths, self.plane.names, strict=True
        ):
            label = name if self.plane.features else name.partition(" (")[0]
            room = 0.22 * np.ptp(shifts) or 0.002 * length
            axes.append(Axis(shifts.min() - room, shifts.max() + room, label))
        if self.plane.is_strip:
            labels = self.plane.split.dataset.classes
            axes[1] = Axis(-0.6, len(labels) - 0.4, names=labels)
        return axes[0], axes[1]

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        paths = so_far(self._shifts, max(moment.step - 1 + moment.phase(*GLIDE), 0))
        for code in self._moved:
            x, y = paths.T[code]
            pen.marks(x, y, self.theme.mark(code, 7, 1))
        x, y = paths[0]
        pen.marks(x, y, INITIAL._replace(size=9))
        draw_path(pen, paths, 11, self._moved)
        if self._moved:
            self._number_passes(pen, paths[: moment.step + (moment.progress >= GLIDE[1])])

    def _number_passes(self, pen: Pen, paths: Floats) -> None:
        """Each class's latest pass first; a number that would touch another is left out."""
        font, gap = pen.small, 10 * pen.scale
        pixels = np.array([pen.frame.pixels(x, y) for x, y in paths.T])  # (classes, steps, 2)
        codes, steps = np.nonzero((np.diff(pixels, axis=1) != 0).any(axis=2))
        latest = np.append(codes[1:] != codes[:-1], True)[: len(codes)]
        taken: list[tuple[float, float]] = []
        most = 60 if len(pixels) <= 3 else np.count_nonzero(latest)
        inner = pen.box.inset(*[font.size / 2] * 4)
        for index in np.lexsort((steps, ~latest))[:most].tolist():
            label = str(steps[index] + 1)
            half = width_of(label, font) / 2
            start, end = pixels[codes[index], steps[index] : steps[index] + 2]
            along = (end - start) / np.hypot(*(end - start))
            # Beside the path, not on it.
            x, y = end + np.array([-along[1] * (gap + half), along[0] * (gap + font.size / 2)])
            if not inner.holds(x, y):
                x, y = 2 * end - (x, y)
            if inner.holds(x, y) and all(
                abs(x - a) > 2 * half + 2 or abs(y - b) > 0.9 * font.size for a, b in taken
            ):
                taken.append((x, y))
                pen.text(x, y, label, align=0.5)
