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
from guiapp.methods.tree import TreeSettings
from guiapp.models.parallel import in_parallel
from guiapp.models.recoding import Recoder
from guiapp.models.tree_pruning import PruningPath, within_one_standard_error
from guiapp.progress import Report
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Trace, known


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
        nodes = self.path.prune_leaves(full_leaves, self.alpha(step))
        predictions: Ints = self.path.tree.shares[nodes].argmax(axis=1)
        return predictions

    def results(self) -> dict[str, Any]:
        curves = {name: values.tolist() for name, values in self.curves.items()}
        curves["test_accuracy"] = [known(each) for each in curves["test_accuracy"]]
        return {
            "alphas": self.path.alphas.tolist(),
            **curves,
            "folds": len(self.scores),
            "chosen_alpha": self.alpha(self.chosen_step),
        }

    def curve_table(self) -> Columns:
        return {"step": np.arange(self.last_step + 1), "alpha": self.path.alphas, **self.curves}

    def row_results(self, step: int) -> Columns:
        return {"prediction": self.labels(self.predictions(self.full_leaves(slice(None)), step))}

    def story(self, index: int, report: OnProgress) -> Columns:
        path, tree = self.path, self.path.tree
        leaf = self.full_leaves(np.array([index]))[0]
        route = [0]
        while (node := route[-1]) != leaf:
            route.append(tree.right[node] if leaf >= tree.right[node] else tree.left[node])
        # At each alpha, the row stops at the first node on its route that is collapsed.
        stops = (path.leaf_from[route] <= path.alphas[:, None]).argmax(axis=1)
        votes = self.labels(tree.shares[route].argmax(axis=1)[stops])
        return {"step": np.arange(self.last_step + 1), "alpha": path.alphas, "prediction": votes}


def grow_path(split: Split) -> PruningPath:
    return PruningPath(split.X[split.train], split.y[split.train], split.seed)


def score_path(
    split: Split, folds: int, on_tree: Report, n_jobs: int = -1
) -> tuple[PruningPath, Floats]:
    """The training rows' path, and the (folds, alphas) accuracies of its alphas."""

    def grow(rows: Split) -> tuple[PruningPath, Floats, Ints]:
        own = rows.uncached()
        return grow_path(own), own.X[own.test].copy(), own.y[own.test]

    splits = [split, *split.folds(folds)]
    grown = in_parallel(grow, splits, n_jobs)
    path, scores = next(grown)[0], []
    for done, (fold_path, X, y) in enumerate(grown, start=2):
        scores.append(fold_path.accuracies(X, y, path.alphas))
        on_tree(done / len(splits))
    return path, np.array(scores)


def estimator(settings: TreeSettings, split: Split) -> Any:
    alpha = settings.ccp_alpha
    if isinstance(alpha, str):
        path, scores = score_path(split, settings.folds, lambda _: None, n_jobs=1)
        alpha = float(path.alphas[within_one_standard_error(scores)])
    tree = DecisionTreeClassifier(ccp_alpha=alpha, random_state=split.seed)
    return make_pipeline(Recoder(), tree)


def run(recipe: Recipe[TreeSettings], split: Split, report: OnProgress) -> TreeTrace:
    settings = recipe.settings
    path, scores = score_path(split, settings.folds, lambda done: report(Progress(done)))

    def accuracies(rows: slice) -> Floats:
        if not len(split.y[rows]):
            return np.full(len(path.alphas), np.nan)
        return path.accuracies(split.X[rows], split.y[rows], path.alphas)

    curves: dict[str, Floats | Ints] = {
        "leaves": path.leaf_counts(path.alphas),
        "cv_mean": scores.mean(axis=0),
        "cv_std": scores.std(axis=0),
        "train_accuracy": accuracies(split.train),
        "test_accuracy": accuracies(split.test),
    }
    return TreeTrace(split, settings, path, scores, curves, recipe.source.example.tree_alpha)
