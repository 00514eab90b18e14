"""Exact trees on many rows. Each large node is cut as a stump is, without sorting its rows again.

That search costs about the same for every node, so small nodes go to scikit-learn's builder.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.data.dataset import Floats, Ints
from guiapp.models.costs import Plan
from guiapp.models.criteria import Criterion, Gini, ManyClassGini, SquaredError
from guiapp.models.cuts import Cut, CutSearch
from guiapp.models.native import UNLIMITED, Assembly, Builder, NativeTree

_PURE = np.finfo(np.float64).eps  # the impurity up to which scikit-learn does not split


@dataclass(eq=False)
class _Node:
    rows: Ints  # those with any weight
    terms: Floats  # of those rows
    criterion: Criterion
    depth: int
    sums: Floats | None = None  # by block, of every feature
    right_child_of: NDArray[np.void] | None = None  # the parent's record


class _Split(NamedTuple):
    feature: int
    threshold: float
    left: _Node
    right: _Node


class PresortedGrower:
    """Prepared once for (rows, features) and their class codes; `grow` is safe in threads.

    A regression has no codes.
    """

    def __init__(self, recoded: Floats, codes: Ints | None, builder: Builder, plan: Plan) -> None:
        self._recoded, self._builder, self._plan = recoded, builder, plan
        self._is_regression = codes is None
        self._criterion_of: Callable[[Floats], Criterion] = SquaredError
        if codes is None:
            codes = np.zeros(len(recoded), np.uint8)
        else:
            self._criterion_of = ManyClassGini if codes.max() > 1 else Gini
        self._draws_features = builder.max_features < recoded.shape[1]
        self._search = CutSearch(recoded, codes, plan.block_length, self._draws_features)

    def grow(
        self, targets: Floats, weights: Floats, max_depth: int, random: np.random.RandomState
    ) -> NativeTree:
        # One draw for each tree, as the builder takes, keeps later draws scikit-learn's.
        random = np.random.RandomState(np.random.PCG64(random.randint(UNLIMITED)))
        terms = SquaredError.terms(targets, weights) if self._is_regression else weights[None]
        rows = np.flatnonzero(weights > 0)
        if len(rows) < self._plan.fewest_rows:
            return self._builder.build(self._recoded, targets, weights, max_depth, random)
        root = self._node(rows, terms if len(rows) == len(weights) else terms.take(rows, 1), 0)
        if not self._draws_features:
            root.sums = self._search.sums_of_all(terms)

        assembly, waiting = Assembly(self._recoded.shape[1]), [root]
        while waiting:
            node = waiting.pop()
            if node.right_child_of is not None:
                assembly.turn_right(node.right_child_of)
            own, split = node.criterion, None
            if node.depth < max_depth and own.impurity > _PURE:
                split = self._best_split(node, terms, random)
                if split is None:
                    branch = self._branch(node, targets, weights, max_depth - node.depth, random)
                    assembly.add_branch(node.depth, branch)
                    continue
            record = assembly.add_node(
                node.depth, own.means, own.weight, own.impurity, len(node.rows)
            )
            if split:
                assembly.split(record, split.feature, split.threshold)
                split.right.right_child_of = record
                if node.sums is not None and node.depth + 1 < max_depth:
                    self._share_sums(node.sums, split.left, split.right)
                waiting += split.right, split.left
        return assembly.tree()

    def _node(self, rows: Ints, terms: Floats, depth: int) -> _Node:
        if self._is_regression:
            totals = terms.sum(axis=1)
        else:
            totals = np.bincount(self._search.codes.take(rows), terms[0], self._search.class_count)
        return _Node(rows, terms, self._criterion_of(totals), depth)

    def _best_split(
        self, node: _Node, terms: Floats, random: np.random.RandomState
    ) -> _Split | None:
        """None if the builder is the better one to go on, as it is where no cut gains anything."""
        if len(node.rows) < self._plan.fewest_rows:
            return None
        search, count = self._search, self._builder.max_features
        order = random.permutation(search.features) if self._draws_features else search.features
        rows = node.rows if node.depth else None
        most_scanned = len(node.rows) * self._plan.scans_per_row
        # As in scikit-learn, more features are drawn until one can be cut.
        for features in chain([order[:count]], order[count:, None]):
            sums = node.sums
            if sums is None:
                sums = search.sums_of(node.rows, node.terms, features)
            cut = search.best(sums, self._criterion_of, terms, features, rows, most_scanned)
            if cut is None:
                break
            if cut.gain > 0 and (split := self._split_at(node, cut)):
                return split
        return None

    def _split_at(self, node: _Node, cut: Cut) -> _Split | None:
        column, order = self._search.columns[cut.feature], self._search.order[cut.feature]
        values = column.take(node.rows)
        goes_left = values < column[order[cut.position]]
        sides = np.flatnonzero(goes_left), np.flatnonzero(~goes_left)
        if not all(map(len, sides)):
            return None
        threshold = float(values.take(sides[0]).max()) / 2 + float(values.take(sides[1]).min()) / 2
        left, right = (
            self._node(node.rows.take(side), node.terms.take(side, axis=1), node.depth + 1)
            for side in sides
        )
        return _Split(cut.feature, threshold, left, right)

    def _share_sums(self, sums: Floats, *children: _Node) -> None:
        """The heavier child's sums are what the lighter leaves, so rounding stays small."""
        lighter, heavier = sorted(children, key=lambda child: child.criterion.weight)
        fewest_rows = self._plan.fewest_rows
        if len(heavier.rows) >= max(fewest_rows, len(lighter.rows)):
            own = self._search.sums_of(lighter.rows, lighter.terms, self._search.features)
            heavier.sums = sums - own
            if len(lighter.rows) >= fewest_rows:
                lighter.sums = own

    def _branch(
        self,
        node: _Node,
        targets: Floats,
        weights: Floats,
        max_depth: int,
        random: np.random.RandomState,
    ) -> NativeTree:
        recoded, rows = self._recoded, node.rows
        if len(rows) * recoded.shape[1] < len(recoded):
            recoded, targets, own_weights = recoded[rows], targets[rows], weights[rows]
        else:
            # Quicker than copying so many values: the builder skips rows that have no weight.
            own_weights = np.zeros_like(weights)
            own_weights[rows] = weights[rows]
        return self._builder.build(recoded, targets, own_weights, max_depth, random)
