from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, mahalanobis
from sklearn.covariance import ledoit_wolf
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score

from guiapp import OptimizedNearestCentroid
from guiapp.models.boundary import RULES
from guiapp.models.distance import NORMS, distances_from
from guiapp.models.whitening import fit_whitening
from tests.strategies import tables

every_rule = pytest.mark.parametrize("rule", RULES)
every_shape = pytest.mark.parametrize(
    ("rule", "metric", "whiten"), list(product(RULES, NORMS, [False, True]))
)


def whitened(**parameters):
    return OptimizedNearestCentroid(whiten=True, **parameters)


def slanted(rows=200, features=2):
    """Two classes of correlated features in very different units, with no tails."""
    random = np.random.default_rng(0)
    y = np.arange(rows) % 2
    X = random.uniform(-1, 1, (rows, features)) + 2 * random.uniform(-1, 1, (rows, 1))
    X[:, 0] += 2 * y
    return X * np.geomspace(1, 1000, features), y


def covariance_of(whitening):
    root = whitening.unwhiten_offsets(np.eye(len(whitening.scales)))
    return root @ root.T


@pytest.mark.parametrize(
    ("data", "least"),
    [(load_iris, 0.95), (load_wine, 0.95), (load_breast_cancer, 0.95), (load_digits, 0.92)],
)
def test_real_tables_score_well_and_lose_few_rows(data, least):
    X, y = data(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    assert cross_val_score(whitened(), X, y, cv=folds).mean() >= least
    assert np.mean(whitened().fit(X, y).removed_in_ > 0) < 0.03


def test_typos_go_and_centroids_stay_in_the_tables_units():
    X, y = load_iris(return_X_y=True)
    X[[3, 70, 120], [0, 2, 1]] *= [10, 0.1, 1000]
    model = whitened().fit(X, y)
    kept = model.removed_in_ == 0
    assert np.flatnonzero(~kept).tolist() == [3, 70, 120]
    np.testing.assert_allclose(model.centroids_, [X[kept & (y == k)].mean(0) for k in range(3)])


@pytest.mark.parametrize("shape", [(200, 3), (30, 50)])
def test_it_undoes_the_shrunk_covariance_within_classes(shape):
    X, y = slanted(*shape)
    whitening = fit_whitening(X.T, y)
    residuals = (X - np.array([X[y == k].mean(axis=0) for k in (0, 1)])[y]) / whitening.scales
    shrunk = ledoit_wolf(residuals, assume_centered=True)[0] + 0.02 * np.eye(shape[1])
    precision = np.linalg.inv(shrunk) / np.outer(whitening.scales, whitening.scales)
    np.testing.assert_allclose(
        distances_from(X[0], X.T, "euclidean", whitening),
        cdist(X, X[:1], "mahalanobis", VI=precision)[:, 0],
    )
    np.testing.assert_allclose(whitening.to_table(whitening.to_whitened(X.T)), X.T)


def test_a_row_with_gaps_is_measured_on_the_features_that_it_has():
    X, y = slanted(features=4)
    model = whitened().fit(X, y)
    covariance = covariance_of(model.whitening_)
    X[:, 1:][np.random.default_rng(0).random((200, 3)) < 0.4] = np.nan
    expected = np.empty((200, 2))
    for row, code in np.ndindex(expected.shape):
        has = ~np.isnan(X[row])
        precision = np.linalg.inv(covariance[np.ix_(has, has)])
        expected[row, code] = mahalanobis(X[row, has], model.centroids_[code, has], precision)
    np.testing.assert_allclose(model.decision_function(X), -np.diff(expected**2)[:, 0])
    np.testing.assert_array_equal(model.predict(X), expected.argmin(axis=1))


@every_rule
def test_neither_a_gap_nor_a_rare_category_makes_an_outlier(rule):
    X, y = slanted(1000, 3)
    X[X[:, 2] > 1000, 1] = np.nan  # where the median would be far from the truth
    X[::3, 0] = X[5] = np.nan
    blameless = np.isnan(X).any(axis=1) | (np.arange(1000) == 7)
    X = np.column_stack([X, np.arange(1000) == 7, np.full(1000, np.nan)])
    X[12, 2] = 1e5
    removed = whitened(rule=rule).fit(X, y).removed_in_ > 0
    assert np.flatnonzero(removed & blameless).tolist() == [12]


def test_a_category_that_tells_the_classes_apart_is_used():
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % 2
    X[:, 0] = y
    assert whitened().fit(X, y).score(X, y) == 1


def test_gaps_need_whitening():
    with pytest.raises(ValueError, match="NaN"):
        OptimizedNearestCentroid().fit([[0], [np.nan]], [0, 1])


@given(tables(), st.sampled_from(RULES), st.sampled_from(list(NORMS)))
def test_units_change_nothing(table, rule, metric):
    X, y = table
    other = X * 2.0 ** np.array([-660, 600, 3, 0])[: X.shape[1]]
    models = [whitened(sigma=2.1, rule=rule, metric=metric).fit(each, y) for each in (X, other)]
    np.testing.assert_array_equal(models[0].removed_in_, models[1].removed_in_)
    np.testing.assert_allclose(models[0].decision_function(X), models[1].decision_function(other))


@every_shape
@pytest.mark.parametrize(("unit", "offset"), [(1e-200, 0), (1, 1e9)])
@pytest.mark.parametrize("features", [2, 80])
def test_awkward_tables_give_the_usual_result(rule, metric, whiten, unit, offset, features):
    X, y = slanted(60, features)
    X[0], y[1] = 100 * X[0], 2
    X = np.column_stack([X, np.full(60, 0.1)])
    usual = OptimizedNearestCentroid(metric, rule=rule, whiten=whiten).fit(X, y)
    expected = usual.removed_in_, usual.predict(X)
    X = X * unit + offset
    model = OptimizedNearestCentroid(metric, rule=rule, whiten=whiten).fit(X, y)
    np.testing.assert_array_equal((model.removed_in_, model.predict(X)), expected)
    assert np.isfinite(model.decision_function(X)).all()


@every_shape
def test_the_outline_is_where_rows_start_to_go(rule, metric, whiten):
    X, y = slanted()
    model = OptimizedNearestCentroid(metric, False, 1.5, rule, whiten).fit(X, y)
    state = model.history_[0][0]
    boundary, outline = state.boundary, state.boundary.outline(np.array([1e2, 1e4]))
    distances = boundary.distances(boundary.centroid[:, None] + outline)
    np.testing.assert_allclose(distances, boundary.limit)
    assert 0 < state.outside == boundary.excludes(boundary.distances(X[y == 0].T)).sum()
    if rule != "ellipse":
        assert boundary.distances(boundary.border_point[:, None]) == pytest.approx(boundary.limit)


@every_shape
def test_shares_sum_to_the_distance_and_name_the_odd_feature(rule, metric, whiten):
    X, y = slanted(features=4)
    model = OptimizedNearestCentroid(metric, rule=rule, whiten=whiten).fit(X, y)
    boundary = model.history_[0][-1].boundary
    for row in [*X[:5], boundary.centroid]:
        assert boundary.shares(row).min() >= 0
        assert boundary.shares(row).sum() == pytest.approx(boundary.distances(row[:, None])[0])
    shares = boundary.shares(X[0] + [0, 1e5, 0, 0])
    assert shares[1] > 0.9 * shares.sum()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "canberra"])
@pytest.mark.parametrize("whiten", [False, True])
def test_scores_and_shares_agree_with_scipy(metric, whiten):
    X, y = load_wine(return_X_y=True)
    model = OptimizedNearestCentroid(metric, whiten=whiten).fit(X, y)
    pair = [model.whitening_.to_whitened(a.T).T if whiten else a for a in (X, model.centroids_)]
    distances = cdist(*pair, metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(model.decision_function(X), -(distances**2))
    np.testing.assert_allclose(model.distance_shares(X[:9]).sum(axis=2), distances[:9])
    np.testing.assert_array_equal(model.predict(X), distances.argmin(axis=1))


def test_plain_shares_follow_the_squares_and_a_gap_has_none():
    model = OptimizedNearestCentroid().fit([[0, 0], [9, 9]], [0, 1])
    np.testing.assert_allclose(model.distance_shares([[3, -4]])[0, 0], [9 / 5, 16 / 5])
    assert not whitened().fit(*slanted()).distance_shares([[np.nan, 900]])[0, :, 0].any()


def test_roc_auc_can_score_it():
    X, y = load_breast_cancer(return_X_y=True)
    assert cross_val_score(whitened(), X, y, scoring="roc_auc").mean() > 0.98
    assert roc_auc_score(y, OptimizedNearestCentroid().fit(X, y).decision_function(X)) > 0.9


def test_the_ellipse_of_a_wide_class_is_its_pseudo_inverse():
    X, y = slanted(20, 40)
    boundary = OptimizedNearestCentroid(rule="ellipse").fit(X, y).history_[0][0].boundary
    z = (X - X[y == 0].mean(axis=0)) / X[y == 0].std(axis=0)
    precision = np.linalg.pinv(np.cov(z[y == 0].T, ddof=0), 1e-10)
    np.testing.assert_allclose(boundary.distances(X.T) ** 2, np.diag(z @ precision @ z.T))
