"""Charts whose horizontal axis is the step."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from guiapp.data.dataset import Floats
from guiapp.figures.panel import Moment, Panel, band_outline
from guiapp.figures.scales import Scale, span
from guiapp.figures.theme import DOTTED, Colour, Mark, Stroke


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


def plot_baseline(panel: Panel, baseline: float) -> None:
    """The score of always answering the commonest class: a line, or a pointer if it is below."""
    ax, theme, face = panel.ax, panel.theme, panel.face
    low, high = ax.get_ylim()
    label, share = f"commonest class {baseline:.3f}", (baseline - low) / (high - low)
    if share < 0:
        label, share = f"↓ {label}", 0
    else:
        panel.level(baseline, Stroke(theme.muted, 1.2, DOTTED))
    width, height = panel.size
    above = (1 - share) * height > 1.2 * face.line
    ax.text(
        0.5,
        share + (2 if above else -3) / height,
        face.fit(label, width - 8),
        transform=ax.transAxes,
        ha="center",
        va="bottom" if above else "top",
        color=theme.muted,
        bbox={"facecolor": theme.wash(theme.paper, 0), "linewidth": 0, "pad": 0},
        zorder=1.9,  # over other levels, and under the curves
        **face.style,
    )
