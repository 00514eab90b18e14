"""What each lesson's note says is true of its numbers."""

import runpy
from pathlib import Path

import numpy as np

from guiapp.experiment.lessons import lessons
from guiapp.experiment.running import run
from guiapp.experiment.saved import read_saved

LESSONS = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "lessons.py"))["LESSONS"]


def traced(name, **changes):
    return run(LESSONS[name].slides[0].experiment.changed(**changes))


def final_scores(trace):
    return {key: each.mean[-1] for key, each in (trace.ensembles | trace.baselines).items()}


def test_the_shipped_lessons_are_those_of_their_script():
    assert [read_saved(each.path).lecture for each in lessons()] == list(LESSONS.values())


def test_each_cut_shrinks_the_radius():
    trace = traced("01-three-sigma")
    limits = np.array([[state.boundary.limit for state in step.states] for step in trace.steps])
    assert trace.last_step > 5
    np.testing.assert_array_equal(np.diff(limits, axis=0) < 0, np.diff(trace.kept, axis=0) < 0)


def test_a_small_sigma_cuts_into_every_class():
    kept = traced("02-small-sigma").kept
    assert (kept[-1] < 0.7 * kept[0]).all()


def test_the_circle_keeps_three_rows_that_the_ellipse_removes():
    ellipse, circle = (traced("03-ellipse", rule=r).removed_in > 0 for r in ("ellipse", "radius"))
    assert ((ellipse & ~circle).sum(), (circle & ~ellipse).sum()) == (3, 0)


def test_weight_gathers_along_the_ring():
    trace = traced("04-ring")
    radii = np.hypot(*trace.split.X[trace.split.train].T)
    near = np.abs(radii - np.sqrt(2 * np.log(2))) < 0.25
    assert trace.model.sample_weights(99)[near].sum() > 2 * near.mean()
    assert trace.curves["test_accuracy"][0] < 0.7 < 0.95 < trace.curves["test_accuracy"][-1]


def test_boosting_learns_wrong_labels_by_heart():
    trace, stump = traced("05-label-noise"), traced("05-label-noise", depth=1, rounds=1)
    assert trace.curves["train_accuracy"][-1] == 1
    assert trace.curves["test_accuracy"][-1] < stump.curves["test_accuracy"][0]
    odd = stump.rounds[0].member_predictions != trace.split.y[trace.split.train]
    assert trace.model.sample_weights(9)[odd].mean() > 3 / len(odd)


def test_bagged_full_trees_beat_their_members():
    figures = traced("06-bagged-trees").curves
    assert figures["test_accuracy"][-1] > figures["member_accuracy"].mean() + 0.02


def test_bagging_lifts_pruned_trees_but_not_stumps():
    scores = final_scores(traced("07-members"))
    assert scores["bag"] < scores["pruned"] < scores["full"] < scores["bag_pruned"] - 0.05


def test_nearly_all_leaves_go_at_no_cost():
    trace = traced("08-tree-pruning")
    figures = {name: values[[0, trace.chosen_step]] for name, values in trace.curves.items()}
    assert figures["train_accuracy"][0] == 1
    assert figures["leaves"][1] < figures["leaves"][0] / 10
    assert figures["cv_mean"][1] >= figures["cv_mean"][0]


def test_boosted_stumps_overtake_the_forest():
    trace = traced("09-hastie")
    lead = trace.ensembles["boost"].mean - trace.ensembles["forest"].mean
    assert lead[0] < 0 < lead[-1]
    assert final_scores(trace)["stump"] < 0.55


def test_the_forest_gets_some_biopsies_wrong():
    trace = traced("10-real-data")
    assert trace.split.X.shape[1] == 30
    assert len(trace.suspects(100).indices) > 5
