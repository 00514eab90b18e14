"""The trace of nearest-centroid pruning."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.centroid import PruneSettings
from guiapp.models.boundary import Boundary
from guiapp.models.centroid import ClassState, OptimizedNearestCentroid
from guiapp.models.distance import distances_from_each, nearest, root_of_squares
from guiapp.models.whitening import Whitening
from guiapp.traces.scores import Hits, answers
from guiapp.traces.trace import (
    Columns,
    OnProgress,
    Predictions,
    Progress,
    Reasons,
    Recipe,
    Suspects,
    Trace,
    named,
)

# Distances are binned as shares of the limit, so one bin ends exactly on it.
BINS_TO_LIMIT = 20
BINS = 36
_SLOW_TO_PRUNE = 200_000  # values


@dataclass(frozen=True, eq=False)
class PruneStep:
    states: tuple[ClassState, ...]  # by class; their boundaries are in the table's units
    confusion: Ints  # on the scored rows
    predictions: Ints  # for the sampled rows
    histogram: Ints  # (classes + 1, BINS) of distances; the last row counts the removed rows


@dataclass(frozen=True, eq=False)
class PruneTrace(Trace):
    settings: PruneSettings
    steps: tuple[PruneStep, ...]
    whitening: Whitening | None  # after which rows are compared with centroids; or standardizing
    removed_in: Ints  # by training index; 0 if kept
    farthest: float  # the largest distance before any pass, as a share of its class's limit
    # By index: as `removed_in`, but with the test rows pruned too. None while that is under way.
    removed_from_all: Ints | None = None

    settles = True

    @property
    def last_step(self) -> int:
        return len(self.steps) - 1

    @cached_property
    def scored_count(self) -> int:
        return len(self.split.y[self.split.scored])

    @cached_property
    def rows(self) -> Floats:
        """As the model sees them, in the table's units."""
        return self.settings.rows_of(self.split)

    def confusion(self, step: int) -> Ints:
        return self.steps[step].confusion

    @cached_property
    def _hits(self) -> Hits:
        return Hits(
            np.array([each.confusion.diagonal() for each in self.steps]), self.hits(0).total
        )

    @cached_property
    def scores(self) -> Floats:
        """The chosen score on the scored rows, by step."""
        return self._hits.score(self.split)

    @cached_property
    def kept(self) -> Ints:
        """(steps, classes)"""
        return np.array([[state.kept for state in step.states] for step in self.steps])

    @cached_property
    def centroids(self) -> Floats:
        """(steps, classes, features), in the table's units."""
        return np.array([_centroids(step.states) for step in self.steps])

    def boundary(self, step: int, code: int) -> Boundary:
        return self.steps[step].states[code].boundary

    def distances(self, centroids: Floats, points: Floats) -> Floats:
        """(centroids, points), from which the nearest wins. `points` is (features, points)."""
        return distances_from_each(centroids, points, self.settings.metric, self.whitening)

    @cached_property
    def removed(self) -> Ints:
        """The training rows that are removed, in the order of their passes."""
        return _by_pass(self.removed_in)

    @cached_property
    def outliers(self) -> Bools:
        if self.removed_from_all is None:
            return np.zeros(len(self.split.y), bool)
        return self.removed_from_all > 0

    def results(self) -> dict[str, Any]:
        split = self.split
        removed = self.removed
        classes = []
        for code, label in enumerate(split.dataset.classes):
            own = removed[split.y[removed] == code]
            passes = self.removed_in[own].max(initial=0)
            classes.append(
                {
                    "label": label,
                    "centroids": self.centroids[: passes + 1, code].tolist(),
                    "limits": [float(self.boundary(n, code).limit) for n in range(passes + 1)],
                    "removed": [
                        np.sort(split.row_numbers[own[self.removed_in[own] == n + 1]]).tolist()
                        for n in range(passes)
                    ],
                }
            )
        scores = {
            name: {"plain": float(curve[0]), "pruned": float(curve[-1])}
            for name, curve in (
                ("accuracy", self._hits.accuracy),
                ("balanced", self._hits.balanced),
            )
        }
        return {**scores, "scored_on": split.scored_name, "classes": classes}

    def curve_table(self) -> Columns:
        columns: Columns = {
            "pass": np.arange(len(self.steps)),
            f"{self.split.scored_name}_accuracy": self._hits.accuracy,
        }
        for code, label in enumerate(self.split.dataset.classes):
            columns[f"kept_{label}"] = self.kept[:, code]
            columns[f"limit_{label}"] = [step.states[code].boundary.limit for step in self.steps]
        return columns | {f"{self.split.scored_name}_balanced": self._hits.balanced}

    def predict(self, X: Floats, step: int) -> Predictions:
        """The probabilities are those of round normal classes, as wide as the kept rows."""
        points = (X if self.settings.takes_gaps else self.split.filled(X.copy())).T
        centroids, kept = self.centroids[-1], np.flatnonzero(self.removed_in == 0)
        own = [
            self.distances(centroids[[code]], self.rows[kept[self.split.y[kept] == code]].T)
            for code in range(len(centroids))
        ]
        spread = root_of_squares(np.hstack(own).T, len(kept) * len(points))[0]
        distances = self.distances(centroids, points)
        least = distances.min(axis=0)
        # With no spread, or far away, the nearest is certain.
        with np.errstate(all="ignore"):
            excess = (distances - least) / spread * ((distances + least) / spread)
        probabilities = softmax(np.where(distances == least, 0, -excess / 2), axis=0)
        codes = nearest(centroids, points, self.settings.metric, self.whitening)
        return Predictions(codes, probabilities.T)

    def row_results(self, step: int) -> Columns:
        predictions = nearest(self.centroids[-1], self.rows.T, self.settings.metric, self.whitening)
        passes = np.full(len(predictions), np.nan)
        passes[self.split.train] = np.where(self.removed_in > 0, self.removed_in, np.nan)
        return {
            "prediction": self.labels(predictions),
            "removed_in_pass": passes,
            "outlier": named(self.outliers.astype(np.int8), ("no", "yes")),
        }

    def suspects(self, step: int) -> Suspects:
        return self._suspects

    @cached_property
    def _suspects(self) -> Suspects:
        if (passes := self.removed_from_all) is None:
            return Suspects("Listed when all rows are judged.")
        title = (
            "Outliers, with the test rows pruned too" if self.split.test_count else "Pruned rows"
        )
        rows = _by_pass(passes)
        return Suspects(title, rows, "pass", passes[rows])

    def reasons(self, index: int, step: int) -> Reasons:
        split, code = self.split, int(self.split.y[index])
        parts = self.boundary(step, code).shares(self.rows[index])
        label = split.dataset.classes[code]
        return Reasons(f"Its distance from the centroid of class {label:.40}:", parts)

    def history(self, index: int, report: OnProgress) -> Columns:
        point = self.rows[[index]].T
        boundaries = [step.states[self.split.y[index]].boundary for step in self.steps]
        return {
            "after pass": np.arange(len(boundaries)),
            "distance": [boundary.distances(point)[0] for boundary in boundaries],
            "limit": [boundary.limit for boundary in boundaries],
        }


def estimator(settings: PruneSettings, split: Split) -> Any:
    model = OptimizedNearestCentroid(**asdict(settings))
    return make_pipeline(StandardScaler(), model) if _is_scaled(settings, split) else model


def _is_scaled(settings: PruneSettings, split: Split) -> bool:
    return split.standardize and not settings.whiten  # which takes out the units itself


def _fit(settings: PruneSettings, split: Split, report: OnProgress) -> OptimizedNearestCentroid:
    X, model = settings.rows_of(split)[split.train], OptimizedNearestCentroid(**asdict(settings))
    if _is_scaled(settings, split):
        X = split.to_model_units(X)
    for _ in model.iter_fit(X, split.y[split.train]):
        report(Progress())
    return model


def run(recipe: Recipe[PruneSettings], split: Split, report: OnProgress) -> PruneTrace:
    settings = recipe.settings
    model, X = _fit(settings, split, report), settings.rows_of(split)
    history, whitening = model.history_, model.whitening_
    if _is_scaled(settings, split):
        whitening = Whitening(*split.scaling, np.empty((X.shape[1], 0)), np.empty(0), 1)
        history = _in_table_units(model, split, whitening)

    histograms, farthest = [], 0.0
    for code, states in enumerate(history):
        rows = np.flatnonzero(split.y[split.train] == code)
        columns, removed_in = np.ascontiguousarray(X.take(rows, axis=0).T), model.removed_in_[rows]
        counts = []
        for number, state in enumerate(states):
            report(Progress())
            boundary, removed = state.boundary, (removed_in > 0) & (removed_in <= number)
            distances = boundary.distances(columns)
            counts.append(_histogram(boundary, distances, removed))
            if number == 0 and boundary.limit:
                farthest = max(farthest, distances.max() / boundary.limit)
        histograms.append(counts)

    scored, sample = np.ascontiguousarray(X[split.scored].T), X[split.sample.both].T
    truth, steps = answers(split, split.scored), []
    for number in range(max(map(len, history))):
        report(Progress())
        # A class that has settled stays as it is while the others go on.
        now = tuple(each[min(number, len(each) - 1)] for each in history)
        binned = np.array([each[min(number, len(each) - 1)] for each in histograms])
        predict = partial(nearest, _centroids(now), metric=settings.metric, whitening=whitening)
        histogram = np.vstack([binned[:, 0], binned[:, 1].sum(axis=0)])
        steps.append(PruneStep(now, truth.confusion(predict(scored)), predict(sample), histogram))

    trace = PruneTrace(split, settings, tuple(steps), whitening, model.removed_in_, farthest)
    if not split.test_count:
        return replace(trace, removed_from_all=model.removed_in_)
    if split.X.size > _SLOW_TO_PRUNE:
        report(Progress(None, trace))
    every_row = replace(split, order=np.arange(len(split.y)), train_count=len(split.y))
    return replace(
        trace, removed_from_all=_fit(settings, every_row, report).removed_in_[split.order]
    )


def _in_table_units(
    model: OptimizedNearestCentroid, split: Split, scaling: Whitening
) -> list[list[ClassState]]:
    """The history of a model that was fitted to standardized rows."""
    history = []
    for code, states in enumerate(model.history_):
        kept_row = split.X[np.argmax((split.y[split.train] == code) & (model.removed_in_ == 0))]
        history.append(
            [replace(each, boundary=_unscaled(each.boundary, scaling, kept_row)) for each in states]
        )
    return history


def _unscaled(boundary: Boundary, scaling: Whitening, kept_row: Floats) -> Boundary:
    assert boundary.border_point is not None
    centroid, border = scaling.to_table(np.array([boundary.centroid, boundary.border_point]).T).T
    # Rounding must not move a feature on which the kept rows all agree.
    agreed = boundary.centroid == boundary.border_point
    centroid[agreed] = border[agreed] = kept_row[agreed]
    return replace(boundary, centroid=centroid, border_point=border, whitening=scaling)


def _by_pass(removed_in: Ints) -> Ints:
    rows = np.flatnonzero(removed_in)
    return rows[np.argsort(removed_in[rows], kind="stable")]


def _centroids(states: tuple[ClassState, ...]) -> Floats:
    return np.array([state.boundary.centroid for state in states])


def _histogram(boundary: Boundary, distances: Floats, removed: Bools) -> Ints:
    """Counts of the kept rows' distances, and of the removed rows'. The last bin is open."""
    # Capped first, so that a limit of 0 cannot overflow the shares.
    limit = max(boundary.limit, 1e-300)
    shares = np.minimum(distances, limit * (BINS - 0.5) / BINS_TO_LIMIT) * (BINS_TO_LIMIT / limit)
    bins = shares.astype(np.intp)
    bins[(bins == BINS_TO_LIMIT) & ~boundary.excludes(distances)] -= 1
    bins[removed] += BINS
    return np.bincount(bins, minlength=2 * BINS).reshape(2, BINS)
