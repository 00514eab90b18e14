"""The best cut of any node, exactly, with each feature sorted only once.

A feature's sorted rows are grouped in blocks. The sums of a node's rows in every block score the
cuts between blocks and bound those inside them, and only blocks whose bound can win are scanned.

What is summed are `terms`, (kinds, rows), apart for each class: either one kind and several
classes, or several kinds and one class.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.criteria import Criterion
from guiapp.models.recoding import can_cut

_BATCH = 1 << 17  # the most numbers in a temporary array, which then stays in the cache


class Cut(NamedTuple):
    gain: float
    feature: int
    position: int  # how many of the feature's sorted rows lie to its left


class CutSearch:
    """Prepared once for (rows, features) and their class codes, and then safe in threads."""

    def __init__(
        self, recoded: Floats, codes: Ints, block_length: int, draws_features: bool = False
    ) -> None:
        rows, features = recoded.shape
        self.columns = recoded.T
        self.class_count = int(codes.max()) + 1
        self.codes = codes.astype(np.min_scalar_type(2 * self.class_count))
        self.features = np.arange(features)
        self._classes = np.arange(self.class_count, dtype=self.codes.dtype)[:, None, None]
        self._offsets = np.arange(block_length)

        self.order = np.empty((features, rows), np.int32)
        self._cut_after = np.zeros((features, rows), bool)
        for feature, column in enumerate(self.columns):
            self.order[feature] = order = np.argsort(column)
            self._cut_after[feature, :-1] = can_cut(column[order])

        edges = [self._block_edges(cut_after) for cut_after in self._cut_after]
        self.block_count = max(map(len, edges)) - 1
        # Features with fewer blocks are padded with empty ones.
        self._edges = np.full((features, self.block_count + 1), rows)
        self._block_of = np.empty((features, rows), np.min_scalar_type(self.block_count))
        for feature, each in enumerate(edges):
            self._edges[feature, : len(each)] = each
            blocks = np.arange(len(each) - 1, dtype=self._block_of.dtype)
            self._block_of[feature, self.order[feature]] = blocks.repeat(np.diff(each))
        # As numbers, since they multiply gains.
        self._has_inner_cut = np.array([self._inner_cuts(f) > 0 for f in range(features)], float)
        self._needs_scans = bool(self._has_inner_cut.any())
        self._is_cut = (self._edges[:, 1:] < rows).astype(float)
        # Most of the memory, and of no use if each node looks at only some features.
        if not draws_features:
            self._summing = self._summing_matrix()

    def _block_edges(self, cut_after: Bools) -> Ints:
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
        """Maps one term for each row to their sums by (class, feature, block)."""
        features, rows = self.order.shape
        per_class = features * self.block_count
        index_type = np.int32 if max(rows * features, self.class_count * per_class) < 2**31 else int
        cells = self._block_of.T.astype(index_type, order="C")
        cells += self.features.astype(index_type) * self.block_count
        cells += self.codes.astype(index_type)[:, None] * per_class
        starts = np.arange(0, cells.size + 1, features, dtype=index_type)
        shape = (self.class_count * per_class, rows)
        return csc_array((np.ones(cells.size), cells.ravel(), starts), shape=shape)

    def sums_of_all(self, terms: Floats) -> Floats:
        """Of every row, as (kinds or classes, features, blocks)."""
        if len(terms) == 1:
            sums: Floats = self._summing @ terms[0]
        else:
            sums = np.array([self._summing @ each for each in terms])
        return sums.reshape(-1, len(self.features), self.block_count)

    def sums_of(self, rows: Ints, own_terms: Floats, features: Ints) -> Floats:
        """The same for some rows, given only their terms, and for some features."""
        size = self.class_count * self.block_count
        sums = np.empty((len(own_terms), self.class_count, len(features), self.block_count))
        class_starts = self.codes.take(rows) * np.intp(self.block_count)
        for place, feature in enumerate(features.tolist()):
            cells = self._block_of[feature].take(rows) + class_starts
            for kind, each in enumerate(own_terms):
                sums[kind, :, place] = np.bincount(cells, each, size).reshape(self.class_count, -1)
        return sums.reshape(-1, len(features), self.block_count)

    def best(
        self,
        sums: Floats,
        criterion_of: Callable[[Floats], Criterion],
        terms: Floats,
        features: Ints,
        rows: Ints | None = None,
        most_scanned: float = np.inf,
    ) -> Cut | None:
        """The best cut of these rows, or of all; None if it would have to scan too many sums."""
        left = sums.cumsum(axis=2).reshape(len(sums), -1)
        criterion = criterion_of(left[:, -1])
        gains = criterion.gains(left)
        gains *= self._is_cut.take(features, axis=0).ravel()
        block = int(gains.argmax())
        place, within = divmod(block, self.block_count)
        feature = features.item(place)
        cut = Cut(gains.item(block), feature, self._edges.item(feature, within + 1))
        if not self._needs_scans:
            return cut

        in_block = sums.reshape(len(sums), -1)
        before = left - in_block
        bounds = criterion.bounds(before, in_block)
        bounds *= self._has_inner_cut.take(features, axis=0).ravel()
        (waiting,) = (bounds > cut.gain).nonzero()
        per_block = len(sums) * len(self._offsets)
        if len(waiting) * per_block > most_scanned:
            return None
        in_node = None
        if rows is not None:
            in_node = np.zeros(len(self.codes), bool)
            in_node[rows] = True
        batch = max(1, _BATCH // per_block)
        while len(waiting):
            blocks, waiting = waiting[:batch], waiting[batch:]
            places, chosen = np.divmod(blocks, self.block_count)
            found = self._scan(
                features.take(places),
                chosen,
                before.take(blocks, axis=1),
                criterion,
                terms,
                in_node,
            )
            if found.gain > cut.gain:
                cut, waiting = found, waiting[bounds[waiting] > found.gain]
        return cut

    def _scan(
        self,
        features: Ints,
        blocks: Ints,
        before: Floats,
        criterion: Criterion,
        terms: Floats,
        in_node: Bools | None,
    ) -> Cut:
        """The best cut from the start of these features' blocks on."""
        row_count = len(self.codes)
        # A short block's scan runs on into the next, whose cuts are just as real.
        starts = self._edges[features, blocks][:, None]
        positions = np.minimum(starts + self._offsets, row_count - 1)
        flat = positions + (features * row_count)[:, None]
        rows = self.order.take(flat)
        counted = self.codes.take(rows) == self._classes
        if in_node is not None:
            counted &= in_node.take(rows)
        left = (counted * terms.take(rows, axis=1)).cumsum(axis=2)
        left += before[:, :, None]
        gains = criterion.gains(left.reshape(len(left), -1)) * self._cut_after.take(flat).ravel()
        best = int(gains.argmax())
        feature = features.item(best // len(self._offsets))
        return Cut(gains.item(best), feature, positions.item(best) + 1)
