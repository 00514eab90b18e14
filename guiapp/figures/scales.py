"""What an axis shows, as a value, so that it is redrawn only when that changes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis
from numpy.typing import ArrayLike

from guiapp.figures.names import elide_apart
from guiapp.figures.text import Formula, Typeface, literal


class Scale(NamedTuple):
    low: float
    high: float
    label: str = ""
    log: bool = False
    whole: bool = False  # ticks at whole numbers only; with names, none is shortened
    names: tuple[str, ...] = ()  # of the ticks at 0, 1, 2 and so on


def span(values: ArrayLike, label: str = "", least: float = 0.02, most: float = math.inf) -> Scale:
    """A scale that holds the values, is at least `least` long and ends just past `most`.

    Its ends are round, so that it holds still while the values change a little.
    """
    numbers = np.asarray(values, np.float64)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0, 1)
    margin = max(0.04 * (high - low), (least - (high - low)) / 2)
    step = 2.0 ** math.floor(math.log2((high - low + 2 * margin) / 5))
    low, high = math.floor((low - margin) / step) * step, math.ceil((high + margin) / step) * step
    return Scale(low, min(high, most + 0.04 * (high - low)), label)


def log_span(low: float, high: float, label: str = "") -> Scale:
    """As `span`, on a logarithmic scale."""
    ends = math.floor(math.log2(low / 1.15)), math.ceil(math.log2(high * 1.15))
    return Scale(2.0 ** ends[0], 2.0 ** ends[1], label, log=True)


class Ticks(NamedTuple):
    """A scale with as many ticks as suit its length on the page."""

    scale: Scale
    bins: int
    widest: float  # label, in points
    offset: str  # what matplotlib takes out of long labels

    def apply(self, axis: Axis, face: Typeface, room: float) -> None:
        locator, formatter = _ticker(self.scale, self.bins)
        axis.set_major_locator(locator)
        axis.set_major_formatter(formatter)
        axis.set_minor_locator(ticker.NullLocator())
        label = self.scale.label
        if self.offset and not isinstance(label, Formula):
            offset = f" ({self.offset})" if self.offset[0] in "+−" else f" (×{self.offset})"
            label = face.elide(label, room - face.width(offset)) + offset
        axis.label.set_text(face.fit(label, room))


@lru_cache(maxsize=256)
def ticks_up(scale: Scale, face: Typeface, length: float, room: float) -> Ticks:
    """For an upright axis of this length, with this much room for a name."""
    lines = length / face.line
    if scale.names:
        return _measured(_elided(scale, face, room), max(1, int(1.2 * lines)), face)[0]
    return _measured(scale, min(max(2, int(lines / 1.5)), 9), face)[0]


@lru_cache(maxsize=256)
def ticks_across(scale: Scale, face: Typeface, length: float) -> Ticks:
    """As many as fit without their labels touching."""
    if scale.names and scale.whole:
        pitch = max(map(face.width, scale.names)) + 0.4 * face.size
        room = length * len(scale.names) / (scale.high - scale.low)
        every = math.ceil(pitch * len(scale.names) / room)
        return _measured(scale, math.ceil(len(scale.names) / every), face)[0]
    if scale.names:
        bins = min(len(scale.names), max(1, int(length / (1.7 * face.size))))
        return _measured(_elided(scale, face, length / bins - face.size / 3), bins, face)[0]
    for bins in range(min(10, max(1, int(length / (3.4 * face.size)))), 0, -1):
        ticks, closest = _measured(scale, bins, face)
        if closest * length > 1.3 * ticks.widest + 0.5 * face.size:
            break
    return ticks


def _elided(scale: Scale, face: Typeface, room: float) -> Scale:
    short = elide_apart(scale.names, face, room)
    return scale._replace(names=tuple(short[name] for name in scale.names))


def _ticker(scale: Scale, bins: int) -> tuple[ticker.Locator, ticker.Formatter]:
    if scale.names:
        places = range(0, len(scale.names), math.ceil(len(scale.names) / bins))
        labels = [literal(scale.names[each]) for each in places]
        return ticker.FixedLocator(places), ticker.FixedFormatter(labels)
    if scale.log:
        digits = (1, 2, 5) if 3 * math.log10(scale.high / scale.low) <= bins + 1 else (1,)
        return ticker.LogLocator(subs=digits, numticks=bins + 2), ticker.StrMethodFormatter("{x:g}")
    least = 1 if scale.whole else 2  # one tick alone gives no scale
    formatter = ticker.ScalarFormatter(useOffset=True, useMathText=False, useLocale=False)
    formatter.set_powerlimits((-5, 7))
    steps = [1, 2, 5, 10]
    return ticker.MaxNLocator(bins, steps=steps, integer=scale.whole, min_n_ticks=least), formatter


def _measured(scale: Scale, bins: int, face: Typeface) -> tuple[Ticks, float]:
    """The ticks, and the least distance between two as a share of the axis."""
    locator, formatter = _ticker(scale, bins)
    low, high = sorted((scale.low, scale.high))
    formatter.create_dummy_axis()
    assert formatter.axis
    formatter.axis.set_view_interval(low, high)
    values = np.asarray(locator.tick_values(low, high), np.float64)
    labels = np.array(formatter.format_ticks(values.tolist()), object)
    seen = (low <= values) & (values <= high)
    along = np.log if scale.log else np.asarray
    closest = np.diff(along(values[seen])).min(initial=np.inf) / (along(high) - along(low))
    widest = max(map(face.width, labels[seen]), default=0)
    return Ticks(scale, bins, widest, formatter.get_offset()), closest
