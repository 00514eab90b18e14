"""A seeded monkey on the real window. GUIAPP_ACTIONS sets how long each seed goes on."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMessageBox, QWidget

from guiapp.experiment.pinning import run_pin
from guiapp.experiment.running import run
from guiapp.export.scenes import make_scene, prepare_pin
from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment
from guiapp.figures.sheet import Sheet
from guiapp.setting import REMARK, items
from guiapp.ui import file_dialogs
from guiapp.ui.forms import Form
from tests.ui.driver import wait_until

ACTIONS = int(os.environ.get("GUIAPP_ACTIONS", "200"))
KEYS = [
    *["Ctrl+D", "Ctrl+D", "Ctrl+L", "Ctrl+R", "PgDown", "PgDown", "PgUp", "F5"],
    *["Space", "Right", "Right", "Left", "Home", "End", "Esc", "Tab", "F11", "Ctrl+I", "Ctrl+F"],
    *["Ctrl+1", "Ctrl+1", "Ctrl+2", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+=", "Ctrl+-", "Ctrl+0"],
    *["Ctrl+B", "Ctrl+N", "Ctrl+Z", "Ctrl+Y", "Ctrl+S", "Ctrl+Shift+C", "E", "H", "R", "W", "2"],
    *["Ctrl+K", "Ctrl+Shift+K", "Ctrl+5", "Ctrl+5"],
    *["Ctrl+6", "Ctrl+6", "K", "D", "S", "A"],
]
TYPED = {
    "Right value": ["3", "-1e9", "1", "setosa", "x"],
    "Title": ["", "<b>A</b>"],
    "Note": ["Look & see"],
    "From step": [0, 2],
    "To step": [1, 30],
    "Samples": [10, 60, 400, 5000, "x"],
    "Noise": [0, 0.3, 1],
    "Test size": [0, 0.05, 0.3, 0.9, 7],
    "Seed": [0, 1, 2],
    "Sigma": [0.1, 1, 2, 3, ""],
    "Rounds": [1, 5, 40],
    "Members": [1, 4, 15],
    "Depth": [1, 3, "full"],
    "Learning rate": [0.01, 1, 100],
    "Subsample": [0.01, 0.5, 1],
    "Pruning alpha": [0, 0.01, 1],
    "Split features": [1, 3, "sqrt"],
    "Folds": [2, 3],
    "Values": ["1", "1, 2", "0.5, 1", "x"],
    "Splits": [1, 2],
    "Voter error": [0, 0.5, 1],
}
BUTTONS = [
    *["Slides", "Add this view", "Replace with this view", "Up", "Down", "Delete", "Undo", "Redo"],
    *["Keep", "Drop", "Replace", "Accept all", "Save table"],
    *["Slide list", "Back to the slide", "Go on", "Go back"],
    *["Standardize", "Show test rows", "Prune outliers", "Principal components", "Suggest axes"],
    *["Train on these two only", "Bag this tree", "Bag pruned trees too", "Step", "Sigma slider"],
    *["Brush", "Move", "Erase", "Relabel", "New class", "Label noise", "Outliers", "Clear", "Done"],
    *["Cancel", "Close", "Use this value"],
    *["Pin", "Pinned map", "Sidebar"],
]
LISTS = [
    "Data",
    "Method",
    "Model",
    "Setting",
    "Rule",
    "Metric",
    "Voting",
    "Tree of",
    "Splits",
    "Lower row",
    "Scored on",
    "Steps",
    "X axis",
    "Class",
    "Speed",
]


class Monkey:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)

    def act(self):
        actions = [self.key] * 5 + [self.type, self.choose, self.click, self.drag] * 3
        self.random.choice(
            [*actions, self.tick, self.scroll, self.resize, self.theme, self.export, self.wait]
        )()
        QApplication.processEvents()

    def visible(self, names):
        widgets = self.app.shell.findChildren(QWidget)
        shown = {each.accessibleName() for each in widgets if each.isVisible()}
        return self.random.sample(found := sorted(shown & set(names)), min(len(found), 1))

    def spot(self):
        size = self.app.canvas.size()
        return QPoint(self.random.randint(1, size.width()), self.random.randint(1, size.height()))

    def key(self):
        self.app.press(self.random.choice(KEYS))

    def type(self):
        for name in self.visible(TYPED):
            self.app.press("Ctrl+F").type(name, self.random.choice(TYPED[name]))

    def choose(self):
        for name in self.visible(LISTS):
            # One name may be a list in one tab and a number in another.
            if isinstance(box := self.app.control(name), QComboBox):
                self.app.choose(name, box.itemText(self.random.randrange(box.count())))

    def tick(self):
        for name in self.visible(["Add", "Hide"]):
            labels = self.app.session.experiment.record.offers(self.app.session.experiment.methods)
            # A click on the remark would leave the menu open.
            entries = [label for item, label in labels[name.lower()].items() if item != REMARK]
            self.app.tick(name, self.random.choice(entries))

    def click(self):
        for name in self.visible(BUTTONS):
            self.app.click(name)

    def drag(self):
        button = self.random.choice([Qt.MouseButton.LeftButton] * 4 + [Qt.MouseButton.RightButton])
        spots = [self.spot() for _ in range(self.random.choice([1, 1, 6]))]
        QTest.mouseMove(self.app.canvas, spots[0])
        self.app.drag(*spots, button=button, pause=QApplication.processEvents)

    def scroll(self):
        self.app.scroll(self.spot(), self.random.randint(-9, 20))

    def resize(self):
        self.app.shell.resize(self.random.randint(700, 1500), self.random.randint(400, 900))

    def theme(self):
        self.app.bench.appearance.choose_scheme(self.random.choice(["light", "dark"]))

    def export(self):
        if dialog := self.app.press("Ctrl+E") and QApplication.activeModalWidget():
            kinds = dialog.findChild(QComboBox)
            kinds.setCurrentIndex(self.random.randrange(kinds.count()))
            if dialog.form.controls["steps"].isVisible():
                self.app.type("Steps", self.random.choice(["0,1", "all", "9999", "x"]), end="Tab")
            for name in self.visible(["Caption and numbers"]):
                self.app.click(name)
            for name in self.visible(["Paper"]):
                self.app.choose(name, self.random.choice(["auto", "a4", "letter"]))
            self.random.choice([dialog.save.click, dialog.copy.click, dialog.reject])()
            dialog.reject()

    def wait(self):
        wait_until(lambda: not self.app.session.fitter.busy)


def check_at_rest(app):
    """The forms show the experiment, and the picture is that of a fresh run of it."""
    app.bench.exporter.activity.cancel()
    app.player.go(app.player.step)
    app.session.fitter.follow(app.session.experiment)  # its fit may have been cancelled
    app.canvas.setFocus()
    # Qt lays out one level of nested widgets in each turn of its loop.
    for _ in range(8):
        experiment = app.settle().session.experiment
    preparation, settings = experiment.recipe.preparation, experiment.recipe.settings
    for form in [*app.bench.sidebar.findChildren(Form), *app.bench.strip.findChildren(Form)]:
        for name, value in (vars(preparation) | vars(settings)).items():
            if (control := form.controls.get(name)) and control.isVisible():
                spec = (preparation.specs() | settings.specs())[name]
                text = getattr(control, "currentText", None) or control.text
                if spec.is_switch:
                    assert control.isChecked() == bool(value)
                elif spec.several:
                    assert control.ticked == items(value)
                else:
                    assert form.value_of(name, text()) == value
    try:
        trace = run(experiment)
    except ValueError:
        return
    assert trace.to_json() == app.trace.to_json()
    plane, sheet = experiment.plane(trace.split), app.canvas.sheet
    if app.bench.painter.tools_out:
        sketch = app.painting.sketch
        np.testing.assert_array_equal(trace.split.dataset.X, sketch.points)
        plane = replace(plane, extent=sketch.extent, aspect=sketch.aspect)
    theme = app.bench.appearance.theme.placing(experiment.source.colour_places(trace.split.dataset))
    pinned = prepare_pin(experiment, run_pin(experiment))
    scene = make_scene(experiment, trace, plane, theme, pinned)
    assert app.caption == scene.caption(app.player.step)
    if experiment.method != "compare":  # its table has the fit times
        fresh = Sheet()
        fresh.arrange(scene, sheet.page, app.canvas.zoom)
        moment = Moment(
            app.player.step, selected=app.session.selected_index, pointed=app.canvas.moment.pointed
        )
        assert (app.picture() == Blitter(fresh).render(moment)).all()


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions(app, seed, monkeypatch, tmp_path):
    monkey = Monkey(app, seed)
    button = QMessageBox.StandardButton
    monkeypatch.setattr(
        QMessageBox,
        "question",
        lambda *_: monkey.random.choice([button.Discard, button.Save, button.Cancel]),
    )
    monkeypatch.setattr(
        file_dialogs, "choose_to_write", lambda _, __, ___, end: tmp_path / f"a{end}"
    )
    app.press("Ctrl+4").type("Members", 6).press("Ctrl+1")
    for number in range(1, ACTIONS + 1):
        monkey.act()
        if number % 25 == 0:
            check_at_rest(app)
    app.press("Ctrl+4")  # it is closed in the middle of this fit
