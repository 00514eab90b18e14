"""Margins, single trees, extra trees, flipped labels and balanced out-of-bag scores."""

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

import guiapp
from guiapp.data.examples import EXAMPLES
from guiapp.data.generators import make_example
from guiapp.experiment.running import run
from guiapp.figures.panel import Moment
from guiapp.traces import single_trees
from tests.helpers import caption, experiment, job, traced


def training(split):
    return split.X[split.train], split.y[split.train]


def uneven(rare):
    X, y = make_classification(300, 4, weights=[1 - rare], flip_y=0, random_state=3)
    return pd.DataFrame(X, columns=[*"abcd"]).assign(kind=y)


@pytest.mark.parametrize("data", ["moons", "spiral"])
@pytest.mark.parametrize("method", ["boost", "forest", "gradient"])
def test_margins_are_the_lead_of_the_own_class(method, data):
    trace = traced(method, data, rounds=6)
    X, y = training(trace.split)
    if method == "boost":
        theirs = AdaBoostClassifier(n_estimators=6).fit(X, y)
        votes = [np.eye(y.max() + 1)[each.predict(X)] for each in theirs.estimators_]
        shares = np.average(votes, axis=0, weights=theirs.estimator_weights_)
    else:
        theirs = RandomForestClassifier(6, max_depth=6, random_state=42)
        if method == "gradient":
            theirs = GradientBoostingClassifier(n_estimators=6, random_state=42)
        shares = theirs.fit(X, y).predict_proba(X)
    margins = [row[own] - np.delete(row, own).max() for row, own in zip(shares, y, strict=True)]
    np.testing.assert_allclose(trace.rounds[-1].margins, margins, atol=1e-6)
    spread = np.quantile(margins, [0, 0.05, 0.25, 0.5, 0.75, 0.95], method="nearest")
    np.testing.assert_allclose(trace.rounds[-1].margin_spread, spread, atol=1e-6)


def test_the_margins_below_zero_are_the_training_mistakes():
    export = job("boost", "rings", rounds=20, detail="margins")
    (sheet := export.sheet([])).update(Moment(20))
    margins, shares = sheet.scene.panel("distribution").ax.lines[-1].get_data()
    assert shares[margins < 0][-1] == pytest.approx(1 - export.trace.values(20)["train_accuracy"])


@pytest.mark.parametrize("balance", [False, True])
def test_the_single_trees_are_scikit_learns(balance):
    trace = guiapp.run("bag", uneven(0.15), rounds=1, balance=balance).trace
    split = trace.split
    for depth, score in zip((1, None), trace.single_trees, strict=True):
        tree = DecisionTreeClassifier(
            max_depth=depth, class_weight=split.class_weight, random_state=42
        )
        predictions = tree.fit(*training(split)).predict(split.X[split.test])
        assert score == pytest.approx(balanced_accuracy_score(split.y[split.test], predictions))


def test_no_round_waits_for_a_single_tree_and_large_data_gets_no_full_one(monkeypatch):
    monkeypatch.setattr(single_trees, "MOST_VALUES_FOR_FULL_TREE", 100)
    seen = []
    trace = run(experiment("boost", "moons", rounds=3, samples=123), seen.append)
    assert np.isnan(seen[-1].trace.single_trees).all()
    assert np.isnan(trace.single_trees).tolist() == [False, True]


def test_random_splits_are_extra_trees(tmp_path, capsys):
    result = guiapp.run("forest", "wine", rounds=4, splits="random")
    split = result.trace.split
    theirs = ExtraTreesClassifier(4, max_depth=6, bootstrap=True, random_state=42)
    expected = theirs.fit(*training(split)).predict_proba(split.X)
    np.testing.assert_allclose(result.trace.predict(split.X, 4).probabilities, expected)
    result.save(path := tmp_path / "script.py")
    assert isinstance(runpy.run_path(str(path))["model"], ExtraTreesClassifier)
    assert f"test accuracy {result.trace.values(4)['test_accuracy']:.6f}" in capsys.readouterr().out


@pytest.mark.parametrize("samples", [700, 51])
def test_the_blobs_are_scikit_learns_and_know_their_flipped_labels(samples):
    options = {"n_redundant": 0, "n_clusters_per_class": 1, "random_state": 32456}
    dataset = make_example(EXAMPLES["noisy-blobs"], samples)
    X, y = make_classification(samples, 2, flip_y=0.15, **options)
    assert (dataset.X.tolist(), dataset.y.tolist()) == (X.tolist(), y.tolist())
    X_clean, y_clean = make_classification(samples, 2, flip_y=0, **options)
    clean = dict(zip(X_clean.sum(axis=1), y_clean, strict=True))
    flipped = np.flatnonzero(y != [clean[each] for each in X.sum(axis=1)]) + 1
    assert dataset.flipped.tolist() == flipped.tolist() != []


@pytest.mark.parametrize("method", ["boost", "gradient"])
def test_the_flipped_labels_are_framed(method):
    export = job(method, "rings", rounds=1, noise=0.1)
    (sheet := export.sheet([])).update(Moment(1))
    X, y = training(export.trace.split)
    framed, mark = sheet.scene.panel("member").points.groups[-1]
    assert framed.tolist() == X[y != ((X**2).sum(axis=1) > 2 * np.log(2))].tolist()
    assert mark.edge == export.theme.accent


def test_balanced_draws_give_no_out_of_bag_score_without_the_rare_rows():
    trace = guiapp.run("forest", uneven(0.03), rounds=20, balance=True).trace
    assert np.isnan([trace.curves["oob_accuracy"], trace.curves["oob_balanced"]]).all()
    assert "there is no out-of-bag score" in caption(trace, 20)
    assert "rows of class 1 have never been out of bag" in caption(trace, 20)
    milder = guiapp.run("forest", uneven(0.35), rounds=20, balance=True).trace
    assert np.isnan(milder.curves["oob_score"][[0, -1]]).tolist() == [True, False]


@pytest.mark.parametrize(("method", "stump"), [("boost", "one stump"), ("forest", "↓ one stump")])
def test_each_score_to_beat_is_written_by_its_own_line(method, stump):
    result = guiapp.run(method, "rings", rounds=10)
    ax = result.plot("accuracy")
    in_data = ax.transAxes - ax.transData
    heights = {
        text.get_text(): in_data.transform(text.get_position())[1]
        for text in ax.texts
        if text.get_transform() == ax.transAxes
    }
    low, high = ax.get_ylim()
    near = 0.1 * (high - low)
    assert heights["full tree 0.950"] == pytest.approx(0.95, abs=near)
    assert heights[f"{stump} 0.672"] == pytest.approx(max(0.672, low), abs=near)
