"""The window asks before it costs the user a file."""

import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from guiapp.experiment.saved import read_saved
from guiapp.ui import exporter
from tests.ui.driver import wait_until

BUTTON = QMessageBox.StandardButton
ROWS = "All rows with results, as CSV"


def export_rows(app, answers, *said):
    answers += said
    app.press("Ctrl+E").dialog()
    app.choose("Format", ROWS).click("Save")
    wait_until(lambda: not answers)


def test_a_table_that_guiapp_did_not_write_is_replaced_only_on_a_yes(app, answers, tmp_path):
    (path := tmp_path / "mine.csv").write_text("x,class\n1,a\n")
    export_rows(app, answers, path, BUTTON.No)
    app.settle()
    assert path.read_text() == "x,class\n1,a\n"
    export_rows(app, answers, path, BUTTON.Yes)
    app.settle().type("Samples", 50).settle()
    export_rows(app, answers, path)
    app.settle()
    assert len(path.read_bytes().splitlines()) == 51


def test_save_asks_if_another_window_has_saved_since(launch, answers, tmp_path):
    answers.append(path := tmp_path / "shared.guiapp")
    first = launch().settle().press("Ctrl+S").settle().press("Ctrl+S").settle()
    launch(data=str(path)).settle().type("Sigma", 2).settle().press("Ctrl+S").settle()

    answers.append(BUTTON.Cancel)
    first.press("Ctrl+S").settle()
    assert read_saved(path).experiment.settings.sigma == 2
    answers.append(BUTTON.Yes)
    first.press("Ctrl+S").settle()
    assert read_saved(path).experiment.settings.sigma == 3

    path.write_bytes(b"newer")
    answers += BUTTON.No, (other := tmp_path / "other.guiapp")
    first.press("Ctrl+S").settle()
    assert (path.read_bytes(), other.exists()) == (b"newer", True)


@pytest.fixture
def go_on(monkeypatch):
    """Exports wait until it is set."""
    event, export = threading.Event(), exporter.export

    def held(*arguments, **options):
        event.wait(30)
        return export(*arguments, **options)

    monkeypatch.setattr(exporter, "export", held)
    yield event
    event.set()


def test_quitting_during_an_export_can_wait_for_it(app, answers, go_on, tmp_path):
    export_rows(app, answers, path := tmp_path / "rows.csv")
    answers += BUTTON.Cancel, BUTTON.Yes
    assert app.press("Ctrl+Q", "Ctrl+Q").shell.isVisible()
    go_on.set()
    wait_until(app.shell.isHidden)
    assert path.exists()


def test_or_give_it_up(app, answers, go_on, tmp_path):
    export_rows(app, answers, tmp_path / "rows.csv")
    answers.append(BUTTON.No)
    assert app.press("Ctrl+Q").shell.isHidden()
