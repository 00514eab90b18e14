"""Tables that are easily misread in silence."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from guiapp import load
from guiapp.errors import InputError
from guiapp.export.files import export
from tests.helpers import job, table_source

BODY = "".join(f"{row * 7 % 11}.5,{row * 5 % 13}.25,{'ab'[row % 2]}\n" for row in range(12))


@pytest.fixture
def loaded(tmp_path):
    def write_and_load(text, name="table.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load(tmp_path / name, **options)

    return write_and_load


@pytest.mark.parametrize(
    ("above", "below", "features"),
    [
        ("400.5,410.5,kind\n", "", ("400.5", "410.5")),
        ('Q1,Q2,Q3\nu,v,bed\n"{""id"":1}","{""id"":2}","{""id"":3}"\n', "", ("u", "v")),
        ("u,v,kind\nResponse,Response,Response\n", "", ("u", "v")),
        ("Leaf,Stem,kind\n", "70,80,Total\nAverage,6,\n", ("Leaf", "Stem")),
        ("u,v,kind\n", "Source: our own survey\n", ("u", "v")),
    ],
)
def test_headings_and_footers_are_no_rows(loaded, above, below, features):
    data = loaded(above + BODY + below)
    assert (data.features, data.classes) == (features, ("a", "b"))
    assert (len(data.y), len(data.dropped)) == (12, 0)


def test_the_second_header_of_a_survey_is_skipped(loaded):
    rows = "".join(f"{900 + row},{'YN'[row % 2]},{'YN'[row // 3 % 2]}\n" for row in range(12))
    data = loaded("ID,Garden?,Food?\n,Response,Response\n" + rows, target=3)
    assert (data.classes, len(data.y)) == (("N", "Y"), 12)


def test_the_index_of_a_filtered_frame_is_no_feature(loaded):
    frame = pd.DataFrame({"x": np.arange(90) % 7 / 2, "class": np.arange(90) // 30})
    assert loaded(frame[frame["x"] > 1].to_csv()).features == ("x",)


def test_one_column_is_no_evidence_for_another_between_commas(loaded):
    text = 'income,options,class\n"52,000","1,3",a\n950,none,b\n"48,500",none,a\n800,other,b\n'
    with pytest.raises(InputError, match=r"“52,000” could be.* \(--decimal\)"):
        loaded(text)
    assert loaded(text, decimal=".").X[0, 0] == 52_000


@pytest.mark.parametrize("gap", [".", "#N/D!", "#¡DIV/0!", "#N/B"])
def test_other_programs_gaps(loaded, gap):
    assert loaded(f"u,v,class\n{BODY}{gap},1,a\n").dropped.tolist() == [13]


def test_a_class_named_na_that_is_dropped_is_named(loaded):
    data = loaded("x,class\n" + "1,EMEA\n2,NA\n3,APAC\n" * 2)
    assert "The class “NA” counts as a gap" in data.notes[-1]


def test_the_likeliest_class_is_listed_first(loaded):
    names = [*(f"option{each}" for each in range(14)), "Left"]
    rows = np.random.default_rng(0).choice(["yes", "no"], (14, 15))
    with pytest.raises(InputError, match=r"\(--target\): “Left”, "):
        loaded(pd.DataFrame(rows, columns=names).to_csv(index=False))


def test_a_constant_last_column_is_not_the_class(loaded):
    rows = "".join(f"{row}.5,{row % 6},checked\n" for row in range(24))
    assert loaded("x,grade,remark\n" + rows).target == "grade"


def test_measurements_with_units_are_named_though_they_all_differ(loaded):
    rows = "".join(f"{n % 7},{n}.5 mm,{'ab'[n % 2]}\n" for n in range(30))
    assert "Left out: “width” (numbers with units)." in loaded("x,width,class\n" + rows).notes


def test_measurements_with_units_are_no_categories(loaded):
    rows = "".join(f"{row}.5,{row % 12} mm,{'ab'[row % 2]}\n" for row in range(36))
    assert loaded("x,width,class\n" + rows).notes == ("Left out: “width” (numbers with units).",)


def test_values_whose_squares_would_vanish_are_refused(loaded):
    with pytest.raises(InputError, match=r"“x” is nearer to 0 than the limit of 1e-100"):
        loaded("x,class\n1e-170,a\n-9e-170,b\n")


def test_features_that_do_not_vary_are_the_cause():
    with pytest.raises(InputError, match="No feature varies"):
        job("prune", table_source(x=[2.5] * 6, kind=list("ababab")))


def test_an_export_of_the_rows_does_not_train_on_its_results(tmp_path):
    export(job("boost", "wine", rounds=2), "rows", tmp_path / "rows.csv")
    again, wine = load(tmp_path / "rows.csv"), load("wine")
    assert (again.features, again.target) == (wine.features, wine.target)
    np.testing.assert_array_equal(again.X, wine.X)


@pytest.mark.parametrize(
    "text",
    [
        "@relation r\n@attribute 'Al\\'s x' real\n@attribute doors {2,3,5more}\n"
        "@attribute seats {2,4}\n@attribute k {EU,SAM}\n@data\n"
        "1.400,2,2,EU\n2.500,3,4,SAM\n3.100,5more,4,EU\n1.000,2,2,?\n",
        "Al's x\tdoors\tseats\tk\nn\t2 3 5more\td\td\n\t\t\tclass\n"
        "1.400\t2\t2\tEU\n2.500\t3\t4\tSAM\n3.100\t5more\t4\tEU\n1.000\t2\t2\t~\n",
    ],
)
def test_declared_types_are_final(loaded, text):
    data = loaded(text)
    assert data.features == ("Al's x", "doors=2", "doors=3", "doors=5more", "seats=2", "seats=4")
    assert (data.X[:, 0].tolist(), data.dropped.tolist()) == ([1.4, 2.5, 3.1], [4])


def test_only_a_question_mark_is_a_gap_in_arff(loaded):
    text = "@relation r\n@attribute x real\n@attribute k {NA,null}\n@data\n1,NA\n2,null\n3,?\n"
    assert loaded(text).labels.tolist() == ["NA", "null"]


def test_merged_cells_apply_to_all_that_they_cover(tmp_path):
    book = openpyxl.Workbook()
    rows = [["Our plants"], ["kind", "Leaf", None, "Stem"], [None, *["length", "width"] * 2]]
    rows += [["ab"[row // 3], row + 0.5, 2.5, 3.5, 4.5] for row in range(6)]
    book.active.append([])
    for row in rows:
        book.active.append([None, *row])
    for cells in "B2:F2", "B3:B4", "C3:D3", "E3:F3", "B5:B7", "B8:B10":
        book.active.merge_cells(cells)
    book.save(tmp_path / "book.xlsx")
    data = load(tmp_path / "book.xlsx")
    assert data.features == ("Leaf length", "Leaf width", "Stem length", "Stem width")
    assert (data.target, data.labels.tolist()) == ("kind", list("aaabbb"))
