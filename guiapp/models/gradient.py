"""Gradient boosting with log loss, which can give the residuals of every round."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss
from sklearn.ensemble._gradient_boosting import _random_sample_mask
from sklearn.utils import check_random_state

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.ensemble import ClassWeight, Tally, TreeEnsemble, TreeVotes
from guiapp.models.growing import make_regression_grower
from guiapp.models.tree import Tree

_LEAST_SHARE = np.finfo(np.float64).eps
_LEAST_CURVATURE = 1e-150  # below this, a leaf's rows are all but certain and it takes no step


@dataclass(frozen=True, eq=False, kw_only=True)
class ResidualTree(Tree):
    """A regression tree on one class's residuals. The sums are weighted, and 0 at a split."""

    code: int  # the class whose score it adds to
    residual_sums: Floats  # (nodes,), of y - p
    curvature_sums: Floats  # (nodes,), of p(1 - p)
    values: Floats  # (nodes,): their ratio, times (K - 1) / K with K > 2 classes


class TracedGradientBoosting(TreeEnsemble):
    """Regression trees, each fitted to the residuals y - p that those before it leave.

    With two classes a round has one tree, the second class's score is its log odds, and the
    first's stays 0. With more, a round has one tree for each class.

    Parameters
    ----------
    n_estimators : the number of rounds.
    max_depth : of each tree; 1 is a stump, and None a full tree.
    learning_rate : multiplies each leaf's value.
    subsample : the share of the rows that each round draws, without replacement.
    class_weight : "balanced", or a weight for each label. It multiplies `sample_weight`.
    random_state : seeds the draws and breaks ties, as in `GradientBoostingClassifier`. Above
        20,000 rows, ties may fall otherwise.

    Attributes
    ----------
    estimators_ : for each round, a tuple of its trees.
    start_scores_ : (classes,), from the classes' shares of the training rows.
    """

    estimators_: list[tuple[ResidualTree, ...]]

    scores_are_votes = False

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = 3,
        learning_rate: float = 0.1,
        subsample: float = 1.0,
        class_weight: ClassWeight = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.subsample = subsample
        self.class_weight = class_weight
        self.random_state = random_state

    def iter_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[Floats]:
        """Fits round by round, and yields the (rows, trees) residuals that each was fitted to."""
        self._require_positive("learning_rate")
        self._require_positive("subsample")
        self._require("subsample", self.subsample <= 1, "at most 1")
        recoded, codes, given = self._start(X, y, sample_weight)
        self._recoded, self._codes = recoded, codes
        self._rate = self.learning_rate
        self._drawn_count = max(1, int(self.subsample * len(codes)))
        self._random_states: list[Any] = []
        all_weights = np.ones(len(codes)) if given is None else given
        self.start_scores_ = _prior_scores(codes, all_weights)
        random = check_random_state(self.random_state)
        tally = self.start_tally(len(codes))
        fitted_codes = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        grow = make_regression_grower(recoded, self.max_depth)

        for _ in range(self.n_estimators):
            drawn, weights = None, all_weights
            if self.subsample < 1:
                self._random_states.append(random.get_state())
                drawn = _random_sample_mask(len(codes), self._drawn_count, random)
                weights = all_weights * drawn
            residuals = _residuals(tally, codes)
            trees = []
            for code, own in zip(fitted_codes, residuals, strict=True):
                shape = grow(own, weights, random)
                leaves = shape.leaves_of(recoded)
                trees.append(self._with_values(shape, code, leaves, own, weights, drawn))
                _, votes, classes = self._votes_of(trees[-1])
                tally.add(votes, leaves, classes)
            self.estimators_.append(tuple(trees))
            yield residuals.T

    def _with_values(
        self,
        tree: Tree,
        code: int,
        leaves: Ints,
        residuals: Floats,
        weights: Floats,
        drawn: Bools | None,
    ) -> ResidualTree:
        """One Newton step in each leaf.

        Rounding decides between tied splits in later rounds, so it is scikit-learn's to the bit.
        """
        p = (self._codes == code) - residuals
        terms = np.array([residuals * weights, p * (1 - p) * weights, weights])
        if drawn is not None:
            terms, leaves = terms.compress(drawn, axis=1), leaves.compress(drawn)
        residual_sums, curvature_sums, weight = _sums_by_leaf(terms, leaves, len(tree.left))
        weight[weight == 0] = 1
        slope, curvature = residual_sums / weight, curvature_sums / weight
        if (count := len(self.classes_)) > 2:
            slope *= (count - 1) / count
        values = slope / np.where(curvature < _LEAST_CURVATURE, np.inf, curvature)
        return ResidualTree(
            **vars(tree),
            code=code,
            residual_sums=residual_sums,
            curvature_sums=curvature_sums,
            values=values,
        )

    def _votes_of(self, tree: ResidualTree) -> TreeVotes:
        return TreeVotes(tree, self._rate * tree.values[:, None], slice(tree.code, tree.code + 1))

    def tree_votes(self, member: int) -> list[TreeVotes]:
        return [self._votes_of(tree) for tree in self.estimators_[member]]

    def residuals(self, m: int, rows: Ints | slice = slice(None)) -> Floats:
        """The residuals, (training rows, trees), that round `m` (from 0) was fitted to."""
        self._check_member(m)
        recoded, codes = self._recoded[rows], self._codes[rows]
        tally = self.start_tally(len(codes))
        for member in range(m):
            tally.add_member(self.tree_votes(member), recoded)
        return _residuals(tally, codes).T

    def sample_mask(self, m: int) -> Bools:
        """Which training rows round `m` (from 0) drew."""
        self._check_member(m)
        if not self._random_states:
            return np.ones(len(self._codes), bool)
        random = np.random.RandomState()
        random.set_state(self._random_states[m])
        drawn: Bools = _random_sample_mask(len(self._codes), self._drawn_count, random)
        return drawn

    def shares(self, scores: Floats) -> Floats:
        probabilities: Floats = softmax(scores, axis=0)
        return probabilities

    def member_importances(self, member: int) -> Floats:
        falls = [tree.impurity_falls(self.n_features_in_) for tree in self.estimators_[member]]
        total: Floats = np.sum(falls, axis=0)
        return total

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, (rows, classes); with two classes, the second's log odds, (rows,)."""
        scores = self.final_tally(X).votes
        return scores[1] if len(scores) == 2 else scores.T


def _prior_scores(codes: Ints, weights: Floats) -> Floats:
    class_weights = np.bincount(codes, weights)
    shares = np.clip(class_weights / class_weights.sum(), _LEAST_SHARE, 1 - _LEAST_SHARE)
    if len(shares) == 2:
        return np.array([0, HalfBinomialLoss().link.link(shares[1])])
    scores: Floats = HalfMultinomialLoss().link.link(shares[None])[0]
    return scores


def _residuals(tally: Tally, codes: Ints) -> Floats:
    """y - p, as (trees, rows)."""
    y, scores = codes.astype(np.float64), tally.votes
    if len(scores) == 1:
        return np.zeros_like(scores)
    if len(scores) == 2:
        gradient = HalfBinomialLoss().gradient(y, scores[1])[None]
    else:
        gradient = HalfMultinomialLoss().gradient(y, scores.T).T
    residuals: Floats = np.negative(gradient, order="C")
    return residuals


def _sums_by_leaf(terms: Floats, leaves: Ints, node_count: int) -> Floats:
    """Sums (kinds, rows) to (kinds, nodes), pairwise like `np.sum`, unlike `np.bincount`."""
    order = leaves.astype(np.min_scalar_type(node_count)).argsort(kind="stable")
    grouped = terms.take(order, axis=1)
    sums = np.zeros((len(terms), node_count))
    start = 0
    for node, count in enumerate(np.bincount(leaves).tolist()):
        if count:
            sums[:, node] = grouped[:, start : start + count].sum(axis=1)
            start += count
    return sums
