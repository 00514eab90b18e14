import numpy as np
import pandas as pd
import pytest

from guiapp.data.options import ColumnOptions
from guiapp.data.tables.building import build_dataset
from guiapp.data.tables.reading import read_pasted
from guiapp.data.tables.roles import choose_roles
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError

ROWS = 60
random = np.random.default_rng(0)
SIZE = random.normal(size=ROWS)
RATING = np.arange(ROWS) * 7 % 10 + 1
BINARY = np.arange(ROWS) % 2
WORDS = np.array(["cat", "dog", "emu"])[np.arange(ROWS) % 3]
PEOPLE = [f"person {row}" for row in range(ROWS)]


def initials(columns, **options):
    roles = choose_roles(Table("t", pd.DataFrame(columns)), ColumnOptions(**options))
    return "".join(role[0] for role in roles)


def dataset_of(text, fill=False, **options):
    table = read_pasted(text)
    return build_dataset(table, choose_roles(table, ColumnOptions(**options)), fill)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Class": RATING, "a": SIZE, "b": WORDS}, "cff"),
        ({"species": WORDS, "island": WORDS, "a": SIZE}, "cff"),
        ({"a": SIZE, "b": RATING}, "fc"),
        ({"a": RATING, "b": RATING, "c": BINARY}, "ffc"),
        ({"x": RATING, "y": RATING, "colour": WORDS}, "ffc"),
        ({"x": SIZE, "y": SIZE, "z": BINARY}, "ffc"),
        ({"label": PEOPLE, "a": SIZE, "b": WORDS}, "lfc"),
        ({"sky": WORDS, "class": WORDS}, "fc"),
        ({"a": SIZE, "empty": np.nan, "class": WORDS}, "fic"),
    ],
)
def test_default_roles(columns, expected):
    assert initials(columns) == expected


def test_an_unclear_class_lists_the_candidates():
    with pytest.raises(InputError, match=r"\(--target\): “rings”, “sex”\.$"):
        initials({"sex": WORDS, "size": SIZE, "rings": RATING})


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("PatientID", RATING * 13, "i"),
        ("n", np.arange(ROWS) + 1, "i"),
        ("n", random.permutation(ROWS), "i"),
        ("Unnamed: 0", np.arange(ROWS) ** 2, "i"),
        ("Column 1", random.integers(100_000, 9_000_000, ROWS), "i"),
        ("postcode", [f"0{1000 + row % 55}" for row in range(ROWS)], "i"),
        ("income", random.integers(100_000, 9_000_000, ROWS), "f"),
        ("acid", RATING, "f"),
        ("%", RATING, "f"),
    ],
)
def test_ids_are_left_out(name, values, role):
    assert initials({name: values, "a": SIZE, "class": WORDS}) == role + "fc"


def test_the_format_marks_win():
    frame = pd.DataFrame({"a": SIZE, "b": SIZE, "class": BINARY, "c": WORDS})
    table = Table("t", frame, marks={"a": Role.IGNORED, "c": Role.CLASS})
    assert choose_roles(table) == (Role.IGNORED, Role.FEATURE, Role.FEATURE, Role.CLASS)


def test_options_match_exactly_then_loosely_then_by_position():
    columns = {"a": SIZE, "A": SIZE, "1": SIZE, "Mass, kg": SIZE, "kind": WORDS}
    assert initials(columns, features="A") == "ifiic"
    assert initials(columns, features="1, mass, KG") == "iiffc"
    assert initials(columns, ignore="2", label="a", target="5") == "liffc"
    with pytest.raises(InputError, match="no column “6”"):
        initials(columns, target="6")
    with pytest.raises(InputError, match="two roles"):
        initials(columns, target="kind", features="a,kind")


GAPS = "x,y,sex,class\n1,2,f,a\n?,3,m,b\n4,inf,f,a\n5,6,,b\n7,8,m,\n9,1,m,None\n3,3,f,a\n"


def test_only_gaps_in_used_columns_drop_rows():
    dataset = dataset_of(GAPS)
    assert dataset.row_numbers.tolist() == [1, 4, 6, 7]
    assert dataset.dropped.tolist() == [2, 3, 5]
    assert dataset.labels.tolist() == ["a", "b", "None", "a"]
    assert dataset.notes == (
        "Dropped 3 rows with a gap in “class”, “x”, “y”.",
        "Only one row, which stays in training, has the class “None”, “b”.",
    )


def test_filling_keeps_gaps_and_text_is_one_hot():
    dataset = dataset_of(GAPS, fill=True, features="y,sex")
    assert dataset.features == ("y", "sex=f", "sex=m", "sex=(gap)")
    assert dataset.dropped.tolist() == [5]
    np.testing.assert_array_equal(
        dataset.X[:4], [[2, 1, 0, 0], [3, 0, 1, 0], [np.nan, 1, 0, 0], [6, 0, 0, 1]]
    )


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        ("10 2.0 -1", ("-1", "2", "10")),
        ("b 10 B 2", ("10", "2", "B", "b")),
        ("010 09", ("09", "010")),
        ("+1 -1", ("-1", "+1")),
        ("1.10 1.2 1.1", ("1.1", "1.10", "1.2")),
        ("EU NA US", ("EU", "NA", "US")),
        ("MALE NA FEMALE", ("FEMALE", "MALE")),
    ],
)
def test_classes_are_ordered_and_written_as_people_do(written, classes):
    rows = "".join(f"0.5,{label}\n" for label in written.split() * 2)
    assert dataset_of("x,class\n" + rows).classes == classes


def test_classes_that_look_alike_are_pointed_out():
    notes = dataset_of("x,class\n" + "1,cat\n2,Cat\n" * 2).notes
    assert notes == ("“Cat”, “cat” look alike, but count as different classes.",)


def test_two_spellings_of_a_measurement_are_one_value():
    assert dataset_of("x,class\n1.5,a\n1.50,b\n+2,a\n").X.ravel().tolist() == [1.5, 1.5, 2]


def test_times_a_second_apart_are_a_feature_unless_named_as_an_id():
    rows = "".join(f"{1_700_000_000 + row},{'ab'[row // 20]}\n" for row in range(40))
    assert dataset_of("x,class\n" + rows).features == ("x",)
    with pytest.raises(InputError, match=r"No column is a feature\. Left out: “id” \(ID\)"):
        dataset_of("id,class\n" + rows)


def test_a_row_of_totals_may_be_named_in_any_column():
    rows = "x,class\n" + "1.5,good\n2.5,bad\n" * 3
    assert dataset_of(rows + "12,Total\n").classes == ("bad", "good")
    assert dataset_of(rows + "2,average\n").classes == ("average", "bad", "good")


@pytest.mark.parametrize(
    "text",
    [
        "@relation r\n@attribute x real % in mm\n@attribute code string\n@attribute k {1,100}\n"
        "@data\n1.5,'7 % 1',1 % odd\n2.5\t88\t100\n3.5,12,1,{2}\n",
        "x\tcode\tk\nc\tstring\t1 100\n\t\tclass\n1.5\t7\t1\n2.5\t88\t100\n3.5\t12\t1\n",
        "C#x\tS#code\tcD#k\n1.5\t7\t1\n2.5\t88\t100\n3.5\t12\t1\n",
    ],
)
def test_declared_strings_are_no_features_in_any_legal_spelling(text):
    dataset = dataset_of(text)
    assert (dataset.X.tolist(), dataset.y.tolist()) == ([[1.5], [2.5], [3.5]], [0, 1, 0])


def test_a_name_that_only_resembles_a_prefix_is_kept():
    assert dataset_of("SS#1,class\n1.5,a\n2.5,b\n").features == ("SS#1",)


def test_numbers_in_everyday_dress():
    cells = ["$1,200.50", "5%", "(3)", "4-", "−2", "1 000", "007.5"]
    text = "x\tclass\n" + "".join(f"{cell}\t{'ab'[i % 2]}\n" for i, cell in enumerate(cells))
    assert dataset_of(text).X[:, 0].tolist() == [1200.5, 0.05, -3, -4, -2, 1000, 7.5]


def test_the_frame_and_options_are_all_that_building_needs():
    table = read_pasted("x;y;class\n1,5%;2,5;a\n3%;4;b\n")
    rebuilt = Table(table.name, table.frame.copy(), options=table.options)
    assert build_dataset(rebuilt, choose_roles(table)).X.tolist() == [[0.015, 2.5], [0.03, 4]]


def test_a_long_text_column_is_counted_by_value():
    words = [f"{'ab'[row % 2]}!" for row in range(5000)]
    table = Table("t", pd.DataFrame({"x": 0.5, "class": [*words, None]}))
    assert build_dataset(table, choose_roles(table)).labels.tolist() == words


def numbered(count, line):
    return "".join(line.format(row) + "\n" for row in range(count))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,class\n1,a\n2,b\nlots,a\n4,b\n", {}, "Row 3 of “x” has “lots”"),
        ("x,class\n1,a\nlots,b\n", {}, "Row 2 of “x” has “lots”"),
        ("x;y;class\n1,5;1,5;a\n2,5;2.5;b\n", {}, "Row 2 of “y”.*decimal mark"),
        ("x,class\n1,a\n-1e101,b\n", {}, "Row 2 of “x”.*limit"),
        ("x,kind\n1.5,a\n2.5,a\n3.5,a\n", {}, "one class “a”"),
        ("x,target\n" + numbered(20, "1,{}.5"), {}, "continuous"),
        ("x,y\n" + numbered(20, "0.{0},{0}.5"), {}, "No column looks like a class"),
        ("x,class\n" + numbered(51, "1,c{}"), {}, "limit is 50 classes"),
        ("x,class\n1,a\n2,b\n", {"ignore": "x"}, "No column is a feature"),
        ("x,y,class\n1,,a\n,2,b\n", {}, "No row is left.*“y”"),
        ("x,class\n" + numbered(51, "w{0},a\nw{0},b"), {"features": "x"}, "51 different"),
    ],
    ids=lambda value: "",
)
def test_refusals_explain(text, options, message):
    with pytest.raises(InputError, match=message):
        dataset_of(text, **options)
