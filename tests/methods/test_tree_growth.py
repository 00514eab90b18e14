"""A tree split by split, and what its diagram keeps in view."""

import runpy

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

import guiapp
from guiapp.figures.folding import Room, unfold
from guiapp.figures.panel import Moment
from guiapp.models.tree import LEAF
from tests.helpers import caption, job, table_source, traced


def test_each_step_is_scikit_learns_tree_of_that_many_leaves():
    trace = traced("tree", "moons", mode="growing")
    X, y = trace.split.X[trace.split.train], trace.split.y[trace.split.train]
    for step in range(1, 9):
        theirs = DecisionTreeClassifier(max_leaf_nodes=step + 1, random_state=0).fit(X, y)
        np.testing.assert_allclose(trace.predict(X, step).probabilities, theirs.predict_proba(X))
        assert trace.curves["train_score"][step] == theirs.score(X, y)


@pytest.mark.parametrize("balance", [False, True])
def test_the_gains_are_a_naive_loop_s_and_peak_at_the_winner(balance):
    trace = traced("tree", "wine", mode="growing", balance=balance)
    X, y = trace.split.X[trace.split.train], trace.split.y[trace.split.train]
    weights = compute_sample_weight("balanced" if balance else None, y)

    def cost(rows):
        sums = np.bincount(y[rows], weights[rows])
        return sums.sum() - (sums**2).sum() / sums.sum()

    values, gains = (each[4] for each in trace.gains(1))
    for value, gain in zip(values, gains, strict=False):
        if not np.isnan(gain):
            left = X[:, 4] <= value
            assert gain == pytest.approx((cost(y >= 0) - cost(left) - cost(~left)) / weights.sum())
    assert np.count_nonzero(~np.isnan(gains)) == len(set(X[:, 4])) - 1
    for step in range(1, trace.last_step + 1):
        choice, gains = trace.choice(step), trace.gains(step).gains
        assert np.nanmax(gains) == pytest.approx(choice.gain)
        assert np.nanmax(gains[choice.feature]) == pytest.approx(choice.gain)


@pytest.mark.parametrize("step", [0, 1, 6])
def test_the_script_prints_the_half_grown_tree(step, tmp_path, capsys):
    result = guiapp.run("tree", "digits", mode="growing", folds=2, step=step)
    result.save(path := tmp_path / "script.py")
    runpy.run_path(str(path))
    printed, growth = capsys.readouterr().out, result.to_json()["growth"]
    assert f"test accuracy {result.trace.curves['test_score'][step]:.6f}" in printed
    assert printed.count("gain") == step
    for n in range(step):
        assert f"split {n + 1} on {growth['feature'][n]}: gain {growth['gain'][n]:.6f}" in printed


def test_a_tree_that_cannot_split_is_still_shown():
    rare = table_source(a=[1.0] * 9 + [2.0], y=list("ababababab"))
    chosen = job("tree", rare, mode="growing", test_size=0.5, seed=1)  # the odd row is held out
    assert chosen.trace.last_step == 0
    chosen.sheet([0]).update(Moment(0))
    assert "comes next" not in caption(chosen.trace, 0)


def test_a_branch_that_the_next_step_prunes_is_always_open():
    chosen = job("tree", "hastie", folds=2)
    sheet, trace = chosen.sheet([]), chosen.trace
    for step in range(trace.last_step):
        sheet.update(Moment(step))
        now, then = (set(trace.path.leaves(trace.alpha(n))) for n in (step, step + 1))
        splits = {node.index for node in sheet.scene.panel("diagram").nodes if node.children}
        assert min(then - now) in splits


@pytest.mark.parametrize("room", [Room(2, 2), Room(5, 4), Room(9, 8), Room(14, 4)])
def test_any_wanted_splits_are_folded_into_the_room(room):
    tree, random = traced("tree", "hastie", folds=2).path.tree, np.random.default_rng(0)
    leaves, splits = np.flatnonzero(tree.left == LEAF), np.flatnonzero(tree.left != LEAF)
    for _ in range(60):
        wanted = random.choice(splits, 3).tolist()
        nodes = unfold(tree, leaves, room, wanted, wanted[1])
        assert len(nodes) < 2 * room.slots
        assert max(node.depth for node in nodes) < room.levels
        opened = {node.index for node in nodes if node.children}
        assert opened >= set(wanted[: {2: 0, 5: 2, 9: 3, 14: 2}[room.slots]])
        for node in nodes:
            for child in node.children:
                route = [node.index, *child.skipped, child.index]
                assert tree.path_to(child.index)[-len(route) :].tolist() == route
