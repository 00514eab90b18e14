"""The trace of a sweep. A step is a value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.projection import extent_of
from guiapp.data.split import Split
from guiapp.methods.sweep import SweepSettings
from guiapp.methods.sweep.fitting import Candidates, Tick
from guiapp.methods.sweep.refits import REFITS, SEEN, Decomposition, Votes, half_of, seen_rows
from guiapp.methods.sweep.values import AUTO, Value, parse_values, suited_values, sweepable
from guiapp.models.ensemble import TreeEnsemble
from guiapp.models.parallel import in_parallel
from guiapp.traces.scores import answers
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Trace, known

# Cells along each side of a map. Every member of an ensemble must be asked about each.
_CELLS, _ENSEMBLE_CELLS = 240, 90


class Lattice(NamedTuple):
    """The cells at whose middles the models are asked, with one or two features."""

    edges: tuple[Floats, ...]  # by feature

    @classmethod
    def over(cls, split: Split, cells: int) -> "Lattice":
        """Finest where the rows are, so that a far outlier does not coarsen the rest."""
        left, right, bottom, top = extent_of(split.X[:, [0, -1]].T)
        shares = np.linspace(0, 1, cells + 1)
        edges = []
        for column, ends in zip(split.X.T, ((left, right), (bottom, top)), strict=False):
            knots = np.unique([*ends, *np.quantile(column[split.sample.train], shares[::10])])
            ranks, even = np.linspace(0, 1, len(knots)), (knots - ends[0]) / (ends[1] - ends[0])
            edges.append(np.interp(shares, (ranks + even) / 2, knots))
        return cls(tuple(edges))

    @property
    def points(self) -> Floats:
        """(cells, features). The last feature changes fastest."""
        middles = np.meshgrid(*(each[:-1] / 2 + each[1:] / 2 for each in self.edges), indexing="ij")
        return np.column_stack([each.ravel() for each in middles])


class Fold(NamedTuple):
    """Scores by value."""

    train: Floats
    held: Floats


class FitPredictions(NamedTuple):
    """Predictions by value."""

    rows: Ints
    cells: Ints  # of the lattice


@dataclass(frozen=True, eq=False)
class SweepTrace(Trace):
    candidates: Candidates
    lattice: Lattice | None
    whole: FitPredictions  # to all training rows; it has every row
    fold_count: int
    folds: tuple[Fold, ...] = ()  # those that are done
    refits: tuple[FitPredictions, ...] = ()  # those that are done; they have the `scored_sample`
    decomposition: Decomposition | None = None

    @property
    def name(self) -> str:
        return self.candidates.name

    @property
    def values(self) -> list[Value]:
        return list(self.candidates.values)

    @property
    def last_step(self) -> int:
        return len(self.values) - 1

    @property
    def result_step(self) -> int:
        """The best value, or the first of several."""
        return int(self.curves["mean"].round(12).argmax())

    @cached_property
    def curves(self) -> dict[str, Floats]:
        """By value. Bias, variance and error are NaN until the refits begin."""
        held = np.array([fold.held for fold in self.folds])
        unknown = np.full(len(self.values), np.nan)
        return {
            "mean": held.mean(axis=0),
            "std": held.std(axis=0),
            "train_mean": np.mean([fold.train for fold in self.folds], axis=0),
            **(self.decomposition or Decomposition(unknown, unknown, unknown))._asdict(),
        }

    def confusion(self, step: int) -> Ints:
        scored = self.split.scored
        return answers(self.split, scored).confusion(self.whole.rows[step, scored])

    def results(self) -> dict[str, Any]:
        sweep = {
            "model": self.candidates.method.command,
            "setting": self.name,
            "values": self.values,
            **{name: list(map(known, curve)) for name, curve in self.curves.items()},
            "best": self.values[self.result_step],
            "folds": len(self.folds),
            "refits": len(self.refits),
        }
        return {"sweep": sweep}

    def curve_table(self) -> Columns:
        return {"step": np.arange(len(self.values)), self.name: self.values, **self.curves}

    def row_results(self, step: int) -> Columns:
        return {"prediction": self.labels(self.whole.rows[step])}


def scored_sample(split: Split) -> Ints:
    """The scored rows that get a marker."""
    return split.sample.test if split.test_count else split.sample.train


def candidates_of(recipe: Recipe[SweepSettings], split: Split) -> Candidates:
    settings = recipe.settings
    name, spec = settings.name, sweepable(settings.method)[settings.name]
    if settings.values.strip().lower() == AUTO:
        values = suited_values(name, spec, split.train_count, len(split.dataset.features))
    else:
        values = parse_values(spec, settings.values, len(split.dataset.features))
    return Candidates(settings.method, recipe.model_settings, name, values)


def score_fold(candidates: Candidates, fold: Split, tick: Tick) -> Fold:
    predictions = candidates.predict(fold.uncached(), slice(None), None, tick)

    def scores(rows: slice) -> Floats:
        truth = answers(fold, rows)
        return np.array([truth.hits(each[rows]).score(fold) for each in predictions])

    return Fold(scores(fold.train), scores(fold.test))


def run(recipe: Recipe[SweepSettings], split: Split, report: OnProgress) -> SweepTrace:
    candidates, folds = candidates_of(recipe, split), split.folds(recipe.settings.folds)
    # Making the estimators also refuses a value that the data rules out.
    is_ensemble = isinstance(candidates.estimators(split)[0], TreeEnsemble)
    lattice = points = None
    if len(split.dataset.features) <= 2:
        lattice = Lattice.over(split, _ENSEMBLE_CELLS if is_ensemble else _CELLS)
        points = lattice.points
    progress = Progress(0)

    def tick() -> None:
        report(progress)

    def fit(own: Split, rows: slice) -> FitPredictions:
        predictions, count = candidates.predict(own, rows, points, tick), len(own.y[rows])
        return FitPredictions(predictions[:, :count], predictions[:, count:].copy())

    def refit(number: int) -> FitPredictions:
        half = half_of(split, number)
        done = fit(half, half.test)
        done.rows[:, seen_rows(half)] = SEEN
        return done

    tasks: list[Callable[[], Any]] = [
        partial(fit, split, slice(None)),
        *(partial(score_fold, candidates, fold, tick) for fold in folds),
        *(partial(refit, number) for number in range(REFITS)),
    ]
    results = in_parallel(lambda task: task(), tasks, candidates.n_jobs(split))
    empty = SweepTrace(split, candidates, lattice, next(results), len(folds))
    for done, trace in enumerate(_growing(empty, results), start=2):
        progress = Progress(done / len(tasks), trace)
        tick()
    return trace


def _growing(trace: SweepTrace, results: Iterator[Fold | FitPredictions]) -> Iterator[SweepTrace]:
    """The trace after each fold, and then after each refit."""
    split = trace.split
    votes = Votes(split, len(trace.values))
    sample = scored_sample(split) - (split.scored.start or 0)
    for result in results:
        if isinstance(result, Fold):
            trace = replace(trace, folds=(*trace.folds, result))
        else:
            votes.add(result.rows)
            refits = *trace.refits, FitPredictions(result.rows[:, sample], result.cells)
            trace = replace(trace, refits=refits, decomposition=votes.decomposition())
        yield trace
