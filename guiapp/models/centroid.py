"""The nearest-centroid classifier that prunes each class's outliers, pass by pass."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import DistanceMetric

from guiapp.data.dataset import Floats, Ints
from guiapp.models.base import SteppedClassifier
from guiapp.models.boundary import RULES, Boundary, fit_boundary, varied_features
from guiapp.models.distance import nearest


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

    Attributes
    ----------
    centroids_ : (classes, features), the final centroids.
    history_ : for each class, its `ClassState` at the start and after each pass that changed it.
    removed_in_ : (rows,), the pass that removed each training row, from 1; 0 if it was kept.
    """

    def __init__(
        self,
        metric: str = "euclidean",
        optimize: bool = True,
        sigma: float = 3,
        rule: str = "radius",
    ) -> None:
        self.metric = metric
        self.optimize = optimize
        self.sigma = sigma
        self.rule = rule

    def iter_fit(self, X: ArrayLike, y: ArrayLike) -> Iterator[ClassState]:
        """Fits class by class, and yields each state that a class goes through."""
        self._require_positive("sigma")
        self._require("rule", self.rule in RULES, " or ".join(RULES))
        DistanceMetric.get_metric(self.metric)
        rows, codes = self._training_rows(X, y)
        columns = np.ascontiguousarray(rows.T)
        fit = partial(
            fit_boundary,
            rule=self.rule,
            sigma=self.sigma,
            metric=self.metric,
            varied=varied_features(columns),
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
        return self.classes_[nearest(self.centroids_, columns, self.metric)]
