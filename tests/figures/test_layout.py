"""One contract for every figure: frames that depend only on the moment, and text that fits."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from guiapp.data.projection import Limits
from guiapp.export.images import render
from guiapp.figures import fonts
from guiapp.figures.blitter import Blitter
from guiapp.figures.dots import Dots, Raster
from guiapp.figures.legend import fit_keys
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.renderer import WordRenderer
from guiapp.figures.sheet import Page, Sheet
from guiapp.figures.text import Typeface, literal
from tests.figures.views import (
    CODES,
    MANY_CLASSES,
    ODD_NAMES,
    ONE_FEATURE,
    RANDOM,
    TINY,
    VIEWS,
    drawn_texts,
    named,
)
from tests.helpers import job, table_source

ODD_SETTINGS = [
    ("prune", {"rule": "ellipse", "show_test": True, "standardize": True}),
    ("prune", {"rule": "box", "sigma": 0.5, "metric": "chebyshev", "test_size": 0.0}),
    ("boost", {"rounds": 6, "depth": 2, "learning_rate": 20.0}),
    ("forest", {"rounds": 1, "test_size": 0.0}),
]
DATA = {"blobs": "noisy-blobs", "wine": "wine", "odd names": ODD_NAMES}
DATA |= {"one feature": ONE_FEATURE, "50 classes": MANY_CLASSES, "tiny": TINY}


@pytest.fixture(scope="module")
def used():
    """One sheet for every scene, as in the window."""
    return Blitter(Sheet())


@pytest.mark.parametrize(("method", "settings"), VIEWS + ODD_SETTINGS, ids=named)
@pytest.mark.parametrize("data", DATA)
def test_a_frame_depends_only_on_the_moment(method, settings, data, used):
    export = job(method, DATA[data], **settings)
    scene, last = export.scene(), export.trace.last_step
    steps = sorted({0, min(1, last), last // 2, last})
    used.sheet.arrange(scene, export.page, captions={n: scene.caption(n) for n in steps})
    frames = [used.render(Moment(step)).copy() for step in steps]
    assert len({frame.tobytes() for frame in frames}) == len(steps)
    for step, frame in reversed(list(zip(steps, frames, strict=True))):
        used.render(Moment(last, 0.6, selected=0))
        assert np.array_equal(used.render(Moment(step)), frame)
        assert "nan" not in scene.caption(step).split()
        assert scene.caption(step).endswith(".")
    if data == "blobs":
        assert np.array_equal(Blitter(export.sheet(steps)).render(Moment(last)), frames[-1])


@pytest.mark.parametrize(("method", "settings"), VIEWS, ids=named)
@pytest.mark.parametrize(
    ("data", "font_scale"),
    [("noisy-blobs", 2.0), ("digits", 1.0), (ODD_NAMES, 1.0), (ODD_NAMES, 2.0)],
)
def test_no_text_overlaps_or_leaves_the_figure(method, settings, data, font_scale, monkeypatch):
    export = job(method, data, width=1280, height=720, font_scale=font_scale, **settings)
    texts = drawn_texts(export.sheet([export.step]), export.step, monkeypatch)
    assert len(texts) > 15
    assert [text for text, box in texts if min(*box.p0, *((1280, 720) - box.p1)) < 0] == []
    # A box has some room above and below the letters.
    inks = [(text, box.padded(-0.5, -0.1 * min(box.size))) for text, box in texts]
    assert [(a, b) for (a, one), (b, other) in combinations(inks, 2) if one.overlaps(other)] == []


def test_blitting_gives_what_matplotlib_draws_whole():
    export = job("boost", rounds=9)
    figure = export.sheet([9]).still(9)
    figure.draw(renderer := WordRenderer(960, 540, figure.dpi))
    assert np.array_equal(renderer.buffer_rgba(), render(export))


@pytest.mark.parametrize("angle", [0, 90])
def test_cached_words_stand_where_agg_puts_them(angle):
    def ink(renderer):
        text = Figure(dpi=72).text(100, 100, "Weighty 12", size=20, rotation=angle, transform=None)
        text.draw(renderer)
        rows, columns = np.nonzero(np.asarray(renderer.buffer_rgba())[..., 3] > 100)
        return rows.min(), rows.max(), columns.min(), columns.max()

    np.testing.assert_allclose(
        ink(WordRenderer(300, 300, 72)), ink(RendererAgg(300, 300, 72)), atol=3
    )


@pytest.mark.parametrize("method", ["prune", "boost", "forest", "tree"])
def test_large_data_zooms_from_dots_to_markers(method):
    settings = {"rounds": 3} if method in ("boost", "forest") else {}
    scene = job(method, "heavy-tails", samples=6000, test_size=0.0, **settings).scene()
    blitter = Blitter(Sheet())
    for zoom, few in (None, False), (Limits(0, 0.5, 0, 0.5), True), (Limits(90, 91, 90, 91), True):
        blitter.sheet.arrange(scene, Page(900, 500, 1), zoom)
        blitter.render(Moment(1, 0.3))
        panel = next(slot.panel for slot in scene.slots if isinstance(slot.panel, Map))
        assert (panel.few_rows is not None) == few


def test_the_raster_puts_each_row_in_its_cell():
    xy = np.array([[0.5, 9.5, 9.5, 11, -1], [0.5, 4.5, 4.5, 1, 1]])
    owners, few = Dots(xy, np.arange(5)).binned(Raster.over(Limits(0, 10, 0, 5), 20, 10, 2))
    assert (owners.shape, few.tolist()) == ((5, 10), [0, 1, 2])
    cells = {tuple(cell): owners[tuple(cell)] for cell in np.argwhere(owners >= 0)}
    assert cells == {(0, 0): 0, (4, 9): 2}


def test_hidden_test_rows_do_not_stretch_the_axes():
    split = job("tree", table_source(a=CODES * 1.0, b=CODES % 7, y=CODES % 2)).trace.split
    a = CODES * 1.0
    a[split.order[-1]] = 1e6
    source = table_source(a=a, b=CODES % 7, y=CODES % 2)
    for show_test, holds_it in (False, False), (True, True):
        sheet = job("tree", source, show_test=show_test).sheet([])
        assert (sheet.scene.panel("regions").view.right > 1e6) == holds_it


def test_values_that_differ_in_their_last_digits_have_an_offset_in_the_label():
    times = table_source(t=1.7e9 + CODES / 15, b=RANDOM.normal(size=600), y=CODES % 2)
    ax = job("tree", times).sheet([]).still(0).axes[1]
    assert ax.get_xlabel() == "t (+1.7e9)"
    assert "20" in [label.get_text() for label in ax.get_xticklabels()]


def test_a_crowded_legend_keeps_each_class_apart_and_its_share_whole():
    names = [f"a long class name, number {code:02}" for code in CODES % 50]
    export = job("prune", table_source(a=RANDOM.normal(CODES % 50), y=names), sigma=1.5)
    keys = export.scene().legend(export.step)
    shown = fit_keys(keys, Typeface(13, 72), 1000, 8).keys
    assert [key.note for key in shown] == [key.note for key in keys if key.sample]
    assert all(key.label.endswith(f"{code:02}") for code, key in enumerate(shown[:50]))


def test_fifty_classes_all_look_different():
    theme = job("prune").theme
    assert len({theme.colour(code) for code in range(50)}) == 50
    assert len({(code % 10, theme.mark(code).shape) for code in range(50)}) == 50


@pytest.mark.parametrize("text", ["$x$", r"\$x\$", r"$\frac$", "a$"])
def test_dollar_signs_are_drawn_as_typed(text):
    assert Text(text=literal(text))._preprocess_math(literal(text)) == (text, False)


def test_a_letter_comes_from_any_font_that_has_it():
    letter = "\N{MATHEMATICAL BOLD FRAKTUR SMALL A}"  # in the STIX fonts that matplotlib ships
    assert literal(f"{letter}\0") == "□□"
    fonts.find_fonts([f"{letter}\0"])
    assert literal(f"{letter}\0") == f"{letter}□"


@pytest.mark.parametrize(
    ("method", "data", "panel", "count"),
    [
        ("gradient", "wine", "accuracy", 3),
        ("forest", "iris", "accuracy", 3),
        ("tree", "moons", "validation", 1),
    ],
)
def test_no_line_runs_through_a_level_s_name(method, data, panel, count):
    figure = job(method, data, **{} if method == "tree" else {"rounds": 20}).sheet([]).still(0)
    figure.draw(renderer := WordRenderer(960, 540, figure.dpi))
    ax = next(each for each in figure.axes if each.get_label() == panel)
    names = {text.get_text(): text.get_window_extent(renderer) for text in ax.texts}
    names.pop("")
    paths = [line.get_transform().transform_path(line.get_path()) for line in ax.lines[:-1]]
    assert len(names) == count
    for name, box in names.items():
        assert not any(path.intersects_bbox(box, filled=False) for path in paths), name
