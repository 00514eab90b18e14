"""Why a row gets its scores: what each feature adds along the row's path through the trees."""

from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.models.tree import Tree


class Explanation(NamedTuple):
    base: Floats  # (classes,), the scores before anything is known of the row
    contributions: Floats  # (features, classes)

    @property
    def scores(self) -> Floats:
        """The row's score for each class."""
        scores: Floats = self.base + self.contributions.sum(axis=0)
        return scores


def explain_path(tree: Tree, expected: Floats, node: int, feature_count: int) -> Explanation:
    """Credits each split above `node` with its change in the (nodes, classes) `expected` scores."""
    path = tree.path_to(node)
    contributions = np.zeros((feature_count, expected.shape[1]))
    np.add.at(contributions, tree.feature[path[:-1]], np.diff(expected[path], axis=0))
    return Explanation(expected[0], contributions)
