"""A fitted decision tree as plain arrays, whether it is our stump or one of scikit-learn's."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from guiapp.data.dataset import Bools, Floats, Ints

LEAF = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in depth-first order. A row goes left if its `feature` is at most the `threshold`."""

    feature: Ints
    threshold: Floats
    left: Ints  # LEAF at a leaf
    right: Ints
    shares: Floats  # (nodes, classes), each row summing to 1
    weight: Floats  # of the training rows that reach each node
    native: Any = None  # scikit-learn's tree, which routes rows faster than NumPy can

    @cached_property
    def predictions(self) -> Ints:
        """The class that each node would predict."""
        predictions: Ints = self.shares.argmax(axis=1)
        return predictions

    @property
    def leaf_count(self) -> int:
        return (len(self.left) + 1) // 2

    def leaves_of(self, recoded: Floats) -> Ints:
        """The leaf that each row reaches."""
        if self.leaf_count == 1:
            return np.zeros(len(recoded), np.intp)
        if self.leaf_count == 2:
            sides: Ints = np.add(self._goes_right(recoded), 1, dtype=np.intp)
            return sides
        leaves: Ints = self.native.apply(recoded)
        return leaves

    def _goes_right(self, recoded: Floats) -> Bools:
        right: Bools = recoded[:, self.feature[0]] > self.threshold[0]
        return right

    def gets_wrong(self, recoded: Floats, codes: Ints) -> Bools:
        if self.leaf_count != 2:
            return np.array(self.predictions.take(self.leaves_of(recoded)) != codes, bool)
        # Stumps are most of boosting's work, and bits are far quicker than indices.
        (_, left, right), goes_right = self.predictions.tolist(), self._goes_right(recoded)
        wrong: Bools = (goes_right * codes.dtype.type(left ^ right)) != (codes ^ left)
        return wrong

    def splits_by_depth(self) -> list[Ints]:
        """The nodes that have children, level by level from the root."""
        levels = []
        nodes: Ints = np.zeros(1, np.intp)
        while len(nodes := nodes[self.left[nodes] != LEAF]):
            levels.append(nodes)
            nodes = np.concatenate([self.left[nodes], self.right[nodes]])
        return levels

    def sum_upwards(self, values: Floats) -> Floats:
        """Gives each node the sum of its leaves' values, in place."""
        for nodes in reversed(self.splits_by_depth()):
            values[nodes] = values[self.left[nodes]] + values[self.right[nodes]]
        return values

    def importances(self, feature_count: int) -> Floats:
        """Each feature's share of the fall in Gini impurity; zeros if there is none."""
        if self.leaf_count == 2 and self.shares[1, 0] != self.shares[2, 0]:
            return np.bincount(self.feature[:1], minlength=feature_count).astype(np.float64)
        cost = self.weight * (1 - np.einsum("ij,ij->i", self.shares, self.shares))
        splits = np.flatnonzero(self.left != LEAF)
        fall = cost[splits] - cost[self.left[splits]] - cost[self.right[splits]]
        totals = np.bincount(self.feature[splits], fall.clip(0), feature_count)
        return totals / (totals.sum() or 1)
