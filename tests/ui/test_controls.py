import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QScrollBar,
    QWidget,
)

from guiapp.figures.theme import DARK
from tests.helpers import traced
from tests.ui.driver import LEFT


def test_a_setting_recomputes_and_keeps_the_step_and_the_zoom(app):
    app.scroll(app.place("data", 1, -1), 3)
    zoom = app.canvas.zoom
    app.type("Sigma", 2).choose("Rule", "box").click("Standardize").settle()
    assert app.trace.results() == traced("prune", sigma=2.0, rule="box", standardize=True).results()
    assert app.player.step == app.trace.last_step > 3
    app.press("Home", "Right").type("Sigma", 2.2).settle()
    assert (app.player.step, app.canvas.zoom) == (1, zoom)


def test_the_slider_and_the_number_agree(app):
    app.click("Sigma slider").settle()
    assert float(app.control("Sigma").text()) == app.trace.settings.sigma < 1


@pytest.mark.parametrize("text", ["-1", "many", "nan"])
def test_a_bad_value_gets_its_reason_and_the_picture_stays(app, text):
    app.type("Sigma", text).settle()
    assert "Sigma must be a number from 0.1 to 10" in app.messages["problem"]
    assert (app.control("Sigma").text(), app.trace.settings.sigma) == ("3", 3)
    assert "problem" not in app.type("Sigma", 2).messages


def test_a_fit_that_fails_keeps_the_last_good_picture(app):
    app.press("Ctrl+2").choose("Method", "Random forest").type("Members", 3).settle()
    good = app.trace
    app.type("Split features", 9).settle()
    assert "the data has 2" in app.messages["problem"]
    assert app.trace is good


def test_an_unexpected_error_offers_its_details(app, monkeypatch, surprises):
    monkeypatch.setattr("guiapp.methods.centroid.trace.run", lambda *_: 1 / 0)
    app.type("Sigma", 2).settle().click("Copy details")
    assert "Traceback" in QApplication.clipboard().text()
    assert isinstance(surprises.pop(), ZeroDivisionError)
    assert "0.924" in app.caption


def test_maps_zoom_and_pan_together(app):
    home, spot = app.panel("data").view, app.place("initial", 1, -1)
    app.scroll(spot, 4)
    assert (app.place("initial", 1, -1) - spot).manhattanLength() < 8
    app.drag(spot, spot + QPoint(20, 0), spot + QPoint(40, 10))
    assert (app.place("initial", 1, -1) - spot - QPoint(40, 10)).manhattanLength() < 10
    np.testing.assert_allclose(app.panel("pruning").view, app.panel("data").view, atol=0.03)
    assert app.panel("data").view.width < home.width / 2
    QTest.mouseDClick(app.canvas, LEFT, pos=spot)
    assert app.panel("data").view == home


def test_changing_the_axes_refits_nothing_until_asked(launch):
    app = launch(data="iris").settle()
    trace = app.trace
    app.choose("X axis", "sepal length (cm)").settle().choose("Y axis", "sepal width (cm)").settle()
    assert (app.session.picture.plane.features, app.trace) == ((0, 1), trace)
    assert app.click("Principal components").settle().session.picture.plane.features == ()
    assert 3 in app.click("Suggest axes").settle().session.picture.plane.features
    names = app.session.picture.plane.names
    app.click("Train on these two only").settle()
    assert app.session.picture.plane.is_exact
    assert app.trace.split.dataset.features == names
    assert len(app.click("Train on these two only").settle().trace.split.dataset.features) == 4


def test_the_advice_to_whiten_is_one_click(launch):
    app = launch(data="wine").settle().click("Whiten").settle()
    assert "proline" in app.messages["advice"]
    QTest.mouseClick(app.control("Whiten", app.bench.messages.banner), LEFT)
    assert app.settle().trace.settings.whiten
    assert "advice" not in app.messages


def test_one_click_bags_the_pruned_tree(app):
    tree = app.press("Ctrl+3").settle().trace
    app.click("Bag this tree").settle()
    assert (app.session.experiment.method, app.trace.split.dataset.name) == ("bag", "moons")
    assert (
        len(tree.path.leaves(app.trace.model.ccp_alpha)) == tree.curves["leaves"][tree.chosen_step]
    )


def test_a_click_selects_a_row_in_every_tab_and_the_table_follows(launch):
    app = launch(data="noisy-blobs").settle()
    inspector, split = app.bench.inspector, app.trace.split
    position = int(np.argmax(app.trace.removed_in == 3))
    app.drag(app.place("pruning", *split.X[position])).settle()
    assert inspector.heading.text().startswith(f"Row {split.row_numbers[position]}: class 0")
    assert inspector.words.text().startswith("Removed in pass 3")
    assert inspector.suspects.currentIndex().data() == str(split.row_numbers[position])
    assert app.press("Left").bench.inspector.words.text().startswith("Pass 3 will remove it")

    app.press("Ctrl+2").settle()
    assert app.canvas.moment.selected == position
    assert inspector.words.text().startswith("Round 1 gets it right")

    table, header = inspector.suspects, inspector.suspects.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(20, 5))
    rows = [int(table.model().index(line, 0).data()) for line in range(100)]
    assert rows == sorted(rows)
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(2, 0)).center()
    )
    assert split.row_numbers[app.canvas.moment.selected] == rows[2]


def test_a_selection_does_not_carry_over_to_other_data(app):
    app.drag(app.place("data", *app.trace.split.X[0])).settle()
    assert app.canvas.moment.selected is not None
    assert app.press("Ctrl+2").settle().canvas.moment.selected is None


def test_the_caption_is_on_screen_from_the_start_and_follows_the_window(app):
    caption = app.stage.caption
    for change in (lambda: None, lambda: app.shell.resize(1000, 700), lambda: app.press("F11")):
        change()
        assert np.ptp(app.settle().picture(caption)[..., :3]) > 150
        assert caption.label.size() == caption.size()


def test_presenting_keeps_the_keys_and_enlarges_the_type(app):
    size = app.stage.caption.font().pixelSize()
    app.press("F11", "PgUp")
    assert (app.player.step, app.bench.sidebar.isVisible()) == (2, False)
    assert app.stage.caption.font().pixelSize() > size
    assert app.press("Esc").bench.sidebar.isVisible()


def test_text_size_and_theme_reach_widgets_and_plots_and_are_remembered(launch):
    app = launch().settle()
    before = app.canvas.scale, app.bench.sidebar.font().pointSizeF()
    app.press("Ctrl+=").settle()
    assert np.greater((app.canvas.scale, app.bench.sidebar.font().pointSizeF()), before).all()
    app.bench.appearance.choose_scheme("dark")
    app.destroy()
    again = launch().settle()
    assert again.canvas.theme.placing(()) == DARK
    assert again.picture()[0, 0, :3].max() < 50
    assert again.shell.palette().window().color().lightness() < 60


def test_messages_and_controls_follow_a_change_of_text_size_and_theme(launch):
    app = launch(data="wine", standardize=False).settle()
    label, control = app.bench.messages.banner.findChild(QLabel), app.control("Sigma")
    height, place = label.fontMetrics().height(), control.geometry()
    app.press("Ctrl+=", "Ctrl+=", "Ctrl+=").bench.appearance.choose_scheme("dark")
    app.settle()
    assert label.fontMetrics().height() > height
    assert label.palette().windowText().color().lightness() > 200
    app.press("Ctrl+0").settle()
    assert control.geometry() == place


def test_help_explains_the_current_method_and_lists_the_keys(app):
    text = app.press("Ctrl+2", "F1").dialog().page.toPlainText()
    assert "exp(α)" in text
    assert "Ctrl+E" in text


def test_every_control_is_named_explained_and_reachable(app):
    kinds = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox
    controls = [
        each
        for each in app.bench.findChildren(QWidget)
        if isinstance(each, kinds) and not isinstance(each, QScrollBar)
        if each.metaObject().className() != "QTableCornerButton"
        if not each.objectName().startswith("Scroll")
    ]
    assert len(controls) > 60
    for each in controls:
        assert each.accessibleName() and each.toolTip(), each  # noqa: PT018
        assert each.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_the_window_fits_a_small_projector(app):
    app.press("Ctrl+B", "Ctrl+I").settle()
    least = app.shell.minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 690


def test_gradient_boosting_offers_each_classs_tree(app):
    app.press("Ctrl+2").choose("Method", "Gradient boosting").type("Rounds", 3).settle()
    shown = [box for box in app.bench.sidebar.findChildren(QComboBox) if box.isVisible()]
    assert "Tree of" not in [box.accessibleName() for box in shown]
    app.choose("Data", "iris").settle()
    assert "y − p of setosa" in app.caption
    trace = app.trace
    app.choose("Tree of", "virginica").settle()
    assert "y − p of virginica" in app.caption
    assert app.trace is trace
    app.choose("Data", "spiral").settle()
    assert app.control("Tree of").currentText() == "0"
