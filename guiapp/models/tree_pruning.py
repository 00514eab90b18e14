"""Cost-complexity pruning: one full tree gives the pruned tree of every alpha."""

import heapq

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.models.explanation import Explanation, explain_path
from guiapp.models.growing import full_tree
from guiapp.models.recoding import Recoder
from guiapp.models.tree import LEAF, Tree


class PruningPath:
    """A full tree, and the range of alphas over which each of its nodes is a leaf.

    The tree at an alpha equals `DecisionTreeClassifier(ccp_alpha=alpha)` with the same seed
    and row weights.
    """

    def __init__(self, X: Floats, codes: Ints, seed: int, weights: Floats | None = None) -> None:
        self.recoder = Recoder().fit(X)
        self.tree = tree = full_tree(self.recoder.transform(X), codes, weights, seed)
        leaf_from, weakest = _weakest_links(tree)
        self.alphas: Floats = np.unique(np.clip([0, *weakest], 0, None))
        self._collapse_from(leaf_from)

    def _collapse_from(self, leaf_from: Floats) -> None:
        tree, self.leaf_from = self.tree, leaf_from
        self.leaf_until = np.full(len(tree.left), np.inf)
        for nodes in tree.splits_by_depth():
            until = np.minimum(self.leaf_from[nodes], self.leaf_until[nodes])
            self.leaf_until[tree.left[nodes]] = self.leaf_until[tree.right[nodes]] = until

    def leaves(self, alpha: float) -> Ints:
        """The nodes that are leaves at this alpha, in depth-first order."""
        return np.flatnonzero((self.leaf_from <= alpha) & (alpha < self.leaf_until))

    def full_leaves(self, X: Floats) -> Ints:
        """The leaf of the full tree that each row reaches."""
        return self.tree.leaves_of(self.recoder.transform(X))

    def predictions(self, full_leaves: Ints, alpha: float) -> Ints:
        # Node by node first, since there are fewer of them than rows.
        ends = self.prune_leaves(np.arange(len(self.tree.left)), alpha)
        return self.tree.predictions.take(ends).take(full_leaves)

    def prune_leaves(self, full_leaves: Ints, alpha: float) -> Ints:
        """Where rows that reach these leaves of the full tree end up at this alpha."""
        leaves = self.leaves(alpha)
        return leaves[np.searchsorted(leaves, full_leaves, "right") - 1]

    def explain(self, row: Floats, alpha: float) -> Explanation:
        """What each feature adds to one row's class shares, in the tree at this alpha."""
        leaf = int(self.prune_leaves(self.full_leaves(row[None]), alpha)[0])
        return explain_path(self.tree, self.tree.shares, leaf, len(row))

    def leaf_counts(self, alphas: Floats) -> Ints:
        return self._sum_over_leaves(np.ones(len(self.leaf_from)), alphas)[:, 0]

    def right_counts(self, X: Floats, codes: Ints, alphas: Floats) -> Ints:
        """How many of each class's rows it gets right at the rising `alphas`, (alphas, classes)."""
        tree = self.tree
        nodes, classes = tree.shares.shape
        cells = self.full_leaves(X) * classes + codes
        counts = np.bincount(cells, minlength=nodes * classes).reshape(nodes, classes)
        right = tree.sum_upwards(counts.astype(np.float64))[np.arange(nodes), tree.predictions]
        return self._sum_over_leaves(right, alphas, tree.predictions, classes)

    def _sum_over_leaves(
        self, counts: Floats, alphas: Floats, groups: Ints | int = 0, group_count: int = 1
    ) -> Ints:
        """Sums the nodes' counts over the leaves at each alpha, as (alphas, groups)."""
        first = np.searchsorted(alphas, np.minimum(self.leaf_from, self.leaf_until))
        beyond = np.searchsorted(alphas, self.leaf_until)
        size = (len(alphas) + 1) * group_count
        changes = np.bincount(first * group_count + groups, counts, size)
        changes -= np.bincount(beyond * group_count + groups, counts, size)
        return changes.reshape(-1, group_count).cumsum(axis=0)[:-1].astype(np.intp)


def _weakest_links(tree: Tree) -> tuple[Floats, list[float]]:
    """The alpha from which each node is collapsed, and the alpha of each collapse in turn.

    The sums run in scikit-learn's order, so the two agree even exactly at an alpha of the path.
    """
    size = len(tree.left)
    left, right = tree.left.tolist(), tree.right.tolist()
    own_cost: list[float] = (tree.weight * tree.native.impurity / tree.weight[0]).tolist()
    parent, branch_cost, leaves = [LEAF] * size, [0.0] * size, [0] * size
    for node in range(size):
        if left[node] != LEAF:
            parent[left[node]] = parent[right[node]] = node
            continue
        above = parent[node]
        while above != LEAF:
            branch_cost[above] += own_cost[node]
            leaves[above] += 1
            above = parent[above]

    def alpha_of(node: int) -> float:
        return (own_cost[node] - branch_cost[node]) / (leaves[node] - 1)

    # A collapse nearly always raises the alphas above it, so a node is requeued only when its
    # stale entry comes up, or in the rare case that rounding lowered its alpha.
    queued = {node: alpha_of(node) for node in range(size) if left[node] != LEAF}
    heap = sorted((alpha, node) for node, alpha in queued.items())
    leaf_from = np.where(tree.left == LEAF, 0, np.inf)
    weakest = []
    # Alpha 0 prunes nothing, not even the splits that gain nothing.
    reached = np.nextafter(0, 1)
    while heap:
        alpha, node = heapq.heappop(heap)
        if node not in queued:
            continue
        if alpha != alpha_of(node):
            queued[node] = alpha_of(node)
            heapq.heappush(heap, (queued[node], node))
            continue
        weakest.append(alpha)
        leaf_from[node] = reached = max(reached, alpha)
        below = [node]
        while below:
            if queued.pop(gone := below.pop(), None) is not None:
                below += left[gone], right[gone]
        rise, lost = own_cost[node] - branch_cost[node], leaves[node] - 1
        while (node := parent[node]) != LEAF:
            branch_cost[node] += rise
            leaves[node] -= lost
            if (lowered := alpha_of(node)) < queued[node]:
                queued[node] = lowered
                heapq.heappush(heap, (lowered, node))
    return leaf_from, weakest


def within_one_standard_error(scores: Floats) -> int:
    """Given (folds, rising alphas), the last alpha whose mean is that close to the best."""
    mean, error = scores.mean(axis=0), scores.std(axis=0) / np.sqrt(len(scores))
    best = mean.argmax()
    return int(np.flatnonzero(mean >= mean[best] - error[best] - 1e-12)[-1])
