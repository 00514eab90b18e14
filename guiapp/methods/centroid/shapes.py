"""The shapes that centroids make in a plane that shows every feature."""

from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from guiapp.data.dataset import Floats
from guiapp.data.projection import Limits, Plane
from guiapp.methods.centroid.trace import PruneTrace
from guiapp.models.boundary import Boundary

_GRID = 64


class Area(NamedTuple):
    code: int
    points: Floats
    path_codes: np.ndarray


class Territories(NamedTuple):
    areas: list[Area]
    border: Floats  # (2, points), with NaN between its pieces


def territories(plane: Plane, view: Limits, centroids: Floats, trace: PruneTrace) -> Territories:
    """Where each of the centroids, in the table's units, is the nearest."""
    x, y = np.linspace(view.left, view.right, _GRID), np.linspace(view.bottom, view.top, _GRID)
    distances = _distances(plane, np.reshape(np.meshgrid(x, y), (2, -1)), centroids, trace)
    if trace.settings.metric == "euclidean":
        distances **= 2  # their differences are then linear, so the contours are exact
    # Whole areas can tie under the other metrics, and there the first class wins.
    distances += 1e-10 * distances.max() * np.arange(len(centroids))[:, None]

    winners, best = distances.argmin(axis=0), distances.min(axis=0)
    second = np.where(np.arange(len(centroids))[:, None] == winners, np.inf, distances).min(axis=0)
    areas, pieces, owners = [], [np.empty((0, 2))], []
    for code in np.unique(winners).tolist():
        won, lead = np.flatnonzero(winners == code), best - distances[code]
        lead[won] = second[won] - best[won]
        # Only the cells round its territory, which is little of the grid if classes are many.
        up, across = (
            slice(max(each.min() - 1, 0), each.max() + 2) for each in np.divmod(won, _GRID)
        )
        contours = contour_generator(
            x[across],
            y[up],
            lead.reshape(_GRID, _GRID)[up, across],
            line_type="ChunkCombinedNan",
            fill_type="OuterCode",
        )
        areas += [Area(code, *area) for area in zip(*contours.filled(0, np.inf), strict=True)]
        # The last class's border is made of the others' borders.
        if code != winners.max() and (lines := contours.lines(0)[0][0]) is not None:
            pieces += lines, np.full((1, 2), np.nan)
            owners += [code] * (len(lines) + 1)
    border = np.concatenate(pieces).T
    if len(centroids) > 2 and owners:
        # Both neighbours have each stretch, and dashes drawn twice would fill each other's gaps.
        middles = (border[:, 1:] + border[:, :-1]) / 2
        rivals = _distances(plane, np.nan_to_num(middles), centroids, trace)
        rivals[owners[1:], np.arange(rivals.shape[1])] = np.inf
        own = (rivals.argmin(axis=0) > owners[1:]) & ~np.isnan(middles[0])
        border[:, ~(np.append(own, False) | np.append(False, own))] = np.nan
    return Territories(areas, border)


def _distances(plane: Plane, xy: Floats, centroids: Floats, trace: PruneTrace) -> Floats:
    """(centroids, points), for the (2, points) in the plane."""
    return trace.distances(centroids, np.ascontiguousarray(xy[np.argsort(plane.features)]))


def outline(plane: Plane, boundary: Boundary) -> Floats:
    """A boundary's true shape, (2, points), relative to its centroid."""
    sides = np.array([plane.extent.width, plane.extent.height])[np.argsort(plane.features)]
    offsets = boundary.outline(sides)
    if plane.is_strip:
        return np.array([offsets[0, [0, 1, 1, 0]], [-0.4, -0.4, 0.4, 0.4]])
    return offsets[list(plane.features)]


def border_point(plane: Plane, boundary: Boundary) -> Floats:
    """Where c + sigma * s is, (2,), relative to the centroid."""
    assert boundary.border_point is not None
    offset = (boundary.border_point - boundary.centroid)[list(plane.features)]
    return np.append(offset, 0) if plane.is_strip else offset
