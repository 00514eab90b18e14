"""The charts under the centroid maps."""

import math
from collections.abc import Hashable, Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path

from guiapp.data.dataset import Floats
from guiapp.figures.artists import Group, Points
from guiapp.figures.charts import Curve, StepChart, Steps, score_scale
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.levels import Level, baseline_level
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale, log_span, span
from guiapp.figures.theme import DASHED, Mark, Stroke, Theme, faded, rgba
from guiapp.methods.centroid.trace import BINS, BINS_TO_LIMIT, PruneTrace
from guiapp.words import capital, number, reading

# A pass's transition. Until the first of these, the rows outside are only ringed.
FADE, GLIDE, TIGHTEN = (0.25, 0.48), (0.5, 0.76), (0.76, 1.0)
CROWD = 12  # with more classes, small marks would only cover each other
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


def joined(lines: Iterable[Floats]) -> Floats:
    """Several (2, points) as one, with NaN between them."""
    gap = np.full((2, 1), np.nan)
    return np.hstack([gap, *(part for line in lines for part in (line, gap))])


def centroid_markers(
    theme: Theme, places: Floats, size: float, codes: Iterable[int]
) -> list[Group]:
    """These classes' centroids, of the (2, classes)."""
    size, groups = centroid_size(size, places.shape[1]), []
    for code in codes:
        place, mark = places[None, :, code], theme.mark(code, size, 1)
        groups.append((place, mark._replace(edge=theme.paper, width=0.38 * size)))
        groups.append((place, mark._replace(edge=theme.ink, width=0.15 * size)))
    return groups


class DistancePlot(Panel):
    """Each class's distances as shares of its own limit, which is true in any dimension."""

    name = "distances"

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
            values = ", ".join(map(number, limits))
        else:
            values = f"{number(min(limits))} to {number(max(limits))}"
        keys = [Key(f"{self._word} now", self._limit, f" {values}")]
        return [*keys, Key("last bar: all beyond")] if self._overflows else keys

    def scales(self) -> tuple[Scale, Scale]:
        most = max(step.histogram.max() for step in self.trace.steps)
        across = Scale(0, BINS / BINS_TO_LIMIT, f"distance ÷ the class's {self._word}")
        # From above 0.5, which would get a tick for half a row.
        return across, log_span(1, max(most, 10), "rows")._replace(low=0.6)

    def plot(self, ax: Axes) -> None:
        theme, classes = self.theme, range(self.trace.split.class_count)
        colours = [theme.colour(code) for code in classes]
        fills = [faded(each, 0.2 if len(classes) <= 3 else 0) for each in colours]
        faces, edges = [theme.wash(theme.grey, 0.8), *fills], [faded(theme.grey, 0), *colours]
        self._bars = self.add(PathCollection([], facecolors=faces, edgecolors=edges, lw=1.5))
        self._bars.set_animated(True)
        self.upright(1, self._limit)

    def depends_on(self, moment: Moment) -> int:
        """Until the centroid has moved, the rows that this pass removes are still counted."""
        return moment.step if moment.progress > GLIDE[1] else max(moment.step - 1, 0)

    def update(self, moment: Moment) -> None:
        histogram = self.trace.steps[self.depends_on(moment)].histogram
        *classes, removed = np.maximum(histogram, 0.1).repeat(2, axis=1)
        x = (np.arange(BINS + 1) / BINS_TO_LIMIT).repeat(2)[1:-1]
        x[[0, -1]] += -0.02, 0.02  # so that the outlines close out of sight
        x = np.concatenate([x[:1], x, x[-1:]])
        heights = (np.concatenate([[0.1], counts, [0.1]]) for counts in (removed, *classes))
        self._bars.set_paths([Path(np.column_stack([x, y])) for y in heights])


class PassScore(StepChart):
    def __init__(self, trace: PruneTrace, theme: Theme) -> None:
        split, scores, self._prunes = trace.split, trace.scores, trace.settings.optimize
        plain, dots = Stroke(theme.muted, 1.4, DASHED), 6 if trace.last_step <= 30 else 0
        super().__init__(
            theme,
            "accuracy",
            f"{capital(split.scored_name)} {split.score_name} by pass",
            Steps.counted(0, trace.last_step, "pass"),
            score_scale(scores, trace.baseline),
            curves=[Curve("pruned", scores, Stroke(theme.ink), dots=dots)],
            levels=[baseline_level(trace.baseline, theme), Level("", scores[0], plain)],
            more_keys=[Key("plain", plain, reading(scores[0]))],
        )

    def keys(self, step: int) -> list[Key]:
        pruned, plain = super().keys(step)
        return [plain, pruned] if self._prunes else [plain]


class PathPlot(Panel):
    """Every centroid's path, magnified, and drawn from one common start."""

    name = "paths"
    gridded = False

    def __init__(self, cloud: Cloud, paths: Floats) -> None:
        super().__init__(cloud.theme)
        self.plane, self._home, self._shifts = cloud.plane, cloud.home, paths - paths[0]
        if self.plane.is_strip:
            self._shifts[:, 1] = paths[:, 1]
        self._moved = np.flatnonzero((paths != paths[0]).any(axis=(0, 1))).tolist()

    def title(self, step: int) -> str:
        return "Centroid paths, magnified"

    def keys(self, step: int) -> list[Key]:
        return [Key("start", INITIAL), Key("shift by pass" if self._moved else "no centroid moves")]

    def scales(self) -> tuple[Scale, Scale]:
        across, up = self._scale(0, self._home.width), self._scale(1, self._home.height)
        if self.plane.is_strip:
            labels = self.plane.split.dataset.classes
            up = Scale(-0.6, len(labels) - 0.4, names=labels)
        return across, up

    def _scale(self, axis: int, length: float) -> Scale:
        shifts, name = self._shifts[:, axis], self.plane.names[axis]
        label = name if self.plane.features else name.partition(" (")[0]
        if self.hides_next:
            shifts = np.append(shifts, -shifts)  # so that the scale gives no direction away
        return span(shifts, label, least=1.35 * np.ptp(shifts) or 0.004 * length)

    def plot(self, ax: Axes) -> None:
        self._lines = self.moving_line(Stroke(self.theme.ink, 1.4))
        self._points = Points(ax, animated=True)
        self._numbers = self.labels(ha="center")

    def depends_on(self, moment: Moment) -> Hashable:
        return moment.step, moment.phase(*GLIDE)

    def update(self, moment: Moment) -> None:
        theme, glide = self.theme, moment.phase(*GLIDE)
        paths = so_far(self._shifts, max(moment.step - 1 + glide, 0))
        moved = self._moved
        if self.hides_next:
            moved = np.flatnonzero((paths != paths[0]).any(axis=(0, 1))).tolist()
        self._lines.set_data(*joined(paths.T[code] for code in moved))
        stops = moved if len(moved) <= CROWD else []
        self._points.groups = [
            *((paths[:, :, code], theme.mark(code, 7, 1)) for code in stops),
            (paths[0].T, INITIAL),
            *centroid_markers(theme, paths[-1], 11, moved),
        ]
        self._numbers.show(self._pass_numbers(paths if glide == 1 else paths[: moment.step]))

    def _pass_numbers(self, paths: Floats) -> list[tuple[float, float, str]]:
        """Each class's latest pass first; a number that would touch another is left out."""
        face, size = self.face, np.array(self.size)
        corner, per_point = self.ax.viewLim.p0, self.ax.viewLim.size / size
        places = (paths.transpose(2, 0, 1) - corner) / per_point  # (classes, steps, 2), in points
        codes, steps = np.nonzero((np.diff(places, axis=1) != 0).any(axis=2))
        latest = np.diff(codes, append=-1) != 0
        most = 60 if len(places) <= 3 else np.count_nonzero(latest)
        taken: list[Floats] = []
        numbers = []
        for index in np.lexsort((steps, ~latest))[:most].tolist():
            label = str(steps[index] + 1)
            half = np.array([face.width(label), face.size]) / 2
            start, end = places[codes[index], steps[index] : steps[index] + 2]
            along = (end - start) / np.hypot(*(end - start))
            beside = np.array([-along[1], along[0]]) * (10 + half)
            sides = [
                p
                for p in (end + beside, end - beside)
                if (abs(p - size / 2) < size / 2 - half).all()
            ]
            if sides and all((abs(sides[0] - other) > 2 * half).any() for other in taken):
                taken.append(sides[0])
                x, y = corner + sides[0] * per_point
                numbers.append((x, y, label))
        return numbers
