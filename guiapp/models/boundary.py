"""The three pruning rules: where a class's boundary lies, given the rows still kept."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, erfc

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.distance import NORMS, distances_from

RULES = ("radius", "box", "ellipse")
# A row that is on the boundary but for rounding stays.
_SLACK = 1 + 1e-9
# Directions with less than this share of the largest variance are rounding, not data.
_FLAT = 1e-12


@dataclass(frozen=True, eq=False)
class Boundary:
    """The points at most `limit` from `centroid`, by `metric`, after any `scaling`."""

    centroid: Floats
    limit: float
    metric: str
    scaling: Floats | None = None  # (features,) for a box, (rank, features) for an ellipse
    pinned: Ints | None = None  # features with no spread: any other value is infinitely far

    def distances(self, columns: Floats) -> Floats:
        if self.scaling is None:
            return distances_from(self.centroid, columns, self.metric)
        return self.lengths(columns - self.centroid[:, None])

    def lengths(self, offsets: Floats) -> Floats:
        """The distances of points that are given relative to the centroid."""
        if self.scaling is None:
            return NORMS[self.metric](offsets)
        is_box = self.scaling.ndim == 1
        lengths = NORMS[self.metric](
            offsets * self.scaling[:, None] if is_box else self.scaling @ offsets
        )
        if self.pinned is not None:
            lengths[offsets[self.pinned].any(axis=0)] = np.inf
        return lengths

    def excludes(self, distances: Floats) -> Bools:
        return distances > self.limit * _SLACK


def fit_boundary(
    columns: Floats, *, rule: str, sigma: float, metric: str, varied: Bools
) -> tuple[Boundary, Floats]:
    """The boundary of (features, rows), and each row's distance from its centroid.

    The box and the ellipse look only at the `varied` features.
    """
    # Measuring from a row makes a constant feature exactly 0, and keeps the digits of 1e9 + 0.1.
    offsets = columns - columns[:, :1]
    shift = offsets.mean(axis=1)
    offsets -= shift[:, None]
    centroid = columns[:, 0] + shift
    spread = np.sqrt(np.einsum("ij,ij->i", offsets, offsets) / offsets.shape[1])

    if rule == "radius" and metric not in NORMS:
        radius = distances_from(centroid, (centroid + sigma * spread)[:, None], metric)[0]
        boundary = Boundary(centroid, radius, metric)
        return boundary, boundary.distances(columns)
    if rule == "radius":
        boundary = Boundary(centroid, NORMS[metric](sigma * spread[:, None])[0], metric)
    else:
        scaling = np.divide(1, spread, out=np.zeros_like(spread), where=varied & (spread > 0))
        pinned = np.flatnonzero(varied & (spread == 0))
        if rule == "box":
            boundary = Boundary(centroid, sigma, "chebyshev", scaling, pinned)
        else:
            whitening = _whitening(offsets * scaling[:, None]) * scaling
            limit = ellipse_limit(sigma, len(whitening))
            boundary = Boundary(centroid, limit, "euclidean", whitening, pinned)
    return boundary, boundary.lengths(offsets)


def varied_features(columns: Floats) -> Bools:
    """Which features have more than two values."""
    return np.array([((each > each.min()) & (each < each.max())).any() for each in columns])


def _whitening(scaled: Floats) -> Floats:
    variances, directions = np.linalg.eigh(scaled @ scaled.T / scaled.shape[1])
    real = variances > _FLAT * variances[-1]
    whitening: Floats = (directions[:, real] / np.sqrt(variances[real])).T
    return whitening


def ellipse_limit(sigma: float, rank: int) -> float:
    """The Mahalanobis distance that covers as much as plus or minus sigma does on a line."""
    return float(np.sqrt(chdtri(max(rank, 1), erfc(sigma / np.sqrt(2)))))
