"""Growing scikit-learn's trees, straight from its compiled builder.

`DecisionTreeClassifier.fit` checks its input for as long as a small tree takes to grow, and holds
the interpreter's lock meanwhile. These classes are not public, so pyproject.toml caps the version,
and the tests compare the trees with the public estimator's.
"""

import threading
from collections.abc import Callable

import numpy as np
from sklearn.tree import _criterion, _splitter, _tree

from guiapp.data.dataset import Floats, Ints
from guiapp.models.stump import StumpSearch
from guiapp.models.tree import Tree

_UNLIMITED = np.iinfo(np.int32).max


class _Generator(threading.local):
    """Each thread reseeds its own, since making one takes as long as fitting a stump."""

    def __init__(self) -> None:
        self.random = np.random.RandomState()


_generator = _Generator()


def seeded(seed: int) -> np.random.RandomState:
    """`RandomState(seed)`, until this thread asks for another."""
    _generator.random.seed(seed)
    return _generator.random


class TreeGrower:
    """Prepared once for (rows, features) and their class codes; `grow` is safe in threads."""

    def __init__(
        self,
        recoded: Floats,
        codes: Ints,
        max_depth: int | None = None,
        max_features: int | None = None,
        ccp_alpha: float = 0,
    ) -> None:
        self._recoded, self._y = recoded, codes.astype(np.float64).reshape(-1, 1)
        self._class_counts = np.array([codes.max() + 1], np.intp)
        self._max_depth, self._ccp_alpha = max_depth or _UNLIMITED, ccp_alpha
        self._max_features = max_features or recoded.shape[1]

    def grow(self, weights: Floats | None, seed: int) -> Tree:
        gini = _criterion.Gini(1, self._class_counts)
        # Leaves need one row and no weight, splits two rows and no gain, as by default.
        splitter = _splitter.BestSplitter(gini, self._max_features, 1, 0, seeded(seed), None)
        builder = _tree.DepthFirstTreeBuilder(splitter, 2, 1, 0, self._max_depth, 0)
        native = _tree.Tree(self._recoded.shape[1], self._class_counts, 1)
        builder.build(native, self._recoded, self._y, weights, None)
        if self._ccp_alpha:
            full, native = native, _tree.Tree(self._recoded.shape[1], self._class_counts, 1)
            _tree._build_pruned_tree_ccp(native, full, self._ccp_alpha)
        return Tree(
            native.feature,
            native.threshold,
            native.children_left,
            native.children_right,
            native.value[:, 0],
            native.weighted_n_node_samples,
            native,
        )


def make_grower(
    recoded: Floats,
    codes: Ints,
    max_depth: int | None,
    max_features: int | None = None,
    ccp_alpha: float = 0,
) -> Callable[[Floats, int], Tree]:
    """A function from row weights and a seed to a tree. Plain stumps have their own search."""
    if max_depth == 1 and max_features is None and not ccp_alpha:
        stumps = StumpSearch(recoded, codes)
        return lambda weights, _: stumps.best(weights)
    return TreeGrower(recoded, codes, max_depth, max_features, ccp_alpha).grow
