"""The trace of one tree along its pruning path. Step 0 is the full tree."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.tree import TreeSettings
from guiapp.models.parallel import in_parallel
from guiapp.models.recoding import Recoder
from guiapp.models.tree_pruning import PruningPath, within_one_standard_error
from guiapp.progress import Report
from guiapp.traces.scores import Hits, answers, exported
from guiapp.traces.trace import (
    Columns,
    OnProgress,
    Predictions,
    Progress,
    Reasons,
    Recipe,
    Trace,
    known,
)


@dataclass(frozen=True, eq=False)
class TreeTrace(Trace):
    settings: TreeSettings
    path: PruningPath
    scores: Floats  # (folds, steps)
    curves: dict[str, Floats | Ints]  # by step
    preset_alpha: float | None

    @property
    def last_step(self) -> int:
        return len(self.path.alphas) - 1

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

    def full_leaves(self, indices: Ints | slice) -> Ints:
        return self.path.tree.leaves_of(self.path.recoder.transform(self.split.X[indices]))

    def predictions(self, full_leaves: Ints, step: int) -> Ints:
        nodes = np.arange(len(self.path.tree.left))
        # Node by node first, since there are fewer of them than rows.
        ends = self.path.prune_leaves(nodes, self.alpha(step))
        return self.path.tree.predictions.take(ends).take(full_leaves)

    @cached_property
    def _scored_leaves(self) -> Ints:
        return self.full_leaves(self.split.scored)

    def confusion(self, step: int) -> Ints:
        """A path can have thousands of steps, so none is kept."""
        predictions = self.predictions(self._scored_leaves, step)
        return answers(self.split, self.split.scored).confusion(predictions)

    def results(self) -> dict[str, Any]:
        names = exported(list(self.curves))
        return {
            "alphas": self.path.alphas.tolist(),
            **{name: list(map(known, self.curves[name].tolist())) for name in names},
            "folds": len(self.scores),
            "chosen_alpha": self.alpha(self.chosen_step),
        }

    def curve_table(self) -> Columns:
        curves = {name: self.curves[name] for name in exported(list(self.curves))}
        return {"step": np.arange(self.last_step + 1), "alpha": self.path.alphas, **curves}

    def predict(self, X: Floats, step: int) -> Predictions:
        path = self.path
        leaves = path.tree.leaves_of(path.recoder.transform(self.split.filled(X.copy())))
        nodes = path.prune_leaves(leaves, self.alpha(step))
        return Predictions(path.tree.predictions[nodes], path.tree.shares[nodes])

    def row_results(self, step: int) -> Columns:
        return {"prediction": self.labels(self.predictions(self.full_leaves(slice(None)), step))}

    def reasons(self, index: int, step: int) -> Reasons:
        explanation = self.path.explain(self.split.X[index], self.alpha(step))
        (code,) = self.predictions(self.full_leaves(np.array([index])), step)
        title = f"The share of its leaf that is class {self.split.dataset.classes[code]:.40}:"
        return Reasons(title, explanation.contributions[:, code], explanation.base[code])

    def story(self, index: int, report: OnProgress) -> Columns:
        path, tree = self.path, self.path.tree
        leaf = self.full_leaves(np.array([index]))[0]
        route = tree.path_to(leaf)
        # At each alpha, the row stops at the first node on its route that is collapsed.
        stops = (path.leaf_from[route] <= path.alphas[:, None]).argmax(axis=1)
        votes = self.labels(tree.shares[route].argmax(axis=1)[stops])
        return {"step": np.arange(self.last_step + 1), "alpha": path.alphas, "prediction": votes}


def grow_path(split: Split) -> PruningPath:
    y = split.y[split.train]
    weights = compute_sample_weight("balanced", y) if split.balance else None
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

    def hits(rows: slice) -> Hits:
        return path_hits(path, split.X[rows], split.y[rows], path.alphas)

    curves: dict[str, Floats | Ints] = {
        "leaves": path.leaf_counts(path.alphas),
        "cv_mean": scores.mean(axis=0),
        "cv_std": scores.std(axis=0),
        **hits(split.train).scores("train", split),
        **hits(split.test).scores("test", split),
    }
    return TreeTrace(split, settings, path, scores, curves, recipe.source.example.tree_alpha)
