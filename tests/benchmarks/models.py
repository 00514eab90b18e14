"""Fitting, beside scikit-learn."""

import numpy as np
from sklearn.datasets import load_digits, make_hastie_10_2
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.metrics import DistanceMetric
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from guiapp import OptimizedNearestCentroid, TracedAdaBoost, TracedBagging, load
from tests.benchmarks.timing import median, once, race, show
from tests.helpers import traced

SIZES = [2, 5, 10, 20, 30, 50, 80, 100, 120, 150, 180, 200, 220, 250]
STUMP = DecisionTreeClassifier(max_depth=1)


def hastie(rows):
    return make_hastie_10_2(rows, random_state=1)


def fits(work, data, ours, theirs, goal, repeats):
    race(work, lambda: ours.fit(*data), lambda: theirs.fit(*data), goal, repeats)


def grid_searches():
    X, y = hastie(1000)
    alphas = DecisionTreeClassifier(random_state=42).cost_complexity_pruning_path(X, y).ccp_alphas
    ensembles = AdaBoostClassifier(), BaggingClassifier(STUMP), RandomForestClassifier(max_depth=6)
    searches = [(model, {"n_estimators": SIZES}) for model in ensembles]
    searches.append((DecisionTreeClassifier(random_state=42), {"ccp_alpha": alphas.clip(0)}))
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    for model, grid in searches:
        GridSearchCV(model, grid, cv=folds, n_jobs=2, refit=False).fit(X, y)


def plain_pruning(X, y):
    distance = DistanceMetric.get_metric("euclidean").pairwise
    for label in np.unique(y):
        rows = X[y == label]
        while True:
            centroid = rows.mean(axis=0, keepdims=True)
            radius = distance(centroid, centroid + 3 * rows.std(axis=0))[0, 0]
            inside = distance(rows, centroid)[:, 0] <= radius
            if inside.all():
                break
            rows = rows[inside]


def run():
    for name, data, rounds, goal, repeats in [
        ("1,000 x 10", hastie(1000), 250, "10x", 9),
        ("100,000 x 10", hastie(100_000), 100, "20x", 1),
        ("digits", load_digits(return_X_y=True), 100, "3x", 9),
    ]:
        pair = TracedAdaBoost(rounds), AdaBoostClassifier(n_estimators=rounds)
        fits(f"Boosting {rounds} stumps, {name}", data, *pair, goal, repeats)
    pair = TracedBagging(max_depth=1), BaggingClassifier(STUMP, 100, n_jobs=2)
    fits("Bagging 100 stumps, 10,000 x 10", hastie(10_000), *pair, "5x", 5)
    pair = (
        TracedBagging(max_depth=6, max_features="sqrt"),
        RandomForestClassifier(max_depth=6, n_jobs=2),
    )
    for rows, repeats in (1000, 9), (100_000, 3):
        fits(f"A depth-6 forest, {rows:,} x 10", hastie(rows), *pair, "1x", repeats)
    show("`compare hastie`", median(lambda: traced("compare"), 3), once(grid_searches), "20x")
    data = load("heavy-tails", samples=1_000_000)
    race(
        "Pruning 1,000,000 x 2",
        lambda: OptimizedNearestCentroid().fit(data.X, data.y),
        lambda: plain_pruning(data.X, data.y),
        "3x",
    )
