"""Charts whose horizontal axis is the step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike

from guiapp.data.dataset import Floats
from guiapp.figures.panel import Moment, Panel, band_outline
from guiapp.figures.scales import Scale, span
from guiapp.figures.text import literal
from guiapp.figures.theme import DOTTED, Colour, Mark, Stroke, faded


class Cursor:
    """An upright line, with a dot where it crosses each curve."""

    def __init__(self, panel: Panel) -> None:
        self._ends = panel.ax.get_ylim()
        dots = {"marker": "o", "markersize": 7, "markeredgewidth": 0, "markevery": slice(2, None)}
        self._line = panel.moving_line(Stroke(panel.theme.accent, 1.5), zorder=4, **dots)

    def move(self, x: float, values: Sequence[float]) -> None:
        self._line.set_data([x] * (2 + len(values)), [*self._ends, *values])


class StepChart(Panel):
    """Over the steps from `first` to `last`, with a cursor. A click jumps there.

    What is drawn with `curve` and `spread` ends at the cursor if it `hides_next`.
    """

    first: int
    last: int

    def values_at(self, step: int) -> list[float]:
        """Where the cursor crosses the curves."""
        return []

    def place_of(self, steps: ArrayLike) -> Floats:
        """Where these steps are on the horizontal axis, which must rise with them."""
        return np.asarray(steps)

    def plot(self, ax: Axes) -> None:
        self._cuts: list[Callable[[int], None]] = []
        self._cursor = Cursor(self)

    def curve(self, steps: ArrayLike, values: ArrayLike, look: Mark | Stroke) -> None:
        at, x, y = np.asarray(steps), self.place_of(steps), np.asarray(values)
        line = self.line(x, y, look, animated=self.hides_next)
        self._cuts.append(lambda step: line.set_data(x[at <= step], y[at <= step]))

    def spread(self, steps: ArrayLike, low: ArrayLike, high: ArrayLike, face: Colour) -> None:
        at, x = np.append(steps, np.flip(steps)), self.place_of(steps)
        outline, band = band_outline(x, low, high), self.band(x, low, high, face)
        band.set_animated(self.hides_next)

        def cut(step: int) -> None:
            so_far = outline[at <= step]
            band.set_visible(len(so_far) > 0)
            band.set_xy(so_far if len(so_far) else outline)

        self._cuts.append(cut)

    def reveal(self, first: int, artist: Artist) -> None:
        """If the chart hides what comes next, the artist is seen only from this step on."""
        artist.set_animated(self.hides_next)
        self._cuts.append(lambda step: artist.set_visible(step >= first))

    def update(self, moment: Moment) -> None:
        step, is_inside = moment.step, moment.step >= self.first
        values = self.values_at(step) if is_inside else []
        self._cursor.move(float(self.place_of(step)) if is_inside else np.nan, values)
        if self.hides_next:
            for cut in self._cuts:
                cut(step)

    def step_at(self, x: float, y: float, step: int) -> int | None:
        return min(max(round(x), self.first), self.last)


def score_scale(scores: ArrayLike, baseline: float) -> Scale:
    """It reaches the baseline too, unless that would flatten the curves."""
    own = span(scores, least=0.05, most=1)
    if own.low - baseline > own.high - own.low:
        return own
    return span(np.append(scores, baseline), least=0.05, most=1)


class Level(NamedTuple):
    """A score to compare with."""

    name: str
    score: float
    stroke: Stroke


def plot_baseline(panel: Panel, baseline: float, others: Sequence[Level] = ()) -> None:
    """Labelled lines for the score of always answering the commonest class, and for any others.

    One that is below the axis has only its label, with an arrow.
    """
    ax, face, muted = panel.ax, panel.face, panel.theme.muted
    width, height = panel.size
    to_points = ax.transScale + ax.transLimits + Affine2D().scale(width, height)
    curves = [to_points.transform(np.column_stack([each.x, each.y])) for each in panel.series()]
    levels = [Level("commonest class", baseline, Stroke(muted, 1.2, DOTTED)), *others]
    levels = sorted((each for each in levels if np.isfinite(each.score)), key=lambda e: e.score)
    low, high = ax.get_ylim()
    heights = [(each.score - low) / (high - low) * height for each in levels]
    curves += [np.array([(0, y), (width, y)]) for y in heights]
    taken: list[Bbox] = []
    for level, y in zip(levels, heights, strict=True):
        label = level.name if panel.hides_readings else f"{level.name} {level.score:.3f}"
        if y < 0:
            label = f"↓ {label}"
        else:
            panel.level(level.score, level.stroke).set_zorder(1.8)
        label = face.elide(label, width - 8)
        if box := _clearest_place(panel, face.width(label), max(y, 0), curves, taken):
            taken.append(box)
            ax.text(
                box.x0 / width,
                (box.y0 + box.y1) / 2 / height,
                literal(label),
                transform=ax.transAxes,
                va="center",
                color=muted,
                bbox={"facecolor": faded(panel.theme.paper, 0.85), "linewidth": 0, "pad": 0},
                zorder=1.9,  # over the levels, and under the curves
                **face.style,
            )


def _clearest_place(
    panel: Panel, length: float, y: float, curves: list[Floats], taken: list[Bbox]
) -> Bbox | None:
    """For a label by the line at this height: on no other label, and under the least curve."""
    (width, height), tall = panel.size, 1.15 * panel.face.size
    # A cursor at the first or last step stands in the margin.
    margin = min(0.11 * width, (width - length) / 2)
    places = [
        Bbox.from_bounds(left, bottom, length, tall)
        for bottom in ((y + 2, y - tall - 2) if y else (2, tall + 3, 2 * tall + 4))
        for left in (width - length - margin, margin, (width - length) / 2)
        if 0 <= bottom <= height - tall
    ]

    def covered(box: Bbox) -> int:
        across = np.linspace(box.x0, box.x1, 40)
        ups = np.array([np.interp(across, *curve.T) for curve in curves if len(curve)])
        return int(np.count_nonzero((box.y0 < ups) & (ups < box.y1)))

    free = [box for box in places if not box.padded(6, 0).count_overlaps(taken)]
    return min(free, key=covered, default=None)
