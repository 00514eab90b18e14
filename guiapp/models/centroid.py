"""The nearest-centroid classifier that prunes each class's outliers, pass by pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import DistanceMetric
from sklearn.utils import Tags

from guiapp.data.dataset import Floats, Ints
from guiapp.models.base import SteppedClassifier
from guiapp.models.boundary import RULES, Boundary, fit_boundary, varied_features
from guiapp.models.distance import distances_from_each, nearest
from guiapp.models.whitening import fit_whitening

_LARGEST_ROOT = 1e154  # its square is still finite


@dataclass(frozen=True, eq=False)
class ClassState:
    """One class between two passes."""

    boundary: Boundary
    kept: int
    outside: int  # kept rows beyond the boundary: the next pass removes them, unless it is all

    @property
    def would_empty(self) -> bool:
        return self.outside == self.kept


class OptimizedNearestCentroid(SteppedClassifier):
    """Nearest centroid, with each class's outliers removed until a pass finds none.

    Parameters
    ----------
    metric : any name that `sklearn.metrics.DistanceMetric` takes without arguments.
    optimize : False gives the plain classifier.
    sigma : how many standard deviations from the centroid the boundary lies.
    rule : "radius", "box" or "ellipse".
    whiten : measures in units of the spread within classes. X may then have NaN for gaps, and
        neither a gap nor a feature with only two values makes a row an outlier.

    Attributes
    ----------
    centroids_ : (classes, features), the final centroids, in the units of X.
    whitening_ : the `Whitening` after which rows are compared with centroids, or None.
    history_ : for each class, its `ClassState` at the start and after each pass that changed it.
    removed_in_ : (rows,), the pass that removed each training row, from 1; 0 if it was kept.
    """

    def __init__(
        self,
        metric: str = "euclidean",
        optimize: bool = True,
        sigma: float = 3,
        rule: str = "radius",
        whiten: bool = False,
    ) -> None:
        self.metric = metric
        self.optimize = optimize
        self.sigma = sigma
        self.rule = rule
        self.whiten = whiten

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = bool(self.whiten)
        return tags

    def iter_fit(self, X: ArrayLike, y: ArrayLike) -> Iterator[ClassState]:
        """Fits class by class, and yields each state that a class goes through."""
        self._require_positive("sigma")
        self._require("rule", self.rule in RULES, " or ".join(RULES))
        DistanceMetric.get_metric(self.metric)
        rows, codes = self._training_rows(X, y)
        columns = np.ascontiguousarray(rows.T)
        varied = varied_features(columns)
        self.whitening_ = for_pruning = fit_whitening(columns, codes) if self.whiten else None
        if self.whiten and not varied.all():
            for_pruning = fit_whitening(columns, codes, varied)
        fit = partial(
            fit_boundary,
            rule=self.rule,
            sigma=self.sigma,
            metric=self.metric,
            varied=varied,
            whitening=for_pruning,
        )
        self.removed_in_ = np.zeros(len(codes), np.int32)
        self.history_: list[list[ClassState]] = [[] for _ in self.classes_]
        for code, states in enumerate(self.history_):
            members = np.flatnonzero(codes == code)
            for state in self._prune(columns.take(members, axis=1), members, fit):
                states.append(state)
                yield state
        self.centroids_ = np.array([states[-1].boundary.centroid for states in self.history_])

    def _prune(
        self, columns: Floats, members: Ints, fit: Callable[[Floats], tuple[Boundary, Floats]]
    ) -> Iterator[ClassState]:
        for number in range(1, len(members) + 1):
            boundary, distances = fit(columns)
            outside = boundary.excludes(distances)
            state = ClassState(boundary, len(members), int(np.count_nonzero(outside)))
            yield state
            if not self.optimize or state.outside == 0 or state.would_empty:
                return
            self.removed_in_[members[outside]] = number
            staying = np.flatnonzero(~outside)
            columns, members = columns.take(staying, axis=1), members[staying]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of the nearest final centroid, for each row of X."""
        columns = self._new_rows(X).T
        return self.classes_[nearest(self.centroids_, columns, self.metric, self.whitening_)]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Minus the squared distance to each centroid, (rows, classes).

        With two classes it is the second's less the first's, (rows,).
        """
        columns = self._new_rows(X).T
        distances = distances_from_each(self.centroids_, columns, self.metric, self.whitening_)
        scores = -(np.minimum(distances, _LARGEST_ROOT) ** 2)
        decisions: Floats = scores[1] - scores[0] if len(scores) == 2 else scores.T
        return decisions

    def distance_shares(self, X: ArrayLike) -> Floats:
        """Each feature's part of each row's distance to each centroid, (rows, classes, features).

        They sum to the distances that `predict` compares. For the distance that pruning compares
        with a limit, ask a state's `boundary.shares`.
        """
        rows = self._new_rows(X)
        around = [Boundary(c, 0, self.metric, whitening=self.whitening_) for c in self.centroids_]
        return np.array([[boundary.shares(row) for boundary in around] for row in rows])
