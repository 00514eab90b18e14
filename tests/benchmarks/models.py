"""Fitting, beside scikit-learn and LightGBM."""

from functools import partial

import numpy as np
from joblib import Parallel, delayed
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.datasets import load_digits, make_hastie_10_2
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.metrics import DistanceMetric
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import NearestCentroid
from sklearn.tree import DecisionTreeClassifier

from guiapp import (
    OptimizedNearestCentroid,
    TracedAdaBoost,
    TracedBagging,
    TracedGradientBoosting,
    load,
)
from tests.benchmarks.timing import line, median, once, race, show, written
from tests.helpers import traced

SIZES = [2, 5, 10, 20, 30, 50, 80, 100, 120, 150, 180, 200, 220, 250]
STUMP = DecisionTreeClassifier(max_depth=1)


def hastie(rows):
    return make_hastie_10_2(rows, random_state=1)


def fits(work, data, ours, theirs, goal, repeats):
    race(work, lambda: ours.fit(*data), lambda: theirs.fit(*data), goal, repeats)


def boosters(rounds, depth):
    tree = DecisionTreeClassifier(max_depth=depth)
    return TracedAdaBoost(rounds, max_depth=depth), AdaBoostClassifier(tree, n_estimators=rounds)


def gradient_boosters(rounds, depth):
    shape = {"n_estimators": rounds, "max_depth": depth}
    return TracedGradientBoosting(**shape), GradientBoostingClassifier(**shape)


def forests(trees, depth):
    shape = {"n_estimators": trees, "max_depth": depth, "max_features": "sqrt", "n_jobs": 2}
    return TracedBagging(**shape), RandomForestClassifier(**shape)


def deeper_trees():
    """The binned models try only 255 thresholds for each feature, so their trees are not exact."""
    data = hastie(100_000)
    histogram = HistGradientBoostingClassifier(max_depth=3, early_stopping=False)
    light = {"n_jobs": 2, "verbose": -1, "num_leaves": 64}
    light_forest = LGBMClassifier(
        boosting_type="rf",
        max_depth=6,
        subsample=0.632,
        subsample_freq=1,
        feature_fraction_bynode=0.3,
        **light,
    )
    light_booster = LGBMClassifier(max_depth=3, **light)
    for work, (ours, theirs), goal, binned in [
        ("Gradient boosting, depth 3", gradient_boosters(100, 3), "5x", [histogram, light_booster]),
        ("AdaBoost, depth 3", boosters(100, 3), "4x", []),
        ("A depth-6 forest", forests(100, 6), "2x", [light_forest]),
    ]:
        own = median(partial(ours.fit, *data), 3)
        show(f"{work}, 100,000 x 10", own, once(partial(theirs.fit, *data)), goal)
        for model in binned:
            other = median(partial(model.fit, *data), 3)
            name = f"The same, beside `{type(model).__name__}`"
            line(name, written(own), written(other), f"{other / own:.2g}x", "")


def other_shapes():
    random = np.random.default_rng(0)
    for name, features, classes, decimals in [
        ("20 classes", 5, 20, 6),
        ("many ties", 10, 2, 0),
        ("100 features", 100, 2, 6),
    ]:
        y = random.integers(classes, size=30_000)
        X = random.standard_t(4, (len(y), features)) + random.random((classes, features))[y]
        data = X.round(decimals), y
        for depth in 2, 10:
            shape = f"depth {depth}, {name}, 30,000 rows"
            pair = gradient_boosters(1 if classes > 2 else 5, depth)
            fits(f"Gradient boosting, {shape}", data, *pair, "1x", 1)
            fits(f"AdaBoost, {shape}", data, *boosters(5, depth), "1x", 1)
            fits(f"A forest, {shape}", data, *forests(30, depth), "1x", 1)


def grid_searches():
    X, y = hastie(1000)
    alphas = DecisionTreeClassifier(random_state=42).cost_complexity_pruning_path(X, y).ccp_alphas
    ensembles = AdaBoostClassifier(), BaggingClassifier(STUMP), RandomForestClassifier(max_depth=6)
    searches = [(model, {"n_estimators": SIZES}) for model in ensembles]
    searches.append((DecisionTreeClassifier(random_state=42), {"ccp_alpha": alphas.clip(0)}))
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    for model, grid in searches:
        GridSearchCV(model, grid, cv=folds, n_jobs=2, refit=False).fit(X, y)


def staged_comparison():
    """What `compare` gives, as a skilled user would get it: one fit for all sizes, on two cores."""
    X, y = hastie(1000)

    def fold(train, test):
        fitting, rows, truth = (X[train], y[train]), X[test], y[test]
        list(AdaBoostClassifier(n_estimators=250).fit(*fitting).staged_score(rows, truth))
        for model in BaggingClassifier(STUMP, 250), RandomForestClassifier(250, max_depth=6):
            members = model.fit(*fitting).estimators_
            votes = np.cumsum([member.predict_proba(rows) for member in members], axis=0)
            np.mean(model.classes_[votes.argmax(axis=2)] == truth, axis=1)
        pruned = DecisionTreeClassifier(ccp_alpha=0.012)
        for model in clone(STUMP), DecisionTreeClassifier(), pruned, NearestCentroid():
            model.fit(*fitting).score(rows, truth)

    folds = StratifiedKFold(5, shuffle=True, random_state=42).split(X, y)
    Parallel(2)(delayed(fold)(*rows) for rows in folds)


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
    fits("A depth-6 forest, 1,000 x 10", hastie(1000), *forests(100, 6), "1x", 9)
    deeper_trees()
    other_shapes()
    race("`compare hastie`", lambda: traced("compare"), staged_comparison, "2x", 3)
    ours = median(lambda: traced("compare"), 3)
    show("The same, beside `GridSearchCV`", ours, once(grid_searches), "20x")
    data = load("heavy-tails", samples=1_000_000)
    race(
        "Pruning 1,000,000 x 2",
        lambda: OptimizedNearestCentroid().fit(data.X, data.y),
        lambda: plain_pruning(data.X, data.y),
        "3x",
    )
