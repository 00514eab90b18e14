"""Any number of rows as a raster. A view is binned once; after that, a frame costs only pixels."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.projection import Plane
from guiapp.data.split import SAMPLE_ROWS
from guiapp.figures.frame import Frame

_CHUNK = 1 << 15  # rows at a time, which stay in the processor's cache


class Binned(NamedTuple):
    size: int  # of a cell, in pixels
    owners: Ints  # (cells up, cells across): the position of the row on top, or -1
    few: Ints | None  # the rows in view, if they are few enough to draw as markers


def cell_size(scale: float) -> int:
    return max(1, round(1.6 * scale))


def grid_shape(frame: Frame, size: int) -> tuple[int, int]:
    return -(-frame.box.height // size), -(-frame.box.width // size)


class Dots:
    """The rows at these positions. Where they share a cell, the last is on top."""

    def __init__(self, xy: Floats, positions: Ints) -> None:
        self._xy, self._positions = xy, positions
        self._last: tuple[object, Binned] | None = None

    def binned(self, frame: Frame, scale: float) -> Binned:
        size = cell_size(scale)
        view = frame.limits, frame.box.width, frame.box.height, size
        last = self._last
        if last is None or last[0] != view:
            self._last = last = view, self._bin(frame, size)
        return last[1]

    def _bin(self, frame: Frame, size: int) -> Binned:
        height, width = grid_shape(frame, size)
        limits = frame.limits
        per_unit = np.array([[frame.box.width / limits.width], [frame.box.height / limits.height]])
        per_unit /= size
        # A border one cell wide catches the rows that are out of view.
        corner = np.array([[limits.left], [limits.bottom]]) - 1 / per_unit
        beyond = np.array([[width + 1], [height + 1]])
        owners = np.full((height + 2, width + 2), -1)
        inside = np.zeros(owners.shape, bool)
        inside[1:-1, 1:-1] = True
        seen, count = [np.empty(0, np.intp)], 0
        for start in range(0, len(self._positions), _CHUNK):
            positions = self._positions[start : start + _CHUNK]
            places = self._xy[:, start : start + _CHUNK] - corner
            places *= per_unit
            across, up = places.clip(0, beyond, out=places).astype(np.intp)
            cells = up * (width + 2) + across
            owners.ravel()[cells] = positions
            if count <= SAMPLE_ROWS:
                seen.append(positions[inside.take(cells)])
                count += len(seen[-1])
        few = np.concatenate(seen) if count <= SAMPLE_ROWS else None
        return Binned(size, np.ascontiguousarray(owners[1:-1, 1:-1]), few)


# The scenes of one plane share them, so rounds that stream in do not bin the rows again.
_training: WeakKeyDictionary[Plane, Dots] = WeakKeyDictionary()


def training_dots(plane: Plane) -> Dots:
    if plane not in _training:
        split = plane.split
        if split.test_count:
            _training[plane] = Dots(plane.xy[:, split.train], np.arange(split.train_count))
        else:
            # Unsplit rows may be sorted by class, and then the last class would cover the others.
            order = np.random.default_rng(0).permutation(split.train_count)
            _training[plane] = Dots(plane.xy.take(order, axis=1), order)
    return _training[plane]
