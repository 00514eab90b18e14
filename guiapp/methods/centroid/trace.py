"""The trace of nearest-centroid pruning."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.centroid import PruneSettings
from guiapp.models.boundary import Boundary
from guiapp.models.centroid import ClassState, OptimizedNearestCentroid
from guiapp.models.distance import nearest
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Suspects, Trace, named

# Distances are binned as shares of the limit, so one bin ends exactly on it.
BINS_TO_LIMIT = 20
BINS = 36


@dataclass(frozen=True, eq=False)
class PruneStep:
    states: tuple[ClassState, ...]  # by class
    right: int  # scored rows that its centroids classify correctly
    predictions: Ints  # for the sampled rows
    histogram: Ints  # (classes + 1, BINS) of distances; the last row counts the removed rows


@dataclass(frozen=True, eq=False)
class PruneTrace(Trace):
    settings: PruneSettings
    steps: tuple[PruneStep, ...]
    removed_in: Ints  # by training index; 0 if kept
    farthest: float  # the largest distance before any pass, as a share of its class's limit

    @property
    def last_step(self) -> int:
        return len(self.steps) - 1

    @cached_property
    def scored_count(self) -> int:
        return len(self.split.y[self.split.scored])

    @cached_property
    def accuracies(self) -> Floats:
        return np.array([step.right / self.scored_count for step in self.steps])

    @cached_property
    def kept(self) -> Ints:
        """(steps, classes)"""
        return np.array([[state.kept for state in step.states] for step in self.steps])

    @cached_property
    def centroids(self) -> Floats:
        """(steps, classes, features), in the table's units."""
        return self.split.to_table_units(np.array([_centroids(step.states) for step in self.steps]))

    def boundary(self, step: int, code: int) -> Boundary:
        return self.steps[step].states[code].boundary

    @cached_property
    def outliers(self) -> Bools:
        """By index: removed in training, or held out and beyond its class's final boundary."""
        split = self.split
        outliers = np.append(self.removed_in > 0, np.zeros(split.test_count, bool))
        for code, state in enumerate(self.steps[-1].states):
            if self.settings.optimize and not state.would_empty:
                rows = np.flatnonzero(split.y[split.test] == code) + split.train_count
                distances = state.boundary.distances(split.to_model_units(split.X[rows]).T)
                outliers[rows] = state.boundary.excludes(distances)
        return outliers

    def results(self) -> dict[str, Any]:
        split = self.split
        removed = self.suspects(self.last_step).indices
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
        plain, pruned = self.accuracies[[0, -1]].tolist()
        accuracy = {"plain": plain, "pruned": pruned}
        return {"accuracy": accuracy, "scored_on": split.scored_name, "classes": classes}

    def curve_table(self) -> Columns:
        columns: Columns = {
            "pass": np.arange(len(self.steps)),
            f"{self.split.scored_name}_accuracy": self.accuracies,
        }
        for code, label in enumerate(self.split.dataset.classes):
            columns[f"kept_{label}"] = self.kept[:, code]
            columns[f"limit_{label}"] = [step.states[code].boundary.limit for step in self.steps]
        return columns

    def row_results(self, step: int) -> Columns:
        columns = self.split.to_model_units(self.split.X).T
        predictions = nearest(_centroids(self.steps[-1].states), columns, self.settings.metric)
        passes = np.full(len(predictions), np.nan)
        passes[self.split.train] = np.where(self.removed_in > 0, self.removed_in, np.nan)
        return {
            "prediction": self.labels(predictions),
            "removed_in_pass": passes,
            "outlier": named(self.outliers.astype(np.int8), ("no", "yes")),
        }

    def suspects(self, step: int) -> Suspects:
        return self._removed

    @cached_property
    def _removed(self) -> Suspects:
        rows = np.flatnonzero(self.removed_in)
        rows = rows[np.argsort(self.removed_in[rows], kind="stable")]
        return Suspects("Pruned rows", rows, "pass", self.removed_in[rows])

    def story(self, index: int, report: OnProgress) -> Columns:
        point = self.split.to_model_units(self.split.X[[index]]).T
        boundaries = [step.states[self.split.y[index]].boundary for step in self.steps]
        return {
            "after pass": np.arange(len(boundaries)),
            "distance": [boundary.distances(point)[0] for boundary in boundaries],
            "limit": [boundary.limit for boundary in boundaries],
        }


def estimator(settings: PruneSettings, split: Split) -> Any:
    model = OptimizedNearestCentroid(**asdict(settings))
    return make_pipeline(StandardScaler(), model) if split.standardize else model


def run(recipe: Recipe[PruneSettings], split: Split, report: OnProgress) -> PruneTrace:
    settings = recipe.settings
    X, y = split.to_model_units(split.X), split.y
    model = OptimizedNearestCentroid(**asdict(settings))
    for _state in model.iter_fit(X[split.train], y[split.train]):
        report(Progress())

    histograms, farthest = [], 0.0
    for code, states in enumerate(model.history_):
        rows = np.flatnonzero(y[split.train] == code)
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
    steps = []
    for number in range(max(map(len, model.history_))):
        report(Progress())
        # A class that has settled stays as it is while the others go on.
        now = tuple(each[min(number, len(each) - 1)] for each in model.history_)
        binned = np.array([each[min(number, len(each) - 1)] for each in histograms])
        centroids = _centroids(now)
        right = np.count_nonzero(nearest(centroids, scored, settings.metric) == y[split.scored])
        predictions = nearest(centroids, sample, settings.metric)
        histogram = np.vstack([binned[:, 0], binned[:, 1].sum(axis=0)])
        steps.append(PruneStep(now, int(right), predictions, histogram))
    return PruneTrace(split, settings, tuple(steps), model.removed_in_, farthest)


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
