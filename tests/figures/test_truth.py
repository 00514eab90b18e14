"""Whether pictures are true, judged by their pixels in each format."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.stats import binom

import guiapp
from guiapp.data.projection import Limits
from guiapp.export.files import export
from guiapp.export.images import render
from guiapp.figures.artists import Cells
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.regions import Grid, borders, leaf_numbers
from guiapp.figures.sheet import Page, Sheet
from guiapp.methods.centroid.shapes import outline, territories
from tests.figures.views import ODD_NAMES, ONE_FEATURE, VIEWS, drawn_texts, exported, named
from tests.helpers import job, table_source

FORMATS = ["png", "svg", "pdf"]


def pixel(ax, x, y):
    """The column and the row of an image at which a value belongs, from the limits alone."""
    (left, right), (bottom, top), box = ax.get_xlim(), ax.get_ylim(), ax.bbox
    up = box.y0 + (y - bottom) / (top - bottom) * box.height
    return box.x0 + (x - left) / (right - left) * box.width, ax.figure.bbox.height - up


def inside(image, box):
    top = len(image) - round(box.y1)
    return image[top : top + round(box.height), round(box.x0) : round(box.x1)]


@pytest.mark.parametrize(
    ("method", "settings"),
    [*VIEWS, ("prune", {"samples": 6000}), ("boost", {"samples": 6000, "rounds": 6})],
    ids=named,
)
def test_vector_files_show_what_the_png_does(method, settings, tmp_path, monkeypatch):
    chosen = job(method, "moons", width=1400, height=800, **settings)
    png = exported(chosen, "png", tmp_path)
    sheet = chosen.sheet([chosen.step])
    texts = drawn_texts(sheet, chosen.step, monkeypatch)
    lettered = np.zeros(png.shape[:2], bool)
    legends = [each.keys_area for each in (sheet, *sheet.shown)]
    for box in [*legends, *(box.padded(4) for _, box in texts)]:
        inside(lettered, box)[:] = True
    for format in "svg", "pdf":
        vector = exported(chosen, format, tmp_path)
        assert vector.shape == png.shape
        # Letters are hinted in one and not in the other, so only their ink is compared.
        difference = np.abs(gaussian_filter((vector - png) * ~lettered[..., None], (6, 6, 0)))
        assert difference.max() < 28
        for text, box in texts:
            ours, theirs = (np.ptp(inside(each, box).mean(axis=2)) for each in (png, vector))
            assert theirs > 0.5 * ours, text


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("method", ["prune", "boost", "forest", "tree"])
@pytest.mark.parametrize("rows", [60, 4000])
def test_points_and_ticks_are_where_their_values_say(method, rows, format, tmp_path):
    random, codes = np.random.default_rng(0), np.arange(rows) % 2
    x, y = random.uniform(0, 1, (2, rows)) + 2 * codes
    codes[:12], x[:12], y[:12] = 2, 7.3, 5.6
    x[:12] += np.tile([-0.04, 0, 0.04], 4)
    y[:12] += np.repeat([-0.03, 0, 0, 0.03], 3)
    settings = {"rounds": 3} if method in ("boost", "forest") else {}
    source = table_source(a=x, b=y, kind=codes)
    chosen = job(method, source, step=0, test_size=0.0, **settings)
    image, sheet = exported(chosen, format, tmp_path), chosen.sheet([0])
    ax = next(each.ax for each in sheet.shown if isinstance(each.panel, Map))

    # The third class is green, and all its rows are round one point.
    green = image[..., 1] - (image[..., 0] + image[..., 2]) / 2
    own = np.zeros_like(green)
    inside(own, ax.bbox)[:] = inside(green, ax.bbox) - np.median(inside(green, ax.bbox))
    spot = np.argwhere(own > 0.7 * own.max()).mean(axis=0)[::-1] + 0.5
    np.testing.assert_allclose(spot, pixel(ax, 7.3, 5.6), atol=2.5)

    bottom, left = round(len(image) - ax.bbox.y0), round(ax.bbox.x0)
    for axis, strip in (ax.xaxis, image[bottom + 1]), (ax.yaxis, image[:, left - 2]):
        low, high = axis.get_view_interval()
        values = [float(label.get_text().replace("−", "-")) for label in axis.get_ticklabels()]
        values = np.array([value for value in values if low <= value <= high])
        places = pixel(ax, values, values)[axis is ax.yaxis]
        start, end = sorted(round(pixel(ax, v, v)[axis is ax.yaxis]) for v in (low, high))
        marks = start + np.flatnonzero(strip[start:end].mean(axis=1) < 248) + 0.5
        assert len(values) >= 3
        assert np.abs(marks[:, None] - places).min(axis=0).max() <= 1.5


@pytest.mark.parametrize(
    ("method", "data", "panel", "settings", "format"),
    [
        *(("tree", "moons", "regions", {}, format) for format in FORMATS),
        *(("prune", "heavy-tails", "pruning", {"whiten": True}, format) for format in FORMATS),
        *(("boost", "rings", "ensemble", {"rounds": 12}, format) for format in FORMATS),
        ("boost", "moons", "member", {"rounds": 1}, "pdf"),
        ("forest", "spiral", "ensemble", {"rounds": 12, "x_axis": "x2", "y_axis": "x1"}, "svg"),
        ("forest", "moons", "ensemble", {"rounds": 60, "depth": "full"}, "png"),
        ("bag", ODD_NAMES, "ensemble", {"rounds": 12, "depth": 3}, "png"),
        ("boost", ONE_FEATURE, "ensemble", {"rounds": 12}, "png"),
    ],
    ids=named,
)
def test_a_regions_colour_is_the_models_prediction(method, data, panel, settings, format, tmp_path):
    chosen = job(method, data, panel=panel, **settings)
    image, sheet = exported(chosen, format, tmp_path), chosen.sheet([chosen.step])
    ax, split, record = sheet.shown[0].ax, chosen.trace.split, chosen.experiment.record
    model = record.estimator(chosen.experiment.recipe.settings, split)
    if method == "tree":
        model[-1].set_params(ccp_alpha=chosen.trace.alpha(chosen.step))
    model.fit(split.X[split.train], split.y[split.train])

    shares = np.random.default_rng(0).uniform(0.02, 0.98, (3000, 2))
    points = ax.viewLim.p0 + shares * ax.viewLim.size
    columns, rows = (np.floor(each).astype(int) for each in pixel(ax, *points.T))
    tints = 255 - image[rows, columns]
    hues = 1 - np.array([chosen.theme.colour(code)[:3] for code in range(split.class_count)])
    seen = (tints @ (hues / np.linalg.norm(hues, axis=1, keepdims=True)).T).argmax(axis=1)
    # Away from markers and lines, the colour is flat and pale.
    around = np.array([image[rows + r, columns + c] for r in (-2, 0, 2) for c in (-2, 0, 2)])
    bare = (np.ptp(around, axis=0).max(axis=1) < 4) & (tints.max(axis=1) < 135)
    expected = model.predict(points[:, np.argsort(chosen.plane.features)])
    assert len(set(expected[bare])) > 1
    assert np.mean(bare) > 0.3
    assert np.mean(seen[bare] == expected[bare]) > 0.998


@pytest.mark.parametrize("format", FORMATS)
def test_a_stumps_line_is_at_its_threshold(format, tmp_path):
    chosen = job("boost", "moons", rounds=1, panel="member")
    image, ax, tree = (
        exported(chosen, format, tmp_path),
        chosen.sheet([1]).shown[0].ax,
        chosen.trace.tree(1),
    )
    assert tree.feature[0] == 1
    top, column = len(image) - round(ax.bbox.y1), round(ax.bbox.x0) + 5
    darkest = top + inside(image, ax.bbox)[:, column - round(ax.bbox.x0)].mean(axis=1).argmin()
    assert darkest + 0.5 == pytest.approx(pixel(ax, 0, tree.threshold[0])[1], abs=2)


@pytest.mark.parametrize("settings", [{"rounds": 9, "depth": 4}, {"rounds": 60, "depth": "full"}])
def test_the_boundaries_do_not_depend_on_the_panels_size(settings):
    scene, sheet, seen = job("bag", "moons", **settings).scene(), Sheet(), set()
    for page in Page(1000, 600, 1), Page(1000, 431, 1), Page(2200, 900, 1.7):
        sheet.arrange(scene, page)
        sheet.update(Moment(settings["rounds"]))
        panel = scene.panel("ensemble")
        points, home = panel.ax.lines[0].get_xydata(), panel.cloud.home
        within = (
            np.abs(points - np.reshape(home, (2, 2)).mean(axis=1))
            < np.array([home.width, home.height]) * 0.499
        )
        seen.add(points[within.all(axis=1)].tobytes())
    assert len(seen) == 1
    assert len(seen.pop()) > 100


def test_a_region_too_thin_to_shade_is_still_a_line():
    x = np.array([[-np.inf, 1], [1, 1 + 1e-9], [1 + 1e-9, np.inf]])
    bounds, view = np.stack([x, np.tile([-np.inf, np.inf], (3, 1))], axis=1), Limits(0, 2, 0, 2)
    grid = Grid.through(bounds, view, view)
    across, up = borders(grid, np.array([0, 1, 0])[leaf_numbers(grid, bounds)])
    assert across[~np.isnan(across)].tolist() == [1, 1, 1 + 1e-9, 1 + 1e-9]
    assert up[~np.isnan(up)].tolist() == [0, 2, 0, 2]


@pytest.mark.parametrize("scaling", [{}, {"standardize": True}, {"whiten": True}], ids=str)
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
def test_drawn_boundaries_are_the_true_ones(rule, metric, scaling):
    settings = {"rule": rule, "metric": metric, "sigma": 2.0} | scaling
    chosen = job("prune", "heavy-tails", x_axis="x2", y_axis="x1", **settings)
    trace, split, plane = chosen.trace, chosen.trace.split, chosen.plane
    for code in range(3):
        shape = outline(plane, trace.boundary(0, code)).T + trace.centroids[0, code, ::-1]
        own = np.flatnonzero(split.y[split.train] == code)
        kept = Path(shape).contains_points(plane.xy[:, own].T)
        np.testing.assert_array_equal(kept, trace.removed_in[own] != 1)

    drawn = np.full(len(split.y), -1)
    for code, points, codes in territories(plane, plane.extent, trace.centroids[0], trace).areas:
        drawn[Path(points, codes).contains_points(plane.xy.T)] = code
    assert np.mean(drawn == trace.steps[0].predictions) > 0.99


def test_a_pass_shows_the_circle_of_its_caption_and_the_border_points():
    chosen = job("prune")
    sheet, split = chosen.sheet([1]), chosen.trace.split
    sheet.update(Moment(1))
    panel, rows = sheet.scene.panel("pruning"), split.X[split.train][split.y[split.train] == 0]
    radii = [np.ptp(circle[:, 0]) / 2 for circle in panel.limits.get_segments()]
    np.testing.assert_allclose(radii, [2.8174, 2.4333, 4.1379], atol=1e-4)
    assert "radius 2.82" in sheet.scene.caption(1)
    marked = next(points for points, mark in panel.markers.groups if mark.shape == "X")
    np.testing.assert_allclose(marked[0], rows.mean(axis=0) + 3 * rows.std(axis=0))


def test_each_stretch_of_the_decision_boundary_is_drawn_once():
    chosen, centroids = job("prune", "heavy-tails"), np.array([[0, 1.0], [-1, 0], [1, 0]])
    border = territories(chosen.plane, Limits(-4, 4, -4, 4), centroids, chosen.trace).border
    # From the middle: straight down, and to both top corners.
    assert np.nansum(np.hypot(*np.diff(border))) == pytest.approx(4 + 8 * 2**0.5, rel=0.04)


@pytest.mark.parametrize("method", ["prune", "forest", "tree"])
def test_no_regions_are_drawn_with_more_than_two_features(method):
    for data, expected in ("iris", False), ("moons", True):
        chosen = job(method, data)
        sheet = chosen.sheet([])
        sheet.update(Moment(chosen.step))
        maps = [each for each in sheet.shown if isinstance(each.panel, Map)]
        cells = [
            a for each in maps for a in each.artists if isinstance(a, Cells) and a.get_visible()
        ]
        shading = [each.panel.shading for each in maps if hasattr(each.panel, "shading")]
        assert bool(cells or any(each.get_paths() for each in shading)) == expected


def test_marker_areas_follow_the_weights():
    chosen = job("boost", rounds=20, panel="member")
    sheet, split = chosen.sheet([]), chosen.trace.split
    sheet.update(Moment(20))
    groups = sheet.scene.panel("member").points.groups
    sizes = {tuple(point): mark.size for points, mark in groups for point in points}
    drawn = np.array([sizes[tuple(point)] for point in split.X[split.train]])
    expected = np.sqrt(chosen.trace.model.sample_weights(19))
    expected *= drawn.max() / expected.max()
    np.testing.assert_allclose(drawn, expected.clip(1.5), atol=1)


def test_each_ensemble_has_the_ideal_curve_at_its_own_error():
    chosen = job("compare", "moons", rounds=11, folds=2)
    ax = chosen.sheet([]).scene.panel("voting").ax
    ideals = [line.get_ydata()[-1] for line in ax.lines if line.get_linestyle() == "--"]
    errors = [each.voting.error for each in chosen.trace.ensembles.values() if each.voting]
    assert len(errors) == 2
    np.testing.assert_allclose(ideals, binom.cdf(5, 11, errors))


@pytest.mark.parametrize("width", [960, 1000, 1040, 1280])
def test_a_caption_fits_the_page_in_unhinted_letters_too(width, tmp_path):
    image = exported(job("tree", width=width, height=round(0.56 * width)), "pdf", tmp_path)
    assert image[-40:].min() < 100
    assert image[-40:, -8:].min() == 255


def test_text_stays_text_in_vector_files(tmp_path):
    chosen = job("tree", ODD_NAMES)
    for format in "svg", "pdf":
        export(chosen, format, tmp_path / f"figure.{format}")
    assert "&lt;b&gt;żółć</text>" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    pdf = (tmp_path / "figure.pdf").read_bytes()
    assert (b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, False)


def test_the_users_matplotlib_settings_change_no_export(tmp_path):
    (tmp_path / "matplotlibrc").write_text(
        "xtick.direction: in\naxes.grid: True\ntext.usetex: True\nsavefig.bbox: tight\n"
    )
    environment = os.environ | {"MPLBACKEND": "not_installed"}
    command = [
        sys.executable,
        "-m",
        "guiapp",
        "tree",
        "moons",
        "--size",
        "960x540",
        "--out",
        "t.png",
    ]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    with Image.open(tmp_path / "t.png") as image:
        assert np.array_equal(image, render(job("tree", "moons"))[..., :3])


@pytest.mark.parametrize("axis", ["x", "y"])
def test_points_and_regions_follow_an_axis_that_the_user_makes_logarithmic(axis):
    values = np.geomspace(1, 1000, 40)
    table = pd.DataFrame({"a": values, "b": values[::-1], "y": values > 30})
    ax = guiapp.run("tree", table, target="y", test_size=0, folds=2).plot("regions", step=0)
    ax.set(**{f"{axis}scale": "log"}, xlim=(0.5, 1000), ylim=(0.5, 1000))
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba(), float)[::-1]

    def blueness(a, b):
        column, row = ax.transData.transform((a, b)).astype(int)
        return image[row, column, 2] - image[row, column, 0]

    # A marker is far deeper in colour than the region under it.
    assert blueness(values[3], values[-4]) > 100
    assert blueness(values[-4], values[3]) < -100
    assert 10 < blueness(20, 700) < 100
    assert -100 < blueness(700, 20) < -10
