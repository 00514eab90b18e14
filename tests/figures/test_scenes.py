"""One contract for every figure, and the truth of what the maps show."""

import numpy as np
import pytest
from matplotlib.path import Path

from guiapp.data.projection import Limits
from guiapp.figures import lettering
from guiapp.figures.blitter import Blitter
from guiapp.figures.dots import Dots
from guiapp.figures.frame import Axis, Box, Frame
from guiapp.figures.legend import flow
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.pen import Pen
from guiapp.figures.regions import VoteGrid
from guiapp.figures.sheet import Sheet
from guiapp.methods.centroid.shapes import outline, territories
from guiapp.models.distance import nearest
from tests.helpers import job, table_source

RANDOM = np.random.default_rng(0)
CODES = np.arange(600)
ODD_NAMES = table_source(
    **{"$$ " + "a very long name " * 9: 1.7e9 + RANDOM.normal(CODES % 3), "長さ\n_x": CODES / 1e9},
    kind=np.array(["_other", "<b>żółć", r"$\frac$ " + "long " * 30])[CODES % 3].tolist(),
)
ONE_FEATURE = table_source(x=RANDOM.standard_t(2, 600) + CODES % 2, y=CODES % 2)
MANY_CLASSES = table_source(
    a=RANDOM.normal(CODES % 50 // 7), b=RANDOM.normal(CODES % 50 % 7), y=CODES % 50
)
TINY = table_source(a=[1] * 6 + [2] * 6 + [9.0], flat=[3.0] * 13, y=list("aaaaaabbbbbbc"))
METHODS = [
    ("prune", {"sigma": 2.0}),
    ("prune", {"rule": "ellipse", "show_test": True, "standardize": True}),
    ("prune", {"rule": "box", "sigma": 0.5, "metric": "chebyshev", "test_size": 0.0}),
    ("boost", {"rounds": 6}),
    ("boost", {"rounds": 6, "depth": 2, "learning_rate": 20.0, "detail": "diagram"}),
    ("bag", {"rounds": 6, "detail": "members", "test_size": 0.0}),
    ("forest", {"rounds": 6, "detail": "scores", "show_test": True}),
    ("forest", {"rounds": 1}),
    ("tree", {}),
    ("compare", {"rounds": 3, "folds": 2}),
]


@pytest.fixture
def texts(monkeypatch):
    """The pixel extent of every piece of text that is drawn."""
    drawn, original = [], Pen._image

    def record(pen, left, bottom, image):
        if image.base is None or min(image.shape[:2]) < 30:
            rows, columns = np.nonzero(image[..., 3] > 60)
            if len(rows) and (image[..., 3] == 0).any() and len(np.unique(image[..., :3])) <= 3:
                ink = columns.min(), rows.min(), np.ptp(columns), np.ptp(rows)
                drawn.append(Box(left + ink[0], bottom + ink[1], *ink[2:]))
        original(pen, left, bottom, image)

    monkeypatch.setattr(Pen, "_image", record)
    return drawn


@pytest.mark.parametrize(("method", "settings"), METHODS)
@pytest.mark.parametrize(
    "data",
    ["noisy-blobs", "wine", ODD_NAMES, ONE_FEATURE, MANY_CLASSES, TINY],
    ids=["blobs", "wine", "odd names", "one feature", "50 classes", "tiny"],
)
def test_any_order_of_steps_gives_the_same_frames(method, settings, data):
    export = job(method, data, **settings)
    last = export.trace.last_step
    steps = sorted({0, min(1, last), last // 2, last})
    blitter = Blitter(export.sheet(steps))
    frames = [blitter.render(Moment(step)).copy() for step in steps]
    assert len({frame.tobytes() for frame in frames}) == len(steps)
    for step, frame in reversed(list(zip(steps, frames, strict=True))):
        blitter.render(Moment(last, 0.6), selected=0)
        assert np.array_equal(blitter.render(Moment(step)), frame)
        caption = export.scene.caption(step)
        assert "nan" not in caption.split()
        assert caption.endswith(".")


@pytest.mark.parametrize(("method", "settings"), METHODS)
@pytest.mark.parametrize("data", ["noisy-blobs", "digits", ODD_NAMES], ids=str)
@pytest.mark.parametrize("font_scale", [1.0, 2.0])
def test_no_text_overlaps_or_leaves_the_figure(method, settings, data, font_scale, texts):
    export = job(method, data, width=1280, height=720, font_scale=font_scale, **settings)
    Blitter(export.sheet([export.step])).render(Moment(export.step))
    assert len(texts) > 20
    left, bottom, width, height = np.array(texts).T
    right, top = left + width, bottom + height
    assert min(left.min(), bottom.min(), 1280 - right.max(), 720 - top.max()) >= 0
    across = (left[:, None] < right) & (right[:, None] > left)
    up = (bottom[:, None] < top) & (top[:, None] > bottom)
    assert [(texts[i], texts[j]) for i, j in np.argwhere(np.triu(across & up, 1))] == []


@pytest.mark.parametrize("method", ["prune", "boost", "forest", "tree"])
def test_large_data_zooms_from_dots_to_markers(method):
    settings = {"rounds": 3} if method in ("boost", "forest") else {}
    export = job(method, "heavy-tails", samples=6000, test_size=0.0, **settings)
    for zoom, few in (None, False), (Limits(0, 0.5, 0, 0.5), True), (Limits(90, 91, 90, 91), True):
        sheet = Sheet(export.scene, (900, 500), export.look, zoom)
        Blitter(sheet).render(Moment(1, 0.3))
        panel, _, _, frame = next(each for each in sheet.placed if isinstance(each.panel, Map))
        assert (panel.cloud.dots.binned(frame, export.look.scale).few is not None) == few


def test_the_raster_puts_each_row_in_its_cell():
    xy = np.array([[0.5, 9.5, 9.5, 11, -1], [0.5, 4.5, 4.5, 1, 1]])
    frame = Frame(Box(7, 7, 20, 10), Axis(0, 10), Axis(0, 5))
    size, owners, few = Dots(xy, np.arange(5)).binned(frame, 1)
    assert (size, owners.shape, few.tolist()) == (2, (5, 10), [0, 1, 2])
    assert {tuple(cell): owners[tuple(cell)] for cell in np.argwhere(owners >= 0)} == {
        (0, 0): 0,
        (4, 9): 2,
    }


@pytest.mark.parametrize(
    ("method", "data", "settings"),
    [
        ("boost", "rings", {}),
        ("forest", "spiral", {"x_axis": "x2", "y_axis": "x1"}),
        ("bag", ODD_NAMES, {"depth": 3}),
        ("boost", ONE_FEATURE, {}),
    ],
)
def test_regions_are_the_models_predictions(method, data, settings):
    export = job(method, data, rounds=12, **settings)
    trace, plane = export.trace, export.experiment.plane(export.trace.split)
    frame = Frame(Box(0, 0, 120, 80), Axis(*plane.extent[:2]), Axis(*plane.extent[2:]))
    grid = VoteGrid([each.patches for each in trace.rounds], plane.features, frame, 1)
    centres = [frame.data(x, y) for y in range(1, 80, 2) for x in range(1, 120, 2)]
    points = np.array(centres)[:, np.argsort(plane.features)]
    stages = list(trace.model.staged_predict(points))
    for step in 12, 3, 7:
        np.testing.assert_array_equal(grid.votes(step).argmax(axis=0).ravel(), stages[step - 1])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("rule", "metric"),
    [
        ("radius", "euclidean"),
        ("radius", "manhattan"),
        ("radius", "chebyshev"),
        ("box", "euclidean"),
        ("ellipse", "euclidean"),
    ],
)
def test_drawn_boundaries_are_the_true_ones(rule, metric, standardize):
    settings = {"rule": rule, "metric": metric, "standardize": standardize, "sigma": 2.0}
    export = job("prune", "heavy-tails", x_axis="x2", y_axis="x1", **settings)
    trace, split = export.trace, export.trace.split
    plane = export.experiment.plane(split)
    for code in range(3):
        shape = outline(plane, trace.boundary(0, code)).T + trace.centroids[0, code, ::-1]
        own = np.flatnonzero(split.y[split.train] == code)
        inside = Path(shape).contains_points(plane.xy[:, own].T)
        np.testing.assert_array_equal(inside, trace.removed_in[own] != 1)

    frame = Frame(Box(0, 0, 300, 300), Axis(*plane.extent[:2]), Axis(*plane.extent[2:]))
    centroids, rows = (split.to_model_units(each) for each in (trace.centroids[0], split.X))
    drawn = np.full(len(rows), -1)
    for code, points, codes in territories(plane, frame, trace.centroids[0], trace).areas:
        drawn[Path(points, codes).contains_points(plane.xy.T)] = code
    assert np.mean(drawn == nearest(centroids, rows.T, metric)) > 0.99


def test_each_stretch_of_the_decision_boundary_is_drawn_once():
    plane = job("prune", "heavy-tails").scene.slots[0].panel.plane
    frame = Frame(Box(0, 0, 300, 300), Axis(-4, 4), Axis(-4, 4))
    border = territories(
        plane, frame, np.array([[0, 1.0], [-1, 0], [1, 0]]), job("prune").trace
    ).border
    # From the middle: straight down, and to both top corners.
    assert np.nansum(np.hypot(*np.diff(border))) == pytest.approx(4 + 8 * 2**0.5, rel=0.04)


def test_a_crowded_legend_keeps_each_class_apart_and_its_share_whole():
    names = [f"a long class name, number {code:02}" for code in CODES % 50]
    export = job("prune", table_source(a=RANDOM.normal(CODES % 50), y=names), sigma=1.5)
    keys = export.scene.legend(export.step)
    shown = [key for line in flow(keys, lettering.Font(13), 1000, 7) for key in line]
    assert [key.note for key in shown] == [key.note for key in keys]
    assert all(key.label.endswith(f"{code:02}") for code, key in enumerate(shown[:50]))


@pytest.mark.parametrize("method", ["prune", "boost", "tree"])
def test_no_regions_are_drawn_with_more_than_two_features(method, monkeypatch):
    painted = []
    monkeypatch.setattr(Pen, "cells", lambda *_: painted.append("cells"))
    monkeypatch.setattr(Pen, "outline", lambda *_: painted.append("outline"))
    for data, expected in ("iris", False), ("moons", True):
        export = job(method, data)
        Blitter(export.sheet([])).render(Moment(export.step))
        assert bool(painted) == expected


def test_marker_areas_follow_the_weights(monkeypatch):
    export, stamps = job("boost", rounds=20, panel="member"), []
    monkeypatch.setattr(Pen, "stamp", lambda _, pixels, mark: stamps.append((pixels, mark)))
    sheet = export.sheet([])
    Blitter(sheet).render(Moment(20))
    frame, split = sheet.placed[0].frame, export.trace.split
    places = frame.pixels(*split.X[split.train].T)
    sizes = {tuple(point): mark.size for pixels, mark in stamps for point in pixels}
    drawn = np.array([sizes[tuple(point)] for point in places])
    expected = np.sqrt(export.trace.model.sample_weights(19))
    expected *= drawn.max() / expected.max()
    np.testing.assert_allclose(drawn, expected.clip(1.5), atol=1)


def test_fifty_classes_all_look_different():
    theme = job("prune").look.theme
    assert len({theme.colour(code) for code in range(50)}) == 50
    assert len({(code % 10, theme.mark(code).shape) for code in range(50)}) == 50


def test_dollar_signs_are_drawn_as_typed():
    font = lettering.Font(14)
    assert lettering.width_of("$x$", font) > 2.5 * lettering.width_of("x", font)
