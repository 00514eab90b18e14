"""Any number of rows as a raster. A view is binned once; after that, a frame costs only pixels."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.projection import Limits, Plane
from guiapp.data.split import SAMPLE_ROWS, Split

_CHUNK = 1 << 15  # rows at a time, which stay in the processor's cache
_MOST_LIFTED = 1000  # rows of rare classes that lie on top; many more would hide the common class


class Binned(NamedTuple):
    owners: Ints  # (cells up, cells across): the index of the row on top, or -1
    few: Ints | None  # the rows in view, if they are few enough to draw as markers


class Raster(NamedTuple):
    """Equal cells that cover a view."""

    limits: Limits
    across: int
    up: int

    @classmethod
    def over(cls, view: Limits, width: int, height: int, cell: int) -> "Raster":
        """Cells of whole pixels, so the last may reach beyond the view."""
        across, up = -(-width // cell), -(-height // cell)
        right = view.left + view.width * across * cell / width
        top = view.bottom + view.height * up * cell / height
        return cls(Limits(view.left, right, view.bottom, top), across, up)

    @property
    def edges(self) -> tuple[Floats, Floats]:
        left, right, bottom, top = self.limits
        return np.linspace(left, right, self.across + 1), np.linspace(bottom, top, self.up + 1)


class Dots:
    """The rows at these indices. Where they share a cell, the last is on top."""

    def __init__(self, xy: Floats, indices: Ints) -> None:
        self._xy, self._indices = xy, indices
        self._last: tuple[Raster, Binned] | None = None

    def binned(self, raster: Raster) -> Binned:
        last = self._last
        if last is None or last[0] != raster:
            self._last = last = raster, self._bin(raster)
        return last[1]

    def _bin(self, raster: Raster) -> Binned:
        limits, width, height = raster
        per_unit = np.array([[width / limits.width], [height / limits.height]])
        # A border one cell wide catches the rows that are out of view.
        corner = np.array([[limits.left], [limits.bottom]]) - 1 / per_unit
        beyond = np.array([[width + 1], [height + 1]])
        owners = np.full((height + 2, width + 2), -1)
        inside = np.zeros(owners.shape, bool)
        inside[1:-1, 1:-1] = True
        seen, count = [np.empty(0, np.intp)], 0
        for start in range(0, len(self._indices), _CHUNK):
            indices = self._indices[start : start + _CHUNK]
            places = self._xy[:, start : start + _CHUNK] - corner
            places *= per_unit
            across, up = places.clip(0, beyond, out=places).astype(np.intp)
            cells = up * (width + 2) + across
            owners.ravel()[cells] = indices
            if count <= SAMPLE_ROWS:
                seen.append(indices[inside.take(cells)])
                count += len(seen[-1])
        few = np.concatenate(seen) if count <= SAMPLE_ROWS else None
        return Binned(np.ascontiguousarray(owners[1:-1, 1:-1]), few)


# The scenes of one plane share them, so rounds that stream in do not bin the rows again.
_training: WeakKeyDictionary[Plane, Dots] = WeakKeyDictionary()


def training_dots(plane: Plane) -> Dots:
    if plane not in _training:
        split = plane.split
        if split.test_count and not split.rare_classes.any():
            _training[plane] = Dots(plane.xy[:, split.train], np.arange(split.train_count))
        else:
            order = _drawing_order(split)
            _training[plane] = Dots(plane.xy.take(order, axis=1), order)
    return _training[plane]


def _drawing_order(split: Split) -> Ints:
    order = np.arange(split.train_count)
    if not split.test_count:
        # Unsplit rows may be sorted by class, and then the last class would cover the others.
        order = np.random.default_rng(0).permutation(order)
    lifted = np.flatnonzero(split.rare_classes[split.y[order]])[:_MOST_LIFTED]
    return np.append(np.delete(order, lifted), order[lifted])
