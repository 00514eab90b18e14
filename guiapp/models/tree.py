"""A fitted decision tree as plain arrays, whichever grower made it."""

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
    means: Floats  # (nodes, targets), of the training rows that reach each node
    weight: Floats  # of those rows
    native: Any = None  # scikit-learn's tree, which routes rows faster than NumPy can

    @property
    def shares(self) -> Floats:
        """(nodes, classes). A class's target is 1 or 0, so its mean is its share."""
        return self.means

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

    def mean_upwards(self, values: Floats) -> Floats:
        """Each node's mean, over its training rows, of its leaves' (nodes, columns) values."""
        weight = self.weight[:, None]
        return self.sum_upwards(values * weight) / np.where(weight, weight, 1)

    def branch(self, node: int) -> range:
        """This node and all below it."""
        last = node
        while self.right[last] != LEAF:
            last = self.right[last]
        return range(node, last + 1)

    def passes(self, node: int, leaves: Ints) -> Bools:
        """Which of the rows that reach these leaves go through this node."""
        below = self.branch(node)
        return (below.start <= leaves) & (leaves < below.stop)

    def path_to(self, node: int) -> Ints:
        """The nodes from the root down to this one."""
        path = [0]
        while (here := path[-1]) != node:
            path.append(self.right[here] if node >= self.right[here] else self.left[here])
        return np.array(path)

    def impurity_falls(self, feature_count: int) -> Floats:
        """How far each feature's splits lower the Gini impurity, or the mean squared error."""
        splits = np.flatnonzero(self.left != LEAF)
        left, right, weight = self.left[splits], self.right[splits], self.weight
        gaps = self.means[left] - self.means[right]
        sizes = weight[left] / weight[0] * weight[right] / weight[splits]
        falls = sizes * np.einsum("ij,ij->i", gaps, gaps)
        return np.bincount(self.feature[splits], falls, feature_count).astype(np.float64)

    def importances(self, feature_count: int) -> Floats:
        """Each feature's share of the fall in impurity; zeros if there is none."""
        if self.leaf_count == 2 and self.means[1, 0] != self.means[2, 0]:
            return np.bincount(self.feature[:1], minlength=feature_count).astype(np.float64)
        falls = self.impurity_falls(feature_count)
        return falls / (falls.sum() or 1)
