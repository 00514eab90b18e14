import numpy as np
import pandas as pd
import pytest

from guiapp import load
from guiapp.errors import InputError

TEXT = 'a,b,"a,b",sex,class\n1,2,3,f,x\n4,5,6,,y\n7,8,9,m,x\n2,1,0,f,y\n3,?,5,f,y\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "table.csv").write_text(TEXT)
    return tmp_path / "table.csv"


@pytest.mark.parametrize(
    ("features", "expected"),
    [([1, 2], ("a", "b")), (["a", "b"], ("a", "b")), (["a,b"], ("a,b",)), (3, ("a,b",))],
)
def test_features_by_position_or_by_any_name(path, features, expected):
    assert load(path, features=features, target=5).features == expected


def test_gaps_drop_rows_unless_told(path):
    assert load(path).dropped.tolist() == [5]
    assert load(path, features=["b", "sex"]).dropped.tolist() == [2, 5]
    assert load(path, features=["b", "sex"], gap_category=True, fill=True).dropped.tolist() == []


@pytest.mark.parametrize("option", ["standardize", "seed", "sigma", "misspelt"])
def test_what_load_cannot_apply_is_refused(option):
    with pytest.raises(InputError, match=f"cannot apply “{option}”"):
        load("iris", **{option: 1})


def test_a_layout_that_does_not_apply_is_refused(path):
    saved = "tests/experiment/version-1.guiapp"
    for data in "iris", saved, pd.read_csv(path):
        with pytest.raises(InputError, match=r"separator \(--separator\) does not apply"):
            load(data, separator=";")
    with pytest.raises(InputError, match=r"\(--sheet\) does not apply"):
        load(path, sheet="2")


def test_a_frame_gives_what_its_file_gives(path):
    ours, theirs = load(pd.read_csv(path, na_values="?")), load(path)
    assert (ours.features, ours.labels.tolist()) == (theirs.features, theirs.labels.tolist())
    np.testing.assert_array_equal(ours.X, theirs.X)


def test_a_frame_of_any_types():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3, 4], "Int8"),
            ("x", 1): np.array([0.5, 1.5, 2.5, 3.5], np.float32),
            "mixed": np.array([1, 2.5, "3", None], object),
            "grade": pd.Categorical([1, 2, 1, 2]),
            "ok": [True, False, True, True],
            "day": pd.date_range("2024-01-01", periods=4),
            "lists": [[1], [2], [3], [4]],
            7: pd.Categorical(["NA", "null", "NA", "null"], ["unused", "null", "NA"]),
        },
        index=["w", "x", "y", "z"],
    )
    before = frame.copy()
    data = load(frame, target=7, fill=True)
    assert data.features == ("0", "x 1", "mixed", "grade=1", "grade=2", "ok=False", "ok=True")
    assert data.labels.tolist() == ["NA", "null", "NA", "null"]
    np.testing.assert_array_equal(data.X[1], [np.nan, 1.5, 2.5, 0, 1, 1, 0])
    pd.testing.assert_frame_equal(frame, before)


def test_an_index_is_no_feature_but_can_be_the_class():
    frame = pd.DataFrame({"n": [9, 5, 7, 8], "kind": list("abab"), "x": [0.5, 1, 2, 3]})
    data = load(frame.set_index(["n", "kind"]), target="kind")
    assert (data.features, data.classes) == (("x",), ("a", "b"))


def test_na_among_codes_is_a_class_in_a_frame_too():
    data = load(pd.DataFrame({"x": range(0, 24, 2), "class": ["EU", "NA", "AS", None] * 3}))
    assert data.labels.tolist() == ["EU", "NA", "AS"] * 3
