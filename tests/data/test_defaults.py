"""What happens to text, gaps and repeats when no flag is given."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer

from guiapp.data.encoding import new_rows, unlabelled_rows
from guiapp.data.options import Preparation
from guiapp.data.source import Source, make_split
from guiapp.data.tables.reading import read_pasted
from guiapp.data.tables.roles import choose_roles
from guiapp.errors import InputError
from tests.helpers import traced


def source_of(**columns):
    table = read_pasted(pd.DataFrame(columns).to_csv(index=False))
    return Source(table, choose_roles(table))


def noise(rows, seed=0):
    return np.random.default_rng(seed).normal(size=rows).round(3)


@pytest.mark.parametrize(
    ("gaps", "fill", "rows"), [(5, None, 95), (6, None, 100), (6, False, 94), (1, True, 100)]
)
def test_gaps_are_filled_where_dropping_costs_over_five_in_a_hundred(gaps, fill, rows):
    x = np.where(np.arange(100) < gaps, np.nan, noise(100))
    source = source_of(x=x, z=noise(100, 1), target=np.arange(100) % 2)
    dataset = source.dataset(Preparation(fill=fill))
    assert (len(dataset.y), dataset.filled) == (rows, rows == 100)


def test_gaps_are_filled_where_dropping_costs_a_class():
    source = source_of(x=[np.nan, *noise(99)], z=noise(100, 1), target=["rare", *"abc" * 33])
    assert "rare" in source.dataset(Preparation()).classes


PETS = {
    "mass": [1.0, 2.0, np.nan, 4.0, 9.0, 6.0, 7.0],
    "sex": ["f", "m", "f", None, "m", "f", "m"],
    "target": [*"ababab", None],
}


def test_a_dataset_knows_its_categories_columns_and_gaps():
    dataset = source_of(**PETS).dataset(Preparation())
    assert dataset.features == ("mass", "sex=f", "sex=m", "sex=(gap)")
    assert dataset.columns == ("mass", "sex", "sex", "sex")
    assert dataset.categorical.tolist() == [False, True, True, True]
    assert np.argwhere(dataset.gaps).tolist() == [[2, 0], [3, 1], [3, 2], [3, 3]]
    assert dataset.with_features([2, 0]).columns == ("sex", "mass")


def test_a_gap_in_a_category_can_be_a_gap_like_any_other():
    dataset = source_of(**PETS).dataset(Preparation(gap_category=False, fill=False))
    assert dataset.dropped.tolist() == [3, 4, 7]


def test_new_rows_get_the_training_preparation():
    split = make_split(source_of(**PETS), Preparation())
    rows = new_rows(read_pasted("note,SEX,mass\nx,m,3\ny,other,\nz,,5\n"), split.dataset)
    imputer = SimpleImputer(strategy="median").fit(split.dataset.X[split.order[split.train]])
    median = imputer.statistics_[0]
    assert split.filled(rows.X).tolist() == [[3, 0, 1, 0], [median, 0, 0, 0], [5, 0, 0, 1]]
    assert (rows.gaps, rows.unseen) == ({"mass": 1, "sex": 1}, {"sex": 1})
    assert rows.notes[1].startswith("1 unseen value in “sex”")


@pytest.mark.parametrize(
    ("text", "message"),
    [("mass,x\n1,2\n3,4\n", "no column “sex”"), ("mass,sex\n1,f\n2,f\nbig,m\n", "Row 3.*“big”")],
)
def test_new_rows_that_do_not_fit_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        new_rows(read_pasted(text), source_of(**PETS).dataset(Preparation()))


def test_rows_with_a_blank_class_can_be_predicted():
    source = source_of(**PETS)
    rows = unlabelled_rows(source.origin, source.dataset(Preparation()))
    assert (rows.row_numbers.tolist(), rows.X.tolist()) == ([7], [[7, 0, 1, 0]])


def shared_rows(split):
    return set(map(tuple, split.X[split.train])) & set(map(tuple, split.X[split.test]))


def test_copies_stay_on_one_side_of_every_split_and_fold():
    source = source_of(u=np.tile(noise(30), 4), v=np.tile(noise(30, 1), 4), target=[*"ab"] * 60)
    split = make_split(source, Preparation())
    assert (sorted(split.order), split.test_count) == (list(range(120)), 36)
    folds = [*split.folds(5), *split.folds(5, of_all_rows=True)]
    assert not any(shared_rows(each) for each in [split, *folds])
    assert sum(each.test_count for each in folds) == 84 + 120
    assert shared_rows(make_split(source, Preparation(group_repeats=False)))


def test_a_row_is_out_of_bag_only_if_its_copies_are():
    source = source_of(u=np.tile(noise(60), 2), v=np.tile(noise(60, 1), 2), target=[*"ab"] * 60)
    honest, leaky = (
        traced("forest", source, rounds=40, depth="full", group_repeats=together)
        for together in (True, False)
    )
    assert honest.curves["oob_score"][-1] < 0.7 < leaky.curves["oob_score"][-1]


@pytest.mark.parametrize("values", [range(5), ["red", "green", "blue", "grey"]])
def test_repeats_among_coarse_features_are_natural(values):
    u, v, w = np.random.default_rng(0).choice(values, (3, 300))
    dataset = source_of(u=u, v=v, w=w, target=[*"ab"] * 150).dataset(Preparation())
    assert dataset.groups is None


def test_a_column_that_gives_the_class_away_is_pointed_out():
    y = np.arange(200) % 2
    source = source_of(
        noise=noise(200),
        hint=noise(200, 1) + 2 * y,
        paid=noise(200, 2) + 100 * y,
        cooked=np.where(y, np.array(["rare", "well"])[np.arange(200) // 2 % 2], None),
        target=y,
    )
    notes = source.notes(source.dataset(Preparation()))
    assert notes[0].startswith("The class can be read off “paid”, “cooked” alone.")
