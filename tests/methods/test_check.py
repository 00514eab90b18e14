"""Checking a table, and what decisions do to every other method."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

import guiapp
from guiapp.cli import main
from guiapp.data.decisions import Decision, checked, typed, with_decision
from guiapp.errors import InputError
from guiapp.experiment.running import run
from guiapp.export.files import export
from guiapp.export.job import Job
from guiapp.figures.panel import Moment
from guiapp.methods.check.trace import without_slip
from tests.helpers import experiment, table_source

IRIS = load_iris()


@pytest.fixture(scope="module")
def accepted():
    return guiapp.run("check", accept_all=True)


def decided(method, decisions, data="messy-iris", **settings):
    chosen = experiment(method, data, **settings).with_decisions(checked(decisions))
    trace = run(chosen)
    return Job(chosen, trace, trace.result_step)


def test_accepting_all_restores_the_iris_table(accepted):
    table, found = accepted.corrected(), accepted.to_json()
    np.testing.assert_array_equal(table.iloc[:, :4], IRIS.data)
    assert table["class"].tolist() == IRIS.target_names[IRIS.target].tolist()
    assert {each["row"] for each in found["labels"]} == {7, 58, 96, 110}
    assert {each["row"]: each["value"] for each in found["values"]} == {18: 51, 65: 36, 130: 0.3}
    assert "Row 18: sepal length (cm) is 51; setosa rows like this have about 5." in repr(accepted)


def test_accepting_all_leaves_the_rows_that_are_likelier_right():
    result = guiapp.run("check", "noisy-blobs", accept_all=True)
    scores = {each["row"]: each["score"] for each in result.to_json()["labels"]}
    changed = {each.row for each in result.experiment.source.decisions if each.column == "class"}
    assert changed == {row for row, score in scores.items() if score >= 0.5} != set(scores)
    assert "under 50% to you" in repr(result)


def test_the_map_turns_to_the_wrong_value_and_shows_the_row_there():
    result = guiapp.run("check")
    sheet = result.job().sheet([])
    for step, found in enumerate(result.to_json()["values"], start=1):
        sheet.update(Moment(step))
        ax = sheet.scene.panel("map").ax
        assert ax.get_xlabel() == found["column"]
        assert ax.get_xlim()[0] < found["value"] < ax.get_xlim()[1]
        assert result.plot("map", step=step).get_xlabel() == found["column"]


@pytest.mark.parametrize(
    ("value", "typical", "spread", "is_whole", "expected"),
    [
        (31500, 3700, 400, True, 3150),
        (1.33, 14.4, 1, False, 13.3),
        (931, 189, 6, True, None),
        (15, 1.4, 1, True, None),
        (-40, 4, 1, False, None),
        (0, 4, 1, False, None),
        (40, 0, 1, False, None),
    ],
)
def test_only_a_slipped_point_is_suggested(value, typical, spread, is_whole, expected):
    assert without_slip(value, typical, spread, is_whole) == expected


@pytest.mark.parametrize(("separator", "mark"), [(";", ","), ("\t", "."), (",", ".")])
def test_the_corrected_file_differs_only_where_it_was_corrected(separator, mark, tmp_path, capsys):
    rows = [["name", "a", "b", "c", "d", "kind"]]
    for number, (values, code) in enumerate(zip(IRIS.data, IRIS.target, strict=True), start=1):
        cells = [f"{each:.2f}".replace(".", mark) for each in values]
        rows.append([f"n{number:04}", *cells, IRIS.target_names[code]])
    rows[3][2], rows[4][5] = "NA", ""
    clean = [each.copy() for each in rows]
    rows[18][1], rows[30][4] = f"51{mark}00", f"77{mark}00"
    rows[96][5] = rows[110][5] = rows[119][5] = "setosa"
    clean[18][1] = f"5{mark}1"
    del clean[30]
    (path := tmp_path / "in.csv").write_text(text := "\n".join(map(separator.join, rows)))
    out, log = tmp_path / "out.csv", tmp_path / "log.csv"
    assert main(["check", str(path), "--accept-all", "--out", str(out)]) == 0
    assert out.read_text("utf-8-sig").splitlines() == list(map(separator.join, clean))
    assert path.read_text() == text
    assert "4 cells changed and 1 row dropped" in capsys.readouterr().out
    guiapp.run("check", path, accept_all=True).save(log, "changes")
    assert pd.read_csv(log, sep=None, engine="python", dtype=str).fillna("").values.tolist() == [
        ["18", "n0018", "a", "replaced", f"51{mark}00", f"5{mark}1"],
        ["30", "n0030", "d", "row dropped", f"77{mark}00", ""],
        ["96", "n0096", "kind", "replaced", "setosa", "versicolor"],
        ["110", "n0110", "kind", "replaced", "setosa", "virginica"],
        ["119", "n0119", "kind", "replaced", "setosa", "virginica"],
    ]


DECISIONS = [
    *[(row, "class", "set", "virginica") for row in range(51, 66)],
    *[(row, "class", "drop") for row in range(1, 12)],
    (18, "sepal length (cm)", "set", 5.1),
]


def test_no_decision_moves_a_row_to_another_side_or_fold():
    before, after = (decided("tree", each).trace.split for each in ([], DECISIONS))
    for old, new in zip(
        [before, *before.folds(5, of_all_rows=True)],
        [after, *after.folds(5, of_all_rows=True)],
        strict=True,
    ):
        for side in "train", "test":
            expected = [row for row in old.row_numbers[getattr(old, side)] if row > 11]
            assert new.row_numbers[getattr(new, side)].tolist() == expected
    assert after.X[after.index_of(18), 0] == 5.1


def test_the_caption_gives_the_score_on_the_test_rows_as_they_were_read():
    before, job = decided("tree", []).trace.split, decided("tree", DECISIONS, ccp_alpha=0.03)
    after = job.trace.split
    tree = DecisionTreeClassifier(ccp_alpha=0.03, random_state=42)
    tree.fit(after.X[after.train], after.y[after.train])
    expected = tree.score(before.X[before.test], before.y[before.test])
    assert expected != job.trace.hits(job.step).accuracy
    assert job.trace.to_json()["data"]["score_as_read"] == pytest.approx(expected)
    assert f"as they were read, it scores {expected:.3f}." in job.scene().caption(job.step)
    assert "need not mean a better model" in job.scene().caption(0)


def test_a_class_may_lose_its_training_rows_or_all_of_them():
    split = decided("tree", []).trace.split
    trained = split.row_numbers[split.train][split.y[split.train] == 0].tolist()
    after = decided("tree", [(row, "class", "drop") for row in trained]).trace.split
    assert set(after.y[after.train]) == {0, 1, 2}
    job = decided("tree", [(row, "class", "drop") for row in [*range(1, 51), 96]])
    assert job.trace.split.dataset.classes == ("versicolor", "virginica")
    assert job.theme.places == (1, 2)


@pytest.mark.parametrize("method", ["prune", "tree", "compare", "check"])
@pytest.mark.parametrize("is_table", [False, True])
def test_saved_files_and_scripts_keep_the_decisions(method, is_table, tmp_path, capsys):
    data = "messy-iris"
    if is_table:
        columns = dict(zip(IRIS.feature_names, guiapp.load(data).X.T, strict=True))
        data = table_source(**columns, **{"class": guiapp.load(data).labels.tolist()})
    quick = {"rounds": 2, "folds": 2} if method == "compare" else {}
    job = decided(method, DECISIONS, data, **quick)
    export(job, "experiment", saved := tmp_path / "a.guiapp")
    again = guiapp.run(method, saved)
    assert again.experiment.source.decisions == checked(DECISIONS)
    export(job, "script", script := tmp_path / "a.py")
    runpy.run_path(str(script))
    printed = capsys.readouterr().out
    if method == "check":
        assert "row 18: sepal length (cm) is 51" in printed
    else:
        score = job.trace.hits(job.step).accuracy
        assert method == "compare" or f"{score:.6f}" in printed
        known = [f"{float(each):.6f}" for each in _floats(again.to_json())]
        scores = {word for word in printed.split() if word[:2] == "0." and len(word) == 8}
        assert scores
        assert scores <= set(known)


def _floats(document):
    found = []
    json.loads(json.dumps(document), parse_float=found.append)
    return found


def test_other_tables_show_the_decisions(tmp_path):
    export(decided("prune", DECISIONS), "rows", path := tmp_path / "rows.csv")
    rows = pd.read_csv(path, index_col="row")
    assert (rows["sepal length (cm)"][18], rows["class"][51]) == (5.1, "virginica")
    assert rows.index[rows["split"] == "dropped"].tolist() == list(range(1, 12))
    export(decided("prune", DECISIONS, sigma=9.0), "cleaned", path := tmp_path / "cleaned.csv")
    assert len(pd.read_csv(path)) <= 139


def test_a_later_decision_replaces_the_one_on_its_cell_and_a_drop():
    a, b = Decision(1, "a", "set", 2.0), Decision(1, "b", "drop")
    assert with_decision((a, b), kept := b._replace(action="keep")) == (a, kept)
    assert with_decision((a, b), new := a._replace(value=3.0)) == (new,)


def test_typing_takes_the_tables_decimal_mark_and_any_letter_case():
    data, cell = guiapp.load("iris"), Decision(1, "a", "keep")
    assert typed(cell, " 3,5 ", data, ",").value == 3.5
    assert typed(cell._replace(column="class"), "SETOSA", data, ".").value == "setosa"
    for column, text in ("a", "abc"), ("a", "1e999"), ("a", "nan"), ("class", "rose"):
        with pytest.raises(InputError):
            typed(cell._replace(column=column), text, data, ".")


def test_decisions_cannot_go_to_other_generated_rows():
    chosen = experiment("tree", "moons").with_decisions(checked([(1, "class", "drop")]))
    with pytest.raises(InputError, match="other rows"):
        chosen.asked(samples=50)
    assert replace(chosen, method="check").recipe.source.decisions == ()


def test_a_misspelt_class_and_a_code_for_a_gap_are_named_and_mended():
    frame = load_iris(as_frame=True).data.assign(kind=IRIS.target_names[IRIS.target])
    frame.loc[[5, 140], "kind"] = ["Setosa", "virgincia"]
    frame.iloc[60:65, 0] = 99
    result = guiapp.run("check", frame, accept_all=True)
    assert "Row 141 is labelled “virgincia”, which looks like a misspelling of" in repr(result)
    assert "Row 61: sepal length (cm) is 99; that looks like a code" in repr(result)
    sizes = result.corrected()["kind"].value_counts().to_dict()
    assert sizes == {"setosa": 50, "versicolor": 45, "virginica": 50}
    assert result.job().sheet([]).scene.panel("profile").title(7) == "Against virginica"
    assert not any("Setosa" in note for note in decided_notes(result))


def decided_notes(result):
    return result.experiment.source.dataset(result.experiment.recipe.preparation).notes


def test_a_code_that_a_whole_class_has_is_drawn_with_no_typical_value():
    frame = load_iris(as_frame=True).frame
    frame.iloc[:50, 1] = -999
    result = guiapp.run("check", frame)
    assert result.to_json()["values"][0]["typical"] is None
    assert result.plot("map", step=1).get_xlim()[0] < -999


def test_the_caption_names_a_category_that_speaks_most():
    kinds = np.repeat(["fern", "moss"], 100)
    frame = pd.DataFrame({"x": np.arange(200) * 7 % 31, "soil": np.repeat(["clay", "sand"], 100)})
    kinds[3] = "moss"
    summary = repr(guiapp.run("check", frame.assign(kind=kinds), target="kind"))
    assert "soil is clay, as in 1.0% of moss rows and 100% of fern rows." in summary


def test_a_table_that_is_too_small_to_check_is_not_called_clean():
    frame = pd.DataFrame({"x": [1.5, 2.5, 7.5, 8.5], "class": list("aabb")})
    assert "No row could be checked. Too few rows" in repr(guiapp.run("check", frame))
