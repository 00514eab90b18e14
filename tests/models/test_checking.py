import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

from guiapp.errors import InputError
from guiapp.models.checking import check_table, classifiers, table
from guiapp.models.checking.rows import prepare_rows
from guiapp.models.checking.shapes import fit_fold_shapes
from tests.strategies import tables


def birds(rows=300):
    """A length in mm and a mass in g that both grow with size, a count, and three classes."""
    random = np.random.default_rng(0)
    y, size = np.arange(rows) % 3, random.uniform(-1, 1, rows)
    length = 38 + 8 * y + 3 * size + random.uniform(-0.5, 0.5, rows)
    mass = 4000 - 300 * y + 900 * size + random.uniform(-100, 100, rows)
    return np.column_stack([length.round(1), mass.round(), random.integers(1, 9, rows)]), y


def rows_of(suspects):
    return sorted(suspect.row for suspect in suspects)


def test_wrong_labels_are_listed_with_the_right_class():
    X, y = birds()
    given = y.copy()
    given[[4, 50, 201]] = [0, 1, 2]
    check = check_table(X, given)
    assert rows_of(check.labels) == [4, 50, 201]
    assert not check.values
    for label in check.labels:
        assert (label.given, label.suggested) == (given[label.row], y[label.row])
        assert check.profile.telling_features(X[label.row], label.given, label.suggested)[0] == 0
        assert check.probabilities[label.row].argmax() == label.suggested


@pytest.mark.parametrize(
    "spoil",
    [lambda x: x * 10, lambda x: x / 10, lambda x: x * 1000, lambda x: -999, lambda x: 1e308],
)
@pytest.mark.parametrize("feature", [0, 1])
def test_a_wrong_value_is_named_with_what_it_should_be_and_is_no_wrong_label(feature, spoil):
    X, y = birds()
    right = X[30, feature]
    X[30, feature] = spoil(right)
    check = check_table(X, y)
    (value,) = check.values
    assert (value.row, value.feature, value.value) == (30, feature, X[30, feature])
    assert value.typical == pytest.approx(right, rel=0.06)
    assert not check.labels


def test_two_wrong_values_in_a_row_are_both_named_and_the_oddest_is_first():
    X, y = birds()
    X[[9, 9, 20], [0, 1, 2]] *= [10, 10, 0.1]
    values = check_table(X, y).values
    assert {(value.row, value.feature) for value in values} == {(9, 0), (9, 1), (20, 2)}
    assert values[-1].row == 20
    assert 1 >= values[0].score >= values[1].score >= values[2].score > 0.4


def test_a_value_can_be_wrong_only_for_its_row():
    X, y = birds(900)
    lightest = np.where(y == 0, X[:, 1], np.inf).argmin()
    X[lightest, 1] = 4801  # an ordinary mass for a large bird
    assert rows_of(check_table(X, y).values) == [lightest]


@pytest.mark.parametrize("data", [load_iris, load_wine, load_breast_cancer])
def test_clean_tables_have_few_suspects(data):
    X, y = data(return_X_y=True)
    check = check_table(X, y)
    assert len(check.labels) + len(check.values) < 0.03 * len(y)


@pytest.mark.parametrize("distance", [0, 1, 3])
def test_a_rare_class_is_not_suspect_for_being_rare(distance):
    X, y = np.random.default_rng(1).normal(size=(600, 4)), np.arange(600) < 24
    X[:, 0] += distance * y
    assert len(check_table(X, y).labels) <= 2


def test_a_class_of_two_is_not_judged():
    X, y = birds()
    y[:2], X[0] = 3, 50 * X[0]
    check = check_table(X, y)
    assert not check.labels + check.values
    assert np.flatnonzero(~check.judged).tolist() == [0, 1]


def test_gaps_and_rare_categories_are_never_wrong_and_hide_nothing():
    X, y = birds()
    X[X[:, 0] % 8 < 2, 1] = X[::7, 2] = X[3] = np.nan
    X[14, 0] *= 10
    X[[30, 32], 0] = np.nan  # the feature that tells the classes apart
    X = np.column_stack([X, np.arange(300) == 5, np.full(300, np.nan)])
    check = check_table(X, y, categories=[False, False, False, True, False])
    assert [(value.row, value.feature) for value in check.values] == [(14, 0)]
    assert not check.labels


def test_copies_do_not_vouch_for_each_other():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 4)
    X, y = random.normal(size=(100, 5))[groups], random.integers(0, 2, 100)[groups]
    assert np.mean(check_table(X, y).probabilities.argmax(axis=1) == y) > 0.9
    assert np.mean(check_table(X, y, groups=groups).probabilities.argmax(axis=1) == y) < 0.7


@pytest.mark.parametrize("name", ["discriminant_scores", "kernel_scores", "forest_scores"])
def test_no_classifier_has_seen_the_label_that_it_judges(name):
    X, y = birds(90)
    random, ignore = np.random.default_rng, lambda done: None
    rows = prepare_rows(X, y, np.zeros(3, bool), np.arange(90), random(0), ignore)

    def scores():
        scaled = classifiers.standardized(rows, ignore)
        more = {
            "discriminant_scores": [fit_fold_shapes(scaled.T, rows.codes, rows, ignore)],
            "forest_scores": [random(0)],
        }
        return getattr(classifiers, name)(scaled, rows, *more.get(name, []), ignore)

    before = scores()
    rows.codes[0] = 1
    after = scores()
    # The forest's one vote in proportion to the classes moves a little.
    np.testing.assert_allclose(after[0], before[0], atol=0.04)
    assert np.abs(after - before).max() > 0.3


def test_threads_and_units_change_nothing(monkeypatch):
    X, y = load_wine(return_X_y=True)
    y[::25], X[7, 4] = 1, 10 * X[7, 4]
    alone = check_table(X, y)
    assert alone.labels
    monkeypatch.setattr(classifiers, "_PARALLEL_CELLS", 0)
    threaded = check_table(X, y)
    assert (threaded.labels, threaded.values) == (alone.labels, alone.values)
    scaled = check_table(X * 10.0 ** np.resize([-200, 9, 0], 13), y)
    assert rows_of(scaled.labels) == rows_of(alone.labels)
    assert rows_of(scaled.values) == rows_of(alone.values) == [7]


def test_the_profile_is_that_of_the_rows_that_are_not_suspects():
    X, y = birds()
    X[0, 1] *= 10
    profile = check_table(X, y).profile
    expected = np.percentile(X[3::3], [5, 50, 95], axis=0)
    np.testing.assert_allclose([profile.low[0], profile.median[0], profile.high[0]], expected)
    assert profile.deviations(X[0], 0).argmax() == 1


@settings(max_examples=25)
@given(tables(most_rows=40))
def test_any_table_gives_a_finite_result(table):
    X, y = table
    X[X > 2.5] = np.nan
    check = check_table(X, y, groups=np.arange(len(y)) // 2)
    np.testing.assert_allclose(check.probabilities.sum(axis=1), 1)
    assert not set(rows_of(check.labels)) & set(rows_of(check.values))
    assert np.isfinite([[value.value, value.typical] for value in check.values]).all()
    assert (check.profile.spread > 0).all()


def test_many_small_classes_give_no_warning():
    X, _ = birds(60)
    assert check_table(X, np.maximum(np.arange(60) - 20, np.arange(60) % 2)).judged.sum() == 22


def test_with_one_class_only_values_are_judged():
    X, y = birds()
    X[0, 0] *= 10
    check = check_table(X[y == 0], y[y == 0])
    assert (rows_of(check.labels), rows_of(check.values)) == ([], [0])


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    check_table(*birds(), report=shares.append)
    assert shares[-1] == 1
    assert -1e-9 < np.diff(shares).min() <= np.diff(shares).max() < 0.15

    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_table(*birds(), report=cancel)


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(table, "MAX_CELLS", 1200)
    with pytest.raises(InputError, match="at most 200 rows, and this table has 300"):
        check_table(*birds())


@pytest.mark.parametrize(("code", "count"), [(-999, 6), (99_999, 6), (-99, 60)])
def test_a_shared_code_for_a_gap_is_listed(code, count):
    X, y = birds()
    X[:count, 1] = code
    values = check_table(X, y).values
    assert [(each.row, each.feature) for each in values] == [(row, 1) for row in range(count)]
    assert {each.score >= 0.5 for each in values} == {count == 6}


def test_nines_at_the_end_of_a_scale_are_no_code():
    X, y = birds()
    X[:, 2] = np.minimum(np.arange(300) % 110, 99)
    assert not check_table(X, y).values


@pytest.mark.parametrize(
    ("name", "count", "is_misspelt"),
    [
        ("Great tit", 9, True),
        ("great tit.", 1, True),
        ("graet tit", 2, True),
        ("graet tit", 9, False),
        ("great tip", 1, False),
        ("great tit 2", 1, False),
        ("sparow", 1, False),  # its row is unlike a sparrow
    ],
)
def test_a_misspelt_class_is_listed_with_the_one_that_was_meant(name, count, is_misspelt):
    X, y = birds()
    rows = np.flatnonzero(y == 0)[:count]
    y[rows] = 3
    labels = check_table(X, y, names=["great tit", "robin", "sparrow", name]).labels
    found = {each.row: each.suggested for each in labels if each.is_misspelt}
    assert found == (dict.fromkeys(rows.tolist(), 0) if is_misspelt else {})


def test_no_right_label_is_likelier_wrong_where_the_outcome_is_a_matter_of_chance():
    random = np.random.default_rng(3)
    X = np.column_stack([random.integers(2, size=900), random.normal(size=(900, 3))])
    y = random.random(900) < 1 / (1 + np.exp(1.5 - 2.6 * X[:, 0] + 0.7 * X[:, 1]))
    scores = [each.score for each in check_table(X, y).labels]
    assert scores == sorted(scores, reverse=True)
    assert 0 < max(scores) < 0.5
