"""The three pruning rules: where a class's boundary lies, given the rows still kept."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, erfc

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.distance import NORMS, distances_from, root_of_squares
from guiapp.models.whitening import Whitening, known_means, principal_axes

RULES = ("radius", "box", "ellipse")
# A row that is on the boundary but for rounding stays.
_SLACK = 1 + 1e-9
# Whitened spreads are about 1, so less than this is rounding.
_LEAST_WHITENED_SPREAD = 1e-6


@dataclass(frozen=True, eq=False)
class Boundary:
    """The points at most `limit` from `centroid`, by `metric`, after `whitening` and `scaling`.

    Every point that goes in or comes out is in the table's units.
    """

    centroid: Floats
    limit: float
    metric: str
    scaling: Floats | None = None  # (features,) for a box, (rank, features) for an ellipse
    pinned: Ints | None = None  # features with no spread: any other value is infinitely far
    whitening: Whitening | None = None
    border_point: Floats | None = None  # c + sigma * s: on a radius, and the corner of a box

    def distances(self, columns: Floats) -> Floats:
        """The distances of (features, points) from the centroid."""
        if self.scaling is None:
            return distances_from(self.centroid, columns, self.metric, self.whitening)
        return self.lengths(columns - self.centroid[:, None])

    def lengths(self, offsets: Floats) -> Floats:
        """The distances of points that are given relative to the centroid."""
        if self.metric not in NORMS:
            return self.distances(self.centroid[:, None] + offsets)
        return self._whitened_lengths(self._whiten(offsets))

    def excludes(self, distances: Floats) -> Bools:
        return distances > self.limit * _SLACK

    def outline(self, sides: Floats, corners: int = 128) -> Floats:
        """The shape on two features, (2, corners), or the ends on one, (1, 2), less the centroid.

        It is for the metrics in `NORMS`. Along a feature that the rule ignores the shape is open,
        and it ends a hundred of the map's `sides`, (features,), away.
        """
        if len(self.centroid) == 1:
            rays = np.array([[-1.0, 1]])
        else:
            # Some of the rays meet the corners of a square or a diamond.
            angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
            rays = np.array([np.cos(angles), np.sin(angles)]).round(15)
        # Aimed where the shape is round or square, so that a thin one keeps its tips.
        matrix = self._scale(self._whiten(np.diag(sides)))
        if len(matrix) == len(rays) and matrix.any(axis=1).all():
            rays = np.linalg.solve(matrix, rays)
        longest = 100 / root_of_squares(rays)
        rays = rays * sides[:, None]
        lengths = self.lengths(rays)
        reach = np.divide(self.limit, lengths, out=longest.copy(), where=lengths > 0)
        outline: Floats = rays * np.minimum(reach, longest)
        return outline

    def shares(self, row: Floats) -> Floats:
        """Each feature's part of a row's distance. None is negative, and they sum to it.

        A part is in proportion to the feature's offset times the distance's slope along it, or 0
        where that is negative. Under a metric that is not in `NORMS`, it is in proportion to the
        distance that the feature's offset makes alone.
        """
        distance = self.distances(row[:, None])[0]
        offset = np.nan_to_num(row - self.centroid)
        if np.isinf(distance):
            is_pinned = np.isin(np.arange(len(row)), self.pinned if self.pinned is not None else [])
            return np.where(is_pinned & (offset != 0), np.inf, 0)
        if self.metric in NORMS:
            parts = np.maximum(offset * self._slopes(row, distance), 0)
        else:
            parts = self.lengths(np.diag(offset))
        shares: Floats = distance * (parts / parts.sum()) if parts.any() else parts
        return shares

    def _slopes(self, row: Floats, distance: float) -> Floats:
        measured = self._scale(self._whiten((row - self.centroid)[:, None]))
        if self.metric == "euclidean":
            slopes = measured / (distance or 1)
        elif self.metric == "manhattan":
            slopes = np.sign(measured)
        else:
            slopes = np.where(np.abs(measured) == np.abs(measured).max(), np.sign(measured), 0)
        if self.scaling is not None:
            slopes = self.scaling.T @ slopes if self.scaling.ndim == 2 else self._scale(slopes)
        if self.whitening is not None:
            slopes = self.whitening.pull_back(slopes)
        return slopes[:, 0]

    def _whiten(self, offsets: Floats) -> Floats:
        return offsets if self.whitening is None else self.whitening.whiten_offsets(offsets)

    def _scale(self, offsets: Floats) -> Floats:
        if self.scaling is None:
            return offsets
        return offsets * self.scaling[:, None] if self.scaling.ndim == 1 else self.scaling @ offsets

    def _whitened_lengths(self, whitened: Floats) -> Floats:
        lengths = NORMS[self.metric](self._scale(whitened))
        if self.pinned is not None:
            lengths[whitened[self.pinned].any(axis=0)] = np.inf
        return lengths


def fit_boundary(
    columns: Floats,
    *,
    rule: str,
    sigma: float,
    metric: str,
    varied: Bools,
    whitening: Whitening | None = None,
) -> tuple[Boundary, Floats]:
    """The boundary of (features, rows), and each row's distance from its centroid.

    The box and the ellipse look only at the `varied` features. With a whitening there may be gaps.
    """
    rows = columns.shape[1]
    gaps = np.isnan(columns) if whitening is not None else np.False_
    # Measuring from a row makes a constant feature exactly 0, and keeps the digits of 1e9 + 0.1.
    start = columns[:, 0]
    if whitening is not None and gaps.any():
        start = np.fmin.reduce(columns, axis=1)
        start = np.where(np.isnan(start), whitening.origin, start)
    offsets: Floats = columns - start[:, None]
    shift = known_means(offsets) if gaps.any() else offsets.mean(axis=1)
    offsets -= shift[:, None]
    centroid = start + shift

    if whitening is None:
        spread = root_of_squares(offsets.T, rows)
        border = centroid + sigma * spread
    else:
        offsets = whitening.whiten_offsets(offsets)
        # A gap is no sign that the class is narrow.
        known = np.maximum(rows - gaps.sum(axis=1), 1)
        spread = np.maximum(root_of_squares(offsets.T, known), _LEAST_WHITENED_SPREAD)
        border = centroid + whitening.unwhiten_offsets(sigma * spread[:, None])[:, 0]

    if rule == "radius" and metric not in NORMS:
        radius = distances_from(centroid, border[:, None], metric, whitening)[0]
        boundary = Boundary(centroid, radius, metric, whitening=whitening, border_point=border)
        return boundary, boundary.distances(columns)
    if rule == "radius":
        radius = NORMS[metric](sigma * spread[:, None])[0]
        boundary = Boundary(centroid, radius, metric, whitening=whitening, border_point=border)
    else:
        scaling = np.divide(1, spread, out=np.zeros_like(spread), where=varied & (spread > 0))
        pinned = np.flatnonzero(varied & (spread == 0))
        limit, metric = sigma, "chebyshev"
        if rule == "ellipse":
            scaled = offsets * scaling[:, None]
            if gaps.any():
                scaled *= np.sqrt(rows / known)[:, None]
            variances, directions = principal_axes(scaled)
            scaling = (directions / np.sqrt(variances)).T * scaling
            limit, metric = ellipse_limit(sigma, len(variances)), "euclidean"
        boundary = Boundary(centroid, limit, metric, scaling, pinned, whitening, border)
    return boundary, boundary._whitened_lengths(offsets)


def varied_features(columns: Floats) -> Bools:
    """Which features have more than two values, gaps aside."""
    least, most = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
    varied: Bools = ((columns > least[:, None]) & (columns < most[:, None])).any(axis=1)
    return varied


def ellipse_limit(sigma: float, rank: int) -> float:
    """The Mahalanobis distance that covers as much as plus or minus sigma does on a line."""
    return float(np.sqrt(chdtri(max(rank, 1), erfc(sigma / np.sqrt(2)))))
