"""Short texts beside a map's rows, placed where they cover the least."""

from collections.abc import Sequence

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.figures.panel import Panel
from guiapp.figures.theme import faded

ALL_UP_TO = 30  # rows in view
_IN_A_CROWD = 10  # how many get a label where there are more
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])


class PointLabels:
    def __init__(self, panel: Panel, xy: Floats, rows: Ints) -> None:
        """`xy` is (2, all rows), and `rows` are those that have a marker."""
        ax = panel.ax
        self._panel, self._size = panel, np.array(panel.size)
        self._corner, self._per_point = ax.viewLim.p0, ax.viewLim.size / self._size
        places = (xy[:, rows].T - self._corner) / self._per_point
        self.in_view = np.flatnonzero(((places >= 0) & (places <= self._size)).all(axis=1))
        self._places = places
        self._is_crowded = len(self.in_view) > ALL_UP_TO
        backing = {"facecolor": faded(panel.theme.paper, 0.8), "linewidth": 0, "pad": 0.5}
        self._labels = panel.labels(
            ha="center", zorder=4.5, bbox=backing if self._is_crowded else None
        )

    def outermost(self) -> Ints:
        """The places, among the rows, of those in view: the farthest from their middle first."""
        places = self._places[self.in_view]
        if not len(places):
            return self.in_view
        return self.in_view[np.argsort(-np.hypot(*(places - places.mean(axis=0)).T), kind="stable")]

    def first_of(self, ranked: Ints) -> Ints:
        """Those that get a label."""
        return ranked[:_IN_A_CROWD] if self._is_crowded else ranked

    def show(self, chosen: Ints, texts: Sequence[str], diameters: Floats) -> None:
        """Each goes on the side of its marker where it covers the least."""
        face, places = self._panel.face, self._places[chosen]
        middles, halves = list(places), [np.full(2, each / 2) for each in diameters]
        others, shown = self._places[self.in_view], []
        for place, text, diameter in zip(places, texts, diameters, strict=True):
            half = np.array([face.width(text), face.size]) / 2
            gaps = _SIDES / np.hypot(*_SIDES.T)[:, None] * (0.62 * diameter + 2)
            sides = place + gaps + _SIDES * half
            shared = half + np.array(halves) - abs(sides[:, None] - np.array(middles))
            covered = shared.clip(0).prod(axis=2).sum(axis=1)
            is_outside = (abs(sides - self._size / 2) > self._size / 2 - half).any(axis=1)
            hidden_rows = (abs(sides[:, None] - others) < half).all(axis=2).sum(axis=1)
            is_barred = is_outside | (shared[:, len(places) :] > 0).all(axis=2).any(axis=1)
            best = int(np.where(is_barred, np.inf, covered + hidden_rows).argmin())
            if is_barred[best] or covered[best] > half.prod():
                continue
            middles.append(sides[best])
            halves.append(half + 1)
            x, y = self._corner + sides[best] * self._per_point
            shown.append((x, y, text))
        self._labels.show(shown)
