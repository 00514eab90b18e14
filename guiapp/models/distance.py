"""Distances from a centre. Points come as columns, (features, points), which is faster.

Centres and points are in the table's units. With a whitening, the points may have NaN for gaps.
"""

from collections.abc import Callable

import numpy as np
from sklearn.metrics import DistanceMetric

from guiapp.data.dataset import Floats, Ints
from guiapp.models.whitening import Whitening


def root_of_squares(offsets: Floats, divisor: Ints | int | None = None) -> Floats:
    """The root of each column's sum of squares, or of that sum over `divisor`."""
    squares = np.einsum("ij,ij->j", offsets, offsets)
    roots: Floats = np.sqrt(squares if divisor is None else squares / divisor)
    # Squares vanish or overflow long before the values do. `hypot` is safe, but slow.
    if not 1e-280 < squares.min(initial=1) <= squares.max(initial=1) < np.inf:
        unsafe = (squares <= 1e-280) | np.isinf(squares)
        divisors = np.broadcast_to(1 if divisor is None else divisor, len(roots))[unsafe]
        roots[unsafe] = np.hypot.reduce(offsets[:, unsafe], axis=0) / np.sqrt(divisors)
    return roots


# The length of each column. Every other metric goes through scikit-learn.
NORMS: dict[str, Callable[[Floats], Floats]] = {
    "euclidean": root_of_squares,
    "manhattan": lambda offsets: np.abs(offsets).sum(axis=0),
    "chebyshev": lambda offsets: np.abs(offsets).max(axis=0, initial=0),
}


def distances_from(
    centre: Floats, columns: Floats, metric: str, whitening: Whitening | None = None
) -> Floats:
    if whitening is not None:
        offsets = whitening.whiten_offsets(columns - centre[:, None])
        if metric in NORMS:
            return NORMS[metric](offsets)
        centre = whitening.to_whitened(centre[:, None])[:, 0]
        columns = centre[:, None] + offsets
    if metric in NORMS:
        return NORMS[metric](columns - centre[:, None])
    distances: Floats = DistanceMetric.get_metric(metric).pairwise(columns.T, centre[None])
    return distances[:, 0]


def distances_from_each(
    centres: Floats, columns: Floats, metric: str, whitening: Whitening | None = None
) -> Floats:
    """(centres, points), for the (centres, features)."""
    if whitening is not None and not np.isnan(columns).any():
        centres, columns = whitening.to_whitened(centres.T).T, whitening.to_whitened(columns)
        whitening = None
    return np.array([distances_from(centre, columns, metric, whitening) for centre in centres])


def nearest(
    centres: Floats, columns: Floats, metric: str, whitening: Whitening | None = None
) -> Ints:
    """For each point, the index of the nearest of the (centres, features); the first on a tie."""
    if whitening is not None:
        gappy = np.isnan(columns).any(axis=0)
        whitened = whitening.to_whitened(columns)
        winners = nearest(whitening.to_whitened(centres.T).T, whitened, metric)
        if gappy.any():
            distances = distances_from_each(centres, columns[:, gappy], metric, whitening)
            winners[gappy] = first_largest(-distances)
        return winners
    if metric != "euclidean":
        return first_largest(-distances_from_each(centres, columns, metric))
    # One matrix product ranks all centres. Measuring from one of them keeps it exact far from 0,
    # and a power of two keeps the products in range without rounding them.
    others = centres - centres[0]
    directions = np.ldexp(others, -np.frexp(np.abs(others).max())[1])
    closeness = directions @ (columns - centres[0][:, None])
    return first_largest(closeness - (directions * others).sum(axis=1, keepdims=True) / 2)


def first_largest(scores: Floats) -> Ints:
    """`argmax` over (classes, points), which NumPy does slowly when there are just two."""
    if len(scores) == 2:
        second_wins: Ints = (scores[1] > scores[0]).view(np.uint8)
        return second_wins
    largest: Ints = scores.argmax(axis=0)
    return largest
