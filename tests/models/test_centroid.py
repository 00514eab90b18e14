import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.metrics import DistanceMetric
from sklearn.neighbors import NearestCentroid

from guiapp import OptimizedNearestCentroid, load
from guiapp.data.split import split_rows
from tests.strategies import tables

RULES = st.sampled_from(["radius", "box", "ellipse"])
METRICS = st.sampled_from(["euclidean", "manhattan", "chebyshev"])
SIGMAS = st.sampled_from([0.7, 1.3, 2.1, 3])


def outside(rows, varied, rule, metric, sigma):
    centroid, spread = rows.mean(axis=0), rows.std(axis=0)
    spread[np.ptp(rows, axis=0) == 0] = 0
    if rule == "radius":
        distance = DistanceMetric.get_metric(metric).pairwise
        radius = distance([centroid], [centroid + sigma * spread])[0, 0]
        return distance(rows, [centroid])[:, 0] > radius * (1 + 1e-9) + 1e-10
    used = varied & (spread > 0)
    z = (rows - centroid)[:, used] / spread[used]
    if rule == "box" or not used.any():
        return (np.abs(z) > sigma * (1 + 1e-9)).any(axis=1)
    covariance = z.T @ z / len(z)
    rank = np.linalg.matrix_rank(covariance, tol=1e-10)
    squares = np.einsum("ij,jk,ik->i", z, np.linalg.pinv(covariance, 1e-11), z)
    return squares > stats.chi2.ppf(2 * stats.norm.cdf(sigma) - 1, rank) * (1 + 1e-9)


def naive_passes(X, y, rule, metric, sigma):
    varied = np.array([len(np.unique(column)) > 2 for column in X.T])
    removed_in = np.zeros(len(y), int)
    for label in np.unique(y):
        for number in range(1, len(y)):
            kept = np.flatnonzero((y == label) & (removed_in == 0))
            going = outside(X[kept], varied, rule, metric, sigma)
            if going.all() or not going.any():
                break
            removed_in[kept[going]] = number
    return removed_in


def one_class(values, **parameters):
    X = np.append(values, 1e6).reshape(-1, 1)
    return OptimizedNearestCentroid(**parameters).fit(X, ["a"] * len(values) + ["b"])


def test_noisy_blobs_reference_values():
    data = load("noisy-blobs")
    train, test = split_rows(data.y, 0.3, 42, stratify=False)
    model = OptimizedNearestCentroid().fit(data.X[train], data.y[train])
    record = [
        (state.kept, *state.boundary.centroid, state.boundary.limit, state.outside)
        for states in model.history_
        for state in states
    ]
    expected = [
        (243, 0.8774, -0.8558, 2.8174, 5),
        (238, 0.9265, -0.9041, 2.4333, 4),
        (234, 0.9592, -0.9364, 2.1985, 2),
        (232, 0.9617, -0.9570, 2.0999, 0),
        (247, -0.8736, 0.8287, 4.1379, 0),
    ]
    np.testing.assert_allclose(record, expected, atol=5e-5)
    assert model.score(data.X[test], data.y[test]) == 194 / 210
    plain = OptimizedNearestCentroid(optimize=False).fit(data.X[train], data.y[train])
    assert plain.score(data.X[test], data.y[test]) == 192 / 210


@given(tables(), RULES, METRICS, SIGMAS)
def test_pruning_equals_a_naive_loop_and_never_empties_a_class(table, rule, metric, sigma):
    X, y = table
    model = OptimizedNearestCentroid(metric, True, sigma, rule).fit(X, y)
    np.testing.assert_array_equal(model.removed_in_, naive_passes(X, y, rule, metric, sigma))
    kept = model.removed_in_ == 0
    assert set(y[kept]) == set(y)
    means = [X[kept & (y == label)].mean(axis=0) for label in model.classes_]
    np.testing.assert_allclose(model.centroids_, means, atol=1e-9)
    distances = cdist(X, model.centroids_, metric.replace("manhattan", "cityblock"))
    chosen = distances[np.arange(len(y)), model.predict(X)]
    np.testing.assert_allclose(chosen, distances.min(axis=1), atol=1e-7)


@given(tables(), RULES, SIGMAS, st.randoms())
def test_row_order_and_class_names_change_nothing(table, rule, sigma, random):
    X, y = table
    order = random.sample(range(len(y)), len(y))
    names = np.array(random.sample(["x", "-1", "None", "żółć"], 4))
    model = OptimizedNearestCentroid(sigma=sigma, rule=rule)
    expected = model.fit(X, y).removed_in_[order]
    np.testing.assert_array_equal(model.fit(X[order], names[y[order]]).removed_in_, expected)


@given(tables(), st.sampled_from(["box", "ellipse"]))
def test_box_and_ellipse_do_not_depend_on_units(table, rule):
    X, y = table
    model = OptimizedNearestCentroid(sigma=2.1, rule=rule)
    expected = model.fit(X, y).removed_in_
    units = np.array([1e-8, 1e8, 3, 1])[: X.shape[1]]
    np.testing.assert_array_equal(model.fit(X * units, y).removed_in_, expected)


@pytest.mark.parametrize("metric", ["canberra", "braycurtis", "minkowski", "cityblock"])
def test_other_metrics(metric):
    random = np.random.default_rng(0)
    X, y = random.lognormal(size=(300, 3)), random.integers(0, 2, 300)
    model = OptimizedNearestCentroid(metric, sigma=2).fit(X, y)
    assert model.removed_in_.any()
    np.testing.assert_array_equal(model.removed_in_, naive_passes(X, y, "radius", metric, 2))
    expected = cdist(X, model.centroids_, metric).argmin(axis=1)
    np.testing.assert_array_equal(model.predict(X), expected)


def test_the_box_on_one_feature_is_sigmaclip():
    values = np.random.default_rng(1).standard_t(2, 500)
    kept = one_class(values, rule="box").removed_in_[:-1] == 0
    np.testing.assert_array_equal(values[kept], stats.sigmaclip(values, 3, 3).clipped)


def test_without_pruning_it_is_the_plain_classifier():
    X, y = load_wine(return_X_y=True)
    ours = OptimizedNearestCentroid(optimize=False, sigma=1).fit(X, y * 10)
    np.testing.assert_array_equal(ours.predict(X), NearestCentroid().fit(X, y * 10).predict(X))


@pytest.mark.parametrize("data", [load_iris, load_digits])
def test_the_radius_removes_nothing_in_many_dimensions(data):
    assert not OptimizedNearestCentroid().fit(*data(return_X_y=True)).removed_in_.any()


def test_a_pass_that_would_empty_the_class_is_not_applied():
    model = one_class([0, 2], sigma=0.9)
    assert not model.removed_in_.any()
    assert model.history_[0][-1].would_empty


@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_row_on_the_boundary_but_for_rounding_stays(offset):
    assert one_class(np.array([0.1, 0.3]) + offset, sigma=1).history_[0][-1].outside == 0


def test_twenty_equal_rows_stay_and_the_odd_one_goes():
    assert one_class([3] + [2] * 20).removed_in_.tolist() == [1] + [0] * 21


def test_nine_rows_cannot_expose_a_tenth():
    assert not one_class([0] * 9 + [1000]).removed_in_.any()


@pytest.mark.parametrize("rule", ["radius", "box", "ellipse"])
def test_a_constant_feature_a_one_row_class_and_huge_values(rule):
    X = np.column_stack([np.full(41, 0.1), 1e9 + np.append(np.linspace(0, 1, 40), 5)])
    model = OptimizedNearestCentroid(rule=rule).fit(X, [0] * 40 + [1])
    np.testing.assert_allclose(model.centroids_ - [0, 1e9], [[0.1, 0.5], [0.1, 5]], atol=1e-6)
    assert model.predict([[0.1, 1e9 + 2.7], [0.1, 1e9 + 2.8]]).tolist() == [0, 1]


@pytest.mark.parametrize("rule", ["box", "ellipse"])
def test_a_rare_value_of_a_two_valued_feature_is_no_outlier(rule):
    X = np.column_stack([np.arange(100) == 0, np.linspace(0, 1, 100)])
    assert not OptimizedNearestCentroid(rule=rule).fit(X, np.arange(100) % 2).removed_in_.any()


@pytest.mark.parametrize("rule", ["box", "ellipse"])
def test_removed_rows_stay_outside_once_a_feature_is_constant(rule):
    X = np.column_stack([np.append(np.full(60, 0.1), [7, 9]), np.linspace(0, 1, 62)])
    model = OptimizedNearestCentroid(rule=rule).fit([*X, [0, 0]], [0] * 62 + [1])
    boundary = model.history_[0][-1].boundary
    assert boundary.excludes(boundary.distances(X.T)).tolist() == [False] * 60 + [True] * 2
