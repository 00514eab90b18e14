import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from guiapp.data.examples import EXAMPLES
from guiapp.errors import InputError
from guiapp.experiment.running import run
from guiapp.methods.centroid.trace import BINS_TO_LIMIT
from guiapp.traces import stages
from tests.helpers import experiment, traced


def parts(trace):
    split = trace.split
    return [values[rows] for rows in (split.train, split.test) for values in (split.X, split.y)]


def ignore(_):
    pass


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_well_formed(name):
    dataset = traced("prune", name).split.dataset
    assert np.isfinite(dataset.X).all()
    assert dataset.X.shape == (EXAMPLES[name].samples or len(dataset.y), len(dataset.features))
    assert set(dataset.y) == set(range(len(dataset.classes)))


def test_heavy_tails_take_many_passes_and_move_the_centroids():
    trace = traced("prune", "heavy-tails")
    assert trace.last_step >= 6
    assert np.linalg.norm(trace.centroids[-1] - trace.centroids[0], axis=1).mean() > 0.35


@pytest.mark.parametrize("rule", ["radius", "box", "ellipse"])
def test_the_histogram_counts_beyond_the_limit_what_the_next_pass_removes(rule):
    trace = traced("prune", "wine", rule=rule, sigma=1.9, standardize=True)
    for step, now in enumerate(trace.steps):
        assert now.histogram.sum() == trace.split.train_count
        assert now.histogram[:-1].sum(axis=1).tolist() == trace.kept[step].tolist()
        beyond = now.histogram[:-1, BINS_TO_LIMIT:].sum(axis=1)
        assert beyond.tolist() == [state.outside for state in now.states]


def test_standardized_centroids_are_reported_in_the_tables_units():
    trace = traced("prune", "wine", standardize=True, sigma=1.3)
    X, y, *_ = parts(trace)
    expected = [X[(y == code) & (trace.removed_in == 0)].mean(axis=0) for code in range(3)]
    np.testing.assert_allclose(trace.centroids[-1], expected)


def test_a_pruned_rows_story_crosses_the_limit_in_its_pass():
    trace = traced("prune")
    index = int(np.argmax(trace.removed_in == 2))
    story = trace.history(index, ignore)
    assert np.greater(story["distance"], story["limit"]).tolist() == [False, True, True, True]


def test_boosting_rounds_equal_scikit_learns():
    trace = traced("boost", "hastie", rounds=30)
    X, y, X_test, y_test = parts(trace)
    theirs = AdaBoostClassifier(n_estimators=30).fit(X, y)
    assert trace.curves["train_accuracy"].tolist() == list(theirs.staged_score(X, y))
    assert trace.curves["test_accuracy"].tolist() == list(theirs.staged_score(X_test, y_test))
    last = trace.rounds[-1]
    np.testing.assert_allclose(trace.importances(30), theirs.feature_importances_, atol=1e-6)
    np.testing.assert_array_equal(last.confusion, confusion_matrix(y_test, theirs.predict(X_test)))


def test_the_heaviest_rows_of_large_data_are_marked_and_listed():
    trace = traced("boost", "moons", samples=20_000, rounds=60, depth=2)
    weights, suspects = trace.model.sample_weights(59), trace.suspects(60)
    assert len(trace.rounds[-1].rows) < 1200
    np.testing.assert_allclose(suspects.values, np.sort(weights)[::-1][:100])
    np.testing.assert_allclose(weights[suspects.indices], suspects.values)
    story = trace.history(suspects.indices[0], ignore)
    assert story["weight"][-1] == pytest.approx(weights.max())


def test_out_of_bag_accuracy_covers_only_rows_with_a_vote():
    trace = traced("forest", "wine", rounds=40)
    X, y, *_ = parts(trace)
    theirs = RandomForestClassifier(40, max_depth=6, random_state=42, oob_score=True).fit(X, y)
    assert trace.curves["oob_accuracy"][-1] == theirs.oob_score_
    wrong = np.flatnonzero(theirs.oob_decision_function_.argmax(axis=1) != y)
    assert sorted(trace.suspects(1).indices) == wrong.tolist()

    unseen = np.setdiff1d(range(len(y)), theirs.estimators_samples_[0])
    first = trace.values(1)
    assert first["oob_rows"] == len(unseen)
    assert first["oob_accuracy"] == theirs.estimators_[0].score(X[unseen], y[unseen])


@pytest.mark.parametrize(
    ("method", "data", "settings", "name"),
    [
        ("bag", "rings", {}, "stumps"),
        ("bag", "iris", {}, "depth-6 trees"),
        ("forest", "rings", {}, "depth-6 trees"),
        ("bag", "rings", {"ccp_alpha": 0.0}, "full trees"),
        ("bag", "rings", {"ccp_alpha": 0.012}, "trees pruned at 0.012"),
        ("forest", "rings", {"ccp_alpha": 0.01, "depth": 3}, "depth-3 trees pruned at 0.01"),
    ],
)
def test_default_members(method, data, settings, name):
    assert traced(method, data, rounds=1, **settings).member_name == name


def test_a_forest_that_outgrows_its_memory_stops_with_the_reason(monkeypatch):
    monkeypatch.setattr(stages, "MAX_TREE_BYTES", 50_000)
    trace = traced("forest", "moons", depth="full")
    assert 1 < trace.last_step == len(trace.model.estimators_) < 30
    assert "smaller depth" in trace.stopped


def test_too_many_split_features_are_refused():
    with pytest.raises(InputError, match="the data has 4"):
        traced("forest", "iris", max_features=5)


def test_partial_traces_are_the_beginning_of_the_whole():
    seen = []
    whole = run(experiment("boost", rounds=5), seen.append)
    partial = [each.trace for each in seen if each.trace]
    assert [each.last_step for each in partial] == [1, 2, 3, 4, 5]
    assert partial[2].results()["rounds"] == whole.results()["rounds"][:3]


@pytest.mark.parametrize("method", ["prune", "boost", "forest", "tree", "compare"])
def test_raising_from_the_report_cancels(method):
    calls = []

    def cancel_soon(progress):
        calls.append(progress)
        if len(calls) >= 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(experiment(method), cancel_soon)
    assert len(calls) < 20


def test_the_tree_path_equals_a_grid_search():
    trace = traced("tree", "moons", samples=200)
    X, y, X_test, y_test = parts(trace)
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    tree = DecisionTreeClassifier(random_state=42)
    search = GridSearchCV(tree, {"ccp_alpha": trace.path.alphas}, cv=folds).fit(X, y)
    mean, std = search.cv_results_["mean_test_score"], search.cv_results_["std_test_score"]
    np.testing.assert_allclose(trace.curves["cv_mean"], mean)
    np.testing.assert_allclose(trace.curves["cv_std"], std, atol=1e-12)
    good = mean >= mean.max() - std[mean.argmax()] / np.sqrt(5)
    assert trace.results()["chosen_alpha"] == trace.path.alphas[good].max()

    step = trace.chosen_step
    tree.set_params(ccp_alpha=trace.round_alpha(step)).fit(X, y)
    assert trace.curves["leaves"][step] == tree.get_n_leaves()
    assert trace.curves["test_accuracy"][step] == tree.score(X_test, y_test)
    for index in range(0, 140, 20):
        told = trace.history(index, ignore)["prediction"][step]
        assert told == str(tree.predict(X[[index]])[0])
