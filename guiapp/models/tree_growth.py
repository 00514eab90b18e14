"""A full tree in the order of its growth, and the gains that each split was chosen from."""

import heapq
from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.models.recoding import can_cut
from guiapp.models.tree import LEAF
from guiapp.models.tree_pruning import PruningPath


class GrowthPath(PruningPath):
    """Pruning that undoes one split at a time: an "alpha" counts the splits still to be made.

    The leaf whose split lowers the whole tree's impurity most is split first.
    """

    def __init__(self, path: PruningPath) -> None:
        self.recoder, self.tree = path.recoder, path.tree
        tree = self.tree
        costs = tree.weight * tree.native.impurity
        self.falls: Floats = costs - costs[tree.left] - costs[tree.right]  # at the splits
        falls, left, right = self.falls.tolist(), tree.left.tolist(), tree.right.tolist()
        order, waiting = [], [(0.0, 0)] if left[0] != LEAF else []
        while waiting:
            order.append(node := heapq.heappop(waiting)[1])
            for child in left[node], right[node]:
                if left[child] != LEAF:
                    heapq.heappush(waiting, (-falls[child], child))
        self.order: Ints = np.array(order, np.intp)
        self.alphas = np.arange(len(order) + 1.0)
        leaf_from = np.zeros(len(left))
        leaf_from[self.order] = self.alphas[:0:-1]
        self._collapse_from(leaf_from)


class Gains(NamedTuple):
    """Every cut of some rows, as (features, rows - 1). A cut lies between two neighbours."""

    values: Floats  # (features, rows), rising
    gains: Floats  # NaN between equal values


def gini_gains(X: Floats, recoded: Floats, codes: Ints, weights: Floats) -> Gains:
    """The rows' Gini impurity, less the weighted mean of the two sides'."""
    order = np.argsort(recoded.T, axis=1)
    total = weights.sum()
    left = weights[order].cumsum(axis=1)[:, :-1]
    left_squares, right_squares, squares = np.zeros(left.shape), np.zeros(left.shape), 0.0
    for code in np.unique(codes):
        own = np.where(codes == code, weights, 0)
        below = own[order].cumsum(axis=1)[:, :-1]
        left_squares += below**2
        right_squares += (own.sum() - below) ** 2
        squares += own.sum() ** 2
    gains = (left_squares / left + right_squares / (total - left) - squares / total) / total
    is_cut = can_cut(np.take_along_axis(recoded.T, order, axis=1))
    return Gains(np.take_along_axis(X.T, order, axis=1), np.where(is_cut, gains, np.nan))
