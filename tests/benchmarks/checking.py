"""Finding planted faults, beside cleanlab and LocalOutlierFactor."""

import tracemalloc

import numpy as np
from cleanlab.filter import find_label_issues
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from guiapp.models.checking import check_table
from tests.benchmarks.timing import line, once, race, written

TABLES = {
    "iris": datasets.load_iris,
    "wine": datasets.load_wine,
    "breast-cancer": datasets.load_breast_cancer,
    "digits": datasets.load_digits,
}
SEEDS = range(3)
FOREST = RandomForestClassifier(random_state=0)
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def planted(X, y, seed):
    """5% of the rows get another class. In another 2%, one cell is multiplied by 10 or 0.1."""
    random, X, y = np.random.default_rng(seed), X.copy(), y.copy()
    ends = np.cumsum([round(0.05 * len(y)), round(0.02 * len(y))])
    relabelled, mistyped, _ = np.split(random.permutation(len(y)), ends)
    classes = y.max() + 1
    y[relabelled] = (y[relabelled] + random.integers(1, classes, len(relabelled))) % classes
    for row in mistyped:
        X[row, random.choice(np.flatnonzero(X[row]))] *= random.choice([10, 0.1])
    return X, y, relabelled, mistyped


def f1(found, wanted):
    return 2 * len(set(found) & set(wanted)) / (len(set(found)) + len(wanted))


def cleanlab(model, X, y):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
    return np.flatnonzero(find_label_issues(y, probabilities, n_jobs=1))


def scores(X, y, relabelled, mistyped):
    check = check_table(X, y)
    return [
        f1([label.row for label in check.labels], relabelled),
        f1(cleanlab(FOREST, X, y), relabelled),
        f1(cleanlab(LOGISTIC, X, y), relabelled),
        f1([value.row for value in check.values], mistyped),
        f1(np.flatnonzero(LocalOutlierFactor().fit_predict(scale(X)) < 0), mistyped),
    ]


def verdict(met):
    return "met" if met else "miss"


def quality():
    line("F1", "labels", "cleanlab, forest", "cleanlab, logistic", "values", "LOF", "clean flagged")
    means = []
    for name, load in TABLES.items():
        X, y = load(return_X_y=True)
        means.append(np.mean([scores(*planted(X, y, seed)) for seed in SEEDS], axis=0))
        clean = check_table(X, y)
        flagged = (len(clean.labels) + len(clean.values)) / len(y)
        line(name, *(f"{mean:.2f}" for mean in means[-1]), f"{flagged:.1%}")
    labels, forest, logistic, values, lof = np.mean(means, axis=0)
    line("mean", *(f"{mean:.2f}" for mean in (labels, forest, logistic, values, lof)), "")
    lead = labels - max(forest, logistic)
    line("Labels, above cleanlab's better model", f"{lead:.2f}", verdict(lead >= 0.05), "0.05")
    line("Values, over LOF", f"{values / lof:.2f}x", verdict(values >= 1.5 * lof), "1.5x")


def race_on(name, X, y):
    race(f"Checking {name}", lambda: check_table(X, y), lambda: cleanlab(FOREST, X, y), "2x", 3)


def run():
    quality()
    for name, load in TABLES.items():
        race_on(name, *planted(*load(return_X_y=True), seed=0)[:2])
    X, y = datasets.make_classification(100_000, n_informative=10, n_classes=3, random_state=0)
    seconds = once(lambda: check_table(X, y))
    tracemalloc.start()
    check_table(X, y)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    met = verdict(seconds <= 30 and megabytes <= 1000)
    line("Checking 100,000 x 20", written(seconds), f"{megabytes:.0f} MB", met, "30 s, 1 GB")
