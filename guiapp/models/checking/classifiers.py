"""Three unlike classifiers. Each scores every row, (rows, classes), without training on it.

The scores are on about the scale of log probabilities. X is `standardized` and `filled`.
"""

import numpy as np
from scipy.special import log_softmax
from sklearn import config_context
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.tree import ExtraTreeClassifier
from sklearn.utils import gen_batches

from guiapp.data.dataset import Floats, Ints
from guiapp.models.checking.rows import FOLDS, Rows
from guiapp.models.checking.shapes import ClassShapes, fit_shapes, in_batches
from guiapp.models.parallel import in_parallel
from guiapp.progress import Report

_TREES, _MOST_TREE_ROWS, _MOST_TRIED_FEATURES = 100, 10_000, 20
_LANDMARKS, _KERNEL_RIDGE = 300, 0.1
_ROWS_AT_ONCE, _CELLS_OF_VOTES = 10_000, 20_000_000
# Below this many cells, threads cost more than they gain.
_PARALLEL_CELLS = 20_000


def standardized(rows: Rows, report: Report) -> Floats:
    """The unskewed table, (rows, features), with typos drawn in."""
    X = np.zeros(rows.values.shape[::-1])
    for feature, column in enumerate(rows.unskewed):
        report(feature / len(rows.unskewed))
        known = ~np.isnan(column)
        values = column[known]
        ordered, tail = np.sort(values), round(0.01 * len(values))
        if not len(values) or ordered[0] == ordered[-1]:
            continue
        low, high = ordered[tail], ordered[-1 - tail]
        if low < high:
            values = values.clip(low - (high - low) / 4, high + (high - low) / 4)
        values = (values - values.mean()) / np.ptp(values)
        if not rows.categories[feature]:
            # The floor keeps a rare value of a nearly constant feature from ruling distances.
            values /= max(values.std(), 1 / 6)
        X[known, feature], X[~known, feature] = values, np.nan
    return X


def filled(X: Floats, rows: Rows, report: Report) -> Floats:
    """With each gap as the rest of its row predicts, whatever its class."""
    gappy = np.flatnonzero(np.isnan(X).any(axis=1))
    if not len(gappy):
        return X
    X, one_class = X.copy(), np.zeros(len(X), np.intp)
    sample = rows.sample(np.ones(len(X), bool))
    shapes = [fit_shapes(X[sample].T, one_class[sample], 1)]
    for shape, batch in in_batches(shapes, one_class[gappy], report):
        some = X[gappy[batch]]
        X[gappy[batch]] = np.where(np.isnan(some), shape.expected(some.T, one_class[batch]).T, some)
    return X


def discriminant_scores(X: Floats, rows: Rows, shapes: list[ClassShapes], report: Report) -> Floats:
    """A linear discriminant's log probabilities, with the most extreme ones drawn in."""
    scores = np.empty((len(X), rows.classes))
    for shape, batch in in_batches(shapes, rows.folds, report):
        scores[batch] = log_softmax(shape.closeness(X[batch].T), axis=0).T
    return 3 * np.arcsinh(scores / 3)


def kernel_scores(X: Floats, rows: Rows, report: Report) -> Floats:
    """Ridge regression of the classes on each row's likeness to some landmark rows."""
    scores = np.empty((len(X), rows.classes))
    gamma = 1 / (2 * np.einsum("ij,ij", X, X) / len(X) or 1)
    for fold, (train, held_out) in enumerate(rows.splits()):
        landmarks = X[train[:_LANDMARKS]]
        likeness = rbf_kernel(X[train], landmarks, gamma)
        penalty = _KERNEL_RIDGE * likeness[:_LANDMARKS] + 1e-6 * np.eye(len(landmarks))
        targets = np.eye(rows.classes)[rows.codes[train]]
        targets -= targets.mean(axis=0)
        slopes = np.linalg.solve(likeness.T @ likeness + penalty, likeness.T @ targets)
        for batch in gen_batches(len(held_out), _ROWS_AT_ONCE):
            report((fold + batch.start / len(held_out)) / FOLDS)
            scores[held_out[batch]] = rbf_kernel(X[held_out[batch]], landmarks, gamma) @ slopes
    return 5 * scores


def forest_scores(X: Floats, rows: Rows, random: np.random.Generator, report: Report) -> Floats:
    """The log of extra trees' out-of-bag probabilities."""
    narrow, groups = X.astype(np.float32), rows.groups.max() + 1
    share, features = min(0.6, _MOST_TREE_ROWS / len(X)), X.shape[1]
    tried = max(round(features**0.5), min(features // 3, _MOST_TRIED_FEATURES))

    def vote(seed: int) -> tuple[Ints, Floats]:
        drawn = (np.random.default_rng(seed).random(groups) < share)[rows.groups]
        train, held_out = np.flatnonzero(drawn), np.flatnonzero(~drawn)
        if len(train) < 2 * rows.classes:
            # scikit-learn warns where there are under two rows to a class.
            train = train.repeat(2)
        votes = np.zeros((len(held_out), rows.classes))
        if len(train):
            tree = ExtraTreeClassifier(max_features=tried, min_samples_split=4, random_state=seed)
            with config_context(skip_parameter_validation=True):
                tree.fit(narrow[train], rows.codes[train], check_input=False)
            votes[:, tree.classes_] = tree.predict_proba(narrow[held_out], check_input=False)
        return held_out, votes

    # One vote in proportion to the classes keeps every probability above 0.
    totals = np.tile((np.bincount(rows.codes) + 1) / len(X), (len(X), 1))
    seeds = random.integers(2**31, size=_TREES).tolist()
    n_jobs = -1 if X.size > _PARALLEL_CELLS else 1
    # A few trees at a time, or their votes pile up faster than they are counted.
    for batch in gen_batches(_TREES, max(2, _CELLS_OF_VOTES // totals.size)):
        for done, (held_out, votes) in enumerate(in_parallel(vote, seeds[batch], n_jobs)):
            report((batch.start + done) / _TREES)
            totals[held_out] += votes
    scores: Floats = np.log(totals / totals.sum(axis=1, keepdims=True))
    return scores
