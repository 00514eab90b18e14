"""What differs looks different, what is rare is seen, and a question does not show its answer."""

import numpy as np
import pandas as pd
import pytest

import guiapp
from guiapp.figures.cloud import Cloud
from guiapp.figures.dots import Raster
from guiapp.figures.names import elide_apart
from guiapp.figures.text import Typeface
from tests.figures.test_readings import shown
from tests.helpers import job, table_source

FACE = Typeface(12, 72)
BIRDS = tuple(f"Penguin {each} (of the far south)" for each in ("Adelie", "Gentoo", "Chinstrap"))


@pytest.mark.parametrize(
    "names",
    [
        BIRDS,
        (*BIRDS, "Albatross", "Penguin"),
        ("beak_length_in_mm", "beak_depth_in_mm", "wing_length_in_mm"),
        ("temperature1reading", "temperature2reading"),
        tuple(f"{side} region, type {n}" for side in ("Northern", "Southern") for n in (1, 2)),
    ],
)
def test_short_names_fit_and_differ(names):
    short = elide_apart(names, FACE, 62).values()
    assert len(set(short)) == len(names)
    assert max(map(FACE.width, short)) <= 62
    assert tuple(elide_apart(names, FACE, 400).values()) == names


def test_leaves_and_the_confusion_matrix_show_where_names_differ():
    table = table_source(x=np.arange(120.0), bird=np.repeat(BIRDS * 2, 20))
    chosen = job("tree", table, folds=2, ccp_alpha=0.0, charts="scores")
    leaves = shown(chosen, "diagram").ax.texts
    for texts in leaves, shown(chosen, "confusion").ax.get_yticklabels():
        written = " ".join(each.get_text() for each in texts)
        assert all(each in written for each in ("Ade", "Gen", "Chi"))


def uneven(rows):
    a, b = np.random.default_rng(0).normal(size=(2, rows))
    chosen = job("prune", table_source(a=a, b=b, y=np.where(np.arange(rows) % 25, "z", "a")))
    return Cloud(chosen.plane, chosen.theme, show_test=False)


def test_a_rare_class_s_markers_are_drawn_last():
    cloud = uneven(500)
    groups = cloud.by_class(cloud.train)
    is_rare = [mark.shape == cloud.theme.mark(0).shape for _, mark in groups]
    assert is_rare == sorted(is_rare)
    assert sum(len(points) for points, _ in groups) == len(cloud.train)


def test_a_rare_class_s_dots_are_on_top():
    cloud = uneven(6000)
    owners = cloud.dots.binned(Raster.over(cloud.home, 4, 4, 2)).owners
    assert (cloud.split.y[owners] == 0).all()


def test_the_voting_legend_loses_its_numbers_with_the_caption():
    for caption in True, False:
        chosen = job("compare", "moons", rounds=3, folds=2, caption=caption)
        texts = shown(chosen, "voting").ax.get_legend().get_texts()
        assert any("0." in each.get_text() for each in texts) == caption


def test_hiding_what_comes_next_starts_before_the_answer():
    def tree(**options):
        return guiapp.run("tree", "iris", folds=2, hide_next=True, **options)

    question = tree()
    assert question.step == 0 < question.trace.result_step
    assert tree(step=1).step == 1
    assert tree(ccp_alpha=0.1).step > 0
    row = pd.DataFrame(1.0, [0], list(question.trace.split.dataset.features))
    assert tree(predict=row).step == question.trace.result_step
    assert guiapp.run("prune", "iris", sweep="sigma", hide_next=True).step == 0
