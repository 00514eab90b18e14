"""However a table is saved, it reads as the clean file does."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from guiapp.data.options import ReadOptions
from guiapp.data.tables import delimited
from guiapp.data.tables.building import build_dataset
from guiapp.data.tables.reading import read_pasted, read_table
from guiapp.data.tables.roles import choose_roles
from guiapp.data.tables.table import Table
from guiapp.errors import InputError

NAMES = ["długość", "masa", "nogi", "gatunek"]
TITLES = ["", "Animals\n", "Animals we met, in 2024\n\n", "\n\n", 'Pets that are over 5" long\n \n']
shared_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

forms = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ";", "\t", "|", " ", "   ", ", ", " ; "]),
        "decimal": st.sampled_from(".,"),
        "thousands": st.booleans(),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r"]),
        "header": st.booleans(),
        "title": st.sampled_from(TITLES),
        "quote_all": st.booleans(),
        "empty_rows": st.booleans(),
        "empty_columns": st.integers(0, 2),
        "class_first": st.booleans(),
        "rows": st.sampled_from([4, 12, 70]),
        "seed": st.integers(0, 100),
    }
)


def animals(form):
    random = np.random.default_rng(form["seed"])
    count = form["rows"]
    X = np.c_[
        random.normal(0, 5, count).round(2),
        random.uniform(100, 20_000, count).round(1),
        random.integers(20, 900, count),
    ]
    return X, [["żółw", "gęś domowa"][row % 2] for row in range(count)]


def written(X, labels, form):
    separator, mark = form["separator"], form["separator"].strip(" ") or " "

    def number(value):
        text = f"{value:,.10g}" if form["thousands"] else f"{value:.10g}"
        return text.translate(str.maketrans(".,", ",.")) if form["decimal"] == "," else text

    def line(cells):
        cells = cells[-1:] + cells[:-1] if form["class_first"] else cells
        cells = [f'"{cell}"' if form["quote_all"] or mark in cell else cell for cell in cells]
        return separator.join(cells + [""] * form["empty_columns"]) + "\n"

    lines = [line([*map(number, row), label]) for row, label in zip(X, labels, strict=True)]
    if form["empty_rows"]:
        lines[2:2] = ["\n", separator * 3 + "\n"]
        lines += [separator * 3 + "\n", "\n"]
    text = form["title"] + line(NAMES) * form["header"] + "".join(lines)
    return text.replace("\n", form["newline"]).encode(form["encoding"])


def check(form, path):
    X, labels = animals(form)
    path.write_bytes(written(X, labels, form))
    table = read_table(path)
    dataset = build_dataset(table, choose_roles(table))
    np.testing.assert_allclose(dataset.X, X, rtol=1e-14)
    assert dataset.labels.tolist() == labels
    assert dataset.row_numbers.tolist() == list(range(1, len(X) + 1))
    assert not len(dataset.dropped)
    assert not form["header"] or [*dataset.features, dataset.target] == NAMES
    assert table.frame.dtypes.iloc[3 if form["class_first"] else 2] == np.int64
    pd.testing.assert_frame_equal(read_table(path, table.options).frame, table.frame)


@pytest.fixture(params=["in one block", "in many blocks"])
def any_length(request, monkeypatch):
    """Takes short text the way of long text."""
    if request.param == "in many blocks":
        for name, value in {"HEAD": 100, "HEAD_LINES": 12, "BLOCK": 300}.items():
            monkeypatch.setattr(delimited, name, value)


@shared_folder
@given(form=forms)
def test_everyday_savings_read_as_the_clean_file(form, tmp_path, any_length):
    check(form, tmp_path / "animals.csv")


def long_table(tmp_path, late_rows):
    rows = "".join(f"{row % 7},{row}.5,{'ab'[row % 2]}\n" for row in range(60))
    path = tmp_path / "long.csv"
    path.write_text("n,x,class\n" + rows + late_rows + rows, encoding="utf-8")
    return read_table(path).frame


@pytest.mark.usefixtures("any_length")
class TestFarDownTheFile:
    def test_a_row_of_gaps_counts_and_bare_separators_do_not(self, tmp_path):
        frame = long_table(tmp_path, ",,\nNA,NA,NA\n")
        assert len(frame) == 121
        assert frame.iloc[60].isna().tolist() == [True, True, False]

    def test_a_word_for_a_gap_is_kept_in_a_column_of_text(self, tmp_path):
        assert long_table(tmp_path, "1,2,NA\n")["class"][60] == "NA"

    def test_a_stray_word_is_kept(self, tmp_path):
        frame = long_table(tmp_path, "1,True,a\n")
        assert frame["x"][59:62].tolist() == ["59.5", "True", "0.5"]

    def test_error_cells_are_gaps(self, tmp_path):
        frame = long_table(tmp_path, "1,#DIV/0!, #REF! \n")
        assert frame["x"].dtype == np.float64
        assert all(column.gaps[60] for column in Table("", frame).columns[1:])

    @pytest.mark.parametrize("digits", ["9007199254740993", "-9007199254740993", "9" * 25])
    def test_long_integers_keep_their_digits(self, tmp_path, digits):
        assert long_table(tmp_path, f"{digits},1,a\n,1,a\n")["n"][60] == digits

    def test_quoted_line_breaks_and_inch_marks(self, tmp_path):
        frame = long_table(tmp_path, '1,2,"one\ntwo"\n' * 30 + '1,2,5" nail\n')
        assert frame["class"][60:91].tolist() == ["one\ntwo"] * 30 + ['5" nail']

    def test_spaces_before_quotes_and_gaps(self, tmp_path):
        assert long_table(tmp_path, '1, 2, "a"\n')["class"][60] == "a"
        assert np.isnan(long_table(tmp_path, "1, NA, a\n")["x"][60])

    def test_a_cell_too_many_is_refused(self, tmp_path):
        with pytest.raises(InputError, match=r"1 \| 2 \| 5 \| a.*4 cells"):
            long_table(tmp_path, "1,2,5,a\n")

    def test_an_unclosed_quote_is_refused(self, tmp_path):
        with pytest.raises(InputError, match="never closed"):
            long_table(tmp_path, '1,2,"a\n')

    def test_the_decimal_mark_may_show_late(self):
        table = read_pasted("x;class\n" + "1;a\n2;b\n" * 50 + "1.234;a\n2,5;b\n")
        assert table.frame["x"].tolist()[-2:] == [1234, 2.5]


def is_sound(table):
    names = list(table.frame.columns)
    kinds = {str(dtype) for dtype in table.frame.dtypes}
    return all(names) and len(set(names)) == len(names) and kinds <= {"float64", "int64", "str"}


fragments = st.sampled_from(
    [
        *(bytes([sign]) for sign in b",,,;\t \n\n\n\r\"'#.-0127ab?%\0\xff"),
        *(b"class", b"1e999", b"NA", b"c\td\n", b"Total", b"1,5", b"x,y,class\n", b"1,2,a\n"),
        *(b"@relation r\n", b"@attribute a real\n", b"@attribute c {a,b}\n", b"@data\n", b"{0 1}"),
        *(b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", "²".encode(), "٣".encode()),
    ]
)
any_options = st.builds(
    ReadOptions,
    separator=st.sampled_from([None, None, ",", "space", "\\"]),
    header_row=st.sampled_from([None, None, 0, 1, 2]),
)


@shared_folder
@given(content=st.binary() | st.lists(fragments, max_size=60).map(b"".join), options=any_options)
def test_any_bytes_give_a_table_or_one_clear_line(content, options, tmp_path, any_length):
    path = tmp_path / "any.csv"
    path.write_bytes(content)
    message = "."
    try:
        table = read_table(path, options)
        assert is_sound(table)
        assert np.isfinite(build_dataset(table, choose_roles(table)).X).all()
    except InputError as error:
        message = str(error)
    assert message.endswith(".")
    assert "\n" not in message


SPELLED = (
    "zip,size,count,when,class\n"
    + "".join(f"{90210 + row},{row}.50,{row % 3},May {row % 2},1.1\n" for row in range(80))
    + '00501,0.000000000000000002,NA,"June, late",1.10\n' * 2
    + "90210, 7.0 ,.,a very long word,1.10\n"
)


@pytest.mark.usefixtures("any_length")
class TestAtAnyLength:
    def test_the_same_rows_mean_the_same(self):
        table = read_pasted(SPELLED)
        dataset = build_dataset(table, choose_roles(table))
        assert dataset.classes == ("1.1", "1.10")
        assert set(dataset.columns) == {"size", "count", "when"}
        assert dataset.X[80, 0] == 2e-18
        assert table.frame["when"][82] == "a very long word"

    def test_cells_come_back_as_they_were_spelled(self):
        table = read_pasted("Title\n" + SPELLED + ",,,,\nTotal,1,2,,\nMean,1,2,,\n")
        expected = list(csv.reader(SPELLED.splitlines()[1:], skipinitialspace=True))
        assert pd.concat(table.written()).to_numpy().tolist() == expected
        picked = pd.concat(table.written(np.array([82, 3, 80])))
        assert picked.to_numpy().tolist() == [expected[82], expected[3], expected[80]]

    def test_a_late_word_leaves_earlier_numbers_as_spelled(self):
        rows = "".join(f"{row}.50,a\n" for row in range(200))
        assert read_pasted(f"x,class\n{rows}lots,b\n").frame["x"][199] == "199.50"

    def test_stray_quotes_do_not_swallow_rows(self):
        rows = "1.5\tok\tp\n" * 60
        with pytest.raises(InputError, match=r"Line 62, .*double quote"):
            read_pasted(f'a\tnote\tclass\n{rows}2.5\t"\tp\n1.5\tok\tp\n5.5\t"\tq\n{rows}')

    def test_a_doubled_tab_is_one(self):
        rows = "1.5\t2.5\t1\n" * 60
        assert read_pasted(f"{rows}6.5\t\t3.5\t2\n{rows}").frame.iloc[60].tolist() == [6.5, 3.5, 2]
