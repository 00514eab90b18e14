import zipfile
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import guiapp
from guiapp.data.decisions import Decision
from guiapp.data.projection import Limits
from guiapp.errors import InputError
from guiapp.experiment.lecture import MOST_PRESSES, Lecture, Slide, stops_between
from guiapp.experiment.running import run
from guiapp.experiment.saved import read_saved, save
from guiapp.experiment.state import Experiment
from tests.experiment.test_saved import rewrite
from tests.helpers import table_source


def table(first=1.0):
    return table_source(x=[first, 2, 3, 4, 5, 6, 7, 8], kind=list("aaaabbbb"))


def test_slides_round_trip_and_each_table_is_stored_once(tmp_path):
    one, painted = table(), replace(table(0.5), painted=("b", "a"))
    slides = (
        Slide(Experiment("boost", one, step=0).changed(rounds=7), "<b>One</b>", "żółć\n2", 5),
        Slide(Experiment("tree", zoom=Limits(0, 1, 2, 3)), "An example"),
        Slide(Experiment("bag", painted)),
        Slide(Experiment("prune", replace(table(), only=("x",)))),
    )
    save(slides[0].experiment, path := tmp_path / "talk.guiapp", lecture=Lecture(slides))

    columns = [name for name in zipfile.ZipFile(path).namelist() if name.endswith("columns/0")]
    assert columns == ["columns/0", "tables/1/columns/0"]
    experiment, lecture = read_saved(path)
    assert experiment == lecture.slides[0].experiment
    assert lecture.slides[3].experiment.source.origin is experiment.source.origin
    for before, after in zip(slides, lecture.slides, strict=True):
        picked = before.experiment.picked
        assert replace(after, experiment=replace(after.experiment, picked=picked)) == before
        if picked:
            assert replace(after.experiment.picked, origin=picked.origin) == picked
            assert after.experiment.picked.origin.frame.equals(picked.origin.frame)
    assert guiapp.run("boost", path).experiment.settings.rounds == 7


def test_the_words_of_a_version_1_file_become_its_one_slide(tmp_path):
    rewrite(path := tmp_path / "old.guiapp", lambda old: old.update(title="Tall", note="Look."))
    experiment, lecture = read_saved(path)
    assert lecture.slides == (Slide(experiment, "Tall", "Look."),)


@pytest.mark.parametrize("slides", [3, [None], [{"last_step": "x"}], [{"method": "magic"}]])
def test_a_damaged_slide_is_refused(tmp_path, slides):
    rewrite(path := tmp_path / "bad.guiapp", lambda old: old.update(version=2, slides=slides))
    with pytest.raises(InputError, match="damaged"):
        read_saved(path)


@given(st.integers(0, 5000), st.integers(0, 5000))
def test_any_run_takes_few_presses(first, length):
    stops = stops_between(first, first + length)
    assert (stops[0], stops[-1]) == (first, first + length)
    assert all(a < b for a, b in pairwise(stops))
    assert len(stops) - 1 <= MOST_PRESSES


def test_a_slide_plays_only_the_steps_that_there_are():
    experiment = Experiment("boost", step=0).changed(rounds=40)
    trace = run(experiment)
    assert Slide(experiment, last_step=3).stops(trace) == [0, 1, 2, 3]
    assert Slide(experiment, last_step=999).stops(trace) == [0, 1, 3, 10, 30, 40]
    assert Slide(replace(experiment, step=50)).stops(trace) == [40]


def test_a_note_holds_for_any_view_of_its_own_settings_only():
    slide = Slide(own := Experiment("boost"))
    assert slide.is_shown_by(own.changed(step=3, show_test=True))
    for change in {"depth": 2}, {"seed": 9}, {"method": "bag"}, {"picked": table()}:
        assert not slide.is_shown_by(own.changed(**change))
    assert slide.departure(own.changed(depth=2)) == "depth 1"
    assert slide.is_shown_by(own.with_pin(0))
    assert not Slide(own.with_pin(0)).is_shown_by(own)


def test_a_decision_leaves_a_slide_though_it_refits_nothing():
    own = Experiment("check")
    decided = own.with_decisions((Decision(18, "class", "drop"),))
    assert decided.recipe == own.recipe
    assert Slide(own).departure(decided) == "other decisions"
