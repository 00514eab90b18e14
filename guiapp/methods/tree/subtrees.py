"""What pruning and growing share: each step is a subtree of one full tree."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.models.tree_pruning import PruningPath
from guiapp.traces.scores import answers
from guiapp.traces.trace import Columns, Predictions, Reasons, Trace


@dataclass(frozen=True, eq=False)
class Subtrees(Trace):
    path: PruningPath
    curves: dict[str, Floats | Ints]  # by step

    @property
    def last_step(self) -> int:
        return len(self.path.alphas) - 1

    @abstractmethod
    def alpha(self, step: int) -> float:
        """Where this step is on the path."""

    @abstractmethod
    def round_alpha(self, step: int) -> float:
        """A pruning alpha with few digits, for bagging."""

    def full_leaves(self, indices: Ints | slice) -> Ints:
        return self.path.full_leaves(self.split.X[indices])

    def predictions(self, full_leaves: Ints, step: int) -> Ints:
        return self.path.predictions(full_leaves, self.alpha(step))

    @cached_property
    def _scored_leaves(self) -> Ints:
        return self.full_leaves(self.split.scored)

    def confusion(self, step: int) -> Ints:
        """A path can have thousands of steps, so none is kept."""
        predictions = self.predictions(self._scored_leaves, step)
        return answers(self.split, self.split.scored).confusion(predictions)

    def predict(self, X: Floats, step: int) -> Predictions:
        path = self.path
        leaves = path.full_leaves(self.split.filled(X.copy()))
        nodes = path.prune_leaves(leaves, self.alpha(step))
        return Predictions(path.tree.predictions[nodes], path.tree.shares[nodes])

    def row_results(self, step: int) -> Columns:
        return {"prediction": self.labels(self.predictions(self.full_leaves(slice(None)), step))}

    def reasons(self, index: int, step: int) -> Reasons:
        explanation = self.path.explain(self.split.X[index], self.alpha(step))
        (code,) = self.predictions(self.full_leaves(np.array([index])), step)
        title = f"The share of its leaf that is class {self.split.dataset.classes[code]:.40}:"
        return Reasons(title, explanation.contributions[:, code], explanation.base[code])

    def predictions_by_alpha(self, index: int) -> Ints:
        """What one row is predicted to be at each of the rising alphas."""
        path, tree = self.path, self.path.tree
        leaf = self.full_leaves(np.array([index]))[0]
        route = tree.path_to(leaf)
        # At each alpha, the row stops at the first node on its route that is collapsed.
        stops = (path.leaf_from[route] <= path.alphas[:, None]).argmax(axis=1)
        predictions: Ints = tree.predictions[route][stops]
        return predictions
