"""Distances from a centre. Points come as columns, (features, points), which is faster."""

from collections.abc import Callable

import numpy as np
from sklearn.metrics import DistanceMetric

from guiapp.data.dataset import Floats, Ints

# The length of each column. Every other metric goes through scikit-learn.
NORMS: dict[str, Callable[[Floats], Floats]] = {
    "euclidean": lambda offsets: np.sqrt(np.einsum("ij,ij->j", offsets, offsets)),
    "manhattan": lambda offsets: np.abs(offsets).sum(axis=0),
    "chebyshev": lambda offsets: np.abs(offsets).max(axis=0),
}


def distances_from(centre: Floats, columns: Floats, metric: str) -> Floats:
    if metric in NORMS:
        return NORMS[metric](columns - centre[:, None])
    distances: Floats = DistanceMetric.get_metric(metric).pairwise(columns.T, centre[None])
    return distances[:, 0]


def nearest(centres: Floats, columns: Floats, metric: str) -> Ints:
    """For each point, the index of the nearest of the (centres, features); the first on a tie."""
    if metric != "euclidean":
        return first_largest(-np.array([distances_from(c, columns, metric) for c in centres]))
    # One matrix product ranks all centres. Measuring from one of them keeps it exact far from 0.
    others = centres - centres[0]
    closeness = others @ (columns - centres[0][:, None])
    return first_largest(closeness - (others**2).sum(axis=1, keepdims=True) / 2)


def first_largest(scores: Floats) -> Ints:
    """`argmax` over (classes, points), which NumPy does slowly when there are just two."""
    if len(scores) == 2:
        second_wins: Ints = (scores[1] > scores[0]).view(np.uint8)
        return second_wins
    largest: Ints = scores.argmax(axis=0)
    return largest
