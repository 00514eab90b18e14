import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, train_test_split

from guiapp.data.dataset import Dataset
from guiapp.data.split import Split, fold_rows, split_rows
from tests.strategies import tables


def test_ordinary_data_is_split_and_folded_by_scikit_learn():
    y = np.random.default_rng(0).integers(0, 3, 200)
    expected = train_test_split(np.arange(200), test_size=0.3, random_state=42, stratify=y)
    np.testing.assert_equal(split_rows(y, 0.3, 42), tuple(expected))
    folds = StratifiedKFold(5, shuffle=True, random_state=42).split(y, y)
    np.testing.assert_equal(fold_rows(y, 5, 42), list(folds))


@given(tables(most_rows=20), st.sampled_from([0, 0.01, 0.3, 0.9]), st.booleans())
def test_each_row_is_used_once_and_every_class_trains(table, size, stratify):
    _, y = table
    train, test = split_rows(y, size, 1, stratify)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert set(y[train]) == set(y)


def test_small_classes_give_fewer_folds_and_a_lone_row_always_trains():
    folds = fold_rows(np.array([0] * 9 + [1] * 3 + [2]), 5, 0)
    assert len(folds) == 3
    assert all(12 in train for train, _ in folds)


def test_filling_and_scaling_see_only_the_training_rows():
    X = np.array([[1], [2], [9], [np.nan], [1000], [np.nan]])
    dataset = Dataset("", X, np.arange(6) % 2, ("x",), "y", ("a", "b"), np.arange(1, 7))
    split = Split(dataset, np.arange(6), 4, standardize=True, seed=0)
    assert split.X[:, 0].tolist() == [1, 2, 9, 2, 1000, 2]
    scaled = split.to_model_units(split.X)
    assert (scaled[:4].mean(), scaled[:4].std()) == pytest.approx((0, 1))
    np.testing.assert_allclose(scaled * split.X[:4].std() + split.X[:4].mean(), split.X)
    for fold in split.folds(2, of_all_rows=True):
        raw = X[fold.order, 0]
        assert (fold.X[np.isnan(raw), 0] == np.nanmedian(raw[fold.train])).all()
