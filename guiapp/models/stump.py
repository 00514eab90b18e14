"""The best Gini stump for any row weights, exactly, with each feature sorted only once.

A feature's sorted rows are grouped in blocks. One sparse product sums the class weights of every
block, which scores the cuts between blocks. The gain is convex, so it is bounded inside a block by
its value at a few corners, and only blocks whose bound can win are scanned row by row.
"""

import numpy as np
from scipy.sparse import csc_array

from guiapp.data.dataset import Floats, Ints
from guiapp.models.recoding import can_cut
from guiapp.models.tree import LEAF, Tree

_SCAN_CELLS = 1 << 17  # the most class weights held by one batch of scanned blocks
_ONE_OF_TWO = np.eye(2)[..., None]
_SPLIT = np.array([1, LEAF, LEAF]), np.array([2, LEAF, LEAF])


class StumpSearch:
    """Prepared once for (rows, features) and their class codes; `best` is safe in threads."""

    def __init__(self, recoded: Floats, codes: Ints) -> None:
        rows, features = recoded.shape
        self._columns = recoded.T
        self._narrow = np.min_scalar_type(2 * int(codes.max()) + 2)
        self._codes = codes.astype(self._narrow)
        self._classes = np.arange(codes.max() + 1, dtype=self._narrow)
        self._offsets = np.arange(int(np.clip(np.sqrt(rows) / 4, 4, 256)))

        self._order = np.empty((features, rows), np.int32)
        self._cut_after = np.zeros((features, rows), bool)
        for feature, column in enumerate(self._columns):
            self._order[feature] = order = np.argsort(column)
            self._cut_after[feature, :-1] = can_cut(column[order])

        edges = [self._block_edges(cut_after) for cut_after in self._cut_after]
        self._blocks = max(map(len, edges)) - 1
        # Features with fewer blocks are padded with empty ones.
        self._edges = np.full((features, self._blocks + 1), rows)
        for feature, each in enumerate(edges):
            self._edges[feature, : len(each)] = each
        self._has_inner_cut = np.array([self._inner_cuts(f) > 0 for f in range(features)]).ravel()
        self._is_cut = (self._edges[:, 1:] < rows).ravel()
        self._summing = self._summing_matrix()

    def _block_edges(self, cut_after: np.ndarray) -> Ints:
        """Edges lie on cuts, so a block is one run of equal values or is short enough to scan."""
        rows = len(cut_after)
        cuts = np.concatenate([[0], np.flatnonzero(cut_after) + 1, [rows]])
        marks = np.arange(0, rows, len(self._offsets))
        before, after = np.searchsorted(cuts, marks, "right") - 1, np.searchsorted(cuts, marks)
        return np.unique(np.concatenate([cuts[before], cuts[after], cuts[-1:]]))

    def _inner_cuts(self, feature: int) -> Ints:
        edges = self._edges[feature]
        cuts_before = np.concatenate([[0], np.cumsum(self._cut_after[feature])])
        inner: Ints = cuts_before[edges[1:] - 1] - cuts_before[edges[:-1]]
        return inner

    def _summing_matrix(self) -> csc_array:
        """Maps row weights to their sums by (class, feature, block)."""
        features, rows = self._order.shape
        per_class = features * self._blocks
        index_type = np.int32 if rows * features < 2**31 else np.int64
        cells = np.empty((features, rows), index_type)
        for feature, edges in enumerate(self._edges):
            blocks = np.arange(self._blocks, dtype=index_type) + feature * self._blocks
            cells[feature, self._order[feature]] = np.repeat(blocks, np.diff(edges))
        cells += self._codes.astype(index_type) * per_class
        starts = np.arange(0, cells.size + 1, features, dtype=index_type)
        shape = (len(self._classes) * per_class, rows)
        return csc_array((np.ones(cells.size), cells.T.ravel(), starts), shape=shape)

    def best(self, weights: Floats) -> Tree:
        class_count = len(self._classes)
        in_block = (self._summing @ weights).reshape(class_count, -1, self._blocks)
        left = in_block.cumsum(axis=2).reshape(class_count, -1)
        in_block = in_block.reshape(class_count, -1)
        totals = left[:, -1]
        score = _Gain(totals)

        gains = score.at(left) * self._is_cut
        block = int(gains.argmax())
        gain, feature = gains[block], block // self._blocks
        position = int(self._edges[feature, block % self._blocks + 1])

        before = left - in_block
        bounds = score.bound(before, in_block) * self._has_inner_cut
        waiting = np.flatnonzero(bounds > gain)
        batch = max(1, _SCAN_CELLS // (class_count * len(self._offsets)))
        while len(waiting):
            blocks, waiting = waiting[:batch], waiting[batch:]
            found = self._scan(blocks, before[:, blocks], weights, score)
            if found[0] > gain:
                gain, feature, position = found
                waiting = waiting[bounds[waiting] > gain]
        return self._stump(feature, position, weights) if gain > 0 else _leaf(totals)

    def _scan(
        self, blocks: Ints, before: Floats, weights: Floats, score: "_Gain"
    ) -> tuple[float, int, int]:
        """The best cut from the start of these blocks on: its gain, feature and position."""
        rows = self._order.shape[1]
        features, within = np.divmod(blocks, self._blocks)
        # A short block's scan runs on into the next, whose cuts are just as real.
        positions = np.minimum(self._edges[features, within][:, None] + self._offsets, rows - 1)
        flat = positions + (features * rows)[:, None]
        members = self._order.take(flat)
        of_class = self._codes.take(members) == self._classes[:, None, None]
        left = (of_class * weights.take(members)).cumsum(axis=2) + before[:, :, None]
        gains = score.at(left.reshape(len(left), -1)) * self._cut_after.take(flat).ravel()
        best = int(gains.argmax())
        return gains[best], int(features[best // len(self._offsets)]), positions.flat[best] + 1

    def _stump(self, feature: int, position: int, weights: Floats) -> Tree:
        column, order = self._columns[feature], self._order[feature]
        # Rows that were not drawn do not exist for this stump, so it cuts midway between others.
        below, above = position - 1, position
        while below > 0 and not weights[order[below]]:
            below -= 1
        while above < len(order) - 1 and not weights[order[above]]:
            above += 1
        threshold = np.float64(column[order[below]]) / 2 + np.float64(column[order[above]]) / 2

        count = len(self._classes)
        nodes = (column > threshold) * self._narrow.type(count) + self._codes
        sums = np.empty((3, count))
        sums[1:] = np.bincount(nodes, weights, 2 * count).reshape(2, count)
        sums[0] = sums[1] + sums[2]
        weight = sums.sum(axis=1)
        if not weight.all():
            return _leaf(sums[0])
        return Tree(
            np.array([feature, LEAF, LEAF]),
            np.array([threshold, 0, 0]),
            *_SPLIT,
            sums / weight[:, None],
            weight,
        )


class _Gain:
    """The fall in Gini impurity from a cut, given the (classes, cuts) weights to its left."""

    def __init__(self, totals: Floats) -> None:
        self._total = totals.sum()
        self._shares = totals[:, None] / self._total
        self._least = 1e-13 * self._total**2

    def at(self, left: Floats) -> Floats:
        weight = left.sum(axis=0)
        surplus = left - self._shares * weight
        return self._ratio(np.einsum("ij,ij->j", surplus, surplus), weight)

    def bound(self, before: Floats, in_block: Floats) -> Floats:
        """The most that a cut inside each block can gain, if that beats the cuts at its ends."""
        if len(before) == 2:
            # As if all of one class came first.
            corners = before[:, None] + _ONE_OF_TWO * in_block[:, None]
            gains = self.at(corners.reshape(2, -1)).reshape(2, -1)
            best: Floats = np.maximum(gains[0], gains[1])
            return best
        # More classes have too many such corners. As if all the weight were of one class is looser.
        weight, added = before.sum(axis=0), in_block.sum(axis=0)
        surplus = before - self._shares * (weight + added)
        squares = np.einsum("ij,ij->j", surplus, surplus)
        return self._ratio(squares + added * (2 * surplus.max(axis=0) + added), weight + added)

    def _ratio(self, squares: Floats, weight: Floats) -> Floats:
        ratio: Floats = squares / np.maximum(weight * (self._total - weight), self._least)
        return ratio


def _leaf(totals: Floats) -> Tree:
    nothing = np.array([LEAF])
    weight = totals.sum(keepdims=True)
    return Tree(nothing, np.zeros(1), nothing, nothing, totals[None] / weight, weight)
