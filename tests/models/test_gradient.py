import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits, load_iris, load_wine, make_hastie_10_2
from sklearn.ensemble import GradientBoostingClassifier

from guiapp import TracedGradientBoosting
from guiapp.models.tree import LEAF
from tests.strategies import tables

HASTIE, WINE = make_hastie_10_2(500, random_state=1), load_wine(return_X_y=True)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("data", "parameters"),
    [
        (HASTIE, {"n_estimators": 60}),
        (HASTIE, {"n_estimators": 30, "max_depth": 1, "learning_rate": 1.0}),
        (HASTIE, {"n_estimators": 20, "subsample": 0.5}),
        (WINE, {"n_estimators": 20, "subsample": 0.7}),
        (load_iris(return_X_y=True), {"n_estimators": 20, "max_depth": None}),
        (load_digits(return_X_y=True), {"n_estimators": 3}),
    ],
)
def test_it_equals_scikit_learn_ties_and_all(data, parameters, weighted):
    (X, y), new = data, data[0][::-1] * 0.93
    weights = np.random.default_rng(0).poisson(2, len(y)) / 3 if weighted else None
    ours = TracedGradientBoosting(random_state=3, **parameters).fit(X, y, weights)
    theirs = GradientBoostingClassifier(random_state=3, **parameters).fit(X, y, weights)
    np.testing.assert_array_equal(ours.decision_function(new), theirs.decision_function(new))
    np.testing.assert_array_equal(list(ours.staged_predict(new)), list(theirs.staged_predict(new)))
    np.testing.assert_allclose(
        list(ours.staged_predict_proba(new)), list(theirs.staged_predict_proba(new)), atol=1e-12
    )
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize(("data", "factor"), [(HASTIE, 1), (WINE, 2 / 3)])
def test_residuals_and_leaves_follow_the_definition(data, factor):
    X, y = data
    model = TracedGradientBoosting(6, subsample=0.6, random_state=0)
    yielded = list(model.iter_fit(X, y))
    is_class = y[:, None] == model.classes_
    before = [np.tile(is_class.mean(axis=0), (len(y), 1)), *model.staged_predict_proba(X)]
    for member, trees in enumerate(model.estimators_):
        np.testing.assert_array_equal(model.residuals(member), yielded[member])
        np.testing.assert_array_equal(model.residuals(member, [9, 4]), yielded[member][[9, 4]])
        drawn = model.sample_mask(member)
        assert drawn.sum() == int(0.6 * len(y))
        for tree, residuals in zip(trees, yielded[member].T, strict=True):
            p = before[member][:, tree.code]
            np.testing.assert_allclose(residuals, is_class[:, tree.code] - p, atol=1e-12)
            for leaf in np.flatnonzero(tree.left == LEAF):
                rows = drawn & (tree.leaves_of(X.astype(np.float32)) == leaf)
                slope, curvature = residuals[rows].sum(), (p * (1 - p))[rows].sum()
                assert tree.residual_sums[leaf] == pytest.approx(slope)
                assert tree.curvature_sums[leaf] == pytest.approx(curvature)
                assert tree.values[leaf] == pytest.approx(factor * slope / curvature)


def test_a_round_keeps_nothing_for_each_row():
    X, y = make_hastie_10_2(10_000, random_state=0)
    few, many = (TracedGradientBoosting(n, max_depth=1, subsample=0.1).fit(X, y) for n in (2, 12))
    assert (len(pickle.dumps(many)) - len(pickle.dumps(few))) / 10 < len(y) / 2


@given(tables(most_rows=40), st.sampled_from([1, 100]))
def test_probabilities_stay_finite_at_any_learning_rate(table, rate):
    model = TracedGradientBoosting(10, learning_rate=rate, random_state=0).fit(*table)
    np.testing.assert_allclose(model.predict_proba(table[0]).sum(axis=1), 1)


def test_a_round_that_draws_only_weightless_rows_adds_nothing():
    X, y = WINE
    weights = np.isin(np.arange(len(y)), [0, 60, 170])
    model = TracedGradientBoosting(9, subsample=0.01, random_state=0).fit(X, y, weights)
    assert not any(model.sample_mask(member)[weights].any() for member in range(9))
    np.testing.assert_allclose(model.predict_proba(X), 1 / 3)
    np.testing.assert_allclose(model.explain(X[0]).scores, 0, atol=1e-12)
