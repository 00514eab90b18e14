"""AdaBoost (SAMME) that can give the sample weights of every round."""

from collections.abc import Iterator
from math import exp, log

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.utils import check_random_state

from guiapp.data.dataset import Bools, Floats
from guiapp.errors import InputError
from guiapp.models.ensemble import MAX_SEED, ClassWeight, TreeEnsemble, TreeVotes, hard_votes
from guiapp.models.growing import make_grower
from guiapp.models.tree import Tree

_CHECKPOINTS = 16
_LEAST_WEIGHT = np.finfo(np.float64).eps
# Refitting the last stump gives an error of exactly chance, give or take rounding.
_ROUNDING = 1e-12


class NoBetterThanChanceError(InputError):
    """Not even the first member beats guessing, so there is nothing to boost."""


class TracedAdaBoost(TreeEnsemble):
    """AdaBoost on Gini trees, for any number of classes.

    Parameters
    ----------
    n_estimators : the most rounds; boosting can stop sooner.
    max_depth : of each tree; 1 is a stump, and None a full tree.
    learning_rate : multiplies each round's alpha.
    class_weight : "balanced", or a weight for each label. It multiplies `sample_weight`.
    random_state : breaks ties between splits in trees deeper than stumps.

    Attributes
    ----------
    estimators_ : the trees, one per round that took place.
    estimator_errors_, estimator_weights_ : (rounds,), each round's error and alpha.
    stopped_ : why boosting ended early, or None.
    """

    estimators_: list[Tree]

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = 1,
        learning_rate: float = 1.0,
        class_weight: ClassWeight = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.class_weight = class_weight
        self.random_state = random_state

    def iter_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[Floats]:
        """Fits round by round, and yields the weights that each new member was fitted to."""
        self._require_positive("learning_rate")
        recoded, codes, given = self._start(X, y, sample_weight)
        self._recoded, self._codes = recoded, codes
        class_count = len(self.classes_)
        grow = make_grower(recoded, codes, self.max_depth)
        seeds = check_random_state(self.random_state).randint(MAX_SEED, size=self.n_estimators)
        errors, alphas = np.zeros((2, self.n_estimators))
        self._divisors: list[float] = []
        self._checkpoints: list[Floats] = []
        self._spacing = -(-self.n_estimators // _CHECKPOINTS)
        self.stopped_: str | None = None

        weights: Floats = np.full(len(codes), 1 / len(codes))
        if given is not None:
            weights = _floored(given / given.sum(), given)
        for member, seed in enumerate(seeds):
            tree = grow(weights, seed)
            wrong = tree.gets_wrong(recoded, codes)
            total = float(weights.sum())
            error = float(np.einsum("i,i", weights, wrong)) / total
            if error > 0 and error >= 1 - 1 / class_count - _ROUNDING:
                self._stop_at_chance(member, error)
                return
            if error > 0:
                alpha = self.learning_rate * (log((1 - error) / error) + log(class_count - 1))
            else:
                alpha = 1 + alphas.sum()
                self.stopped_ = f"Round {member + 1} makes no error, so it decides alone."

            if member % self._spacing == 0:
                self._checkpoints.append(weights)
            errors[member], alphas[member] = error, alpha
            self.estimators_.append(tree)
            self.estimator_errors_ = errors[: member + 1]
            self.estimator_weights_ = alphas[: member + 1]
            yield weights
            if self.stopped_:
                return
            self._divisors.append(total * (error + (1 - error) * exp(-alpha)))
            weights = self._reweighted(weights, wrong, member)

    def _stop_at_chance(self, member: int, error: float) -> None:
        if member:
            self.stopped_ = f"Round {member + 1} was no better than chance, so it was discarded."
            return
        kind = "Stumps" if self.max_depth == 1 else "These trees"
        advice = f"Try depth {self.max_depth + 1}." if self.max_depth else "Try other features."
        raise NoBetterThanChanceError(
            f"{kind} are no better than chance here (error {error:.3g}). {advice}"
        )

    def _reweighted(self, weights: Floats, wrong: Bools, member: int) -> Floats:
        # Shrinking the right rows equals growing the wrong ones, and cannot overflow.
        factors = np.array([exp(-self.estimator_weights_[member]), 1]) / self._divisors[member]
        grown: Floats = factors.take(wrong.view(np.uint8))
        grown *= weights
        return _floored(grown, weights)

    def sample_weights(self, m: int) -> Floats:
        """The weights, (rows,), that member `m` (from 0) was fitted to."""
        self._check_member(m)
        weights = self._checkpoints[m // self._spacing].copy()
        for member in range(m - m % self._spacing, m):
            wrong = self.estimators_[member].gets_wrong(self._recoded, self._codes)
            weights = self._reweighted(weights, wrong, member)
        return weights

    def weight_history(self, row: int, wrong: Bools) -> Floats:
        """One training row's weight in each round, given which members get it `wrong`."""
        weights = [self._checkpoints[0][[row]]]
        for member in range(len(wrong) - 1):
            weights.append(self._reweighted(weights[-1], wrong[[member]], member))
        return np.concatenate(weights)

    def node_votes(self, member: int) -> Floats:
        return hard_votes(self.estimators_[member]) * float(self.estimator_weights_[member])

    def tree_votes(self, member: int) -> list[TreeVotes]:
        return [TreeVotes(self.estimators_[member], self.node_votes(member))]

    def member_importances(self, member: int) -> Floats:
        alpha = float(self.estimator_weights_[member])
        return self.estimators_[member].importances(self.n_features_in_) * alpha

    def decision_function(self, X: ArrayLike) -> Floats:
        """As `AdaBoostClassifier` gives it: (rows, classes), or (rows,) with two classes."""
        decisions = self._decisions(self.final_tally(X).votes)
        return decisions[1] - decisions[0] if len(decisions) == 2 else decisions.T

    def probabilities(self, scores: Floats) -> Floats:
        probabilities: Floats = softmax(self._decisions(scores) / max(len(scores) - 1, 1), axis=0)
        return probabilities

    def _decisions(self, scores: Floats) -> Floats:
        shares = self.shares(scores)
        return shares - (1 - shares) / max(len(scores) - 1, 1)


def _floored(weights: Floats, before: Floats) -> Floats:
    """Keeps weights from vanishing, in place. A row that had none `before` stays out."""
    # On short arrays, argmin takes a fraction of the time of min.
    if weights[weights.argmin()] < _LEAST_WEIGHT:
        weights[(weights < _LEAST_WEIGHT) & (before > 0)] = _LEAST_WEIGHT
    return weights
