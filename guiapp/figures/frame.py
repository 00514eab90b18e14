"""Geometry: boxes of pixels, axes, and the mapping between data and pixels."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from guiapp.data.dataset import Floats
from guiapp.data.projection import Limits
from guiapp.words import to_step


class Box(NamedTuple):
    """Pixels, measured from the bottom left as matplotlib does."""

    left: int
    bottom: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def top(self) -> int:
        return self.bottom + self.height

    @property
    def edges(self) -> tuple[int, int, int, int]:
        return self.left, self.right, self.bottom, self.top

    def inset(self, left: float = 0, right: float = 0, bottom: float = 0, top: float = 0) -> "Box":
        width, height = self.width - round(left + right), self.height - round(bottom + top)
        return Box(
            self.left + round(left), self.bottom + round(bottom), max(width, 2), max(height, 2)
        )

    def part(self, left: float, right: float, bottom: float, top: float) -> "Box":
        """The part between these shares of its width and of its height."""
        w, h = self.width, self.height
        return self.inset(left * w, (1 - right) * w, bottom * h, (1 - top) * h)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Axis(NamedTuple):
    low: float
    high: float
    label: str = ""
    log: bool = False
    whole: bool = False  # ticks at whole numbers only
    names: tuple[str, ...] = ()  # of the ticks at 0, 1, 2 and so on

    @property
    def origin(self) -> float:
        """What the ticks count from, where their labels would differ only in the last digits."""
        length = self.high - self.low
        if self.log or abs(self.low) < 1e5 * length:
            return 0
        return round(self.low, -math.ceil(math.log10(length)) - 1)

    @property
    def title(self) -> str:
        if not self.origin:
            return self.label
        sign = "−" if self.origin > 0 else "+"
        return f"{self.label} {sign} {to_step(abs(self.origin), self.high - self.low)}"

    def share(self, value: Any) -> Any:
        """How far along the axis a value, or each of an array's, lies: from 0 to 1."""
        if self.log:
            return np.log(np.maximum(value, 1e-300) / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        if self.log:
            return self.low * math.pow(self.high / self.low, share)
        return self.low + share * (self.high - self.low)


@lru_cache(maxsize=256)
def ticks(axis: Axis, most: int) -> tuple[tuple[float, str], ...]:
    """About `most` round values within the axis, and their labels."""
    if axis.names:
        every = math.ceil(len(axis.names) / most)
        found = [(float(value), name) for value, name in enumerate(axis.names)][::every]
    elif axis.log:
        found = [(value, to_step(value, value)) for value in _log_values(axis, most)]
    else:
        least = 1 if axis.whole else 2  # one tick alone gives no scale
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=axis.whole, min_n_ticks=least)
        origin = axis.origin
        values = np.asarray(locator.tick_values(axis.low - origin, axis.high - origin)).tolist()
        found = [(origin + value, to_step(value, values[1] - values[0])) for value in values]
    return tuple(tick for tick in found if -1e-9 <= axis.share(tick[0]) <= 1 + 1e-9)


def _log_values(axis: Axis, most: int) -> list[float]:
    first, last = math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high))
    decades = math.log10(axis.high / axis.low)
    every = max(1, math.ceil(decades / most))
    digits = (1, 2, 5) if 3 * decades <= most + 1 else (1,)
    powers = (power for power in range(first, last + 1) if power % every == 0)
    return [digit * 10.0**power for power in powers for digit in digits]


def span(values: ArrayLike, label: str = "", least: float = 0.02, most: float = math.inf) -> Axis:
    """An axis that holds the values, is at least `least` long and ends just past `most`."""
    numbers = np.asarray(values, np.float64)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0, 1)
    margin = max(0.08 * (high - low), (least - (high - low)) / 2)
    excess = max(0, high + margin - most - 0.04 * (high - low + 2 * margin))
    return Axis(low - margin, high + margin - excess, label)


def steps_axis(first: int, last: int, label: str) -> Axis:
    margin = max(0.03 * (last - first), 0.3)
    return Axis(first - margin, last + margin, label, whole=True)


class Frame(NamedTuple):
    box: Box
    x: Axis
    y: Axis

    @classmethod
    def bare(cls, box: Box) -> "Frame":
        """One whose data are its pixels."""
        return cls(box, Axis(box.left, box.right), Axis(box.bottom, box.top))

    @property
    def limits(self) -> Limits:
        return Limits(self.x.low, self.x.high, self.y.low, self.y.high)

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """(points, 2); either coordinate may be one number."""
        across, up = self.x.share(np.asarray(x)), self.y.share(np.asarray(y))
        points = np.empty((max(across.size, up.size) if across.size and up.size else 0, 2))
        points[:, 0] = across * self.box.width + self.box.left
        points[:, 1] = up * self.box.height + self.box.bottom
        return points

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """`pixels` for one point, without the cost of arrays."""
        box = self.box
        return box.left + self.x.share(x) * box.width, box.bottom + self.y.share(y) * box.height

    def panned(self, across: float, up: float) -> Limits:
        """The limits after the picture is dragged by this many pixels."""
        box = self.box
        left, bottom = self.data(box.left - across, box.bottom - up)
        right, top = self.data(box.right - across, box.top - up)
        return Limits(left, right, bottom, top)

    def zoomed(self, x: float, y: float, factor: float) -> Limits:
        """Limits `factor` times as wide, with the data at this pixel staying there."""
        fixed = np.repeat(self.data(x, y), 2)
        return Limits(*(fixed + (np.array(self.limits) - fixed) * factor).tolist())

    def data(self, x: float, y: float) -> tuple[float, float]:
        box = self.box
        return self.x.value((x - box.left) / box.width), self.y.value((y - box.bottom) / box.height)
