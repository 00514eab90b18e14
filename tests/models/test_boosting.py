import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits, load_iris, make_classification, make_hastie_10_2
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from guiapp import TracedAdaBoost, TracedBagging, load
from guiapp.data.split import split_rows
from guiapp.models.boosting import NoBetterThanChanceError
from guiapp.models.recoding import Recoder
from guiapp.models.stump import StumpSearch
from guiapp.models.tree_pruning import PruningPath
from tests.strategies import tables


def column(*values):
    return np.array(values, float).reshape(-1, 1)


def impurity(y, weights, left):
    sides = [np.bincount(y[side], weights[side]) for side in (left, ~left) if weights[side].sum()]
    return sum(side.sum() - (side**2).sum() / side.sum() for side in sides)


@given(tables(most_rows=400, most_classes=6), st.integers(0, 99), st.sampled_from([0, 1, 8]))
def test_the_stump_scores_as_well_as_brute_force(table, seed, skew):
    X, y = table
    X, random = X.astype(np.float32), np.random.default_rng(seed)
    weights = random.lognormal(0, skew, len(y)) if skew else random.poisson(1, len(y)) * 1.0
    weights[0] += 1
    weights /= weights.sum()
    stump = StumpSearch(X, y).best(weights)
    best = min(impurity(y, weights, each <= value) for each in X.T for value in np.unique(each))
    assert impurity(y, weights, stump.leaves_of(X) == 1) == pytest.approx(best, abs=1e-11)


@pytest.mark.parametrize(
    ("data", "parameters"),
    [
        (make_hastie_10_2(3000, random_state=3), {}),
        (make_hastie_10_2(500, random_state=4), {"max_depth": 3, "learning_rate": 0.4}),
        (make_classification(900, 8, n_informative=5, n_classes=5, random_state=0), {}),
        (load_digits(return_X_y=True), {"learning_rate": 1.5}),
    ],
)
def test_it_equals_scikit_learn(data, parameters):
    (X, y), new = data, data[0][::-1] * 0.93
    ours = TracedAdaBoost(40, random_state=1, **parameters).fit(X, y)
    tree = DecisionTreeClassifier(max_depth=ours.max_depth)
    theirs = AdaBoostClassifier(
        tree, n_estimators=40, learning_rate=ours.learning_rate, random_state=1
    ).fit(X, y)
    np.testing.assert_allclose(ours.estimator_errors_, theirs.estimator_errors_, atol=1e-9)
    np.testing.assert_allclose(ours.estimator_weights_, theirs.estimator_weights_, atol=1e-9)
    np.testing.assert_array_equal(list(ours.staged_predict(new)), list(theirs.staged_predict(new)))
    np.testing.assert_allclose(
        ours.decision_function(new), theirs.decision_function(new), atol=1e-9
    )
    np.testing.assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-9)


def test_noisy_blobs_reference_values():
    data = load("noisy-blobs")
    train, _ = split_rows(data.y, 0.3, 42, stratify=False)
    model = TracedAdaBoost(3).fit(data.X[train], data.y[train])
    np.testing.assert_allclose(model.estimator_errors_, [0.10612245, 0.40389006, 0.39933572])
    np.testing.assert_allclose(model.estimator_weights_, [2.13097519, 0.38928240, 0.40823373])


def test_the_textbook_error_of_400_stumps():
    X, y = make_hastie_10_2(12_000, random_state=1)
    stages = list(TracedAdaBoost(400).fit(X[:2000], y[:2000]).staged_predict(X[2000:]))
    errors = [np.mean(stages[index] != y[2000:]) for index in (0, -1)]
    assert errors == pytest.approx([0.459, 0.116], abs=5e-4)


def test_sample_weights_follow_the_definition_in_every_round():
    X, y = load_iris(return_X_y=True)
    model = TracedAdaBoost(70, learning_rate=0.7).fit(X, y)
    weights, history = np.full(150, 1 / 150), []
    for member, tree in enumerate(model.estimators_):
        np.testing.assert_allclose(model.sample_weights(member), weights, rtol=1e-9)
        wrong = tree.predictions[tree.leaves_of(X.astype(np.float32))] != y
        history.append((weights[70], wrong[70]))
        weights = weights * np.exp(model.estimator_weights_[member] * wrong)
        weights = np.maximum(weights / weights.sum(), np.finfo(float).eps)
    own, wrong = map(np.array, zip(*history, strict=True))
    np.testing.assert_allclose(model.weight_history(70, wrong), own, rtol=1e-9)
    with pytest.raises(IndexError):
        model.sample_weights(70)


@given(tables(), st.sampled_from([0.1, 1, 20, 100]), st.sampled_from([1, 2]))
def test_weights_are_finite_and_sum_to_one(table, rate, depth):
    try:
        model = TracedAdaBoost(25, max_depth=depth, learning_rate=rate).fit(*table)
    except NoBetterThanChanceError:
        return
    assert np.isfinite(model.estimator_weights_).all()
    for member in range(len(model.estimators_)):
        weights = model.sample_weights(member)
        assert weights.min() > 0
        assert weights.sum() == pytest.approx(1)


def test_five_thousand_rounds_on_noise_stay_finite():
    data = load("noisy-blobs", samples=100)
    model = TracedAdaBoost(5000).fit(data.X, data.y)
    assert model.sample_weights(4999).sum() == pytest.approx(1)


def test_a_perfect_first_round_is_the_only_one():
    model = TracedAdaBoost().fit(column(0, 1, 2, 3), list("aabb"))
    assert (model.estimator_errors_.tolist(), model.estimator_weights_.tolist()) == ([0], [1])
    assert "no error" in model.stopped_


def test_a_later_perfect_member_decides_alone():
    data = load("iris")
    model = TracedAdaBoost(max_depth=4, random_state=0).fit(data.X, data.y)
    *earlier, last = model.estimator_weights_
    assert earlier
    assert last == pytest.approx(1 + sum(earlier))
    assert model.score(data.X, data.y) == 1


def test_a_later_member_at_chance_is_discarded():
    model = TracedAdaBoost().fit(column(0, 0, 0), list("aab"))
    assert len(model.estimators_) == 1
    assert "chance" in model.stopped_


def test_stumps_on_xor_are_refused_with_advice():
    with pytest.raises(ValueError, match=r"no better than chance.*depth 2"):
        TracedAdaBoost().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def test_half_wrong_beats_chance_with_four_classes():
    model = TracedAdaBoost(1).fit(column(0, 1, 2, 3), list("abcd"))
    assert model.estimator_weights_[0] == pytest.approx(np.log(3))


@pytest.mark.parametrize(
    "X",
    [column(1e-9, 2e-9, 8e-9, 9e-9), 1.7e9 + column(0, 1, 2, 3), 1e50 * column(1, 2, 3, 4)],
)
def test_every_tree_method_splits_values_that_float32_cannot_tell_apart(X):
    X, y = X.repeat(10, axis=0), np.repeat([0, 1], 20)
    for depth in 1, 3:
        for model in TracedAdaBoost(max_depth=depth), TracedBagging(9, max_depth=depth):
            assert model.set_params(random_state=0).fit(X, y).score(X, y) == 1
    path = PruningPath(X, y, 0)
    threshold = path.recoder.in_user_units(path.tree.feature, path.tree.threshold)[0]
    assert threshold == pytest.approx((X[19, 0] + X[20, 0]) / 2, rel=1e-14)


def test_ordinary_columns_are_not_recoded():
    random = np.random.default_rng(0)
    X = np.column_stack(
        [random.random(200_000), random.choice([0.3, 0.1 + 0.2, 0.7], 200_000), np.zeros(200_000)]
    )
    assert not Recoder().fit(X).cuts
