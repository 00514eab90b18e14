"""What all the ensembles offer: weights, importances, scores, patches and explanations."""

import pickle

import numpy as np
import pytest
import sklearn
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from guiapp import TracedAdaBoost, TracedBagging, TracedGradientBoosting

X, y = make_classification(
    300, 5, n_informative=4, n_redundant=0, n_classes=3, weights=[0.6, 0.3], random_state=0
)
NEW = X[::-1] * 0.93
WEIGHTS = np.random.default_rng(0).exponential(size=300) * (np.arange(300) % 7 > 0)
MODELS = [
    TracedAdaBoost(8),
    TracedAdaBoost(8, max_depth=3, random_state=0),
    TracedBagging(8, random_state=0),
    TracedBagging(8, max_depth=2, voting="hard", splitter="random", random_state=0),
    TracedGradientBoosting(8, random_state=0),
]


def assert_same(ours, theirs):
    np.testing.assert_allclose(
        ours.predict_proba(NEW), theirs.predict_proba(NEW), atol=1e-9, equal_nan=False
    )
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.filterwarnings("ignore:divide by zero:RuntimeWarning:sklearn")
@pytest.mark.parametrize("depth", [1, 2])
def test_weighted_adaboost_equals_scikit_learns(depth):
    ours = TracedAdaBoost(20, max_depth=depth, random_state=0).fit(X, y, WEIGHTS)
    tree = DecisionTreeClassifier(max_depth=depth)
    assert_same(ours, AdaBoostClassifier(tree, n_estimators=20, random_state=0).fit(X, y, WEIGHTS))
    assert not ours.sample_weights(19)[WEIGHTS == 0].any()


@pytest.mark.skipif(sklearn.__version__ < "1.9", reason="Older forests do not draw by weight")
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 1, 1: 2, 2: 5}])
def test_a_weighted_forest_equals_scikit_learns(class_weight):
    shared = {"max_features": "sqrt", "class_weight": class_weight, "random_state": 0}
    ours, theirs = TracedBagging(9, **shared), RandomForestClassifier(9, **shared)
    assert_same(ours.fit(X, y, WEIGHTS), theirs.fit(X, y, WEIGHTS))


@pytest.mark.parametrize(
    "shape", [{"max_features": "sqrt"}, {"max_features": None, "max_depth": 1}]
)
def test_random_splits_equal_extra_trees(shape):
    ours = TracedBagging(9, splitter="random", random_state=0, **shape).fit(X, y)
    assert_same(ours, ExtraTreesClassifier(9, bootstrap=True, random_state=0, **shape).fit(X, y))


@pytest.mark.parametrize("model", MODELS)
def test_balanced_classes_are_weighted_rows(model):
    by_class = clone(model).set_params(class_weight="balanced").fit(X, y)
    assert_same(by_class, clone(model).fit(X, y, compute_sample_weight("balanced", y)))
    assert 2 not in by_class.fit(X, y, y != 2).predict(X)


def test_the_out_of_bag_score_equals_scikit_learns_and_outlives_the_rows():
    ours = TracedBagging(30, max_features="sqrt", random_state=0).fit(X, y)
    theirs = RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y)
    pickled = pickle.dumps(ours)
    assert ours.oob_score_ == pickle.loads(pickled).oob_score_ == theirs.oob_score_
    assert X[:, 0].astype(np.float32).tobytes() not in pickled


def test_rows_without_an_out_of_bag_vote_are_not_scored():
    model = TracedBagging(1, random_state=0).fit(X, y)
    unseen = model.sample_counts(0) == 0
    assert model.oob_score_ == model.score(X[unseen], y[unseen])


@pytest.mark.parametrize("labels", [y, y > 0])
@pytest.mark.parametrize("model", MODELS)
def test_patches_and_explanations_sum_to_the_scores_at_every_size(model, labels):
    model, row = clone(model).fit(X[:, :2], labels), NEW[0, :2]
    painted = model.start_scores_.copy()
    np.testing.assert_array_equal(model.explain(row, 0).scores, painted)
    for member, probabilities in enumerate(model.staged_predict_proba([row])):
        bounds, votes = model.patches(model.tree_votes(member))
        painted += votes[((bounds[..., 0] < row) & (row <= bounds[..., 1])).all(axis=1)].sum(axis=0)
        np.testing.assert_allclose(model.probabilities(painted), probabilities[0], atol=1e-12)
        np.testing.assert_allclose(model.explain(row, member + 1).scores, painted, atol=1e-12)


@pytest.mark.parametrize("model", MODELS)
def test_only_the_feature_that_decides_gets_credit(model):
    rows = np.column_stack([np.ones(300), X[:, 0]])
    contributions = clone(model).fit(rows, X[:, 0] > 0).explain([1, 3]).contributions
    assert not contributions[0].any()
    assert contributions[1, 1] > 0


def test_the_base_is_the_mean_score_of_the_training_rows():
    model = TracedGradientBoosting(5, random_state=0).fit(X, y)
    np.testing.assert_allclose(model.explain(X[0]).base, model.decision_function(X).mean(axis=0))
    with pytest.raises(ValueError, match="5 finite numbers"):
        model.explain(X[:2])
