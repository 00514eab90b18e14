"""Exploring a tree with the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def place_of(app, node):
    app.picture()
    box = app.panel("diagram").boxes[node]
    return app.place("diagram", box.x, box.y)


def shown(app):
    app.settle().picture()
    return {node.index: node for node in app.panel("diagram").nodes}


@pytest.mark.parametrize("method", ["tree", "bag"])
def test_clicks_open_folded_branches_down_to_a_leaf(app, method):
    app.session.change(method=method)
    app.session.change(**{"tree": {"ccp_alpha": 0.0}, "bag": {"detail": "diagram"}}[method])
    if method == "bag":
        app.session.change(rounds=2, depth="full", noise=0.3)
    first = shown(app)
    nodes, node = first.values(), None
    while folded := [each for each in nodes if each.is_folded]:
        node = max(folded, key=lambda each: len(each.leaves)).index
        app.drag(place_of(app, node))
        nodes = shown(app)[node].children
        assert nodes
    app.drag(place_of(app, node))
    assert shown(app).keys() == first.keys()


@pytest.mark.parametrize("data", ["moons", "iris"])
def test_a_node_lights_its_region_or_its_rows(app, data):
    app.press("Ctrl+3").choose("Data", data).settle()
    before, tree, split = app.picture(), app.trace.path.tree, app.trace.split
    QTest.mouseMove(app.canvas, place_of(app, tree.right[0]))
    assert (app.picture() != before).any()
    light, plane = app.panel("regions").spotlight, app.session.picture.plane
    rows = np.flatnonzero(split.X[split.train, tree.feature[0]] > tree.threshold[0])
    if plane.is_exact:
        assert min(light.outline.get_data()[tree.feature[0]]) == tree.threshold[0]
    else:
        lit = np.vstack([xy for xy, _ in light.rows.groups])
        assert sorted(lit.tolist()) == sorted(plane.xy[:, rows].T.tolist())
    QTest.mouseMove(app.canvas, QPoint(3, 3))
    assert (app.picture() == before).all()


def test_a_selected_row_s_path_is_lit_down_to_its_leaf(app):
    app.press("Ctrl+3").settle().press("Home").session.select(7)
    (leaf,) = app.trace.full_leaves(np.array([7]))
    assert leaf in shown(app)
    diagram = app.panel("diagram")
    assert diagram.route.get_xydata()[-2].tolist() == list(diagram.boxes[leaf][:2])


def test_growing_refits_nothing_and_starts_at_the_first_split(app):
    pruning = app.press("Ctrl+3").settle().press("Home").trace
    app.choose("Steps", "growing").settle()
    assert app.trace.pruning is pruning
    assert app.caption.startswith("Split 1 asks 350 rows whether x2 ≤ 0.2021")
