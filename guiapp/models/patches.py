"""A tree's leaves as rectangles, for data with one or two features."""

from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.models.recoding import Recoder
from guiapp.models.tree import LEAF, Tree

_TWO_PLANES = np.tile([-np.inf, np.inf], (2, 2, 1))


class Patches(NamedTuple):
    bounds: Floats  # (leaves, 2 features, low and high), in the user's units
    votes: Floats  # (leaves, classes)

    @classmethod
    def of(cls, tree: Tree, recoder: Recoder, node_votes: Floats) -> "Patches":
        if tree.leaf_count == 2:
            return cls(stump_bounds(tree, recoder, tree.feature.item(0)), node_votes[1:])
        leaves = tree.left == LEAF
        return cls(node_bounds(tree, recoder)[leaves], node_votes[leaves])

    @classmethod
    def joined(cls, parts: list["Patches"]) -> "Patches":
        bounds = np.concatenate([part.bounds for part in parts])
        return cls(bounds, np.concatenate([part.votes for part in parts]))


def stump_bounds(tree: Tree, recoder: Recoder, axis: int) -> Floats:
    """Stumps come by the hundred, and one index is far quicker than an array of them."""
    bounds = _TWO_PLANES.copy()
    threshold = recoder.in_user_units(tree.feature, tree.threshold).item(0)
    bounds[0, axis, 1] = bounds[1, axis, 0] = threshold
    return bounds


def node_bounds(tree: Tree, recoder: Recoder) -> Floats:
    thresholds = recoder.in_user_units(tree.feature, tree.threshold)
    bounds = np.empty((len(tree.left), 2, 2))
    bounds[0] = -np.inf, np.inf
    for nodes in tree.splits_by_depth():
        left, right, feature = tree.left[nodes], tree.right[nodes], tree.feature[nodes]
        bounds[left] = bounds[right] = bounds[nodes]
        bounds[left, feature, 1] = bounds[right, feature, 0] = thresholds[nodes]
    return bounds
