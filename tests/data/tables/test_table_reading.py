import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from guiapp.data.options import MAX_COLUMNS, ReadOptions
from guiapp.data.tables import delimited, limits
from guiapp.data.tables.reading import read_pasted, read_table
from guiapp.data.tables.table import Role
from guiapp.errors import InputError

BODY = "1.5,10,cat\n2.5,30,dog\n3.5,20,cat\n4.5,50,dog\n5.5,70,cat\n6.5,60,dog\n"
CLEAN = "length,mass,kind\n" + BODY


def frame_of(text, **options):
    return read_pasted(text, ReadOptions(**options)).frame


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "text",
    [
        "sep=,\n" + CLEAN,
        "Survey,,\n,,\n" + CLEAN,
        "Exported by,Ann\nRows,6\n\n" + CLEAN,
        "size,,animal\n" + CLEAN,
        "length,mass,kind\ncm,kg,\n" + BODY,
        "length,mass,kind\n[cm],[kg],[-]\n" + BODY,
        "# length,mass,kind\n" + BODY,
        CLEAN + "Total,240,\n",
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace(",", "\t").replace("\t30", "\t\t30"),
        "# " + CLEAN.replace(",", " "),
        CLEAN.replace("\n", ",\n").replace("kind,", "kind"),
        CLEAN.replace("cat", "\u00a0cat\0", 1),
    ],
)
def test_what_surrounds_the_table_is_not_data(text):
    pd.testing.assert_frame_equal(frame_of(text), frame_of(CLEAN))


def test_skipped_lines_are_named():
    notes = read_pasted("Survey\n" + CLEAN + "Total,240,\n").notes
    assert notes == ("Skipped 1 line above the header: “Survey”.", "Skipped the last row, “Total”.")


@pytest.mark.parametrize("header", ["0,1,2", "2020,2021,animal", "450,455.5,class"])
def test_numbers_can_be_names(header):
    assert list(frame_of(f"{header}\n{BODY}").columns) == header.split(",")


@pytest.mark.parametrize("first", ["1,2,cat", "?,?,cat", "oops,10,cat", "1.5,10,emu", ",,cat"])
def test_an_odd_first_row_is_not_taken_for_a_header(first):
    assert len(frame_of(f"{first}\n{BODY}")) == 7


def test_a_table_of_words_with_and_without_a_header():
    rows = "sunny,hot,no\nrainy,mild,yes\nsunny,mild,yes\nrainy,hot,no\n"
    assert list(frame_of("sky,air,play\n" + rows).columns) == ["sky", "air", "play"]
    assert len(frame_of(rows)) == 4


def test_the_header_row_can_be_given():
    assert len(frame_of(CLEAN, header_row=0)) == 7
    assert list(frame_of(CLEAN, header_row=2).columns) == ["1.5", "10", "cat"]


def test_row_names_without_a_heading_do_not_shift_the_names():
    frame = frame_of('"x" "kind"\n"1" 0.5 "a"\n"2" 0.7 "b"\n"3" 0.2 "a"\n"4" 0.1 "b"\n')
    assert list(frame.columns) == ["Column 1", "x", "kind"]


def test_repeated_and_blank_names_become_unique():
    frame = frame_of("a,a,,a (2),b\n1,2,3,4,x\n")
    assert list(frame.columns) == ["a", "a (3)", "Column 3", "a (2)", "b"]


def test_cells_are_kept_as_written():
    frame = frame_of("code,day,flag,kind\n007,2024-01-02,True,None\n12,2024-01-03,False,Na\n")
    assert frame.to_numpy().tolist() == [
        ["007", "2024-01-02", "True", "None"],
        ["12", "2024-01-03", "False", "Na"],
    ]


@pytest.mark.parametrize("gap", ["", "?", "NA", "NULL", "NaN", "#N/A", "#DIV/0!", "#ARG!"])
def test_missing_values(gap):
    table = read_pasted(f"{CLEAN}{gap},1,{gap}\n")
    assert table.frame["length"].dtype == np.float64
    assert [column.gaps[-1] for column in table.columns] == [True, False, True]


@pytest.mark.parametrize("cell", ["1,234", "1.234"])
def test_an_ambiguous_number_is_not_guessed(cell):
    text = f"x;kind\n{cell};a\n800;b\n"
    with pytest.raises(InputError, match=r"could be 1\.234 or 1234"):
        frame_of(text)
    assert frame_of(text, decimal=cell[1])["x"][0] == 1.234
    assert frame_of(text, decimal=".,".replace(cell[1], ""))["x"][0] == 1234


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["długość", "żółw błotny", "gęś"]),
        ("cp1252", ["Größe", "Äpfel", "süß"]),
        ("cp1251", ["длина", "груша", "яблоко"]),
        ("cp1253", ["μήκος", "γάτα", "σκύλος"]),
        ("cp1254", ["değer", "küçük", "büyük"]),
        ("utf-16-le", ["size", "żółw", "猫"]),
    ],
)
def test_encodings(save, encoding, words):
    text = CLEAN.replace("length", words[0]).replace("cat", words[1]).replace("dog", words[2])
    path = save(text.encode(encoding))
    table = read_table(path)
    pd.testing.assert_frame_equal(table.frame, frame_of(text))
    assert table.guessed == encoding.startswith("cp")
    if table.guessed:
        assert f"Windows-{encoding[2:]}, which gives “{words[0]}”" in table.notes[0]
    assert not read_table(path, ReadOptions(encoding=encoding)).guessed


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "empty"),
        (b"a,b,class\n", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "neither text nor a workbook"),
        (b"PK\x03\x04 broken", {}, "not a workbook"),
        (b"a,b\n1,\xbf\n", {"encoding": "utf-8"}, "not all utf-8"),
        (b"a,b\n1,2\n", {"encoding": "base64"}, "not an encoding"),
        (b"a,b\n1,2\n", {"separator": "::"}, "cannot be the separator"),
        (b"a,b\n1,2\n", {"header_row": 9}, "Line 9"),
        (b"x,y,kind\n1,5,2,5,a\n3,5,4,5,b\n", {}, "5 cells"),
        (b"petal length kind\n1.5 a\n2.5 b\n3.5 a\n", {}, "3 words for 2 columns"),
        ((b"1," * MAX_COLUMNS + b"a\n") * 3, {}, "2,001 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(save, content, options, message):
    with pytest.raises(InputError, match=message):
        read_table(save(content), ReadOptions(**options))


def test_plain_ascii_is_taken_as_utf8(save):
    text = "species,island,mass\n" + "Adelie,Torgersen,3750\nGentoo,Biscoe,4500\n" * 20
    assert read_table(save(text)).options.encoding == "utf-8"


def test_a_cell_far_from_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="too many cells"):
        read_table(tmp_path / "book.xlsx")


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no file “gone"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_the_size_limits(save, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    assert len(read_table(save(CLEAN + "\n,,\n")).frame) == 6
    with pytest.raises(InputError, match="more than 6 rows"):
        read_table(save(CLEAN + BODY))
    with pytest.raises(InputError, match="file is larger"):
        read_table(save(CLEAN * 20))
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", "0" * 2000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(tmp_path / "packed.xlsx")


def test_progress_rises_and_can_cancel(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 100_000)
    text, fractions = CLEAN + BODY * 10_000, []
    read_pasted(text, report=fractions.append)
    assert fractions == sorted(fractions)
    assert len(set(fractions)) > 5
    assert fractions[-1] == 1

    def cancel(fraction):
        if fraction > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_pasted(text, report=cancel)


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_workbook_opens_at_its_table(tmp_path, suffix):
    path = tmp_path / f"book{suffix}"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Our survey"]}).to_excel(book, sheet_name="Cover", index=False)
        frame_of(CLEAN).to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        frame_of(CLEAN)[:3].to_excel(book, sheet_name="Few", index=False)
    table = read_table(path)
    pd.testing.assert_frame_equal(table.frame, frame_of(CLEAN))
    assert table.sheets == ("Cover", "Data", "Few")
    assert (table.options.sheet, table.options.header_row) == ("Data", 3)
    assert [len(read_table(path, ReadOptions(sheet=s)).frame) for s in ("few", "3")] == [3, 3]
    with pytest.raises(InputError, match=r"no sheet “Other”.*“Cover”, “Data”, “Few”"):
        read_table(path, ReadOptions(sheet="Other"))


def test_the_kinds_of_workbook_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["x", "day", "code", "ok"])
    for x in (1.234, "2,5", "#DIV/0!"):
        book.active.append([x, datetime.date(2024, 1, 2), "007", True])
    book.save(tmp_path / "book.xlsx")
    frame = read_table(tmp_path / "book.xlsx").frame
    np.testing.assert_array_equal(frame["x"], [1.234, 2.5, np.nan])
    assert frame.iloc[0, 1:].tolist() == ["2024-01-02", "007", "TRUE"]


ARFF = """% Animals
@RELATION my animals
@ATTRIBUTE\t'body length'\tINTEGER
@attribute seen date "yyyy-MM-dd"
@attribute animal{żółw,'wild goose'}
@data
1.5,2024-01-02,żółw
% none on the third
?,2024-01-04,'wild goose'
{0 3, 1 2024-01-05}
"""


def test_arff(save):
    table = read_table(save(ARFF, "animals.arff"))
    np.testing.assert_array_equal(table.frame["body length"], [1.5, np.nan, 3])
    assert table.frame["animal"].tolist() == ["żółw", "wild goose", "żółw"]
    assert table.marks == {"seen": Role.LABEL, "animal": Role.CLASS}


def test_a_bad_arff_line_is_quoted():
    with pytest.raises(InputError, match="“2,2024-01-06,emu” has a value"):
        read_pasted(ARFF + "2,2024-01-06,emu\n")


@pytest.mark.parametrize(
    "header",
    ["n\twho\tx\ty\nc\tstring\tc\ta b\ni\tmeta\t\tclass\n", "iC#n\tmS#who\tC#x\tcD#y\n"],
)
def test_orange_headers(save, header):
    table = read_table(save(header + "1\tAnn\t0.5\ta\n2\tBob\t0.7\tb\n", "people.tab"))
    assert table.frame["x"].tolist() == [0.5, 0.7]
    assert table.marks == {"n": Role.IGNORED, "who": Role.LABEL, "y": Role.CLASS}
