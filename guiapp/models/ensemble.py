"""What the ensembles share: each class has a score, members add to it, and the largest wins."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import _check_sample_weight, check_is_fitted

from guiapp.data.dataset import Floats, Ints
from guiapp.models.base import SteppedClassifier
from guiapp.models.distance import first_largest
from guiapp.models.explanation import Explanation, explain_path
from guiapp.models.patches import Patches
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree

ClassWeight = Mapping[Any, float] | str | None
MAX_SEED = np.iinfo(np.int32).max
ALL_CLASSES = slice(None)
_identity = lru_cache(maxsize=4)(np.eye)


class TreeVotes(NamedTuple):
    """A tree, and what a row that ends at each of its nodes adds to the scores of `classes`."""

    tree: Tree
    votes: Floats  # (nodes, classes in the slice)
    classes: slice = ALL_CLASSES


class Tally:
    """Running scores: `votes` is (classes, rows)."""

    def __init__(self, class_count: int, rows: int, start: Floats | None = None) -> None:
        self.votes = np.zeros((class_count, rows))
        if start is not None:
            self.votes += start[:, None]

    def add(self, node_votes: Floats, leaves: Ints, classes: slice = ALL_CLASSES) -> None:
        """Gives each row the (nodes, classes) votes of the leaf that it reached."""
        self.votes[classes] += node_votes.T.take(leaves, axis=1)

    def add_member(self, member: list[TreeVotes], recoded: Floats) -> list[Ints]:
        """Adds the votes of a member's trees, and returns the leaves that rows reach in each."""
        reached = [each.tree.leaves_of(recoded) for each in member]
        for each, leaves in zip(member, reached, strict=True):
            self.add(each.votes, leaves, each.classes)
        return reached

    def winners(self) -> Ints:
        return first_largest(self.votes)


class TrainingRows(NamedTuple):
    recoded: Floats
    codes: Ints
    weights: Floats | None  # None if the rows count alike


def hard_votes(tree: Tree) -> Floats:
    """One whole vote from each node, for the class that it predicts."""
    return _identity(tree.shares.shape[1]).take(tree.predictions, axis=0)


class TreeEnsemble(SteppedClassifier):
    """Scores begin at `start_scores_`, and each member adds its `tree_votes`.

    `estimators_` has an entry for each member, and grows as `iter_fit` goes on.
    """

    n_estimators: int
    max_depth: int | None
    class_weight: ClassWeight
    estimators_: list[Any]
    scores_are_votes = True  # or else logarithms of odds

    def iter_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[object]:
        raise NotImplementedError

    def tree_votes(self, member: int) -> list[TreeVotes]:
        """A member's one tree, or its tree for each class."""
        raise NotImplementedError

    def shares(self, scores: Floats) -> Floats:
        """Turns (classes, ...) scores into shares that sum to 1 over the classes."""
        shares: Floats = scores / scores.sum(axis=0)
        return shares

    def probabilities(self, scores: Floats) -> Floats:
        """Turns (classes, ...) scores into what `predict_proba` gives."""
        return self.shares(scores)

    def member_importances(self, member: int) -> Floats:
        """A member's part in `feature_importances_`, before they are scaled to sum to 1."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fits to X of shape (rows, features), and to labels and weights of shape (rows,)."""
        for _ in self.iter_fit(X, y, sample_weight):
            pass
        return self

    def _start(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> TrainingRows:
        self._require_positive("n_estimators", whole=True)
        if self.max_depth is not None:
            self._require_positive("max_depth", whole=True)
        rows, codes = self._training_rows(X, y)
        weights = self._row_weights(rows, codes, sample_weight)
        self.recoder_ = Recoder().fit(rows)
        self.start_scores_: Floats = np.zeros(len(self.classes_))
        self.estimators_ = []
        codes = codes.astype(np.min_scalar_type(len(self.classes_)))
        return TrainingRows(self.recoder_.transform(rows), codes, weights)

    def _row_weights(self, rows: Floats, codes: Ints, given: ArrayLike | None) -> Floats | None:
        if given is None and self.class_weight is None:
            return None
        weights: Floats = _check_sample_weight(
            given, rows, dtype=np.float64, ensure_non_negative=True, copy=True
        )
        if self.class_weight is not None:
            # One row stands for each class. A class without weight has nothing to scale.
            totals = np.bincount(codes, weights)
            with np.errstate(divide="ignore", invalid="ignore"):
                factors = compute_class_weight(
                    self.class_weight, classes=self.classes_, y=self.classes_, sample_weight=totals
                )
            factors[totals == 0] = 0
            holds = np.isfinite(factors).all() and factors.min() >= 0
            self._require("class_weight", holds, "finite and at least 0")
            weights *= factors[codes]
        if not weights.any():
            raise ValueError("Every row's weight is zero, so there is nothing to fit.")
        return weights

    def start_tally(self, rows: int) -> Tally:
        """The scores of so many rows before the first member."""
        return Tally(len(self.classes_), rows, self.start_scores_)

    def _tallies(self, X: ArrayLike) -> Iterator[Tally]:
        rows = self._new_rows(X)
        recoded = self.recoder_.transform(rows)
        tally = self.start_tally(len(rows))
        for member in range(len(self.estimators_)):
            tally.add_member(self.tree_votes(member), recoded)
            yield tally

    def final_tally(self, X: ArrayLike) -> Tally:
        *_, tally = self._tallies(X)
        return tally

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label with the largest score, for each row of X."""
        winners = self.final_tally(X).winners()
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's probability, (rows, classes)."""
        return self.probabilities(self.final_tally(X).votes).T

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray[Any]]:
        """The labels predicted by the first member, the first two, and so on."""
        for tally in self._tallies(X):
            yield self.classes_[tally.winners()]

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """`predict_proba` after the first member, the first two, and so on."""
        for tally in self._tallies(X):
            yield self.probabilities(tally.votes).T

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the fall in impurity; zeros if no tree has a split."""
        check_is_fitted(self)
        totals = np.zeros(self.n_features_in_)
        for member in range(len(self.estimators_)):
            totals += self.member_importances(member)
        return totals / (totals.sum() or 1)

    def explain(self, row: ArrayLike, members: int | None = None) -> Explanation:
        """What each feature adds to one row's scores, over the first `members` or all of them."""
        check_is_fitted(self)
        values = np.asarray(row, np.float64).reshape(1, -1)
        if values.size != self.n_features_in_ or not np.isfinite(values).all():
            raise ValueError(f"The row must be {self.n_features_in_} finite numbers.")
        recoded = self.recoder_.transform(values)
        base = self.start_scores_.copy()
        contributions = np.zeros((values.size, len(base)))
        for member in islice(range(len(self.estimators_)), members):
            for tree, votes, classes in self.tree_votes(member):
                leaf = int(tree.leaves_of(recoded)[0])
                part = explain_path(tree, tree.mean_upwards(votes), leaf, values.size)
                base[classes] += part.base
                contributions[:, classes] += part.contributions
        return Explanation(base, contributions)

    def patches(self, member: list[TreeVotes]) -> Patches:
        """The leaves of a member's trees as rectangles, for data with one or two features."""
        parts = []
        for tree, votes, classes in member:
            for_all = votes
            if classes != ALL_CLASSES:
                for_all = np.zeros((len(votes), len(self.classes_)))
                for_all[:, classes] = votes
            parts.append(Patches.of(tree, self.recoder_, for_all))
        return parts[0] if len(parts) == 1 else Patches.joined(parts)

    def _check_member(self, member: int) -> None:
        check_is_fitted(self)
        if not 0 <= member < len(self.estimators_):
            raise IndexError(f"Members go from 0 to {len(self.estimators_) - 1}, not {member}.")
