"""Bagging and random forests: one bootstrap loop."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from guiapp.data.dataset import Floats, Ints
from guiapp.models.ensemble import MAX_SEED, TreeEnsemble, hard_votes
from guiapp.models.growing import make_grower, seeded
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
    ccp_alpha : prunes each tree by cost complexity.
    voting : "soft" averages the leaves' class shares; "hard" counts predicted labels.
    random_state : seeds the draws and the trees, just as in `RandomForestClassifier`.
    n_jobs : threads, as joblib counts them. The result does not depend on it.

    Attributes
    ----------
    estimators_ : the trees.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = None,
        max_features: int | float | str | None = None,
        ccp_alpha: float = 0.0,
        voting: str = "soft",
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.max_features = max_features
        self.ccp_alpha = ccp_alpha
        self.voting = voting
        self.random_state = random_state
        self.n_jobs = n_jobs

    def iter_fit(self, X: ArrayLike, y: ArrayLike) -> Iterator[Tree]:
        """Fits member by member, and yields each."""
        recoded, codes = self._start(X, y)
        self._require("voting", self.voting in ("soft", "hard"), "soft or hard")
        self._require("ccp_alpha", self.ccp_alpha >= 0, "at least 0")
        self._row_count = len(codes)
        self._seeds = check_random_state(self.random_state).randint(
            MAX_SEED, size=self.n_estimators
        )
        grow = make_grower(recoded, codes, self.max_depth, self._feature_count(), self.ccp_alpha)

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
        rows = self._row_count
        return np.bincount(seeded(seed).randint(0, rows, rows), minlength=rows)

    def sample_counts(self, m: int) -> Ints:
        """How often each training row was drawn for member `m` (from 0); 0 is out of bag."""
        self._check_member(m)
        return self._draw(self._seeds[m])

    def node_votes(self, member: int) -> Floats:
        tree = self.estimators_[member]
        return tree.shares if self.voting == "soft" else hard_votes(tree)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the votes, (rows, classes)."""
        return self._vote_shares(X)
