"""The Sweep tab, through its controls."""

import pytest

from guiapp.methods.sweep import models


def entries(box):
    return [box.itemText(index) for index in range(box.count())]


@pytest.fixture
def sweep(app):
    return app.press("Ctrl+5").settle()


def test_the_lists_follow_the_model_and_values_go_with_their_setting(sweep):
    assert entries(sweep.control("Model")) == [each.title for each in models().values()]
    sweep.choose("Model", "Boosting").type("Values", "1, 3").settle()
    assert entries(sweep.control("Setting")) == ["Rounds", "Depth", "Learning rate"]
    assert (sweep.trace.name, sweep.trace.values) == ("rounds", [1, 3])
    sweep.choose("Setting", "Learning rate").type("Rounds", 2).settle()
    assert sweep.control("Values").currentText() == "auto"
    assert sweep.trace.candidates.others.rounds == 2
    assert not sweep.bench.sidebar.methods["boost"].controls["learning_rate"].isVisible()
    sweep.choose("Model", "Nearest centroid").settle()
    assert (sweep.control("Setting").currentText(), sweep.trace.name) == ("Sigma", "sigma")


def test_a_click_on_a_map_shows_its_value_and_another_adopts_it(sweep):
    sweep.choose("Data", "moons").press("Ctrl+3").settle().press("Home")
    sweep.press("Ctrl+5").type("Values", "0, 0.02, 0.1").settle()
    box = sweep.panel("maps")._boxes[2]
    sweep.drag(sweep.place("maps", *box.get_points().mean(axis=0)))
    assert sweep.caption.startswith("Pruning alpha 0.1:")
    swept = sweep.trace
    sweep.click("Use this value").settle()
    experiment = sweep.session.experiment
    assert (experiment.method, experiment.settings.ccp_alpha) == ("tree", 0.1)
    assert (sweep.trace.confusion(sweep.session.step) == swept.confusion(2)).all()
    assert sweep.press("Ctrl+5").settle().trace is swept


def test_bad_values_get_their_reason_and_the_picture_stays(sweep):
    before = sweep.trace
    sweep.type("Values", "0.1, x").settle()
    assert "Pruning alpha must be a number from 0 to 1" in str(sweep.messages)
    assert sweep.trace is before


@pytest.mark.parametrize("model", models())
def test_the_sidebar_fits_with_any_models_settings(sweep, model):
    sweep.choose("Data", "wine").choose("Model", models()[model].title).type("Values", 1)
    for _ in range(8):
        sweep.settle()
    assert sweep.bench.sidebar.verticalScrollBar().maximum() == 0


def test_presenting_keeps_the_lists(sweep):
    sweep.press("F11").settle().choose("Model", "Nearest centroid").type("Values", "2, 3").settle()
    assert not sweep.bench.sidebar.isVisible()
    assert (sweep.control("Setting").currentText(), sweep.trace.values) == ("Sigma", [2, 3])
