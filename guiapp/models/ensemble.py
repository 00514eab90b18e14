"""What boosting and bagging share: trees that vote, and the count of their votes."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from guiapp.data.dataset import Floats, Ints
from guiapp.models.base import SteppedClassifier
from guiapp.models.distance import first_largest
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree

MAX_SEED = np.iinfo(np.int32).max
_identity = lru_cache(maxsize=4)(np.eye)


class Tally:
    """Running votes, (classes, rows)."""

    def __init__(self, class_count: int, rows: int) -> None:
        self.votes = np.zeros((class_count, rows))

    def add(self, node_votes: Floats, leaves: Ints) -> None:
        """Gives each row the (nodes, classes) votes of the leaf that it reached."""
        self.votes += node_votes.T.take(leaves, axis=1)

    def winners(self) -> Ints:
        return first_largest(self.votes)


def hard_votes(tree: Tree) -> Floats:
    """One whole vote from each node, for the class that it predicts."""
    return _identity(tree.shares.shape[1]).take(tree.predictions, axis=0)


class TreeEnsemble(SteppedClassifier):
    """Trees that vote. `estimators_` holds them, and grows as `iter_fit` goes on."""

    n_estimators: int
    max_depth: int | None

    def node_votes(self, member: int) -> Floats:
        """What each node of a member adds to each class's votes, (nodes, classes)."""
        raise NotImplementedError

    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        self._require_positive("n_estimators", whole=True)
        if self.max_depth is not None:
            self._require_positive("max_depth", whole=True)
        rows, codes = self._training_rows(X, y)
        self.recoder_ = Recoder().fit(rows)
        self.estimators_: list[Tree] = []
        return self.recoder_.transform(rows), codes.astype(np.min_scalar_type(len(self.classes_)))

    def _tallies(self, X: ArrayLike) -> Iterator[Tally]:
        rows = self._new_rows(X)
        recoded = self.recoder_.transform(rows)
        tally = Tally(len(self.classes_), len(rows))
        for member, tree in enumerate(self.estimators_):
            tally.add(self.node_votes(member), tree.leaves_of(recoded))
            yield tally

    def _vote_shares(self, X: ArrayLike) -> Floats:
        *_, tally = self._tallies(X)
        shares: Floats = (tally.votes / tally.votes.sum(axis=0)).T
        return shares

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """The labels predicted by the first member, the first two, and so on."""
        for tally in self._tallies(X):
            yield self.classes_[tally.winners()]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label with the most votes, for each row of X."""
        *_, tally = self._tallies(X)
        return self.classes_[tally.winners()]

    def _check_member(self, member: int) -> None:
        check_is_fitted(self)
        if not 0 <= member < len(self.estimators_):
            raise IndexError(f"Members go from 0 to {len(self.estimators_) - 1}, not {member}.")
