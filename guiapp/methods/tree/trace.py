"""The trace of one tree along its pruning path. Step 0 is the full tree."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.tree import TreeSettings, TreeView
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.methods.tree.subtrees import Subtrees
from guiapp.models.parallel import in_parallel
from guiapp.models.recoding import Recoder
from guiapp.models.tree_growth import GrowthPath
from guiapp.models.tree_pruning import PruningPath, within_one_standard_error
from guiapp.progress import Report
from guiapp.traces.scores import Hits, exported
from guiapp.traces.trace import (
    Columns,
    OnProgress,
    Progress,
    Recipe,
    Trace,
    known,
)


@dataclass(frozen=True, eq=False)
class TreeTrace(Subtrees):
    settings: TreeSettings
    scores: Floats  # (folds, steps)
    preset_alpha: float | None
    growth: GrowthPath
    growth_curves: dict[str, Floats | Ints]
    train_leaves: Ints  # in the full tree

    steps_align = False

    def as_viewed(self, view: TreeView) -> Trace:
        return self._growing if view.mode == "growing" else self

    @cached_property
    def _growing(self) -> GrowthTrace:
        return GrowthTrace(self.split, self.growth, self.growth_curves, self, self.train_leaves)

    @cached_property
    def chosen_step(self) -> int:
        return within_one_standard_error(self.scores)

    @property
    def result_step(self) -> int:
        alpha = self.settings.ccp_alpha
        if isinstance(alpha, str):
            return self.chosen_step
        return int(np.searchsorted(self.path.alphas, alpha, "right")) - 1

    def alpha(self, step: int) -> float:
        return float(self.path.alphas[step])

    def round_alpha(self, step: int) -> float:
        """An alpha with few digits that gives this step's tree."""
        alpha, beyond = np.append(self.path.alphas, np.inf)[step : step + 2].tolist()
        rounded = (
            float(Context(digits, ROUND_CEILING).create_decimal(alpha)) for digits in range(3, 10)
        )
        return next((each for each in rounded if each < beyond), alpha)

    def pruned_next(self, step: int) -> Ints:
        """The splits that the next step turns into leaves."""
        if step == self.last_step:
            return np.empty(0, np.intp)
        now, then = self.path.leaves(self.alpha(step)), self.path.leaves(self.alpha(step + 1))
        return np.setdiff1d(then, now, assume_unique=True)

    def results(self) -> dict[str, Any]:
        curves = exported(self.curves)
        return {
            "alphas": self.path.alphas.tolist(),
            **{name: list(map(known, curve.tolist())) for name, curve in curves.items()},
            "folds": len(self.scores),
            "chosen_alpha": self.alpha(self.chosen_step),
        }

    def curve_table(self) -> Columns:
        return {
            "step": np.arange(self.last_step + 1),
            "alpha": self.path.alphas,
            **exported(self.curves),
        }

    def history(self, index: int, report: OnProgress) -> Columns:
        steps = np.arange(self.last_step + 1)
        return {
            "step": steps,
            "alpha": self.path.alphas,
            "prediction": self.labels(self.predictions_by_alpha(index)),
        }


def grow_path(split: Split) -> PruningPath:
    y = split.y[split.train]
    weights = split.train_weights if split.balance else None
    return PruningPath(split.X[split.train], y, split.seed, weights)


def path_hits(path: PruningPath, X: Floats, y: Ints, alphas: Floats) -> Hits:
    right = path.right_counts(X, y, alphas)
    return Hits(right, np.bincount(y, minlength=right.shape[1]))


def score_path(
    split: Split, folds: int, on_tree: Report, n_jobs: int = -1
) -> tuple[PruningPath, Floats]:
    """The training rows' path, and the (folds, alphas) scores of its alphas."""

    def grow(rows: Split) -> tuple[PruningPath, Floats, Ints]:
        own = rows.uncached()
        return grow_path(own), own.X[own.test].copy(), own.y[own.test]

    splits = [split, *split.folds(folds)]
    grown = in_parallel(grow, splits, n_jobs)
    path, scores = next(grown)[0], []
    for done, (fold_path, X, y) in enumerate(grown, start=2):
        scores.append(path_hits(fold_path, X, y, path.alphas).score(split))
        on_tree(done / len(splits))
    return path, np.array(scores)


def estimator(settings: TreeSettings, split: Split) -> Any:
    alpha = settings.ccp_alpha
    if isinstance(alpha, str):
        path, scores = score_path(split, settings.folds, lambda _: None, n_jobs=1)
        alpha = float(path.alphas[within_one_standard_error(scores)])
    tree = DecisionTreeClassifier(
        ccp_alpha=alpha, class_weight=split.class_weight, random_state=split.seed
    )
    return make_pipeline(Recoder(), tree)


def run(recipe: Recipe[TreeSettings], split: Split, report: OnProgress) -> TreeTrace:
    settings = recipe.settings
    path, scores = score_path(split, settings.folds, lambda done: report(Progress(done)))

    growth = GrowthPath(path)

    def curves_of(path: PruningPath) -> dict[str, Floats | Ints]:
        curves: dict[str, Floats | Ints] = {"leaves": path.leaf_counts(path.alphas)}
        for name, rows in ("train", split.train), ("test", split.test):
            curves |= path_hits(path, split.X[rows], split.y[rows], path.alphas).scores(name, split)
        return curves

    curves = curves_of(path)
    folds = {"cv_mean": scores.mean(axis=0), "cv_std": scores.std(axis=0)}
    return TreeTrace(
        split,
        path,
        {"leaves": curves["leaves"]} | folds | curves,
        settings,
        scores,
        recipe.source.example.tree_alpha,
        growth,
        {name: curve[::-1] for name, curve in curves_of(growth).items()},
        path.full_leaves(split.X[split.train]),
    )
