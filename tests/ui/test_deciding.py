"""Working through the suspects in the window, and predicting a new table."""

import pandas as pd
import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import guiapp
from guiapp.methods import METHODS
from tests.ui.driver import LEFT

TABS = list(dict.fromkeys(method.tab for method in METHODS.values()))
CHECK, TREE = f"Ctrl+{len(TABS)}", f"Ctrl+{TABS.index('Tree') + 1}"
BUTTON = QMessageBox.StandardButton


@pytest.fixture
def check(app):
    return app.press(CHECK).settle()


def actions(app):
    return [(each.row, each.action, each.value) for each in app.session.experiment.source.decisions]


def test_one_key_decides_and_the_list_holds_still(check):
    found = check.trace.check
    assert check.caption.startswith("Row 18: sepal length (cm) is 51;")
    check.press("S", "K", "D", "T")
    QTest.keyClicks(check.control("Right value"), "vir")
    check.press("Return")
    expected = [(18, "set", 5.1), (65, "keep", None), (130, "drop", None), (7, "set", "virginica")]
    assert actions(check) == expected
    assert not check.session.fitter.busy
    assert (check.trace.check is found, check.player.step, check.player.last) == (True, 5, 7)
    check.press("Ctrl+Z", "Ctrl+Z")
    assert (actions(check), check.player.step) == (expected[:2], 3)
    check.click("Redo").press("Left")
    assert check.caption.endswith("You dropped the row.")
    check.click("Accept all")
    assert check.caption.endswith("Decisions: 5 corrected, 1 dropped and 1 kept.")
    split = check.press(TREE).settle().trace.split
    assert (split.index_of(130), split.X[split.index_of(18), 0]) == (None, 5.1)
    assert "corrected table (6 rows changed or dropped)" in check.caption
    assert len(actions(check.press("D", "Ctrl+Z"))) == 7


def test_a_bad_value_is_refused_and_a_click_on_a_line_goes_to_it(check):
    check.type("Right value", "5..1")
    assert (actions(check), "not a number" in str(check.messages)) == ([], True)
    check.type("Right value", "4.9")
    assert actions(check) == [(18, "set", 4.9)]
    texts = check.settle().panel("suspects").ax.texts
    line = next(each for each in texts if each.get_text().startswith("7: versicolor"))
    QTest.mouseClick(check.canvas, LEFT, pos=check.place("suspects", 20, line.get_position()[1]))
    assert check.player.step == 4
    check.press("Ctrl+G").settle()
    QTest.keyClicks(QApplication.focusWidget(), "130")
    assert check.press("Return").caption.startswith("Row 130:")


def test_decisions_are_not_lost_unasked(check, answers, tmp_path):
    check.press("S")
    for leave in (
        check.shell.close,
        lambda: check.choose("Data", "wine"),
        lambda: check.press("Ctrl+N"),
    ):
        answers.append(BUTTON.Cancel)
        leave()
        assert (answers, actions(check.settle())) == ([], [(18, "set", 5.1)])
    answers += [BUTTON.Save, saved := tmp_path / "work.guiapp"]
    assert actions(check.choose("Data", "wine").settle().settle()) == []
    check.bench.documents.open_path(saved)
    assert actions(check.settle()) == [(18, "set", 5.1)]
    assert check.shell.close()


def test_other_columns_keep_the_decisions(launch, tmp_path):
    guiapp.run("check").corrected().to_csv(path := tmp_path / "iris.csv", index=False)
    app = launch(data=str(path)).settle().press(CHECK).settle().press("D").click("Columns")
    app.dialog().accept()
    assert actions(app.settle()) == [(18, "drop", None)]
    assert app.session.experiment.preparation.fill is not True


def test_save_table_writes_the_corrected_rows(check, answers, tmp_path):
    answers.append(path := tmp_path / "fixed.csv")
    check.press("A").click("Save table").settle()
    assert pd.read_csv(path).iloc[:, :4].values.tolist() == guiapp.load("iris").X.tolist()


def test_a_fit_can_be_cancelled(app):
    app.press(CHECK).bench.fitting.cancel_button.click()
    assert (app.settle().session.picture, "Cancelled" in str(app.messages)) == (None, True)


def test_predicting_a_new_table_counts_its_gaps(launch, answers, tmp_path):
    app, iris = launch(data="iris").settle(), guiapp.load("iris")
    new = pd.DataFrame(iris.X[[0, 1, 140]], columns=list(iris.features))
    new.iloc[1, 0] = None
    new.to_csv(path := tmp_path / "new.csv", index=False)
    answers += [path, out := tmp_path / "out.csv"]
    next(each for each in app.shell.findChildren(QAction) if "Predict" in each.text()).trigger()
    dialog = app.settle().dialog()
    assert "2 setosa and 1 virginica. 1 gap in “sepal length (cm)”" in dialog.message.text()
    dialog.save.click()
    app.settle().settle()
    assert pd.read_csv(out)["prediction"].tolist() == ["setosa", "setosa", "virginica"]


def test_unticking_standardize_brings_whitening_back(launch):
    app = launch(data="iris").settle()
    for is_whitened in False, True:
        assert app.click("Standardize").settle().control("Whiten").isChecked() == is_whitened


def test_a_class_can_decide_while_presenting(check):
    check.press("F11").settle().activate()
    check.press("K").click("Drop")
    assert [action for _, action, _ in actions(check)] == ["keep", "drop"]
