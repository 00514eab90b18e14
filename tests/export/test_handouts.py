"""Handouts and web pages as files. tests/browser opens the web pages."""

import base64
import io
import json
import re
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

import guiapp
from guiapp.cli import main
from guiapp.errors import InputError
from guiapp.experiment.lecture import Lecture, Slide
from guiapp.experiment.saved import read_saved
from guiapp.export.files import export, preview
from guiapp.export.options import ExportOptions
from guiapp.export.parts import slides
from guiapp.export.web import page
from guiapp.figures.renderer import MATHTEXT_LOCK
from tests.helpers import saved_lecture


@pytest.fixture(scope="module")
def boosting():
    return guiapp.run("boost", "moons", rounds=40, samples=60)


def texts(path):
    return [" ".join(each.extract_text().split()) for each in PdfReader(path).pages]


def steps_on(text):
    return [int(step) for step in re.findall(r"Step (\d+)", text)]


def frames(path):
    blocks = re.findall(r'<script type="application/json">(.*?)</script>', path.read_text(), re.S)
    return [json.loads(each) for each in blocks]


def test_a_handout_has_a_few_steps_several_to_a_page(boosting, tmp_path):
    boosting.save(path := tmp_path / "a.pdf", "pages", panel="member")
    assert list(map(steps_on, texts(path))) == [[0, 1, 3, 10], [30, 40]]
    assert "Round 30 splits" in texts(path)[1]
    box = PdfReader(path).pages[0].mediabox
    assert (round(box.width * 25.4 / 72), round(box.height * 25.4 / 72)) == (210, 297)


def test_the_flags_choose_steps_and_paper(tmp_path):
    arguments = ["boost", "ten-points", "--steps", "5, 1-2", "--paper", "letter", "--out"]
    assert main([*arguments, str(path := tmp_path / "a.pdf"), "--out", f"{tmp_path}/a.png"]) == 0
    assert list(map(steps_on, texts(path))) == [[1, 2], [5]]
    assert list(PdfReader(path).pages[1].mediabox) == [0, 0, 612, 792]
    assert sorted(each.stem for each in tmp_path.glob("*.png")) == ["a-001", "a-002", "a-005"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--steps 1,,x --out a.pdf", "like 1,2,5"),
        ("--steps 3-1 --out a.pdf", "like 1,2,5"),
        ("--steps 1,999999999 --out a.pdf", "no step 999999999"),
        ("--steps 1 --out a.svg", "--steps needs"),
        ("--paper a4 --out a.png", "--paper needs"),
        ("--out a.pdf --as lecture", "no slides"),
    ],
)
def test_what_cannot_apply_is_refused(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["prune", *flags.split()]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("name", "options"), [("a.svg", {}), ("a.html", {"steps": [1]})])
def test_homework_does_not_print_its_answer(name, options, tmp_path):
    result, path = guiapp.run("boost", "ten-points", rounds=3), tmp_path / name
    for caption in True, False:
        result.save(path, step=1, caption=caption, **options)
        words = re.sub(r"<(style|path)[^>]*>|style=\"[^\"]*\"|\d+\.\d{4,}", "", path.read_text())
        assert [each in words for each in ("0.200", "1.39", "0.800")] == [caption] * 3


def test_the_lock_is_free_between_pages(boosting, tmp_path):
    was_free = []

    def try_lock():
        was_free.append(MATHTEXT_LOCK.acquire(blocking=False))
        if was_free[-1]:
            MATHTEXT_LOCK.release()

    def report(_):
        (other := threading.Thread(target=try_lock)).start()
        other.join()

    job = boosting.job(options=ExportOptions(steps="1-4", panel="alpha"))
    export(replace(job, report=report), "pages", tmp_path / "a.pdf")
    assert was_free == [True, True]


def test_a_lecture_is_exported_whole_and_needs_no_command(tmp_path):
    lecture = str(saved_lecture(tmp_path / "lecture.guiapp"))
    pdf, html, again = (tmp_path / name for name in ("a.pdf", "a.html", "a.guiapp"))
    assert main([lecture, "--out", str(pdf), "--out", str(html), "--out", str(again)]) == 0
    words = " ".join(texts(pdf))
    assert "1. <b>Which</b> $stump$? Guess & see </script><img src=x>" in words
    assert "2. Pruning One line and another" in words
    assert "3. Tree pruning on iris" in words
    assert steps_on(words)[:3] == [0, 3, 1]
    assert [[each["step"] for each in slide] for slide in frames(html)][:2] == [[0, 1, 2, 3], [1]]
    assert "<b>" not in html.read_text()
    assert len(read_saved(again).lecture.slides) == 3
    guiapp.run("boost", lecture, rounds=2).save(html)
    assert len(frames(html)) == 1
    assert preview(guiapp.run("boost", lecture).job(), "lecture").shape[:2] == (3367, 2381)


@pytest.mark.parametrize("format", ["pdf-frames", "pages"])
def test_pages_of_a_given_size_hold_a_step_each(format, tmp_path):
    flags = ["--as", format, "--size", "800x500", "--last-step", "2", "--panel", "pruning"]
    path = tmp_path / "a.pdf"
    assert main(["prune", "--out", str(path), *flags]) == 0
    sizes = [(each.mediabox.width, each.mediabox.height) for each in PdfReader(path).pages]
    assert sizes == [(800, 500)] * 3
    assert [re.findall(r"pass (\d) of", text) for text in texts(path)] == [[], ["1"], ["2"]]


def test_one_slide_of_a_lecture_is_picked_by_its_number(tmp_path, capsys):
    lecture, pdf = str(saved_lecture(tmp_path / "lecture.guiapp")), tmp_path / "a.pdf"
    assert main([lecture, "--slide", "2", "--out", str(pdf)]) == 0
    [text] = texts(pdf)
    assert "pass 1 of" in text
    assert guiapp.run("tree", lecture, slide=3).to_json()["folds"] == 2
    for number in "0", "4":
        assert main([lecture, "--slide", number, "--out", str(pdf)]) == 2
        assert "from 1 to 3" in capsys.readouterr().err
    for data in "iris", pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}):
        with pytest.raises(InputError, match="no slide"):
            guiapp.run("tree", data, slide=1)


def test_a_long_note_is_printed_whole(tmp_path):
    job = guiapp.run("boost", saved_lecture(tmp_path / "lecture.guiapp")).job()
    slide = replace(job.lecture.slides[0], note="z" * 500 + " word" * 1500)
    export(
        replace(job, lecture=replace(job.lecture, slides=(slide,))), "lecture", tmp_path / "a.pdf"
    )
    words = " ".join(texts(tmp_path / "a.pdf"))
    assert (words.count("z"), words.count("word")) == (500, 1500)


def test_a_web_page_holds_no_rows(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.normal(size=50), "b": random.normal(size=50)})
    table = table.assign(who=[f"Patient{n}X" for n in range(50)], kind=["x", "y"] * 25)
    table["ward"] = ["north", "north", "south", "east", "east"] * 10
    guiapp.run("prune", table, target="kind", label="who").save(path := tmp_path / "a.html")
    words = re.sub(r"data:image/webp;base64,[\w+/=]+", "", path.read_text())
    assert "Columns used: a, b and ward." in words
    assert "1 column of categories became 3 features" in words
    assert "Patient" not in words
    assert not [value for value in table.a if f"{abs(value):.8f}"[:7] in words]
    for picture in re.findall(r"base64,([\w+/=]+)", path.read_text()):
        assert Image.open(io.BytesIO(base64.b64decode(picture))).format == "WEBP"


def test_a_long_run_leaves_steps_out_and_says_so(boosting, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "_MOST_BYTES", 150_000)
    boosting.save(path := tmp_path / "a.html", panel="member")
    steps = [each["step"] for each in frames(path)[0]]
    assert {0, 1, 3, 10, 30, 40} <= set(steps)
    assert steps == sorted(steps)
    assert f"leaves out {41 - len(steps)} of the steps" in path.read_text()
    assert path.stat().st_size < 200_000


def test_python_names_steps_in_any_collection():
    assert ExportOptions(steps=range(1, 4)).steps == ExportOptions(steps=(1, 2, 3)).steps == "1,2,3"
    with pytest.raises(InputError, match="like 1,2,5"):
        ExportOptions(steps=[])


@pytest.mark.parametrize(
    ("command", "settings", "view"),
    [("tree", {}, {"mode": "growing"}), ("compare", {"rounds": 2, "folds": 2}, {"hide": "boost"})],
)
def test_slides_that_share_a_fit_keep_their_own_views(command, settings, view):
    plain, other = (guiapp.run(command, "ten-points", **settings, **each) for each in ({}, view))
    results = other, plain, other
    lecture = Lecture(tuple(Slide(replace(each.experiment, step=1)) for each in results))
    parts = slides(replace(plain.job(), lecture=lecture))
    expected = [each.job().scene().caption(1) for each in results]
    assert expected[0] != expected[1]
    assert [part.job.scene().caption(1) for part in parts] == expected


def test_a_growing_trees_handout_is_not_titled_as_pruning(tmp_path):
    guiapp.run("tree", "ten-points", mode="growing").save(path := tmp_path / "a.pdf", steps=[0])
    assert texts(path)[0].startswith("Tree growing on ten-points")
