"""Gradient boosting's trace, words, script and figure, against scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import guiapp
from guiapp.errors import InputError
from guiapp.figures.panel import Moment
from tests.helpers import caption, job, traced

FIVE_ROWS = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5, 5.5], "kind": [*"aabab"]})


def fitted(trace, **options):
    split = trace.split
    X, y = split.X[split.train], split.y[split.train]
    theirs = GradientBoostingClassifier(n_estimators=trace.last_step, random_state=42, **options)
    return theirs.fit(X, y, compute_sample_weight(split.class_weight, y))


@pytest.mark.parametrize(
    ("data", "balance", "subsample"), [("noisy-blobs", False, 1.0), ("wine", True, 0.6)]
)
def test_losses_and_residuals_equal_scikit_learns(data, balance, subsample):
    options = {"subsample": subsample, "learning_rate": 0.5}
    trace = traced("gradient", data, rounds=12, balance=balance, **options)
    split = trace.split
    stages = np.array(list(fitted(trace, **options).staged_predict_proba(split.X)))
    for name, rows in ("train", split.train), ("test", split.test):
        weights = compute_sample_weight(split.class_weight, split.y[rows])
        losses = [log_loss(split.y[rows], p[rows], sample_weight=weights) for p in stages]
        np.testing.assert_allclose(trace.curves[f"{name}_loss"], losses)
    assert trace.results()["best_round"] == np.argmin(losses) + 1

    residuals = (np.eye(split.class_count)[split.y] - stages[-2])[split.train].T
    trees = len(trace.model.estimators_[0])
    np.testing.assert_allclose(trace.descents[-1].residuals, residuals[-trees:], atol=1e-3)
    own = stages[-1, range(split.train_count), split.y[split.train]]
    np.testing.assert_allclose(trace.suspects(12).values, -np.log(np.sort(own)[:100]))
    np.testing.assert_allclose(trace.history(3, lambda _: None)["p(own)"], stages[:, 3, split.y[3]])


def test_the_caption_works_a_leaf_through():
    trace = guiapp.run("gradient", FIVE_ROWS, target="kind", depth=1, rounds=2, test_size=0).trace
    assert "p = 0.400 for class b" in caption(trace, 0)
    assert re.search(
        r"over 2 rows.* = −0.800 / 0.480 = −1.67, which lowers .* 0.1 × 1.67 = 0.167\.",
        caption(trace, 1),
    )


def test_the_chosen_class_has_its_own_tree_in_every_panel():
    export = job("gradient", "spiral", rounds=2, tree_of="2", detail="diagram")
    sheet = export.sheet([2])
    sheet.update(Moment(2))
    tree = fitted(export.trace).estimators_[1, 2].tree_
    texts = [text.get_text() for text in sheet.scene.panel("diagram").ax.texts]
    written = [float(t.split()[0].replace("−", "-")) for t in texts if re.match(r"[+−]\d", t)]
    values = tree.value[tree.children_left < 0, 0, 0]
    np.testing.assert_allclose(sorted(written), sorted(values), rtol=5e-3)
    assert "y − p of class 2" in sheet.scene.caption(2)

    member, split = sheet.scene.panel("member"), export.trace.split
    filled = np.vstack([xy for xy, mark in member.points.groups if mark.face])
    own = split.X[split.train][split.y[split.train] == 2]
    assert sorted(filled.tolist()) == sorted(own.tolist())
    x, y = member._worked.get_data()
    inside = (split.X[split.train] > (min(x), min(y))) & (split.X[split.train] <= (max(x), max(y)))
    assert f"over {inside.all(axis=1).sum()} rows" in sheet.scene.caption(2)


def test_a_class_that_the_data_lacks_is_refused():
    with pytest.raises(InputError, match=r"No class 'rose'\. There are: setosa"):
        guiapp.run("gradient", "iris", tree_of="rose")


@pytest.mark.parametrize(
    ("data", "options", "is_theirs"),
    [
        ("moons", {"subsample": 0.5}, True),
        ("moons", {"balance": True}, False),
        ("moons", {"samples": 20_002, "test_size": 0}, False),
        (pd.DataFrame({"x": [0.5, 0.5, 1.5, 1.5], "kind": [*"abab"]}), {"test_size": 0}, False),
    ],
)
def test_the_script_uses_scikit_learn_only_where_it_agrees(data, options, is_theirs, tmp_path):
    guiapp.run("gradient", data, rounds=1, **options).save(path := tmp_path / "script.py")
    assert ("GradientBoostingClassifier(" in path.read_text(encoding="utf-8")) == is_theirs
