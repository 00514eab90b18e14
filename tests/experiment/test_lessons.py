"""What each lesson says is true of its numbers, whichever way the rows are split."""

from dataclasses import replace

import numpy as np
import pytest

from guiapp.data.options import Preparation
from guiapp.experiment.lessons import FOLDER, lessons
from guiapp.experiment.running import run
from guiapp.experiment.saved import read_saved
from guiapp.export.job import Job
from tools.lessons import LESSONS, lecture

SLIDES = {lesson.name: slides for lesson, slides in LESSONS.items()}


@pytest.fixture(params=[Preparation().seed, 0, 1, 2, 3])
def traced(request):
    """The trace of a lesson's slide, counted from 1, at each of five seeds."""
    return lambda name, slide: run(SLIDES[name][slide - 1].experiment.changed(seed=request.param))


def test_the_shipped_lessons_are_those_of_their_script():
    assert lessons() == tuple(LESSONS)
    assert set(FOLDER.glob("*.guiapp")) == {each.path for each in lessons()}
    for lesson in lessons():
        assert read_saved(lesson.path) == (LESSONS[lesson][0].experiment, lecture(lesson))


@pytest.mark.parametrize("name", SLIDES)
def test_a_lesson_asks_then_tries_and_shows_the_panels_that_it_names(name):
    question, trial, *answers = SLIDES[name]
    assert 1 <= len(answers) <= 4
    assert question.title.endswith("?")
    assert trial.title.startswith("Try it")
    assert question.experiment.view.hide_next
    assert question.last_step is None
    traces = {}
    for slide in SLIDES[name]:
        experiment = replace(slide.experiment, pin=None)
        if experiment.recipe not in traces:
            traces[experiment.recipe] = run(experiment)
        scene = Job(experiment, traces[experiment.recipe], 0).scene()
        assert (scene.enlarged or None) == experiment.view.enlarged


def test_a_cut_shrinks_the_circle_and_exposes_more_outliers(traced):
    trace = traced("three-sigma", 3)
    limits = np.array([[state.boundary.limit for state in step.states] for step in trace.steps])
    assert trace.last_step >= 4
    np.testing.assert_array_equal(np.diff(limits, axis=0) < 0, np.diff(trace.kept, axis=0) < 0)


def test_a_small_sigma_eats_a_quarter_of_each_class_and_three_under_a_tenth(traced):
    tight, wide = (traced("small-sigma", slide).kept for slide in (3, 4))
    assert (tight[-1] < 0.75 * tight[0]).all()
    assert (wide[-1] > 0.9 * wide[0]).all()


def test_the_ellipse_keeps_nine_rows_in_ten_in_under_half_the_area(traced):
    def area(trace):
        x, y = trace.steps[-1].states[0].boundary.outline(np.ones(2))
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2

    circle, ellipse = traced("ellipse", 1), traced("ellipse", 3)
    assert area(ellipse) < area(circle) / 2
    assert ellipse.kept[-1, 0] > 0.9 * ellipse.kept[0, 0]


def test_proline_decides_alone_until_distance_is_whitened(traced):
    raw, whitened, all_raw, all_whitened = (traced("whitening", slide) for slide in (2, 3, 4, 5))
    proline_alone = SLIDES["whitening"][1].experiment.changed(seed=raw.split.seed)
    proline_alone = replace(proline_alone, picked=replace(proline_alone.source, only=("proline",)))
    np.testing.assert_array_equal(raw.confusion(0), run(proline_alone).confusion(0))

    def accuracy(trace):
        return np.trace(trace.confusion(0)) / trace.confusion(0).sum()

    assert accuracy(whitened) > accuracy(raw) + 0.1
    assert accuracy(all_raw) < 0.8 < 0.95 < accuracy(all_whitened)


def test_a_handful_of_leaves_do_as_well_as_dozens(traced):
    trace = traced("tree-pruning", 3)
    leaves, scores, chosen = trace.curves["leaves"], trace.curves["cv_mean"], trace.chosen_step
    assert trace.curves["train_accuracy"][0] == 1
    assert leaves[chosen] <= 5 < 24 <= leaves[0]
    assert scores[-1] + 0.1 < scores[0] < scores[chosen] + 0.005


def test_pruning_trades_variance_for_bias_and_the_error_is_least_between(traced):
    curves = traced("bias-variance", 3).curves
    bias, variance, error = curves["bias"], curves["variance"], curves["error"]
    assert variance[0] > 1.5 * variance[-1]
    assert bias[-1] > 1.3 * bias[0]
    assert error.min() < min(error[0], error[-1]) - 0.03


def test_the_vote_of_full_trees_beats_nearly_every_member(traced):
    curves = traced("bagged-trees", 4).curves
    assert (curves["test_accuracy"][-1] > curves["member_accuracy"]).mean() >= 0.95


def test_bagged_stumps_score_as_one_stump_and_pruned_trees_well_above(traced):
    stumps, trees = (traced("members", slide).curves for slide in (3, 4))
    assert stumps["test_accuracy"][-1] == pytest.approx(stumps["member_accuracy"].mean(), abs=0.015)
    assert trees["test_accuracy"][-1] > stumps["test_accuracy"][-1] + 0.07
    assert trees["member_accuracy"].min() > stumps["test_accuracy"][-1]


def test_stumps_add_up_to_the_ring_and_weight_gathers_along_it(traced):
    trace = traced("ring", 3)
    radii = np.hypot(*trace.split.X[trace.split.train].T)
    near = np.abs(radii - np.sqrt(2 * np.log(2))) < 0.25
    assert trace.model.sample_weights(99)[near].sum() > 2 * near.mean()
    assert trace.curves["test_accuracy"][0] < 0.72 < 0.93 < trace.curves["test_accuracy"][-1]


def test_boosting_learns_wrong_labels_by_heart_and_test_accuracy_falls(traced):
    trace = traced("label-noise", 3)
    training, test = trace.curves["train_accuracy"], trace.curves["test_accuracy"]
    assert training[0] < 0.9 < 0.98 < training[-1]
    assert test[-1] < test[0] - 0.015
    missed = trace.rounds[0].member_predictions != trace.split.y[trace.split.train]
    assert trace.model.sample_weights(9)[missed].sum() > 2 * missed.mean()


def test_whole_steps_overfit_at_once_and_small_ones_stay_low(traced):
    fast, slow = (traced("gradient", slide).curves for slide in (3, 4))
    assert fast["train_loss"][-1] < 0.001
    assert fast["test_loss"].argmin() < 10 < slow["test_loss"].argmin()
    assert slow["test_loss"][-1] < 1.2 * slow["test_loss"].min()
    assert fast["test_loss"][-1] > 1.5 * slow["test_loss"][-1]


def test_boosted_stumps_overtake_the_forest_from_far_behind(traced):
    trace = traced("hastie", 3)
    lead = trace.ensembles["boost"].mean - trace.ensembles["forest"].mean
    assert lead[11] < -0.04 < 0.03 < lead[-1]
    assert trace.single_models["stump"].mean[0] < 0.56


def test_six_measurements_of_size_and_dents_do_half_the_work(traced):
    whole, pair = traced("real-data", 3), traced("real-data", 4)
    shares = whole.rounds[-1].importances
    top = np.argsort(-shares)[:6]
    assert shares[top].sum() > 0.5
    for name in np.take(whole.split.dataset.features, top):
        assert any(word in name for word in ("radius", "perimeter", "area", "concav"))
    assert pair.curves["test_accuracy"][-1] > 0.9


def test_the_check_finds_three_slipped_points_and_then_four_labels(traced):
    found = traced("checking", 3).results()
    assert {each["row"] for each in found["values"]} == {18, 65, 130}
    assert {each["row"] for each in found["labels"]} == {7, 58, 96, 110}


def test_the_wide_boundary_is_compared_with_the_end_of_the_tight_one():
    experiment = SLIDES["small-sigma"][-1].experiment
    trace, last = run(experiment), run(experiment.pinned).last_step
    pinned = Job(experiment, trace, 0).scene().panel("pinned")
    assert trace.last_step < last
    assert pinned.keys(trace.last_step)[0].label.endswith(f"pass {last} of {last}")
    assert pinned.keys(1)[0].label.endswith(f"pass 1 of {last}")
