import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from guiapp import OptimizedNearestCentroid, load
from guiapp.data.options import ColumnOptions, ReadOptions
from guiapp.data.tables.table import Role
from guiapp.errors import InputError
from guiapp.experiment.opening import open_data
from guiapp.export.files import export
from tests.helpers import job, table_source


def source_of(path, text):
    path.write_text(text, encoding="utf-8")
    return open_data(str(path), ReadOptions(), ColumnOptions(target="kind", features="x")).source


def written(chosen, format, path, **dialect):
    message = export(chosen, format, path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect)), message


def test_rows_keep_every_cell_and_text_stays_text(tmp_path):
    text = (
        "=name,code,x,split,kind\n=1+1,007,-1.5,3,-1\n@you,008,,,1\n"
        "-a,009,2.5,4,1\nżółć,010,-2.25,5,-1\n"
    )
    chosen = job("prune", source_of(tmp_path / "in.csv", text), test_size=0.0)
    rows, _ = written(chosen, "rows", tmp_path / "out.csv")
    assert (
        ",".join(rows[0])
        == "row,'=name,code,x,split,kind,split_,prediction,removed_in_pass,outlier"
    )
    assert rows[1:] == [
        ["1", "'=1+1", "007", "-1.5", "3", "-1", "train", "-1", "", "no"],
        ["2", "'@you", "008", "", "", "1", "dropped", "", "", ""],
        ["3", "'-a", "009", "2.5", "4", "1", "train", "1", "", "no"],
        ["4", "żółć", "010", "-2.25", "5", "-1", "train", "-1", "", "no"],
    ]


def test_negative_amounts_stay_numbers(tmp_path):
    source = source_of(tmp_path / "in.csv", "x,kind\n-5.4%,a\n-$13,a\n+2,b\n8,-2+3\n")
    rows, _ = written(job("prune", source, test_size=0.0), "cleaned", tmp_path / "out.csv")
    assert rows[1:] == [["-5.4%", "a"], ["-$13", "a"], ["+2", "b"], ["8", "'-2+3"]]


def test_a_table_with_decimal_commas_comes_back_with_them(tmp_path):
    source = source_of(tmp_path / "in.csv", "x;kind\n1,5;a\n2,5;a\n-7,5;b\n-8,5;b\n")
    rows, _ = written(
        job("prune", source, test_size=0.0), "cleaned", tmp_path / "out.csv", delimiter=";"
    )
    assert [row[0] for row in rows] == ["x", "1,5", "2,5", "-7,5", "-8,5"]


@pytest.mark.parametrize("data", ["noisy-blobs", "digits"])
def test_the_cleaned_table_lacks_just_the_listed_rows_whatever_the_split(data, tmp_path):
    chosen = job("prune", data, rule="ellipse", whiten=False)
    for name in "rows", "cleaned", "suspects":
        export(chosen, name, tmp_path / name)
    rows, cleaned, listed = (pd.read_csv(tmp_path / n) for n in ("rows", "cleaned", "suspects"))
    table = load(data)
    removed = OptimizedNearestCentroid(rule="ellipse").fit(table.X, table.y).removed_in_ > 0
    assert sorted(listed["row"]) == table.row_numbers[removed].tolist()
    assert (rows["outlier"] == "yes").tolist() == removed.tolist()
    assert cleaned.equals(rows.loc[~removed, cleaned.columns].reset_index(drop=True))


@pytest.mark.parametrize("method", ["boost", "forest", "tree"])
def test_predictions_and_curves_agree_with_the_trace(method, tmp_path):
    chosen = job(method, "wine")
    export(chosen, "rows", tmp_path / "rows.csv")
    export(chosen, "curves", tmp_path / "curves.csv")
    rows, curves = (pd.read_csv(tmp_path / name) for name in ("rows.csv", "curves.csv"))
    test = rows[rows["split"] == "test"]
    accuracy = curves.set_index(curves.columns[0]).loc[chosen.step, "test_accuracy"]
    assert (test["class"] == test["prediction"]).mean() == pytest.approx(accuracy)
    if method == "boost":
        assert rows["final_weight"].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("method", "measure", "column", "factor"),
    [
        ("boost", "weight", "final_weight", 1),
        ("bag", "% right", "oob_share_for_own_class", 100),
    ],
)
def test_the_suspects_are_lines_of_the_whole_table(method, measure, column, factor, tmp_path):
    chosen = job(method, "noisy-blobs")
    for name in "rows", "suspects":
        export(chosen, name, tmp_path / name)
    rows, suspects = (pd.read_csv(tmp_path / n, index_col="row") for n in ("rows", "suspects"))
    assert len(suspects) > 10
    own = rows.loc[suspects.index]
    assert suspects.drop(columns=measure).equals(own[["x1", "x2", "class"]])
    np.testing.assert_allclose(suspects[measure], factor * own[column])


def test_the_input_table_is_never_overwritten(tmp_path):
    text = "x,kind\n1,a\n2,a\n7,b\n8,b\n"
    chosen = job("prune", source_of(tmp_path / "in.csv", text))
    (tmp_path / "below").mkdir()
    with pytest.raises(InputError, match="input table"):
        export(chosen, "cleaned", tmp_path / "below" / ".." / "in.csv")
    assert (tmp_path / "in.csv").read_text() == text


UNUSED = ["1.50", "NA", "1e3", "00501", "+", "-", "2.0", "#DIV/0!"]


@pytest.mark.parametrize("is_saved", [False, True])
def test_cells_go_out_as_they_came_in(tmp_path, is_saved):
    rows = [
        [f"{n}.10", "NA" if n == 3 else f"{n}.0", cell, "+-"[n % 2]]
        for n, cell in enumerate(UNUSED)
    ]
    text = "x,numbers,unused,kind\n" + "".join(",".join(row) + "\n" for row in rows)
    source = source_of(tmp_path / "in.csv", text)
    (tmp_path / "in.csv").write_text("changed since")
    if is_saved:
        export(job("prune", source), "experiment", tmp_path / "saved.guiapp")
        source = open_data(tmp_path / "saved.guiapp", ReadOptions(), ColumnOptions()).source
    assert (
        written(job("prune", source, test_size=0.0), "cleaned", tmp_path / "o.csv")[0][1:] == rows
    )


def test_no_locale_can_split_a_formula_off_a_cell(tmp_path):
    cells = ["a;=1+1", "b\t=2", "c|d", "\uff1d1+1", "\uff0b2+A1", "\uff0d2+A1", "\uff20SUM(A1)"]
    source = table_source(x=np.arange(7.0), note=cells, kind=list("abababa"))
    source = replace(source, roles=(Role.FEATURE, Role.IGNORED, Role.CLASS))
    export(job("prune", source, test_size=0.0), "cleaned", tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1:]
    expected = [f'"{cell}"' for cell in cells[:3]] + [f"'{cell}" for cell in cells[3:]]
    assert [line.split(",")[1] for line in lines] == expected
