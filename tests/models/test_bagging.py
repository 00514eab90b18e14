import numpy as np
import pytest
from sklearn.datasets import load_wine, make_hastie_10_2
from sklearn.ensemble import RandomForestClassifier

from guiapp import TracedBagging
from guiapp.models.voting import Voters, majority_accuracy

X, y = make_hastie_10_2(400, random_state=2)
NEW = make_hastie_10_2(300, random_state=3)[0]


@pytest.mark.parametrize(
    "parameters",
    [
        {"max_depth": 1, "max_features": None},
        {"max_depth": 6, "max_features": "sqrt"},
        {"max_features": None, "ccp_alpha": 0.012},
        {"max_features": 2},
    ],
)
def test_it_equals_a_scikit_learn_forest(parameters):
    ours = TracedBagging(20, random_state=5, **parameters).fit(X, y)
    theirs = RandomForestClassifier(20, random_state=5, **parameters).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(NEW), theirs.predict_proba(NEW), atol=1e-12)
    for member, drawn in enumerate(theirs.estimators_samples_):
        np.testing.assert_array_equal(ours.sample_counts(member), np.bincount(drawn, minlength=400))


def test_hard_voting_counts_labels():
    X, y = load_wine(return_X_y=True)
    ours = TracedBagging(15, max_depth=2, voting="hard", random_state=0).fit(X, y)
    forest = RandomForestClassifier(15, max_depth=2, max_features=None, random_state=0).fit(X, y)
    votes = np.mean([np.eye(3)[tree.predict(X).astype(int)] for tree in forest.estimators_], axis=0)
    np.testing.assert_allclose(ours.predict_proba(X), votes)


@pytest.mark.parametrize("depth", [1, 4])
def test_threads_and_label_names_change_nothing(depth):
    def stages(labels, n_jobs):
        model = TracedBagging(12, max_depth=depth, random_state=0, n_jobs=n_jobs).fit(X, labels)
        return np.array(list(model.staged_predict(NEW))) == model.classes_[1]

    np.testing.assert_array_equal(stages(y, 1), stages(np.where(y > 0, "yes", "no"), 4))


@pytest.mark.parametrize("depth", [1, None])
def test_votes_stay_aligned_when_a_draw_lacks_a_class(depth):
    rows, labels = np.arange(21.0).reshape(-1, 1), ["a"] + ["b"] * 10 + ["c"] * 10
    model = TracedBagging(30, max_depth=depth, random_state=0).fit(rows, labels)
    assert any(model.sample_counts(member)[0] == 0 for member in range(30))
    assert model.predict([[6], [18]]).tolist() == ["b", "c"]


def test_the_majority_of_independent_voters():
    accuracies = majority_accuracy(np.array([1, 11, 101, 1001]), 0.45)
    np.testing.assert_allclose(accuracies, [0.55, 0.6331, 0.8438, 0.9992], atol=5e-5)


def test_mistake_correlation_is_the_mean_over_pairs():
    random = np.random.default_rng(0)
    wrong = random.random((6, 200)) + random.random(200) > 1.1
    running = Voters(200)
    for member in wrong:
        running.add(member)
    assert running.summary().correlation == pytest.approx(
        np.corrcoef(wrong)[np.triu_indices(6, 1)].mean()
    )
