"""Finding a row, and why it has its score."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyleOptionViewItem
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from guiapp import TracedGradientBoosting
from guiapp.ui.column_table import ColumnTable
from tests.helpers import traced
from tests.ui.driver import LEFT


@pytest.fixture
def people(launch, tmp_path):
    names = ["Ann", "Joanna", "Gap", "Hanna (B)", *(f"Other {chr(65 + n)}" for n in range(26))]
    lines = [f"{name},{n % 7}.5,{n % 3},{'ab'[n % 2]}" for n, name in enumerate(names)]
    lines[2] = "Gap,,1,a"
    (path := tmp_path / "people.csv").write_text("\n".join(["name,x,y,class", *lines]))
    return launch(data=str(path), fill=False).settle()


def find(app, text):
    QTest.keyClicks(app.press("Ctrl+G").control("Find a row"), text)
    return app.press("Return").settle().bench.inspector


@pytest.mark.parametrize(("text", "row"), [("2", 2), ("ann", 1), ("A (b", 4), (" 30 ", 30)])
def test_a_row_is_found_by_number_or_label_and_the_keys_play_again(people, text, row):
    assert find(people, text).heading.text().startswith(f"Row {row} ")
    assert people.stage.has_focus


def test_enter_goes_through_several_matches(people):
    inspector = find(people, "anna")
    assert inspector.finder.outcome.text().startswith("1 of 2")
    headings = [people.press("Return").bench.inspector.heading.text()[:5] for _ in range(2)]
    assert headings == ["Row 4", "Row 2"]


@pytest.mark.parametrize(
    ("text", "said"), [("3", "was dropped"), ("gap", "was dropped"), ("31", "No row"), ("0", "No")]
)
def test_a_row_that_is_not_there_is_explained(people, text, said):
    assert said in find(people, text).finder.outcome.text()
    assert people.session.selected_index is None


def test_the_reasons_on_screen_add_up_and_follow_the_step(launch):
    app = launch(data="iris", method="forest").settle().type("Members", 5).settle().press("End")
    page, bar = find(app, "71").reasons, app.control("Row details").tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(2).center())
    app.settle()
    model = page.table.model()
    parts = [float(model.index(line, 1).data().replace("−", "-")) for line in range(4)]
    words = page.total.text().split()
    score = app.trace.model.predict_proba(app.trace.split.X[[app.session.selected_index]]).max()
    assert float(words[-1]) == pytest.approx(score, abs=0.0005)
    assert float(words[1]) + sum(parts) == pytest.approx(score, abs=0.0025)
    assert list(map(abs, parts)) == sorted(map(abs, parts), reverse=True)
    app.press("Home").settle()
    assert (model.rowCount(), page.total.text()) == (0, "")


@pytest.mark.parametrize("method", ["forest", "tree"])
def test_the_reasons_sum_to_scikit_learns_probability(method):
    trace = traced(method, "wine")
    split, step = trace.split, 7 if method == "forest" else 2
    if method == "forest":
        reference = RandomForestClassifier(step, max_depth=6, random_state=split.seed)
    else:
        reference = DecisionTreeClassifier(ccp_alpha=trace.alpha(step), random_state=split.seed)
    reference.fit(split.X[split.train], split.y[split.train])
    totals = [trace.reasons(index, step).total for index in range(0, 178, 9)]
    np.testing.assert_allclose(totals, reference.predict_proba(split.X[::9]).max(axis=1))


@pytest.mark.parametrize("data", ["wine", "moons"])
def test_gradient_boostings_reasons_sum_to_the_log_odds_of_the_two_best_classes(data):
    trace = traced("boost", data, rounds=4)
    model = TracedGradientBoosting(4).fit(trace.split.X, trace.split.y)
    *_, second, best = np.sort(model.predict_proba(trace.split.X[[3]])[0])
    assert replace(trace, model=model).reasons(3, 4).total == pytest.approx(np.log(best / second))


def test_the_centroids_reasons_share_out_the_distance():
    trace = traced("prune", "noisy-blobs")
    offset = trace.split.X[5] - trace.centroids[2, trace.split.y[5]]
    np.testing.assert_allclose(trace.reasons(5, 2).parts, offset**2 / np.hypot(*offset))


@pytest.mark.parametrize("width", [None, 30, 22])
def test_a_number_is_rounded_and_never_cut(qtbot, width):
    qtbot.addWidget(table := ColumnTable("Values", "Values."))
    values = np.array([0.5, 0.99940001, 2.0])
    table.show_columns({"feature": ["a", "b", "c"], "value": values}, "{:.12g}".format)
    if width:
        table.setColumnWidth(1, width)
    index, option = table.model().index(1, 1), QStyleOptionViewItem()
    option.initFrom(table)
    option.rect = table.visualRect(index)
    table.itemDelegate().initStyleOption(option, index)
    assert table.fontMetrics().horizontalAdvance(option.text) <= table.columnWidth(1) - 6
    assert option.text == ("1" if width else "0.99940001")


@pytest.mark.parametrize("method", ["prune", "boost", "gradient", "bag"])
def test_hiding_what_comes_next_holds_for_the_inspector_too(launch, method):
    app = launch(data="noisy-blobs").settle()
    app.session.change(method=method)
    if method != "prune":
        app.session.change(rounds=5)
    inspector = find(app.settle(), "1")
    history, suspects = inspector.history.model(), inspector.suspects.model()
    whole = history.rowCount()
    app.press("H", "Home").settle()
    assert suspects.rowCount() == 0
    app.press("Right").settle()
    assert history.data(history.index(history.rowCount() - 1, 0)) == "1"
    assert history.rowCount() < whole
    assert (suspects.rowCount() > 0) == (method in ("boost", "gradient"))
    app.press("End").settle()
    assert suspects.rowCount() > 0
    assert app.press("Home", "H").settle().bench.inspector.history.model().rowCount() == whole
