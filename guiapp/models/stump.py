"""The best Gini stump for any row weights: the cut of the root, and two leaves."""

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.models.criteria import Gini
from guiapp.models.cuts import Cut, CutSearch
from guiapp.models.tree import LEAF, Tree

_SMALL = 8000  # with so few class weights, scoring every cut is quicker than bounding
_SPLIT = np.array([1, LEAF, LEAF]), np.array([2, LEAF, LEAF])


class StumpSearch:
    """Prepared once for (rows, features) and their class codes; `best` is safe in threads."""

    def __init__(self, recoded: Floats, codes: Ints) -> None:
        is_small = recoded.size * (int(codes.max()) + 1) <= _SMALL
        block_length = 1 if is_small else int(np.clip(np.sqrt(len(codes)) / 3, 4, 256))
        self._search = CutSearch(recoded, codes, block_length)

    def best(self, weights: Floats) -> Tree:
        search, terms = self._search, weights[None]
        cut = search.best(search.sums_of_all(terms), Gini, terms, search.features)
        if cut and cut.gain > 0:
            return self._stump(cut, weights)
        return _leaf(np.bincount(search.codes, weights).astype(np.float64))

    def _stump(self, cut: Cut, weights: Floats) -> Tree:
        search = self._search
        column, order = search.columns[cut.feature], search.order[cut.feature]
        # Rows that were not drawn do not exist for this stump, so it cuts midway between others.
        below, above = cut.position - 1, cut.position
        while below > 0 and not weights[order[below]]:
            below -= 1
        while above < len(order) - 1 and not weights[order[above]]:
            above += 1
        threshold = np.float64(column.item(order[below]) / 2 + column.item(order[above]) / 2)

        count = search.class_count
        nodes = (column > threshold) * search.codes.dtype.type(count) + search.codes
        sums = np.empty((3, count))
        sums[1:] = np.bincount(nodes, weights, 2 * count).reshape(2, count)
        sums[0] = sums[1] + sums[2]
        weight = sums.sum(axis=1)
        if not (weight[1] and weight[2]):
            return _leaf(sums[0])
        return Tree(
            np.array([cut.feature, LEAF, LEAF]),
            np.array([threshold, 0, 0]),
            *_SPLIT,
            sums / weight[:, None],
            weight,
        )


def _leaf(totals: Floats) -> Tree:
    nothing = np.array([LEAF])
    weight = totals.sum(keepdims=True)
    return Tree(nothing, np.zeros(1), nothing, nothing, totals[None] / weight, weight)
