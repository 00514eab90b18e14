"""Bagging, random forests and extra trees: one bootstrap loop."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from guiapp.data.dataset import Floats, Ints
from guiapp.models.ensemble import MAX_SEED, ClassWeight, TreeEnsemble, TreeVotes, hard_votes
from guiapp.models.growing import make_grower, seeded
from guiapp.models.native import SPLITTERS
from guiapp.models.parallel import in_parallel
from guiapp.models.tree import Tree

# With fewer values than this, a stump takes less time than handing it to a thread.
_THREADED_STUMP_VALUES = 200_000


class TracedBagging(TreeEnsemble):
    """Gini trees, each fitted to as many rows as there are, drawn with replacement.

    Parameters
    ----------
    n_estimators : the number of trees.
    max_depth : of each tree; 1 is a stump, and None a full tree.
    max_features : how many features each split may choose from: a count, a share, "sqrt" or
        "log2". Any of these makes a random forest; None is plain bagging.
    splitter : "best" searches every threshold; "random" draws one for each feature (extra trees).
    ccp_alpha : prunes each tree by cost complexity.
    voting : "soft" averages the leaves' class shares; "hard" counts predicted labels.
    class_weight : "balanced", or a weight for each label. It multiplies `sample_weight`, and rows
        are drawn in proportion to the product.
    random_state : seeds the draws and the trees, as in `RandomForestClassifier`. Above 20,000
        rows, the features that splits draw and the ties between splits may differ.
    n_jobs : threads, as joblib counts them. The result does not depend on it.

    Attributes
    ----------
    estimators_ : the trees.
    """

    estimators_: list[Tree]

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = None,
        max_features: int | float | str | None = None,
        splitter: str = "best",
        ccp_alpha: float = 0.0,
        voting: str = "soft",
        class_weight: ClassWeight = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.max_features = max_features
        self.splitter = splitter
        self.ccp_alpha = ccp_alpha
        self.voting = voting
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def iter_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Iterator[Tree]:
        """Fits member by member, and yields each."""
        recoded, codes, weights = self._start(X, y, sample_weight)
        self._require("splitter", self.splitter in SPLITTERS, "best or random")
        self._require("voting", self.voting in ("soft", "hard"), "soft or hard")
        self._require("ccp_alpha", self.ccp_alpha >= 0, "at least 0")
        self._row_count = len(codes)
        self._running_shares = None if weights is None else (weights / weights.sum()).cumsum()
        self._training: tuple[Floats, Ints] | None = recoded, codes
        self._seeds = check_random_state(self.random_state).randint(
            MAX_SEED, size=self.n_estimators
        )
        grow = make_grower(
            recoded,
            codes,
            self.max_depth,
            self._feature_count(),
            self.ccp_alpha,
            self.splitter,
        )

        def fit_member(seed: int) -> Tree:
            return grow(self._draw(seed).astype(np.float64), seed)

        is_quick = self.max_depth == 1 and recoded.size < _THREADED_STUMP_VALUES
        for tree in in_parallel(fit_member, self._seeds, 1 if is_quick else self.n_jobs):
            self.estimators_.append(tree)
            yield tree

    def _feature_count(self) -> int | None:
        """How many features a split may choose from, if not all."""
        chosen, features = self.max_features, self.n_features_in_
        if chosen is None:
            return None
        if isinstance(chosen, str):
            self._require("max_features", chosen in ("sqrt", "log2"), "a number, sqrt or log2")
            return max(1, int(np.sqrt(features) if chosen == "sqrt" else np.log2(features)))
        most = features if isinstance(chosen, Integral) else 1
        self._require("max_features", 0 < chosen <= most, f"above 0 and at most {most}")
        return max(1, int(chosen * features / most))

    def _draw(self, seed: int) -> Ints:
        rows, random = self._row_count, seeded(seed)
        if self._running_shares is None:
            return np.bincount(random.randint(0, rows, rows), minlength=rows)
        # The rows that `random.choice` would draw, which are found far sooner in order.
        points = np.sort(random.random_sample(rows)) * self._running_shares[-1]
        return np.bincount(self._running_shares.searchsorted(points, "right"), minlength=rows)

    def sample_counts(self, m: int) -> Ints:
        """How often each training row was drawn for member `m` (from 0); 0 is out of bag."""
        self._check_member(m)
        return self._draw(self._seeds[m])

    def node_votes(self, member: int) -> Floats:
        tree = self.estimators_[member]
        return tree.shares if self.voting == "soft" else hard_votes(tree)

    def tree_votes(self, member: int) -> list[TreeVotes]:
        return [TreeVotes(self.estimators_[member], self.node_votes(member))]

    def member_importances(self, member: int) -> Floats:
        return self.estimators_[member].importances(self.n_features_in_)

    @property
    def oob_score_(self) -> float:
        """The accuracy of the out-of-bag votes, on the rows that have any; NaN if none has."""
        check_is_fitted(self)
        if self._training is None:
            return float(self._pickled_oob_score)
        recoded, codes = self._training
        tally = self.start_tally(len(codes))
        for member, tree in enumerate(self.estimators_):
            unseen = np.flatnonzero(self.sample_counts(member) == 0)
            tally.votes[:, unseen] += self.node_votes(member)[tree.leaves_of(recoded)[unseen]].T
        right = (tally.winners() == codes)[tally.votes.any(axis=0)]
        return float(right.mean()) if len(right) else np.nan

    def __getstate__(self) -> dict[str, Any]:
        """The training rows are kept only for `oob_score_`, so a pickle has that in their place."""
        state = dict(super().__getstate__())
        if "_training" in state:
            state.update(_training=None, _pickled_oob_score=self.oob_score_)
        return state
