"""scikit-learn's trees, straight from its compiled builder.

`DecisionTreeClassifier.fit` checks its input for as long as a small tree takes to grow, and holds
the interpreter's lock meanwhile. These classes are not public, so pyproject.toml caps the version,
and the tests compare the trees with the public estimators'.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import _criterion, _splitter, _tree

from guiapp.data.dataset import Floats
from guiapp.models.tree import LEAF, Tree

NativeTree = Any
UNLIMITED = np.iinfo(np.int32).max
SPLITTERS = {"best": _splitter.BestSplitter, "random": _splitter.RandomSplitter}


@dataclass(frozen=True)
class Builder:
    """Gini trees for so many classes or, with none, least-squares trees."""

    class_count: int | None
    max_features: int
    splitter: str = "best"

    def build(
        self,
        recoded: Floats,
        targets: Floats,
        weights: Floats | None,
        max_depth: int,
        random: np.random.RandomState,
    ) -> NativeTree:
        rows, features = recoded.shape
        widths = np.array([self.class_count or 1], np.intp)
        criterion = _criterion.Gini(1, widths) if self.class_count else _criterion.MSE(1, rows)
        # Leaves need one row and no weight, splits two rows and no gain, as by default.
        splitter = SPLITTERS[self.splitter](criterion, self.max_features, 1, 0, random, None)
        builder = _tree.DepthFirstTreeBuilder(splitter, 2, 1, 0, max_depth, 0)
        native = _tree.Tree(features, widths, 1)
        builder.build(native, recoded, targets[:, None], weights, None)
        return native


class Assembly:
    """Puts a tree together from single nodes and whole branches, in depth-first order."""

    def __init__(self, feature_count: int) -> None:
        self._feature_count = feature_count
        self._nodes: list[NDArray[np.void]] = []
        self._values: list[Floats] = []
        self._count = self._depth = 0

    def add_node(
        self, depth: int, means: Floats, weight: float, impurity: float, rows: int
    ) -> NDArray[np.void]:
        """Adds a leaf, and returns its record, with which it can be split."""
        unused = _tree.TREE_UNDEFINED
        fields = LEAF, LEAF, unused, unused, impurity, rows, weight, False
        self._add(depth, np.array([fields], _tree.NODE_DTYPE), means[None, None])
        return self._nodes[-1]

    def split(self, record: NDArray[np.void], feature: int, threshold: float) -> None:
        """The left child of this node is what comes next."""
        record["feature"], record["threshold"] = feature, threshold
        record["left_child"] = self._count

    def turn_right(self, record: NDArray[np.void]) -> None:
        """The right child of this node is what comes next."""
        record["right_child"] = self._count

    def add_branch(self, depth: int, branch: NativeTree) -> None:
        state = branch.__getstate__()
        nodes = state["nodes"].copy()
        for children in nodes["left_child"], nodes["right_child"]:
            children[children != LEAF] += self._count
        self._add(depth + branch.max_depth, nodes, state["values"])

    def _add(self, depth: int, nodes: NDArray[np.void], values: Floats) -> None:
        self._nodes.append(nodes)
        self._values.append(values)
        self._count += len(nodes)
        self._depth = max(self._depth, depth)

    def tree(self) -> NativeTree:
        nodes = np.concatenate(self._nodes, dtype=_tree.NODE_DTYPE)
        values = np.concatenate(self._values)
        native = _tree.Tree(self._feature_count, np.array(values.shape[2:], np.intp), 1)
        native.__setstate__(
            {"max_depth": self._depth, "node_count": self._count, "nodes": nodes, "values": values}
        )
        return native


def pruned(full: NativeTree, ccp_alpha: float) -> NativeTree:
    native = _tree.Tree(full.n_features, full.n_classes, 1)
    _tree._build_pruned_tree_ccp(native, full, ccp_alpha)
    return native


def as_tree(native: NativeTree) -> Tree:
    return Tree(
        native.feature,
        native.threshold,
        native.children_left,
        native.children_right,
        native.value[:, 0],
        native.weighted_n_node_samples,
        native,
    )
