import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_hastie_10_2
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from guiapp import TracedAdaBoost, TracedBagging, TracedGradientBoosting
from guiapp.models.costs import Plan, plan_search
from guiapp.models.native import Builder, as_tree
from guiapp.models.presorted import PresortedGrower
from guiapp.models.tree import LEAF
from tests.strategies import tables

X, y = make_hastie_10_2(20_001, random_state=0)
X = X[:, :3]


def grown(X, targets, weights, depth, max_features=None, fewest_rows=1, seed=0):
    """With the search kept at work on nodes far smaller than it would take by itself."""
    codes = targets if targets.dtype.kind == "i" else None
    builder = Builder(None if codes is None else codes.max() + 1, max_features or X.shape[1])
    grower = PresortedGrower(X, codes, builder, Plan(7, fewest_rows, np.inf))
    return as_tree(grower.grow(targets * 1.0, weights, depth, np.random.RandomState(seed)))


def spread(targets, weights):
    """The weighted sum of squares, which for one-hot classes is the Gini impurity."""
    return weights @ ((targets - np.average(targets, 0, weights)) ** 2).sum(axis=1)


@settings(max_examples=60)
@given(
    tables(most_rows=300, most_classes=5),
    st.integers(0, 99),
    st.sampled_from([0, 1, 6]),
    st.booleans(),
    st.sampled_from([1, 40]),
)
def test_every_node_is_cut_as_well_as_scikit_learn_can(table, seed, skew, regress, fewest_rows):
    X, y = table
    X, random = X.astype(np.float32), np.random.default_rng(seed)
    weights = random.lognormal(0, skew, len(y)) if skew else random.poisson(1, len(y)) * 1.0
    weights[0] += 1
    targets = y + random.normal(size=len(y)) if regress else y
    columns = targets[:, None] if regress else np.eye(y.max() + 1)[y]
    stump = (DecisionTreeRegressor if regress else DecisionTreeClassifier)(max_depth=1)
    tree = grown(X, targets, weights, 3, fewest_rows=fewest_rows)

    def left_over(sides):
        return sum(spread(columns[side], weights[side]) for side in sides)

    waiting = [(0, 0, np.flatnonzero(weights))]
    while waiting:
        node, depth, rows = waiting.pop()
        np.testing.assert_allclose(tree.weight[node], weights[rows].sum(), rtol=1e-6)
        means = np.average(columns[rows], 0, weights[rows])
        np.testing.assert_allclose(tree.means[node], means, atol=1e-6)
        sides = [rows]
        if tree.left[node] == LEAF:
            assert (tree.leaves_of(X[rows]) == node).all()
        else:
            values = X[rows, tree.feature[node]].astype(float)
            left = values <= tree.threshold[node]
            assert tree.threshold[node] == values[left].max() / 2 + values[~left].min() / 2
            sides = rows[left], rows[~left]
            waiting += (
                (tree.left[node], depth + 1, sides[0]),
                (tree.right[node], depth + 1, sides[1]),
            )
        if depth == 3:
            assert len(sides) == 1
            continue
        theirs = stump.fit(X[rows], targets[rows], weights[rows]).apply(X[rows])
        best = left_over(rows[theirs == leaf] for leaf in set(theirs))
        assert left_over(sides) <= best + 1e-9 * tree.weight[node]


def test_a_split_that_gains_nothing_is_made_when_the_next_ones_do():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 9, np.float32)
    codes = np.array([0, 1, 1, 0] * 9)
    assert not grown(corners, codes, np.ones(36), 2).gets_wrong(corners, codes).any()


def test_features_are_drawn_evenly_and_again_if_constant(monkeypatch):
    monkeypatch.delattr(Builder, "build")  # which would draw again too, slowly
    rows = np.column_stack([X[:200], np.zeros((200, 5))]).astype(np.float32)
    codes, weights = (y[:200] > 0).astype(int), np.ones(200)
    roots = [grown(rows, codes, weights, 1, 1, seed=seed).feature[0] for seed in range(150)]
    assert np.bincount(roots) == pytest.approx([50, 50, 50], abs=17)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (TracedGradientBoosting(3, subsample=0.8), GradientBoostingClassifier(subsample=0.8)),
        (TracedAdaBoost(3, max_depth=2), AdaBoostClassifier(DecisionTreeClassifier(max_depth=2))),
        (
            TracedBagging(3, max_depth=5, ccp_alpha=0.002),
            RandomForestClassifier(max_depth=5, ccp_alpha=0.002, max_features=None),
        ),
    ],
)
def test_ensembles_on_many_rows_equal_scikit_learns_where_nothing_ties(ours, theirs):
    ours = pickle.loads(pickle.dumps(ours.set_params(random_state=0).fit(X, y)))
    theirs.set_params(n_estimators=3, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize(("rows", "same"), [(20_000, True), (20_001, False)])
def test_drawn_features_are_scikit_learns_up_to_20_000_rows(rows, same):
    shared = {"max_depth": 3, "max_features": 1, "random_state": 0}
    ours = TracedBagging(3, n_jobs=1, **shared).fit(X[:rows], y[:rows])
    theirs = RandomForestClassifier(3, **shared).fit(X[:rows], y[:rows])
    assert np.allclose(ours.predict_proba(X), theirs.predict_proba(X)) == same


def test_presorting_is_planned_only_where_it_pays():
    wide = np.random.default_rng(0).random((20_001, 100), np.float32)
    assert plan_search(X, Builder(None, 3), 2)
    assert plan_search(wide, Builder(2, 10), 2)
    assert not plan_search(wide, Builder(2, 1), 2)
    assert not plan_search(wide.round(), Builder(None, 100), 3)


def test_neither_threads_nor_later_members_change_the_first():
    shared = {"max_depth": 6, "max_features": 2, "random_state": 0}
    few = TracedBagging(2, n_jobs=1, **shared).fit(X, y)
    many = TracedBagging(9, n_jobs=3, **shared).fit(X, y)
    np.testing.assert_array_equal(few.predict_proba(X), list(many.staged_predict_proba(X))[1])
