"""Whether what can be read off a panel is what scikit-learn would say."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, recall_score

from guiapp.export.images import render
from guiapp.figures.artists import Points
from guiapp.figures.panel import Moment
from guiapp.figures.renderer import WordRenderer
from tests.helpers import job, table_source

CURVES = "training", "test", "heaviest", "mean"


def shown(chosen, name):
    sheet = chosen.sheet([chosen.step])
    sheet.update(Moment(chosen.step))
    return sheet.scene.panel(name)


def test_the_confusion_matrix_has_true_classes_down_and_recalls_beside():
    chosen = job("boost", "spiral", rounds=4, detail="scores")
    split, ax = chosen.trace.split, shown(chosen, "confusion").ax
    truth, predictions = split.y[split.test], chosen.trace.model.predict(split.X[split.test])
    expected = confusion_matrix(truth, predictions)
    assert not np.array_equal(expected, expected.T)
    texts = {each.get_position(): each.get_text() for each in ax.texts}
    assert [[int(texts[x, y]) for x in range(3)] for y in range(3)] == expected.tolist()
    assert (ax.get_ylabel(), ax.yaxis_inverted()) == ("true", True)
    beside = [float(text[:-1]) for (x, _), text in texts.items() if x > 2.5 and text.endswith("%")]
    np.testing.assert_allclose(
        beside, 100 * recall_score(truth, predictions, average=None), atol=0.5
    )


@pytest.mark.parametrize(("method", "name"), [("boost", "ensemble"), ("tree", "regions")])
def test_crosses_are_on_the_rows_that_the_model_gets_wrong(method, name):
    chosen = job(method, "wine", step=2, show_test=True)
    panel, split = shown(chosen, name), chosen.trace.split
    settings = chosen.experiment.recipe.settings
    model = chosen.experiment.record.estimator(settings, split)
    if method == "tree":
        model[-1].set_params(ccp_alpha=chosen.trace.alpha(2))
    else:
        model.set_params(n_estimators=2)
    wrong = model.fit(split.X[split.train], split.y[split.train]).predict(split.X) != split.y
    groups = [g for each in panel.ax.artists if isinstance(each, Points) for g in each.groups]
    (crosses,) = (points for points, mark in groups if mark.shape == "x")
    assert 0 < wrong.mean() < 0.5
    np.testing.assert_array_equal(crosses, chosen.plane.xy[:, wrong].T)


def test_a_wider_lead_has_a_deeper_shade():
    chosen = job("forest", "moons", rounds=20, panel="ensemble")
    image, ax = render(chosen)[::-1, :, :3], shown(chosen, "ensemble").ax
    pixels = np.random.default_rng(0).uniform(ax.bbox.p0 + 2, ax.bbox.p1 - 2, (600, 2)).astype(int)
    shares = chosen.trace.model.predict_proba(ax.transData.inverted().transform(pixels + 0.5))
    is_blue = shares[:, 0] > 0.5
    depths = 255.0 - image[pixels[:, 1], pixels[:, 0], 0]
    # The scale's three swatches are at leads of 0, 25% and 100%. Blue has no red in it.
    expected = 255 * np.interp(np.sqrt(abs(shares[:, 0] - shares[:, 1])), (0, 1), (0.07, 0.5))
    assert np.median(abs(depths - expected)[is_blue]) < 4
    assert np.ptp(expected[is_blue]) > 50


def test_the_baseline_is_drawn_at_the_commonest_class_share():
    chosen = job("boost", "rings", rounds=30)
    split, ax = chosen.trace.split, shown(chosen, "accuracy").ax
    share = np.mean(split.y[split.test] == np.bincount(split.y[split.train]).argmax())
    levels = [line.get_ydata()[0] for line in ax.lines if list(line.get_xdata()) == [0, 1]]
    assert min(levels) == pytest.approx(share)
    assert f"commonest class {share:.3f}" in [each.get_text() for each in ax.texts]


def test_an_axis_for_one_value_of_a_category_reads_no_and_yes():
    table = table_source(age=np.arange(30.0), sex=list("fmm" * 10), y=list("abb" * 10))
    ax = shown(job("tree", table, x_axis="sex=f", y_axis="age"), "regions").ax
    assert [(each.get_position()[0], each.get_text()) for each in ax.get_xticklabels()] == [
        (0, "no"),
        (1, "yes"),
    ]


def test_a_pin_s_weight_is_written_like_the_run_s_own():
    chosen = job("boost", "moons", rounds=5)
    pinned = replace(chosen, experiment=chosen.experiment.with_pin(0))
    own, *_, ghost = pinned.scene().panel("weights").keys(5)
    assert ghost.note == f":{own.note}"


@pytest.mark.parametrize("hide", [{}, {"hide": "stump,full,pruned,centroid,pruned_centroid"}])
def test_a_far_baseline_does_not_flatten_the_comparison(hide):
    ax = shown(job("compare", "moons", rounds=5, **hide), "curves").ax
    assert ax.get_ylim()[0] > 0.7
    assert "↓ commonest class 0.500" in [each.get_text() for each in ax.texts]


@pytest.mark.parametrize(
    ("method", "name"), [("boost", "accuracy"), ("boost", "weights"), ("tree", "validation")]
)
def test_the_cursor_crosses_each_curve_at_the_step_and_a_click_there_asks_for_it(method, name):
    chart = shown(job(method, "moons", step=3), name)
    index = 3 if method == "tree" else 2  # rounds start at 1
    curves = [line for line in chart.ax.lines if line.get_label() in CURVES]
    crossings = [line.get_xydata()[index].tolist() for line in curves]
    [(dots, _)] = next(each for each in chart.ax.artists if isinstance(each, Points)).groups
    assert dots.tolist() == crossings != []
    x, y = crossings[0]
    assert list(chart.ax.lines[-1].get_xdata()) == [x, x]
    assert chart.step_at(1.01 * x, y, 0) == 3


def test_the_legend_holds_still_as_a_share_gains_a_digit():
    sheet, places, shares = job("prune", sigma=2.0).sheet([]), set(), set()
    for step in 0, sheet.scene.last_step:
        figure = sheet.still(step)
        figure.draw(renderer := WordRenderer(960, 540, figure.dpi))
        texts = sheet.keys.legend.get_texts()
        places.add(tuple(text.get_window_extent(renderer).x0 for text in texts))
        shares.add(len(texts[0].get_text().strip()))
    assert (len(shares), len(places)) == (2, 1)
