"""Charts whose horizontal axis is the step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from guiapp.data.dataset import Floats
from guiapp.data.split import Split
from guiapp.figures.artists import Points
from guiapp.figures.legend import Key
from guiapp.figures.levels import Level, baseline_level, plot_levels
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale, span
from guiapp.figures.theme import DASHED, Colour, Mark, Stroke, Theme
from guiapp.words import reading


class Steps(NamedTuple):
    """A chart's horizontal axis."""

    first: int
    places: Floats  # of each step from the first on, rising
    scale: Scale

    @classmethod
    def counted(cls, first: int, last: int, label: str, planned: int | None = None) -> Self:
        """The axis reaches the `planned` step, so that it holds still while steps stream in."""
        end = planned or last
        margin = max(0.03 * (end - first), 0.3)
        scale = Scale(first - margin, end + margin, label, whole=True)
        return cls(first, np.arange(first, last + 1.0), scale)

    def place_of(self, step: int) -> float:
        return self.places.item(step - self.first) if step >= self.first else np.nan


class Curve(NamedTuple):
    label: str
    values: np.ndarray  # at each step
    stroke: Stroke
    written: Callable[[float], str] = reading  # a value, as the legend has it
    dots: float = 0  # the size of a marker at each step

    def note(self, index: int) -> str:
        """What follows its label. The index is negative before its first step."""
        return self.written(self.values.item(index)) if index >= 0 else ""


class Band(NamedTuple):
    low: Floats  # at each step
    high: Floats
    face: Colour
    middle: Floats | None = None  # a thin line within it


@dataclass(eq=False)
class StepChart(Panel):
    """The legend reads the curves off at a cursor, which a click moves.

    If it `hides_next`, the curves and the bands end there.
    """

    theme: Theme
    name: str
    heading: str
    steps: Steps
    up: Scale
    curves: Sequence[Curve] = ()
    bands: Sequence[Band] = ()
    levels: Sequence[Level] = ()
    more_keys: Sequence[Key] = ()

    def title(self, step: int) -> str:
        return self.heading

    def values_at(self, step: int) -> list[float]:
        """Where the cursor crosses the curves."""
        index = step - self.steps.first
        return [each.values.item(index) for each in self.curves] if index >= 0 else []

    def keys(self, step: int) -> list[Key]:
        index = step - self.steps.first
        keys = [Key(each.label, each.stroke, each.note(index)) for each in self.curves]
        return [*keys, *self.more_keys]

    def scales(self) -> tuple[Scale, Scale]:
        return self.steps.scale, self.up

    def plot(self, ax: Axes) -> None:
        self._cuts: list[Callable[[float], None]] = []
        for band in self.bands:
            self.plot_band(band)
        self.plot_beneath()
        for each in self.curves:
            line = self.plot_line(self.steps.places, each.values, each.stroke)
            line.set_label(each.label)
            if each.dots:
                line.set(marker="o", markersize=each.dots, markeredgewidth=0)
        plot_levels(self, self.levels)
        self._cursor = self.upright(np.nan, Stroke(self.theme.accent, 1.5), animated=True, zorder=4)
        self._crossings = Points(ax, animated=True, zorder=4)

    def plot_beneath(self) -> None:
        """What else a subclass shows, under the curves."""

    def plot_line(self, x: Floats, y: Floats, stroke: Stroke) -> Line2D:
        line = self.line(x, y, stroke, animated=self.hides_next)
        self._cuts.append(lambda end: line.set_data(x[x <= end], y[x <= end]))
        return line

    def plot_error_bars(self, x: Floats, low: Floats, high: Floats, stroke: Stroke) -> None:
        self.plot_line(x.repeat(3), np.column_stack([low, high, x * np.nan]).ravel(), stroke)

    def plot_band(self, band: Band) -> None:
        shape = self.band(self.steps.places, band.low, band.high, band.face)
        shape.set_animated(self.hides_next)
        outline = shape.get_xy()
        self._cuts.append(lambda end: shape.set_xy(outline[outline[:, 0] <= end]))
        if band.middle is not None:
            self.plot_line(self.steps.places, band.middle, Stroke(self.theme.muted, 1))

    def reveal(self, step: int, artist: Artist) -> None:
        """If the chart hides what comes next, the artist is seen only from this step on."""
        artist.set_animated(self.hides_next)
        self._cuts.append(lambda end: artist.set_visible(end >= self.steps.place_of(step)))

    def update(self, moment: Moment) -> None:
        x, values = self.steps.place_of(moment.step), self.values_at(moment.step)
        self._cursor.set_xdata([x, x])
        dots = np.array([(x, y) for y in values])
        self._crossings.groups = [(dots, Mark("o", 7, self.theme.accent))] if values else []
        if self.hides_next:
            for cut in self._cuts:
                cut(x)

    def step_at(self, x: float, y: float, step: int) -> int | None:
        places = self.steps.places
        gaps = np.log(places / x) if self.steps.scale.log else places - x
        return self.steps.first + int(np.abs(gaps).argmin())


def training_and_test(
    curves: Mapping[str, np.ndarray], measure: str, split: Split, theme: Theme
) -> list[Curve]:
    """Those of a trace's curves that end in this measure, such as "score"."""
    training = Curve("training", curves[f"train_{measure}"], Stroke(theme.muted, 1.4, DASHED))
    if not split.test_count:
        return [training]
    return [training, Curve("test", curves[f"test_{measure}"], Stroke(theme.ink))]


def score_scale(scores: ArrayLike, baseline: float) -> Scale:
    """It reaches the baseline too, unless that would flatten the curves."""
    own = span(scores, least=0.05, most=1)
    if own.low - baseline > own.high - own.low:
        return own
    return span(np.append(scores, baseline), least=0.05, most=1)


def score_chart(
    theme: Theme, name: str, heading: str, steps: Steps, curves: Sequence[Curve], baseline: float
) -> StepChart:
    up = score_scale([each.values for each in curves], baseline)
    levels = [baseline_level(baseline, theme)]
    return StepChart(theme, name, heading, steps, up, curves, levels=levels)
