"""Balanced accuracy, baselines, balancing and whitening, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from guiapp import OptimizedNearestCentroid, run
from guiapp.traces.scores import Answers, baseline_score
from tests.helpers import caption

X, Y = make_classification(300, 4, weights=[0.9], class_sep=0.6, random_state=3)
RARE = pd.DataFrame(X, columns=[*"abcd"]).assign(kind=Y)
FOLDS = StratifiedKFold(5, shuffle=True, random_state=42)


def parts(split):
    return split.X[split.train], split.y[split.train], split.X[split.test], split.y[split.test]


@pytest.mark.parametrize("classes", [2, 30])
def test_counts_give_scikit_learns_scores(classes):
    y, predicted, among = np.random.default_rng(0).integers(classes, size=(3, 2000))
    truth, among = Answers(y, classes), among > 0
    assert truth.confusion(predicted).tolist() == confusion_matrix(y, predicted).tolist()
    hits = truth.hits(predicted, among)
    assert hits.accuracy == np.mean((y == predicted)[among])
    assert hits.balanced == pytest.approx(balanced_accuracy_score(y[among], predicted[among]))


@pytest.mark.parametrize(("common", "score"), [(30, "accuracy"), (31, "balanced")])
def test_the_score_is_balanced_beyond_three_to_one(common, score):
    table = pd.DataFrame({"x": np.arange(common + 10) / 7, "kind": ["a"] * common + ["b"] * 10})
    assert run("prune", table, target="kind").to_json()["data"]["score"] == score


@pytest.mark.parametrize("balance", [False, True])
def test_boosting_has_both_scores_and_the_baseline(balance):
    result = run("boost", RARE, rounds=8, balance=balance)
    X, y, X_test, y_test = parts(result.trace.split)
    weights = compute_sample_weight("balanced" if balance else None, y)
    stages = list(AdaBoostClassifier(n_estimators=8).fit(X, y, weights).staged_predict(X_test))
    rounds = pd.DataFrame(result.to_json()["rounds"])
    balanced = [balanced_accuracy_score(y_test, each) for each in stages]
    np.testing.assert_allclose(rounds["test_balanced"], balanced)
    np.testing.assert_allclose(result.trace.curves["test_score"], balanced)
    np.testing.assert_allclose(rounds["test_accuracy"], [np.mean(y_test == p) for p in stages])
    assert result.trace.baseline == 0.5
    plain = run("boost", RARE, rounds=1, score="accuracy").trace
    assert plain.baseline == DummyClassifier().fit(X, y).score(X_test, y_test)


@pytest.mark.parametrize("weight", [None, "balanced"])
def test_alpha_is_chosen_by_the_score(weight):
    trace = run("tree", RARE, balance=bool(weight)).trace
    X, y, *_ = parts(trace.split)
    for step in 0, trace.chosen_step:
        tree = DecisionTreeClassifier(
            ccp_alpha=trace.alpha(step), class_weight=weight, random_state=42
        )
        theirs = cross_val_score(tree, X, y, cv=FOLDS, scoring="balanced_accuracy")
        np.testing.assert_allclose(trace.scores[:, step], theirs)


def test_the_comparison_uses_the_score_and_whitens():
    found = run("compare", RARE, rounds=1).to_json()
    model = OptimizedNearestCentroid(whiten=True)
    theirs = cross_val_score(model, X, Y, cv=FOLDS, scoring="balanced_accuracy")
    assert found["baselines"]["pruned_centroid"] == pytest.approx(theirs.mean())


def test_a_class_that_is_never_predicted_is_named():
    noise = RARE.assign(kind=np.roll(Y, 1))
    text = repr(run("bag", noise, rounds=20))
    assert "The model never predicts class 1 on the test rows." in text
    assert "Baseline: always answering class 0 has balanced accuracy 0.500." in text
    assert "class 1 0.000 (0/" in text
    assert "never predicts" not in repr(run("bag", noise, rounds=20, balance=True))
    blind = pd.DataFrame({"x": np.arange(300) % 2 / 2, "kind": Y})
    compared = repr(run("compare", blind, target="kind", rounds=3))
    assert "Boosting, bagging and the forest never predict class 1." in compared


def test_a_lone_leaf_and_a_draw_are_described_truly():
    tree = run("tree", "moons").trace
    assert "cross-validation" not in caption(tree, tree.last_step)
    assert "Member 1 draws 350 rows with replacement, 220 of them different" in caption(
        run("bag", "moons", rounds=1).trace, 1
    )


@pytest.mark.parametrize(
    ("data", "options", "whitens"),
    [
        ("wine", {}, True),
        (RARE, {}, True),
        ("moons", {}, False),
        ("moons", {"whiten": True}, True),
        ("wine", {"whiten": False}, False),
        ("wine", {"standardize": True}, False),
        ("wine", {"standardize": False}, False),
        ("wine", {"standardize": True, "whiten": True}, True),
    ],
)
def test_real_data_is_whitened_unless_told(data, options, whitens):
    assert run("prune", data, **options).trace.settings.whiten is whitens


@pytest.mark.parametrize("rule", ["radius", "box", "ellipse"])
def test_standardized_boundaries_measure_in_the_tables_units(rule):
    trace = run("prune", "digits", standardize=True, rule=rule, sigma=2.5).trace
    X, y, *_ = parts(trace.split)
    scaled = StandardScaler().fit_transform(X)
    theirs = OptimizedNearestCentroid(rule=rule, sigma=2.5).fit(scaled, y)
    for code, states in enumerate(theirs.history_):
        ours = trace.boundary(trace.last_step, code).distances(X.T)
        np.testing.assert_allclose(ours, states[-1].boundary.distances(scaled.T), 1e-6, 1e-6)


def test_a_filled_gap_makes_no_outlier():
    random, codes = np.random.default_rng(0), np.arange(200) % 5 == 0
    table = pd.DataFrame(random.uniform(size=(200, 2)) + 50 * codes[:, None], columns=["a", "b"])
    table.loc[0, "a"] = np.nan
    for whiten in True, False:
        rows = run("prune", table.assign(kind=codes), fill=True, whiten=whiten).rows()
        assert rows["outlier"][0] == ("no" if whiten else "yes")


def test_the_baseline_answers_the_commonest_class_of_the_training_rows():
    split = run("prune").trace.split
    # Class 1 leads in training, and class 0 among the test rows.
    order = np.argsort(-split.dataset.y, kind="stable")
    lopsided = replace(split, order=np.roll(order, -20), train_count=400)
    X_train, y_train, X_test, y_test = parts(lopsided)
    expected = DummyClassifier().fit(X_train, y_train).score(X_test, y_test)
    assert baseline_score(lopsided) == expected < 0.5


def test_a_class_with_no_rows_has_no_part_in_balanced_accuracy():
    truth, predictions = np.array([0, 0, 2, 2]), np.array([0, 2, 2, 2])
    assert Answers(truth, 3).hits(predictions).balanced == balanced_accuracy_score(
        truth, predictions
    )
