"""The shapes that centroids make in a plane that shows every feature."""

from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from guiapp.data.dataset import Floats
from guiapp.data.projection import Plane
from guiapp.figures.frame import Frame
from guiapp.models.boundary import Boundary
from guiapp.models.distance import distances_from

_GRID = 64


class Territories(NamedTuple):
    areas: list[tuple[int, Floats, np.ndarray]]  # class, points, path codes
    border: Floats  # (2, points), with NaN between its pieces


def territories(plane: Plane, frame: Frame, centroids: Floats, metric: str) -> Territories:
    """Where each of the centroids, in the table's units, is the nearest."""
    x, y = (np.linspace(axis.low, axis.high, _GRID) for axis in (frame.x, frame.y))
    distances = _distances(plane, np.reshape(np.meshgrid(x, y), (2, -1)), centroids, metric)
    if metric == "euclidean":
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
        areas += [(code, *area) for area in zip(*contours.filled(0, np.inf), strict=True)]
        # The last class's border is made of the others' borders.
        if code != winners.max() and (lines := contours.lines(0)[0][0]) is not None:
            pieces += lines, np.full((1, 2), np.nan)
            owners += [code] * (len(lines) + 1)
    border = np.concatenate(pieces).T
    if len(centroids) > 2 and owners:
        # Both neighbours have each stretch, and dashes drawn twice would fill each other's gaps.
        rivals = _distances(plane, (border[:, 1:] + border[:, :-1]) / 2, centroids, metric)
        rivals[owners[1:], np.arange(rivals.shape[1])] = np.inf
        own = (rivals.argmin(axis=0) > owners[1:]) & ~np.isnan(rivals).any(axis=0)
        border[:, ~(np.append(own, False) | np.append(False, own))] = np.nan
    return Territories(areas, border)


def _distances(plane: Plane, xy: Floats, centroids: Floats, metric: str) -> Floats:
    """(centroids, points), for the (2, points) in the plane."""
    to_model = plane.split.to_model_units
    columns = np.ascontiguousarray(to_model(xy[np.argsort(plane.features)].T).T)
    return np.array([distances_from(centroid, columns, metric) for centroid in to_model(centroids)])


def outline(plane: Plane, boundary: Boundary) -> Floats:
    """A boundary's true shape, (2, points), relative to its centroid."""
    split = plane.split
    if plane.is_strip:
        rays = np.array([[-1.0, 1, 1, -1]])
    else:
        # Some of the rays meet the corners of a square or a diamond.
        angles = np.linspace(0, 2 * np.pi, 128, endpoint=False)
        rays = np.array([np.cos(angles), np.sin(angles)]).round(15)
    origin = split.to_table_units(np.zeros(len(rays)))
    sides = np.array([plane.extent.width, plane.extent.height])[np.argsort(plane.features)]
    far = split.to_model_units(origin + 100 * sides)
    if boundary.scaling is not None:
        # Aimed where the boundary is round or square, so that a thin one keeps its tips.
        matrix = np.diag(boundary.scaling) if boundary.scaling.ndim == 1 else boundary.scaling
        if len(matrix) == len(rays) and matrix.any(axis=1).all():
            rays = np.linalg.solve(matrix, rays)
    # A feature that the rule ignores leaves the boundary open, and it runs out of sight.
    longest = np.linalg.norm(far) / np.linalg.norm(rays, axis=0)
    lengths = boundary.lengths(rays)
    reach = np.divide(boundary.limit, lengths, out=longest.copy(), where=lengths > 0)
    offsets = split.to_table_units((rays * np.minimum(reach, longest)).T) - origin
    if plane.is_strip:
        return np.array([offsets[:, 0], [-0.4, -0.4, 0.4, 0.4]])
    return offsets.T[list(plane.features)]
