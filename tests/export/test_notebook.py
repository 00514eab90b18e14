import io

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import guiapp


@pytest.fixture(scope="module")
def result():
    return guiapp.run("boost", "rings", rounds=12)


def test_a_figure_has_a_real_axes_for_each_panel(result):
    before = dict(dict.items(matplotlib.rcParams))
    figure = result.figure(step=10)
    names = [ax.get_label() for ax in figure.axes]
    assert names == ["member", "ensemble", "accuracy", "error", "alpha", "weights"]
    assert (figure.axes[0].get_title(), figure.axes[0].get_xlabel()) == (
        "Round 10 of 12, alone",
        "x1",
    )
    alphas = [each["alpha"] for each in result.to_json()["rounds"]]
    assert any(np.array_equal(line.get_ydata(), alphas) for line in figure.axes[4].lines)
    assert not any(each.get_animated() for each in figure.findobj())
    assert dict(dict.items(matplotlib.rcParams)) == before


def test_a_panel_goes_on_the_users_axes_and_leaves_it_in_place(result):
    left, right = Figure((10, 4)).subplots(1, 2)
    own, place = left.plot([1, 2], [0.8, 0.9])[0], left.get_position().bounds
    assert result.plot("accuracy", ax=left) is left
    result.plot("ensemble", ax=right, step=3)
    left.figure.savefig(io.BytesIO(), format="svg")
    assert (own in left.lines, left.get_position().bounds) == (True, place)
    scores = [each["test_accuracy"] for each in result.to_json()["rounds"]]
    assert any(np.array_equal(line.get_ydata(), scores) for line in left.lines)
    assert right.get_title() == "Ensemble of 3 members"
    with pytest.raises(ValueError, match="member, ensemble, accuracy"):
        result.plot("acuracy", ax=left)


def test_a_notebook_gets_a_picture(result):
    for shown in result, result.plot("alpha").figure:
        assert np.asarray(Image.open(io.BytesIO(shown._repr_png_()))).std() > 10


@pytest.mark.parametrize("is_own", [False, True])
@pytest.mark.parametrize("loc", ["center", "right"])
def test_the_title_stays_above_the_legend_when_the_user_sets_one(result, is_own, loc):
    ax = result.plot("accuracy", Figure().subplots() if is_own else None)
    ax.set_title("Mine", loc=loc)
    ax.figure.draw_without_rendering()
    title, legend = ax.title.get_window_extent(), ax.get_legend().get_window_extent()
    assert title.y0 > legend.y1 - 2
    assert title.x0 == pytest.approx(legend.x0, abs=3)
