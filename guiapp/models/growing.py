"""Growing scikit-learn's trees, straight from its compiled builder.

`DecisionTreeClassifier.fit` checks its input for as long as a small tree takes to grow, and holds
the interpreter's lock meanwhile. These classes are not public, so pyproject.toml caps the version,
and the tests compare the trees with the public estimator's.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import _criterion, _splitter, _tree

from guiapp.data.dataset import Floats, Ints
from guiapp.models.stump import StumpSearch
from guiapp.models.tree import Tree

_UNLIMITED = np.iinfo(np.int32).max
SPLITTERS = {"best": _splitter.BestSplitter, "random": _splitter.RandomSplitter}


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
        splitter: str = "best",
    ) -> None:
        self._recoded, self._y = recoded, codes.astype(np.float64).reshape(-1, 1)
        self._class_counts = np.array([codes.max() + 1], np.intp)
        self._max_depth, self._ccp_alpha = max_depth, ccp_alpha
        self._max_features = max_features or recoded.shape[1]
        self._splitter = SPLITTERS[splitter]

    def grow(self, weights: Floats | None, seed: int) -> Tree:
        gini = _criterion.Gini(1, self._class_counts)
        splitter = self._splitter(gini, self._max_features, 1, 0, seeded(seed), None)
        native = _tree.Tree(self._recoded.shape[1], self._class_counts, 1)
        _builder(splitter, self._max_depth).build(native, self._recoded, self._y, weights, None)
        if self._ccp_alpha:
            full, native = native, _tree.Tree(self._recoded.shape[1], self._class_counts, 1)
            _tree._build_pruned_tree_ccp(native, full, self._ccp_alpha)
        return _as_tree(native)


def grow_regression_tree(
    recoded: Floats,
    max_depth: int | None,
    targets: Floats,
    weights: Floats,
    random: np.random.RandomState,
) -> Tree:
    rows, features = recoded.shape
    splitter = _splitter.BestSplitter(_criterion.MSE(1, rows), features, 1, 0, random, None)
    native = _tree.Tree(features, np.ones(1, np.intp), 1)
    _builder(splitter, max_depth).build(native, recoded, targets[:, None], weights, None)
    return _as_tree(native)


def _builder(splitter: Any, max_depth: int | None) -> Any:
    # Leaves need one row and no weight, splits two rows and no gain, as by default.
    return _tree.DepthFirstTreeBuilder(splitter, 2, 1, 0, max_depth or _UNLIMITED, 0)


def _as_tree(native: Any) -> Tree:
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
    splitter: str = "best",
) -> Callable[[Floats, int], Tree]:
    """A function from row weights and a seed to a tree. Plain stumps have their own search."""
    if max_depth == 1 and max_features is None and not ccp_alpha and splitter == "best":
        stumps = StumpSearch(recoded, codes)
        return lambda weights, _: stumps.best(weights)
    return TreeGrower(recoded, codes, max_depth, max_features, ccp_alpha, splitter).grow


def make_regression_grower(
    recoded: Floats, max_depth: int | None
) -> Callable[[Floats, Floats, np.random.RandomState], Tree]:
    """A function from targets, row weights and a generator to a least-squares tree."""
    return partial(grow_regression_tree, recoded, max_depth)
