"""The trace of a comparison: every contender on the same folds. A step is an ensemble size."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split, split_rows
from guiapp.methods.compare import CompareSettings, CompareView
from guiapp.methods.compare.contenders import Fit, fit_entry, fit_single_models, usual_ensemble
from guiapp.methods.compare.entries import Entry
from guiapp.methods.compare.verdict import Verdict, corrected_t_test
from guiapp.models.parallel import in_parallel
from guiapp.models.voting import Voting
from guiapp.traces.scores import baseline_confusion, baseline_score
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Trace, known

REPEATS = 5  # of the random methods, where there is one hold-out split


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

    @property
    def is_ensemble(self) -> bool:
        return self.fits[0].is_ensemble

    def scores(self, size: int) -> Floats:
        """One for each fit."""
        return np.array([fit.test[self.place(size)] for fit in self.fits])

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
    hidden: frozenset[str] = frozenset()  # the contenders' keys

    def as_viewed(self, view: CompareView) -> "CompareTrace":
        return self if view.hidden_keys == self.hidden else replace(self, hidden=view.hidden_keys)

    @property
    def done(self) -> int:
        return len(self.alphas)

    @property
    def last_step(self) -> int:
        return self.settings.rounds

    @property
    def is_holdout(self) -> bool:
        return self.settings.mode == "holdout"

    @property
    def is_one_split(self) -> bool:
        return _is_one_split(self.settings, self.split)

    @cached_property
    def everyone(self) -> dict[str, Contender]:
        """The hidden ones too."""
        keys = dict.fromkeys(fit.key for fit in self.fits)
        return {key: Contender(tuple(fit for fit in self.fits if fit.key == key)) for key in keys}

    @cached_property
    def shown(self) -> dict[str, Contender]:
        return {key: each for key, each in self.everyone.items() if key not in self.hidden}

    @cached_property
    def ensembles(self) -> dict[str, Contender]:
        return {key: each for key, each in self.shown.items() if each.is_ensemble}

    @cached_property
    def single_models(self) -> dict[str, Contender]:
        return {key: each for key, each in self.shown.items() if not each.is_ensemble}

    @cached_property
    def baseline(self) -> float:
        return float(np.mean(self.baseline_scores))

    def ranking(self, step: int) -> list[str]:
        """The single models and the ensembles of this size, the best first. In a tie, singles."""
        fitted = {key: each for key, each in self.ensembles.items() if step and not each.failed}
        scores = {
            key: each.mean[each.place(step)] for key, each in (self.single_models | fitted).items()
        }
        return sorted(scores, key=lambda key: -round(scores[key], 12))

    @cached_property
    def verdict(self) -> Verdict | None:
        """At the last size, since an ensemble's best size is picked on these very scores."""
        size, ranking = self.last_step, self.ranking(self.last_step)
        if len(ranking) < 2 or self.done < self.planned:
            return None
        scores = {key: self.shown[key].scores(size) for key in ranking}
        # A model and its twin, such as a centroid that prunes nothing, make no comparison.
        best = scores[ranking[0]]
        rivals = [key for key in ranking if not np.array_equal(scores[key], best)]
        rival = rivals[0] if rivals else ranking[-1]
        second, level = scores[rival], tuple(ranking[1 : ranking.index(rival)])
        test = None
        if not self.is_one_split:
            held = np.mean([fit.confusions[-1].sum() for fit in self.shown[ranking[0]].fits])
            test = corrected_t_test(best - second, len(self.split.order) - held, held)
        lead = abs(round(float(best.mean() - second.mean()), 12))
        return Verdict(ranking[0], rival, level, float(best.mean()), lead, test)

    def confusion(self, step: int) -> Ints:
        if ranking := self.ranking(step):
            return self.confusion_of(self.shown[ranking[0]], step)
        # With no contender in sight, the commonest class is the answer.
        totals = self.confusion_of(self.everyone["stump"], 0).sum(axis=1)
        return np.outer(totals, baseline_confusion(self.split).any(axis=0))

    def confusion_of(self, contender: Contender, step: int) -> Ints:
        """Summed over the folds or the splits, but not over repeats on the same rows."""
        fits = contender.fits[:1] if self.is_one_split else contender.fits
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
            "baselines": {key: each.mean.item() for key, each in self.single_models.items()},
            "baselines_std": {key: each.std.item() for key, each in self.single_models.items()},
            "baselines_train": {
                key: each.train_mean.item() for key, each in self.single_models.items()
            },
            "verdict": self.verdict.to_json() if self.verdict else None,
        }

    def curve_table(self) -> Columns:
        columns: Columns = {"members": np.arange(1, self.last_step + 1)}
        for key, each in (self.ensembles | self.single_models).items():
            for name, curve in self._curves_of(each).items():
                columns[f"{key}_{name}"] = np.broadcast_to(curve, self.last_step)
        return columns


def _is_one_split(settings: CompareSettings, split: Split) -> bool:
    return settings.mode == "holdout" and (settings.holdouts == 1 or not split.test_count)


def _splits(recipe: Recipe[CompareSettings], split: Split) -> list[Split]:
    settings, dataset = recipe.settings, split.dataset
    if settings.mode == "folds":
        return split.folds(settings.folds, of_all_rows=True)
    if _is_one_split(settings, split):
        return [replace(split, seed=split.seed + repeat) for repeat in range(REPEATS)]
    size, stratify = recipe.preparation.test_size or 0, recipe.source.example.stratify
    splits = []
    for seed in range(split.seed, split.seed + settings.holdouts):
        train, test = split_rows(dataset.y, size, seed, stratify, dataset.groups)
        order = np.append(train, test)
        splits.append(replace(split, order=order, train_count=len(train), seed=seed))
    return splits


def run(recipe: Recipe[CompareSettings], split: Split, report: OnProgress) -> CompareTrace:
    settings, splits = recipe.settings, _splits(recipe, split)
    one_split = _is_one_split(settings, split)
    added = {
        key: Entry(method, chosen.resolve(recipe.source, recipe.preparation))
        for key, (method, chosen) in settings.added.items()
    }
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
        return singles(0 if one_split else index)[1]

    def contender(index: int, key: str) -> list[Fit]:
        alpha = alpha_of(index) if key == "bag_pruned" else 0
        entry = added.get(key) or usual_ensemble(key, alpha)
        return [fit_entry(key, entry, settings, splits[index].uncached(), tick)]

    def in_python(index: int) -> list[Fit]:
        if one_split and index:  # repeats would not change boosting or the single models
            return contender(index, "bag")
        return [*singles(index)[0], *contender(index, "boost"), *contender(index, "bag")]

    def tasks_of(index: int) -> list[Callable[[], list[Fit]]]:
        # Stumps hold the interpreter's lock and trees do not, so one task of each runs best.
        trees = ["forest", "bag_pruned"] if settings.pruned_members else ["forest"]
        return [
            partial(in_python, index),
            *(partial(contender, index, key) for key in (*trees, *added)),
        ]

    tasks = [(index, task) for index in range(len(splits)) for task in tasks_of(index)]
    last_task_of = {index: number for number, (index, _) in enumerate(tasks)}
    fits: list[Fit] = []
    trace = None
    for number, finished in enumerate(in_parallel(operator.call, [task for _, task in tasks])):
        fits += finished
        index, _ = tasks[number]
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
