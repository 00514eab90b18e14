"""Hiding what comes next, labels on points, and the example for working by hand."""

from fractions import Fraction

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from guiapp.figures.charts import StepChart
from guiapp.words import number
from tests.figures.views import VIEWS, drawn_texts, named
from tests.helpers import job, traced


def texts(chosen, step, monkeypatch):
    return [text for text, _ in drawn_texts(chosen.sheet([step]), step, monkeypatch)]


@pytest.mark.parametrize(
    ("method", "settings"), [each for each in VIEWS if "point_labels" not in each[1]], ids=named
)
def test_no_curve_goes_past_the_cursor(method, settings):
    sheet = job(method, "moons", hide_next=True, **settings).sheet([])
    sheet.still(sheet.scene.last_step)
    for step in range(min(2, sheet.scene.last_step)):
        sheet.still(step)
        for each in (each for each in sheet.shown if isinstance(each.panel, StepChart)):
            for artist in each.artists:
                is_data = artist.get_transform() == each.ax.transData
                if is_data and artist.get_visible() and isinstance(artist, Line2D | Polygon):
                    x = artist.get_path().vertices[:, 0]
                    assert not (x >= each.panel.steps.place_of(step + 1)).any()


@pytest.mark.parametrize(
    ("method", "settings", "step", "giveaway"),
    [
        ("prune", {}, 0, "will remove"),
        ("prune", {}, 1, "pass 1 of 3"),
        ("tree", {}, 2, "chosen alpha"),
        ("tree", {}, 2, "chosen 0."),
        ("check", {}, 1, "→"),
        ("sweep", {"folds": 2, "samples": 60}, 0, "the best"),
        ("boost", {"data": "iris", "rounds": 3, "detail": "members"}, 0, "≤"),
    ],
)
def test_no_text_gives_a_later_step_away(method, settings, step, giveaway, monkeypatch):
    for hides in False, True:
        words = " ".join(texts(job(method, hide_next=hides, **settings), step, monkeypatch))
        assert (giveaway in words.replace("\n", " ")) != hides


def test_the_best_sizes_wait_for_the_last_step(monkeypatch):
    chosen = job("compare", "moons", rounds=5, folds=2, hide_next=True, panel="table")
    assert texts(chosen, 4, monkeypatch).count("?") == len(chosen.trace.ensembles)
    assert "?" not in texts(chosen, 5, monkeypatch)


def test_three_stumps_solve_ten_points_and_no_stump_ties():
    trace = traced("boost", "ten-points", rounds=3)
    X, y = trace.split.X, trace.split.y
    weights = np.array([Fraction(1, 10)] * 10)
    for step, expected in enumerate([Fraction(1, 5), Fraction(3, 16), Fraction(5, 26)], start=1):
        stumps = [
            (weights[wrong].sum(), feature, cut, wrong.tolist())
            for feature in (0, 1)
            for cut in np.arange(0.5, 10)
            for wrong in ((X[:, feature] > cut) == y, (X[:, feature] > cut) != y)
        ]
        (error, feature, cut, wrong), (second, *_) = sorted(stumps)[:2]
        assert expected == error < second
        assert (trace.tree(step).feature[0], trace.tree(step).threshold[0]) == (feature, cut)
        np.testing.assert_allclose(trace.weights(step) / 10, weights.astype(float))
        weights = np.where(wrong, weights / (2 * error), weights / (2 * (1 - error)))
    assert trace.curves["train_score"].tolist() == [0.8, 0.7, 1]


@pytest.mark.parametrize("labels", ["rows", "weights"])
def test_each_label_is_nearest_to_its_own_point(labels):
    chosen = job("boost", "ten-points", rounds=3, point_labels=labels, panel="member")
    [ax] = chosen.sheet([]).still(2).axes
    X = chosen.trace.split.X
    written = {
        int(np.hypot(*(X - text.get_position()).T).argmin()): text.get_text()
        for text in ax.texts
        if text.get_transform() == ax.transData
    }
    # Round 1 gets rows 2 and 9 wrong, which then hold half of the weight.
    weights = {row: number(1 / 4 if row in (1, 8) else 1 / 16) for row in range(10)}
    assert written == (weights if labels == "weights" else {n: str(n + 1) for n in range(10)})
