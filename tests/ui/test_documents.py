import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from guiapp.experiment.saved import read_saved
from guiapp.export.formats import FORMATS
from guiapp.ui.file_dialogs import recent_files
from tests.ui.driver import LEFT, wait_until

BUTTON = QMessageBox.StandardButton


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    lines = [
        f"<b>{n};{random.normal(n % 2):.2f};{random.normal():.2f};{'ab'[n % 2]}" for n in range(60)
    ]
    path = tmp_path / "plants.csv"
    path.write_text("\n".join(["name;width;height;class", *lines]).replace(".", ","))
    return path


def import_with_one_enter(app):
    app.dialog()
    return app.press("Return").settle().trace.split.dataset


def test_open_save_and_reopen_the_same_with_the_table_gone(launch, answers, table, tmp_path):
    app, saved = launch().settle(), tmp_path / "lecture.guiapp"
    answers += table, saved
    assert import_with_one_enter(app.press("Ctrl+O")).features == ("width", "height")
    app.press("Ctrl+2").type("Depth", 2).settle().press("End", "Left")
    before = app.scroll(app.place("member", 0, 0), 2).picture()
    app.press("Ctrl+S").settle()
    assert recent_files() == [saved.resolve(), table.resolve()]
    app.destroy()
    table.unlink()
    assert (launch(data=str(saved)).settle().picture() == before).all()


def test_a_name_with_a_dot_still_gets_its_suffix(app, answers, tmp_path):
    answers.append(tmp_path / "sigma 2.5")
    app.press("Ctrl+S").settle()
    before = (saved := tmp_path / "sigma 2.5.guiapp").read_bytes()
    answers += tmp_path / "sigma 2.5", BUTTON.No
    app.press("Ctrl+2", "Ctrl+Shift+S").settle()
    assert saved.read_bytes() == before


def test_a_table_is_not_overwritten_by_a_painted_copy_of_it(launch, answers, table):
    app, before = launch(data=str(table)).settle(), table.read_bytes()
    stroke(app.press("Ctrl+B").settle(), "data", 0, 0).press("Ctrl+E").dialog()
    answers.append(table)
    app.choose("Format", "All rows with results, as CSV").click("Save")
    wait_until(lambda: "problem" in app.messages)
    assert table.read_bytes() == before


def test_data_that_cannot_be_fitted_does_not_keep_the_old_picture(app):
    QApplication.clipboard().setText("x,y,class\n" + "0,0,a\n1,1,a\n0,1,b\n1,0,b\n" * 5)
    app.press("Ctrl+2").type("Test size", 0).settle().press("Ctrl+V").dialog()
    assert "no better than chance" in app.press("Return").settle().messages["problem"]
    assert (app.canvas.scene, app.caption) == (None, "")


def test_other_data_does_not_inherit_a_count_of_split_features(launch):
    app = launch(data="wine", method="forest").settle().type("Split features", 9).settle()
    assert app.choose("Data", "iris").settle().trace.split.dataset.name == "iris"


@pytest.mark.parametrize("control", ["Bag this tree", "Train on these two only", "Paint"])
def test_the_old_picture_never_brings_the_old_data_back(control, launch):
    app = launch(data="iris", method="tree").settle()
    app.bench.documents.open_example("wine")
    assert app.click(control).settle().trace.split.dataset.name == "wine"


def test_bagging_a_tree_keeps_a_painting_that_is_still_being_fitted(launch):
    app = launch(method="tree").settle().press("Ctrl+B").settle()
    app.click("Outliers").click("Bag this tree").settle()
    assert app.painting.unsaved
    assert len(app.trace.split.y) == len(app.painting.sketch.y) > 500


def test_a_reopened_painting_keeps_its_file_and_its_split(launch, answers, tmp_path):
    answers.append(path := tmp_path / "painted.guiapp")
    app = launch().settle().press("Ctrl+B").settle().type("Test size", 0.2).settle()
    app.press("Ctrl+S").settle().destroy()
    app = launch(data=str(path)).settle().press("Ctrl+B").settle()
    assert (app.trace.split.test_count, app.bench.documents.path) == (140, path)


def test_saving_keeps_the_first_round_and_the_message_of_a_failed_fit(launch, answers, tmp_path):
    answers.append(path := tmp_path / "forest.guiapp")
    app = launch(method="forest").settle().press("Ctrl+S").settle()
    assert read_saved(path).experiment.step == 1
    app.type("Split features", 5).settle().press("Ctrl+S").settle()
    assert "cannot draw 5" in app.messages["problem"]


def test_gaps_are_filled_if_asked_and_the_inspector_says_so(launch, tmp_path):
    (path := tmp_path / "two.csv").write_text("p,x,q\n" + "a,1.5,c\nb,,c\na,3.5,d\nb,0.5,d\n" * 5)
    app = launch(data=str(path), fill=True).settle()
    assert app.control("Fill gaps").isChecked()
    app.destroy()
    app = launch(data=str(path), fill=True, target="p").settle().press("Ctrl+I")
    app.session.select(app.trace.split.index_of(2))
    assert app.bench.inspector.values.model().index(0, 0).data() == "x (filled)"


def test_a_zoom_does_not_outlive_its_coordinates(launch):
    app = launch(data="wine", components=True).settle()
    app.scroll(app.place("data", 0, 0), 2).type("Sigma", 2).settle()
    assert app.canvas.zoom
    assert app.click("Standardize").settle().canvas.zoom is None


def test_a_clear_table_named_at_launch_needs_no_dialog(launch, table):
    app = launch(data=str(table), features="height", seed=3).settle()
    assert (app.trace.split.dataset.features, app.trace.split.seed) == (("height",), 3)
    assert app.canvas.name_of(0).startswith(f"Row {app.trace.split.row_numbers[0]} (<b>")


def test_an_unclear_one_asks(launch, tmp_path):
    (path := tmp_path / "two.csv").write_text(
        "p,x,q\n" + "a,1.5,c\nb,2.5,c\na,3.5,d\nb,0.5,d\n" * 5
    )
    assert launch(data=str(path)).settle().dialog().isModal()


def test_a_guessed_encoding_is_shown_first(launch, tmp_path):
    (path := tmp_path / "old.csv").write_text("długość,class\n1,żółw\n2,gęś\n", encoding="cp1250")
    assert "is a guess" in launch(data=str(path)).settle().dialog().notes.text()


def test_paste_and_drop(app, table):
    QApplication.clipboard().setText("x\tclass\n1\ta\n2\ta\n8\tb\n9\tb\n")
    assert import_with_one_enter(app.press("Ctrl+V")).X.ravel().tolist() == [1, 2, 8, 9]
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(table)])
    details = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
    assert app.bench.acceptDrops()
    app.bench.dropEvent(QDropEvent(QPointF(500, 300), *details))
    assert len(import_with_one_enter(app).y) == 60


def test_a_failed_open_leaves_the_work_untouched(app, answers, tmp_path):
    (path := tmp_path / "broken.guiapp").write_bytes(b"PK")
    before = app.trace
    answers.append(path)
    assert "damaged" in app.press("Ctrl+O").settle().messages["problem"]
    assert app.trace is before


def test_export_writes_the_current_step_at_a_remembered_size(app, answers, tmp_path):
    answers.append(path := tmp_path / "figure.png")
    app.press("Left", "Ctrl+E").dialog()
    app.choose("Panel", "pruning").type("Width", 900, "Tab").type("Height", 700)
    wait_until(lambda: "done" in app.bench.messages.toast.messages)
    with Image.open(path) as image:
        assert image.size == (900, 700)
    app.press("Ctrl+Shift+C").settle()
    assert QApplication.clipboard().image().size().toTuple() == (900, 700)


def test_a_bad_size_keeps_the_export_dialog_open(app):
    dialog = app.press("Ctrl+E").dialog()
    app.type("Width", 5)
    assert dialog.isVisible()
    assert "from 200 to 8,000" in dialog.message.text()
    app.choose("Format", "Python script").settle()
    assert "OptimizedNearestCentroid" in dialog.text.toPlainText()


def test_the_window_works_during_an_export_and_a_cancel_writes_nothing(app, answers, tmp_path):
    (folder := tmp_path / "out").mkdir()
    answers.append(folder / "film.gif")
    app.press("Ctrl+2").type("Rounds", 2000).settle().press("Ctrl+E").dialog()
    app.choose("Format", "Animation as GIF").click("Save")
    wait_until(app.bench.exporter.activity.isVisible)
    assert app.press("Right").player.step == 2
    refusals = []
    app.bench.exporter.failed.connect(refusals.append)
    app.bench.exporter.save(app.stage.job(), FORMATS["png"])
    assert "An export is running" in str(*refusals)
    app.click("Cancel")
    wait_until(lambda: not any(folder.iterdir()))
    assert not app.bench.exporter.activity.isVisible()


def stroke(app, panel, x, y):
    return app.drag(*(app.place(panel, x + n / 4, y) for n in range(8))).settle()


def test_painting_on_a_blank_canvas(app):
    app.press("Ctrl+N").settle()
    spot = app.place("canvas", 2, 2)
    stroke(app, "canvas", 2, 2)
    assert app.session.picture is None
    stroke(app.choose("Class", "B"), "canvas", 6, 8)
    assert app.place("data", 2, 2) == spot
    np.testing.assert_allclose(app.trace.centroids[0], [[2.9, 2], [6.9, 8]], atol=0.4)

    painted = app.painting.sketch
    app.click("Relabel").drag(spot).settle()
    assert app.painting.sketch.y.sum() > painted.y.sum()
    app.click("Erase").drag(spot).settle()
    assert len(app.trace.split.y) < len(painted.y)
    assert app.press("Ctrl+Z", "Ctrl+Z").painting.sketch is painted
    assert len(app.press("Ctrl+Shift+Z", "Ctrl+Z").settle().trace.split.y) == len(painted.y)
    assert (app.click("Label noise").painting.sketch.y != painted.y).sum() == round(
        len(painted.y) / 20
    )
    assert len(app.click("Outliers").painting.sketch.y) == len(painted.y) + 2
    stroke(app.click("New class").settle(), "data", 1, 8)
    assert app.trace.split.dataset.classes == ("A", "B", "C")


def test_a_painted_class_keeps_its_colour_when_another_is_erased(app, answers, launch, tmp_path):
    stroke(app.press("Ctrl+N").settle(), "canvas", 1, 1)
    stroke(app.choose("Class", "B"), "canvas", 6, 8)
    stroke(app.click("New class").settle(), "data", 1, 8)
    marks = [app.canvas.theme.mark(code) for code in (1, 2)]
    for y in 0.4, 1, 1.6:
        app.click("Erase").drag(*(app.place("data", x / 4, y) for x in range(1, 16))).settle()
    assert app.trace.split.dataset.classes == ("B", "C")
    answers.append(path := tmp_path / "painted.guiapp")
    app.press("Ctrl+S").settle().destroy()
    app = launch(data=str(path)).settle().press("Ctrl+B").settle()
    for theme in app.canvas.theme, app.stage.job().theme:
        assert [theme.mark(code) for code in (0, 1)] == marks


@pytest.mark.parametrize("strokes", [0, 1])
def test_a_painting_that_no_model_fits_opens_in_the_painter(strokes, launch, answers, tmp_path):
    app = launch().settle().press("Ctrl+N").settle().choose("Class", "B")
    for _ in range(strokes):
        stroke(app, "canvas", 1, 1)
    answers.append(path := tmp_path / "begun.guiapp")
    before = app.press("Ctrl+S").settle().picture()
    app.destroy()
    again = launch(data=str(path)).settle()
    assert (again.picture() == before).all()
    assert (again.messages, again.bench.painter.tools_out) == ({}, True)


def test_sprinkled_outliers_are_pruned_even_from_small_classes(app):
    stroke(app.press("Ctrl+N").settle(), "canvas", 1, 1)
    stroke(app.choose("Class", "B"), "canvas", 6, 8)
    assert np.flatnonzero(app.click("Outliers").settle().trace.removed_in).tolist() == [
        len(app.trace.split.y) - n for n in (2, 1)
    ]


def test_the_model_follows_a_dragged_point_until_it_is_pruned(app):
    app.press("Ctrl+B").settle().click("Move")
    split = app.trace.split
    row = int(np.argmax((split.y == 0) * -split.X[:, 1]))
    centroids, pruned = [], []

    def watch():
        app.settle()
        centroids.append(app.trace.centroids[-1, 0, 0])
        pruned.append(bool(app.trace.removed_in[row]))

    x, y = split.X[row]
    app.drag(*(app.place("pruning", x - shift, y) for shift in np.linspace(0, 4, 9)), pause=watch)
    assert (pruned[0], pruned[-1]) == (False, True)
    snap = pruned.index(True)
    assert centroids[0] > centroids[snap - 1] < centroids[snap]
    app.press("Ctrl+Z").settle()
    np.testing.assert_array_equal(app.trace.split.X, split.X)


def test_painted_data_is_not_lost_unasked(app, answers, tmp_path):
    stroke(app.press("Ctrl+B").settle(), "data", 0, 0)
    answers += BUTTON.Cancel, BUTTON.Cancel, BUTTON.Save, None
    app.choose("Data", "iris").press("Ctrl+Q", "Ctrl+Q").settle()
    assert app.shell.isVisible()
    assert app.control("Data").currentText() == "painted data"
    answers += BUTTON.Save, tmp_path / "painted.guiapp"
    app.press("Ctrl+Q")
    wait_until(app.shell.isHidden)
    assert (tmp_path / "painted.guiapp").exists()
