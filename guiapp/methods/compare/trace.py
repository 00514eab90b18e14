"""The trace of a comparison: every contender on the same folds. A step is an ensemble size."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.compare import CompareSettings
from guiapp.methods.compare.contenders import ENSEMBLES, Fit, fit_ensemble, fit_single_models
from guiapp.models.parallel import in_parallel
from guiapp.models.voting import Voting
from guiapp.traces.scores import baseline_score
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Trace, known

REPEATS = 5


@dataclass(frozen=True, eq=False)
class Contender:
    """One contender's fits, over the folds or the repeats."""

    fits: tuple[Fit, ...]

    @property
    def name(self) -> str:
        names = {fit.name for fit in self.fits}
        # Each fold picks its own alpha.
        return names.pop() if len(names) == 1 else "Bagging, pruned trees"

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = np.mean([fit.test for fit in self.fits], axis=0)
        return mean

    @cached_property
    def std(self) -> Floats:
        std: Floats = np.std([fit.test for fit in self.fits], axis=0)
        return std

    @cached_property
    def train_mean(self) -> Floats:
        mean: Floats = np.mean([fit.train for fit in self.fits], axis=0)
        return mean

    @cached_property
    def train_std(self) -> Floats:
        std: Floats = np.std([fit.train for fit in self.fits], axis=0)
        return std

    def place(self, size: int) -> int:
        """Where its curves hold this ensemble size. A single model has one value for all."""
        return max(min(size, len(self.mean)) - 1, 0)

    @property
    def failed(self) -> bool:
        """Boosting has no result if its first member is no better than chance in any fold."""
        return bool(np.isnan(self.mean[0]))

    @property
    def best_size(self) -> int:
        return int(self.mean.round(12).argmax()) + 1

    @property
    def seconds(self) -> float:
        return sum(fit.seconds for fit in self.fits) / len(self.fits)

    @cached_property
    def voting(self) -> Voting | None:
        each = [fit.voting for fit in self.fits if fit.voting]
        return (
            Voting(*(np.mean(part, axis=0) for part in zip(*each, strict=True))) if each else None
        )


@dataclass(frozen=True, eq=False)
class CompareTrace(Trace):
    settings: CompareSettings
    fits: tuple[Fit, ...]
    alphas: tuple[float, ...]  # of the pruned tree, in each fold or repeat that is done
    planned: int
    baseline_scores: tuple[float, ...]  # in each fold or repeat

    @property
    def done(self) -> int:
        return len(self.alphas)

    @property
    def last_step(self) -> int:
        return self.settings.rounds

    @property
    def is_holdout(self) -> bool:
        return self.settings.mode == "holdout"

    def _contenders(self, ensembles: bool) -> dict[str, Contender]:
        keys = dict.fromkeys(fit.key for fit in self.fits if (fit.key in ENSEMBLES) == ensembles)
        return {key: Contender(tuple(fit for fit in self.fits if fit.key == key)) for key in keys}

    @cached_property
    def ensembles(self) -> dict[str, Contender]:
        return self._contenders(ensembles=True)

    @cached_property
    def baselines(self) -> dict[str, Contender]:
        return self._contenders(ensembles=False)

    @cached_property
    def baseline(self) -> float:
        return float(np.mean(self.baseline_scores))

    def leader(self, step: int) -> Contender:
        """The best of the single models and the ensembles of this size."""
        fitted = [each for each in self.ensembles.values() if step and not each.failed]
        return max(
            [*self.baselines.values(), *fitted], key=lambda each: each.mean[each.place(step)]
        )

    def confusion(self, step: int) -> Ints:
        return self.confusion_of(self.leader(step), step)

    def confusion_of(self, contender: Contender, step: int) -> Ints:
        """Summed over the folds, or in the first repeat."""
        fits = contender.fits[:1] if self.is_holdout else contender.fits
        confusion: Ints = np.sum([fit.confusions[contender.place(step)] for fit in fits], axis=0)
        return confusion

    def _curves_of(self, contender: Contender) -> dict[str, Floats]:
        curves = {"mean": contender.mean, "std": contender.std}
        if self.is_holdout:
            curves |= {"train_mean": contender.train_mean, "train_std": contender.train_std}
        return curves

    def results(self) -> dict[str, Any]:
        ensembles = {
            key: {"name": each.name}
            | {name: list(map(known, curve)) for name, curve in self._curves_of(each).items()}
            for key, each in self.ensembles.items()
        }
        return {
            "repeats" if self.is_holdout else "folds": self.done,
            "holdout" if self.is_holdout else "cv": ensembles,
            "baselines": {key: each.mean.item() for key, each in self.baselines.items()},
            "baselines_std": {key: each.std.item() for key, each in self.baselines.items()},
            "baselines_train": {
                key: each.train_mean.item() for key, each in self.baselines.items()
            },
        }

    def curve_table(self) -> Columns:
        columns: Columns = {"members": np.arange(1, self.last_step + 1)}
        for key, each in (self.ensembles | self.baselines).items():
            for name, curve in self._curves_of(each).items():
                columns[f"{key}_{name}"] = np.broadcast_to(curve, self.last_step)
        return columns


def run(recipe: Recipe[CompareSettings], split: Split, report: OnProgress) -> CompareTrace:
    settings = recipe.settings
    holdout = settings.mode == "holdout"
    if holdout:
        splits = [replace(split, seed=split.seed + repeat) for repeat in range(REPEATS)]
    else:
        splits = split.folds(settings.folds, of_all_rows=True)
    baselines = tuple(map(baseline_score, splits))
    progress = Progress(0)

    def tick() -> None:
        report(progress)

    @cache
    def singles(index: int) -> tuple[list[Fit], float]:
        return fit_single_models(
            splits[index].uncached(), recipe.source.example.tree_alpha, settings, tick
        )

    def alpha_of(index: int) -> float:
        return singles(0 if holdout else index)[1]

    def ensemble(index: int, key: str) -> list[Fit]:
        alpha = alpha_of(index) if key == "bag_pruned" else 0
        return [fit_ensemble(key, settings, alpha, splits[index].uncached(), tick)]

    def in_python(index: int) -> list[Fit]:
        if holdout and index:  # repeats would not change boosting or the single models
            return ensemble(index, "bag")
        return [*singles(index)[0], *ensemble(index, "boost"), *ensemble(index, "bag")]

    def tasks_of(index: int) -> list[Callable[[], list[Fit]]]:
        # Stumps hold the interpreter's lock and trees do not, so one task of each runs best.
        trees = ["forest", "bag_pruned"] if settings.pruned_members else ["forest"]
        return [partial(in_python, index), *(partial(ensemble, index, key) for key in trees)]

    tasks = [(index, task) for index in range(len(splits)) for task in tasks_of(index)]
    last_task_of = {index: number for number, (index, _) in enumerate(tasks)}
    fits: list[Fit] = []
    trace = None
    for number, finished in enumerate(in_parallel(lambda entry: entry[1](), tasks)):
        fits += finished
        index = tasks[number][0]
        # A fold is shown once all its contenders are in, so they always share their folds.
        if number == last_task_of[index]:
            alphas = tuple(map(alpha_of, range(index + 1)))
            trace = CompareTrace(
                split, settings, tuple(fits), alphas, len(splits), baselines[: index + 1]
            )
        progress = Progress((number + 1) / len(tasks), trace)
        tick()
    assert trace is not None
    return trace
