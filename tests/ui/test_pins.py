"""Before and after: a pinned run stays in sight, and never misleads."""

from dataclasses import replace

import numpy as np
import pytest

import guiapp
from guiapp.experiment import pinning
from guiapp.experiment.running import run
from guiapp.experiment.saved import read_saved, save
from guiapp.export.job import Job
from guiapp.figures.ghosts import ChartWithGhost
from tests.helpers import experiment, traced


def names(scene):
    return [slot.panel.name for slot in scene.slots]


def test_a_pinned_curve_stays_on_steady_axes_and_is_not_refitted(app, monkeypatch):
    monkeypatch.setattr(pinning, "run", None)
    before, (low, high) = app.trace, app.panel("accuracy").ax.get_ylim()
    app.click("Pin").settle().type("Sigma", 1.5).settle()
    chart = app.panel("accuracy")
    np.testing.assert_array_equal(chart.ax.lines[0].get_ydata(), before.scores)
    assert chart.keys(app.trace.last_step)[-1].text == "sigma 3: 0.924"
    assert chart.ax.get_ylim()[0] <= low < high <= chart.ax.get_ylim()[1]
    app.click("Pinned map").settle()
    assert names(app.stage.scene)[:3] == ["data", "pinned", "pruning"]
    assert app.panel("pinned").keys(1)[0].text == f"Pruning, pass 1 of {before.last_step}"
    app.press("Ctrl+K").settle()
    assert not isinstance(app.panel("accuracy"), ChartWithGhost)


def test_a_pin_waits_in_its_tab_and_goes_with_its_data(app):
    app.press("Ctrl+K", "Ctrl+3").settle()
    assert app.session.picture.pinned is None
    assert app.press("Ctrl+1").settle().session.picture.pinned
    app.choose("Data", "moons").settle()
    assert app.session.experiment.pin is None
    assert app.session.picture.pinned is None


def pinned_scene(first, step=0, **values):
    chosen = first.with_pin(step).changed(**values)
    return Job(chosen, pinning.run(chosen), 1).scene()


@pytest.mark.parametrize("change", [{"score": "balanced"}, {"test_size": 0.0}])
def test_another_measure_gets_no_ghost(change):
    scene = pinned_scene(experiment("prune"), **change)
    assert not isinstance(scene.panel("accuracy"), ChartWithGhost)
    assert "no curve here to compare" in scene.legend(0)[-1].text


def test_another_method_is_named_and_only_its_like_curves_stay():
    scene = pinned_scene(experiment("boost", rounds=5, depth=2), method="bag")
    assert scene.legend(0)[-1].text == "pinned: boosting, rounds 5, depth 2"
    haunted = [s.panel.name for s in scene.slots if isinstance(s.panel, ChartWithGhost)]
    assert haunted == ["accuracy"]


def test_a_pinned_tree_keeps_its_size():
    first = experiment("tree").with_pin(0)
    chosen = first.changed(pin=replace(first.pin, beside=True))
    scene = Job(chosen, pinning.run(chosen), 5).scene()
    assert scene.panel("pinned").keys(5)[0].text == scene.panel("regions").title(0)
    full_tree = traced("tree").curves["cv_mean"][0]
    assert scene.panel("validation").keys(5)[-1].note == f": {full_tree:.3f}"


def test_a_saved_pin_works_without_the_window(tmp_path):
    chosen = experiment("boost", rounds=5).with_pin(0).changed(depth=3, seed=1)
    save(chosen, path := tmp_path / "pinned.guiapp")
    assert read_saved(path).experiment == chosen
    result = guiapp.run("boost", path)
    expected = traced("boost", rounds=5)
    assert result.to_json()["pinned"]["label"] == "depth 1, seed 42"
    assert result.to_json()["pinned"]["rounds"] == expected.to_json()["rounds"]
    assert "Pinned (depth 1, seed 42): " in repr(result)
    ghost = result.plot("accuracy").lines[0]
    np.testing.assert_array_equal(ghost.get_ydata(), expected.curves["test_score"])


@pytest.mark.parametrize(("values", "has_ghost"), [("1,2", True), ("1,3", False)])
def test_a_sweep_has_a_ghost_only_over_the_same_values(values, has_ghost):
    first = experiment("sweep", samples=60, model="bag", folds=2)
    first = first.changed(rounds=2, sweep="depth=1,2")
    scene = pinned_scene(first, model="forest", values=values)
    assert isinstance(scene.panel("validation"), ChartWithGhost) == has_ghost
    assert scene.legend(0)[-1].text.startswith("pinned: model bag")


def test_a_pinned_map_needs_no_apology_for_the_lack_of_a_chart():
    pinned = experiment("prune", charts="none").with_pin(0)
    beside = pinned.changed(pin=replace(pinned.pin, beside=True), sigma=2.0)
    assert Job(beside, run(beside), 0).scene().legend(0)[-1].text == "pinned: sigma 3"
