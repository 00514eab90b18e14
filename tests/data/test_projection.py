import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import guiapp
from guiapp.data.dataset import Dataset
from guiapp.data.projection import best_pair, make_plane
from guiapp.data.split import Split


def split_of(X, y, train_count=None):
    names = tuple(f"f{number}" for number in range(X.shape[1]))
    rows = np.arange(len(y))
    dataset = Dataset("", X, y, names, "y", tuple(map(str, np.unique(y))), rows + 1)
    return Split(dataset, rows, train_count or len(y), standardize=False, seed=0)


def test_the_suggested_pair_may_separate_only_together():
    random = np.random.default_rng(0)
    y, X = np.arange(400) % 2, random.normal(size=(400, 5))
    X[:, 0] += y * 0.8
    X[:, 4] = X[:, 2] + y * 0.4 + 0.05 * X[:, 4]
    assert best_pair(split_of(X, y)) == (2, 4)


def test_components_are_fitted_to_the_training_rows():
    X = np.random.default_rng(0).normal(size=(90, 4)) * [1, 5, 3, 1] + 1e9
    plane = make_plane(split_of(X, np.arange(90) % 2, 60), components=True)
    expected = PCA(2, svd_solver="full").fit(X[:60] - 1e9).transform(X - 1e9)
    np.testing.assert_allclose(np.abs(plane.xy.T), np.abs(expected), atol=1e-5)
    assert not plane.is_exact


def test_axes_are_alike_only_when_the_scales_are():
    X, y = np.random.default_rng(0).normal(size=(90, 2)), np.arange(90) % 2
    assert make_plane(split_of(X, y)).aspect == 1
    assert make_plane(split_of(X * [200_000, 0.5], y)).aspect is None


def test_tied_rows_are_spread_out_only_where_no_boundary_is_drawn():
    X, y = np.random.default_rng(0).integers(1, 6, (300, 3)) * 10.0, np.arange(300) % 2
    spread = make_plane(split_of(X, y), "f0", "f1")
    assert np.unique(spread.xy, axis=1).shape == (2, 300)
    np.testing.assert_array_equal(spread.xy.round(-1), X[:, :2].T)
    exact = make_plane(split_of(X[:, :2], y))
    np.testing.assert_array_equal(exact.xy, X[:, :2].T)
    assert exact.is_stacked


def test_the_spreading_owes_nothing_to_how_the_data_was_made():
    y = (np.random.default_rng(0).random(400) < 0.5).astype(int)
    X = np.column_stack([np.arange(400) % 2, y, y]).astype(float)
    shifts = make_plane(split_of(X, y), "f0", "f1").xy[0] - X[:, 0]
    assert abs(np.corrcoef(shifts, y)[0, 1]) < 0.2


def test_a_typo_does_not_hide_the_best_pair():
    y, X = np.arange(300) % 3, np.random.default_rng(0).normal(size=(300, 4))
    X += np.column_stack([4 * (y == 1), y == 1, 4 * (y == 2), y == 2])
    X[7, 0] = 400
    assert best_pair(split_of(X, y)) == (0, 2)


@pytest.mark.parametrize(("shift", "axis"), [(4, "age"), (0, "member=no")])
def test_a_category_is_an_axis_only_where_it_is_much_the_best(shift, axis):
    y, (age, pay) = np.arange(300) % 2, np.random.default_rng(0).normal(size=(2, 300))
    towns = [f"t{each}" for each in np.arange(300) % 41]
    frame = pd.DataFrame({"age": age + shift * y, "pay": pay, "town": towns, "class": y})
    frame["member"] = np.where(y, "yes", "no")
    names = make_plane(guiapp.run("tree", frame).trace.split).names
    assert axis in [name.replace("=yes", "=no") for name in names]
