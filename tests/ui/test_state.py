"""The window's state is one value: whatever is on screen can be kept and brought back."""

from PySide6.QtWidgets import QMessageBox

from guiapp.ui.jobs import Lane


def on_screen(app):
    for _ in range(8):  # Qt lays out one level of nested widgets in each turn of its loop
        app.settle()
    bench = app.bench
    return {
        "picture": app.picture().tobytes(),
        "caption": app.caption,
        "counter": bench.transport.counter.text(),
        "tab": bench.tabs.currentIndex(),
        "data": bench.sidebar.data.currentText(),
        "row": bench.inspector.heading.text(),
        "parts": [each.isVisible() for each in (bench.inspector, bench.paint_bar, bench.sidebar)],
    }


def test_a_snapshot_restores_the_data_tab_step_zoom_and_selection(launch):
    app = launch(data="moons").settle().press("Ctrl+2").type("Depth", 2).settle()
    app.press("End", "Left").drag(app.place("member", *app.trace.split.X[0])).settle()
    app.scroll(app.place("member", 0, 0), 2)
    snapshot, before = app.session.state, on_screen(app)
    assert before["row"].startswith("Row ")

    app.press("Home", "Ctrl+F", "Ctrl+I", "Ctrl+1").choose("Data", "iris").press("F11")
    assert not on_screen(app).items() & before.items()
    app.session.restore(snapshot)
    assert on_screen(app) == before


def test_a_snapshot_restores_a_painting_with_its_tool_and_its_undo(app, answers):
    app.press("Ctrl+B").settle().click("Outliers").click("Erase")
    snapshot, before = app.session.state, on_screen(app)
    answers.append(QMessageBox.StandardButton.Discard)
    app.click("Move").choose("Data", "iris").settle()
    app.session.restore(snapshot)
    assert on_screen(app) == before
    assert app.control("Erase").isChecked()
    assert len(app.press("Ctrl+Z").settle().trace.split.y) == 700


def test_restoring_another_step_stops_playing_and_fits_nothing(app):
    snapshot = app.press("Ctrl+2").settle().press("End", "Left").session.state
    app.press("Home", "Space").session.restore(snapshot)
    assert (app.player.moment.step, app.player.playing) == (99, False)
    assert not any(lane.busy for lane in app.shell.findChildren(Lane))
