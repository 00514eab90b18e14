import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp import load
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import Preparation
from guiapp.data.projection import Limits
from guiapp.data.source import Source
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError
from guiapp.experiment import saved
from guiapp.experiment.running import run
from guiapp.experiment.saved import read_saved, save
from guiapp.experiment.state import Experiment
from guiapp.methods import METHODS
from tests.helpers import table_source
from tests.strategies import values_of

VERSION_1 = Path(__file__).with_name("version-1.guiapp")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "file.guiapp"


def rewrite(path, change):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
        entries = {name: old.read(name) for name in old.namelist()}
        document = json.loads(entries["experiment.json"])
        change(document)
        for name, content in (entries | {"experiment.json": json.dumps(document)}).items():
            new.writestr(name, content)


@given(st.data())
def test_any_experiment_round_trips(path, data):
    method = data.draw(st.sampled_from(list(METHODS)))
    blank = Experiment(method)
    specs = blank.settings.specs() | blank.preparation.specs() | blank.view.specs()
    settings = {name: data.draw(values_of(spec)) for name, spec in specs.items()}
    for name in blank.record.offers(blank.methods):  # each list depends on those before it
        offered = blank.record.offers(blank.methods)[name]
        settings[name] = data.draw(st.sampled_from(list(offered)))
        blank = blank.changed(**{name: settings[name]})
    cells = st.tuples(st.floats(), st.integers(-(2**63), 2**63 - 1), st.none() | st.text())
    names = data.draw(st.lists(st.text(min_size=1), min_size=3, max_size=3, unique=True))
    frame = pd.DataFrame(data.draw(st.lists(cells, max_size=5)), columns=names)
    frame = frame.astype(dict(zip(names, ("float64", "int64", "str"), strict=True)))
    source = Source(Table("t", frame), (Role.FEATURE, Role.IGNORED, Role.CLASS), (names[0],))
    before = blank.changed(picked=source, step=3, zoom=Limits(0.1, 1e9, -2, 0), **settings)

    save(before, path)
    after = read_saved(path).experiment
    assert replace(after, picked=None) == replace(before, picked=None)
    assert replace(after.source, origin=source.origin) == source
    pd.testing.assert_frame_equal(after.source.origin.frame, frame, check_exact=True)


def test_a_version_1_file_opens_whole():
    opened = read_saved(VERSION_1).experiment
    assert (opened.method, opened.step, opened.zoom) == ("boost", 2, Limits(0, 9, -1, 5))
    assert (opened.methods["prune"].sigma, opened.settings.rounds) == (2.5, 7)
    assert (opened.preparation.seed, opened.view.show_test) == (7, True)
    assert opened.source.origin.frame["name"].tolist()[:2] == ["=Ala", "żółć"]
    dataset = run(opened).split.dataset
    assert (dataset.features, dataset.classes) == (("width", "height"), ("None", "tall"))
    assert dataset.dropped.tolist() == [3]
    np.testing.assert_array_equal(dataset.X[:3], [[1.5, 1], [2.5, 2], [4.5, 4]])


def test_a_lack_of_memory_is_not_called_damage():
    def run_out(_):
        raise MemoryError

    with pytest.raises(MemoryError):
        read_saved(VERSION_1, run_out)


def test_a_newer_file_says_to_upgrade(path):
    rewrite(path, lambda document: document.update(version=saved.VERSION + 1))
    with pytest.raises(InputError, match="newer guiapp"):
        read_saved(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda document: document["source"].pop("columns"),
        lambda document: document.update(zoom=[1, 1, 0, 1]),
        lambda document: document.update(method="dance"),
        lambda document: document["methods"]["boost"].update(rounds=10**9),
        lambda document: document["source"].update(rows=3),
        lambda document: document["source"].update(rows=10**9),
        lambda document: document["source"]["columns"][0].update(type="object"),
    ],
)
def test_a_file_with_a_bad_value_is_refused(path, change):
    rewrite(path, change)
    with pytest.raises(InputError, match=r"file\.guiapp"):
        read_saved(path)


@given(st.integers(0, VERSION_1.stat().st_size), st.binary(max_size=9), st.integers(0, 4000))
def test_damage_gives_the_same_experiment_or_a_clear_error(path, start, junk, lost):
    whole = VERSION_1.read_bytes()
    path.write_bytes(whole[:start] + junk + whole[start + lost :])
    try:
        opened = read_saved(path).experiment
    except InputError:
        return
    assert opened.source.origin.frame.equals(read_saved(VERSION_1).experiment.source.origin.frame)


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(saved, "MAX_UNPACKED", 100)
    with pytest.raises(InputError, match="unpacks to more"):
        read_saved(VERSION_1)


def test_a_version_1_file_keeps_plain_accuracy_and_no_whitening():
    opened = read_saved(Path(__file__).with_name("version-1.guiapp")).experiment.changed(
        method="prune"
    )
    assert (opened.preparation.score, opened.recipe.settings.whiten) == ("accuracy", False)
    other = opened.changed(standardize=False).with_source(Source(EXAMPLES["wine"]))
    assert (other.preparation.score, other.recipe.settings.whiten) == ("auto", True)


def test_version_1_keeps_the_defaults_of_its_day(path):
    x = np.tile(np.arange(20) / 7, 2)
    source = table_source(x=x, z=x**2, sex=["f", "m", "m", None] * 10, kind=[*"aabb"] * 10)
    save(Experiment(picked=source), path)
    now = run(read_saved(path).experiment).split.dataset
    assert (len(now.y), now.groups is None) == (40, False)

    with zipfile.ZipFile(path) as archive:
        document = json.loads(archive.read("experiment.json"))
    for fill, rows in (False, 30), (True, 40):
        old = document | {"version": 1, "preparation": {"fill": fill}}
        preparation = Preparation(**saved.from_version_1(old)["preparation"])
        then = source.dataset(preparation)
        assert (then.features, len(then.y), then.groups) == (
            ("x", "z", "sex=f", "sex=m"),
            rows,
            None,
        )


def test_other_data_does_not_inherit_the_defaults_of_version_1():
    other = read_saved(VERSION_1).experiment.with_source(
        table_source(x=[1.0, 2.0], kind=["a", "b"])
    )
    preparation = other.recipe.preparation
    assert (preparation.fill, preparation.gap_category, preparation.group_repeats) == (
        None,
        True,
        True,
    )


@pytest.mark.parametrize("version", [1, 2])
def test_an_absent_optional_key_takes_its_default(path, version):
    def keep_only_the_table(document):
        table = {key: document["source"][key] for key in ("table", "rows", "columns")}
        document.clear()
        document.update(version=version, source=table)

    rewrite(path, keep_only_the_table)
    opened = read_saved(path).experiment
    assert (opened.method, opened.step, opened.preparation.seed) == ("prune", None, 42)
    assert opened.source.origin.frame.equals(read_saved(VERSION_1).experiment.source.origin.frame)


def test_declared_categories_stay_declared(path):
    save(
        Experiment(
            picked=table_source(x=pd.Categorical(["1", "2"]), k=pd.Categorical(["NA", "?"]))
        ),
        path,
    )
    dataset = load(path)
    assert (dataset.features, dataset.classes) == (("x=1", "x=2"), ("?", "NA"))


def test_the_stored_version_2_file_opens_whole():
    opened, lecture = saved.read_saved(VERSION_1.with_name("version-2.guiapp"))
    assert (opened.method, opened.settings.sigma, opened.step) == ("prune", 1.5, 0)
    assert opened.pinned.settings.sigma == 2
    trace = run(opened)
    assert (trace.split.dataset.X[10, 0], trace.hits(0).right.tolist()) == (5.136, [8, 9])
    assert next(opened.source.origin.written()).loc[10].tolist() == ["51.36", "2.91", "clay", "a"]
    first, second = lecture.slides
    assert (first.title, first.note) == ("Sigma", "Watch the ghost.")
    assert (second.experiment.method, second.last_step) == ("gradient", 5)
    assert second.experiment.view.enlarged == "ensemble"
