"""The best Gini stump for any row weights, exactly, with each feature sorted only once.

A feature's sorted rows are grouped in blocks. One sparse product sums the class weights of every
block, which scores the cuts between blocks. The gain is convex, so it is bounded inside a block by
its value at a few corners, and only blocks whose bound can win are scanned row by row.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from guiapp.data.dataset import Floats, Ints
from guiapp.models.recoding import can_cut
from guiapp.models.tree import LEAF, Tree

_SCAN_CELLS = 1 << 17  # the most class weights held by one batch of scanned blocks
_SMALL = 8000  # with so few class weights, scoring every cut is quicker than bounding
_ONE_OF_TWO = np.eye(2)[..., None]
_SPLIT = np.array([1, LEAF, LEAF]), np.array([2, LEAF, LEAF])


class _Cut(NamedTuple):
    gain: float
    feature: int
    position: int  # how many of the feature's sorted rows lie to its left


class StumpSearch:
    """Prepared once for (rows, features) and their class codes; `best` is safe in threads."""

    def __init__(self, recoded: Floats, codes: Ints) -> None:
        rows, features = recoded.shape
        self._columns = recoded.T
        self._narrow = np.min_scalar_type(2 * int(codes.max()) + 2)
        self._codes = codes.astype(self._narrow)
        self._classes = np.arange(codes.max() + 1, dtype=self._narrow)
        is_small = recoded.size * len(self._classes) <= _SMALL
        self._offsets = np.arange(1 if is_small else int(np.clip(np.sqrt(rows) / 3, 4, 256)))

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
        self._needs_scans = bool(self._has_inner_cut.any())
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
        feature, within = divmod(block, self._blocks)
        cut = _Cut(gains[block], feature, int(self._edges[feature, within + 1]))
        if self._needs_scans:
            cut = self._improved(cut, left - in_block, in_block, weights, score)
        return self._stump(cut.feature, cut.position, weights) if cut.gain > 0 else _leaf(totals)

    def _improved(
        self, cut: _Cut, before: Floats, in_block: Floats, weights: Floats, score: "_Gain"
    ) -> _Cut:
        """This cut, or the best of those inside the blocks if that is better."""
        bounds = score.bound(before, in_block) * self._has_inner_cut
        (waiting,) = (bounds > cut.gain).nonzero()
        batch = max(1, _SCAN_CELLS // (len(before) * len(self._offsets)))
        while len(waiting):
            blocks, waiting = waiting[:batch], waiting[batch:]
            found = self._scan(blocks, before.take(blocks, axis=1), weights, score)
            if found.gain > cut.gain:
                cut, waiting = found, waiting[bounds[waiting] > found.gain]
        return cut

    def _scan(self, blocks: Ints, before: Floats, weights: Floats, score: "_Gain") -> _Cut:
        """The best cut from the start of these blocks on."""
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
        feature = int(features[best // len(self._offsets)])
        return _Cut(gains[best], feature, int(positions.flat[best]) + 1)

    def _stump(self, feature: int, position: int, weights: Floats) -> Tree:
        column, order = self._columns[feature], self._order[feature]
        # Rows that were not drawn do not exist for this stump, so it cuts midway between others.
        below, above = position - 1, position
        while below > 0 and not weights[order[below]]:
            below -= 1
        while above < len(order) - 1 and not weights[order[above]]:
            above += 1
        threshold = np.float64(column.item(order[below]) / 2 + column.item(order[above]) / 2)

        count = len(self._classes)
        nodes = (column > threshold) * self._narrow.type(count) + self._codes
        sums = np.empty((3, count))
        sums[1:] = np.bincount(nodes, weights, 2 * count).reshape(2, count)
        sums[0] = sums[1] + sums[2]
        weight = sums.sum(axis=1)
        if not (weight[1] and weight[2]):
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
        self._total = float(totals.sum())
        self._shares = totals[:, None] / self._total
        self._least = 1e-13 * self._total**2

    def at(self, left: Floats) -> Floats:
        if len(left) == 2:
            # One class's surplus is the other's shortfall.
            weight = left[0] + left[1]
            return self._ratio(2 * (left[0] - self._shares.item(0) * weight) ** 2, weight)
        weight = left.sum(axis=0)
        surplus = left - self._shares * weight
        return self._ratio(np.einsum("ij,ij->j", surplus, surplus), weight)

    def bound(self, before: Floats, in_block: Floats) -> Floats:
        """The most that a cut inside each block can gain, if that beats the cuts at its ends."""
        if len(before) == 2:
            # As if all of one class came first.
            corners = before[:, None] + _ONE_OF_TWO * in_block[:, None]
            best: Floats = np.maximum(*self.at(corners))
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
