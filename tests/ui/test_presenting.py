"""Enlarged panels, the strip of controls and large text, in the real window."""

import re
import threading

import numpy as np
from pypdf import PdfReader
from PySide6.QtCore import QPoint

from guiapp.experiment.saved import read_saved, save
from guiapp.ui import fitting
from tests.ui.driver import wait_until


def shown(app):
    return [slot.panel.name for slot in app.canvas.sheet.scene.slots]


def click_title(app, place):
    area = app.canvas.sheet.shown[place].title_area
    app.drag(QPoint(round(area.x0 + 30), round(app.canvas.height() - area.y0 - 8))).settle()


def test_a_click_on_its_title_enlarges_a_panel_and_another_goes_back(app):
    panels, small = shown(app), app.panel("pruning").ax.bbox.height
    click_title(app, 2)
    assert shown(app) == ["pruning"]
    assert app.panel("pruning").ax.bbox.height > 1.6 * small
    before = app.picture()
    assert (app.press("Home").picture() != before).any()
    assert app.stage.job().scene().enlarged == "pruning"
    click_title(app, 0)
    assert shown(app) == panels


def test_keys_enlarge_panels_and_the_choice_is_saved(app, tmp_path):
    assert shown(app.press("5")) == ["accuracy"]
    assert shown(app.press("E")) == ["paths"]
    save(app.session.experiment_to_save(), tmp_path / "a.guiapp")
    assert read_saved(tmp_path / "a.guiapp").experiment.view.enlarged == "paths"
    assert len(shown(app.press("Ctrl+3").settle())) == 3  # a tree has no such panel
    assert shown(app.press("Ctrl+1").settle()) == ["paths"]
    assert len(shown(app.press("Esc"))) == 6
    assert len(shown(app.type("Sigma", 2).settle())) == 6  # a typed digit is only a digit


def test_one_can_paint_in_an_enlarged_map(app):
    app.press("3", "Ctrl+B").settle()
    count = len(app.painting.sketch.y)
    app.drag(app.place("pruning", 2, 2)).settle()
    assert shown(app) == ["pruning"]
    assert len(app.painting.sketch.y) == count + 1
    np.testing.assert_allclose(app.painting.sketch.points[-1], (2, 2), atol=0.05)


def test_presenting_keeps_the_main_settings_in_one_line(app):
    strip = app.bench.strip
    app.press("F11").settle()
    app.shell.showNormal()
    app.shell.resize(1280, 720)
    assert not app.bench.sidebar.isVisible()
    app.type("Sigma", 1.5).settle()
    assert app.trace.settings.sigma == 1.5
    for number in range(1, len(app.session.state.tabs) + 1):
        app.press(f"Ctrl+{number}")
        assert strip.layout().minimumSize().width() <= 1280
        assert strip.sizeHint().height() < 45
    assert not app.press("F11").bench.strip.isVisible()


def test_the_sidebar_brings_every_other_setting_while_presenting(launch):
    app = launch(data="iris").settle().press("F11")
    app.click("Sidebar").choose("X axis", "sepal length (cm)").settle()
    assert app.session.state.presenting
    assert app.session.picture.plane.names[0] == "sepal length (cm)"
    assert not app.click("Sidebar").bench.sidebar.isVisible()
    app.click("Sidebar").press("F11", "F11")
    assert not app.bench.sidebar.isVisible()
    assert app.control("Sigma", app.bench.strip)


def test_a_slow_fit_shows_while_presenting(app, monkeypatch):
    release, run = threading.Event(), fitting.run
    monkeypatch.setattr(fitting, "run", lambda *given: release.wait(20) and run(*given))
    app.press("F11").type("Sigma", 2)
    wait_until(app.bench.strip.fitting.isVisible)
    release.set()
    assert not app.settle().bench.strip.fitting.isVisible()


def test_larger_text_is_larger_and_leaves_the_maps_their_size(app):
    def measured():
        app.settle().settle()
        assert app.canvas.sheet
        return app.canvas.scale, min(app.panel("pruning").ax.bbox.size)

    scale, side = measured()
    app.press("Ctrl+=", "Ctrl+=", "Ctrl+=")
    larger, new_side = measured()
    app.press("Ctrl+0")
    assert larger > 1.3 * scale
    assert new_side > 0.8 * side


def test_the_dialog_writes_a_handout_of_the_enlarged_panel(app, answers, tmp_path):
    app.press("3", "Ctrl+E").dialog()
    assert app.control("Format").findText("Lecture as PDF") < 0
    app.choose("Format", "Handout as PDF").choose("Paper", "letter").click("Caption and numbers")
    app.type("Steps", "one")
    assert "like 1,2,5" in app.dialog().message.text()
    answers.append(path := tmp_path / "handout.pdf")
    app.type("Steps", "1,3").settle().settle()
    [page] = PdfReader(path).pages
    assert page.mediabox.width == 612
    assert re.findall(r"pass \d of|Initial|removed \d", page.extract_text()) == [
        "pass 1 of",
        "pass 3 of",
    ]


def test_while_a_class_guesses_no_run_opens_on_its_answer(app):
    assert app.press("H", "Ctrl+3").settle().player.step == 0 < app.trace.result_step
    assert app.press("Ctrl+5").settle().player.step == 0
    app.type("Values", "0, 0.005, 0.2").settle()
    assert app.player.step == 0 < app.trace.result_step
