"""Exported pages in real Chromium, opened as files. `make test-browser` runs these."""

import io
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import guiapp
from guiapp.methods import METHODS
from tests.helpers import saved_lecture

QUIET = [
    *["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    *["--disable-component-update", "--disable-sync"],
]
DESKTOP, PHONE = (1280, 720), (360, 700)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Any error, dialog, refusal by the page's own policy or outside request fails the test."""
    contexts, problems = [], []

    def open_page(path, size=DESKTOP, **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, offline=True, **options))
        page = contexts[-1].new_page()
        for event in "pageerror", "console", "dialog":
            page.on(event, lambda problem: problems.append(problem))
        own = "data:", path.as_uri()
        page.on("request", lambda each: each.url.startswith(own) or problems.append(each.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture(scope="module")
def boosting():
    return guiapp.run("boost", "rings", rounds=6)


@pytest.fixture(scope="module")
def replay(boosting, tmp_path_factory):
    boosting.save(path := tmp_path_factory.mktemp("pages") / "replay.html")
    return path


def picture(page):
    page.evaluate("Promise.all([...document.querySelectorAll('img[src]')].map(i => i.decode()))")
    shot = page.locator(".figure:visible").screenshot()
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_keys_slider_and_play_move_through_the_steps(visit, replay, boosting):
    page, caption = visit(replay), boosting.job().scene().caption
    shown = page.locator("#caption")
    expect(shown).to_have_text(caption(6))
    for key, step in ("ArrowLeft", 5), ("Home", 0), ("ArrowLeft", 0), ("ArrowRight", 1):
        page.keyboard.press(key)
        expect(shown).to_have_text(caption(step))
    page.locator("#slider").click()  # in its middle
    expect(shown).to_have_text(caption(3))
    page.keyboard.press("ArrowRight")  # one step, though the slider has the focus
    expect(page.locator("#counter")).to_have_text("Step 4")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#play")).to_have_text("Pause")
    expect(shown).to_have_text(caption(6))
    expect(page.locator("#play")).to_have_text("Play")
    assert page.locator("#controls").bounding_box()["y"] < DESKTOP[1] - 60
    expect(page.locator(".facts")).to_contain_text("420 rows for training")


def test_a_patched_step_looks_like_that_step_drawn_whole(visit, replay, boosting, tmp_path):
    boosting.save(whole := tmp_path / "whole.html", steps=[2])
    expected, page = picture(visit(whole)), visit(replay)

    def share_that_differs():
        return (abs(picture(page) - expected).max(axis=2) > 80).mean()

    assert share_that_differs() > 0.005
    for _ in range(4):
        page.keyboard.press("ArrowLeft")
    assert share_that_differs() < 0.0005


def test_a_phone_stacks_the_panels_and_keeps_the_controls_in_sight(visit, replay):
    page = visit(replay, PHONE, has_touch=True, is_mobile=True)
    boxes = [each.bounding_box() for each in page.locator(".tile:visible").all()]
    assert len(boxes) == 7
    assert all(box["width"] > 320 for box in boxes)
    assert fits_its_width(page)
    expect(page.locator("#slider")).to_be_in_viewport()
    page.get_by_role("button", name="Back").tap()
    expect(page.locator("#counter")).to_have_text("Step 5")


def test_without_scripts_it_shows_one_step(visit, replay, boosting):
    page = visit(replay, java_script_enabled=False)
    expect(page.get_by_alt_text("Ensemble of 6 members")).to_be_visible()
    expect(page.locator("#slider")).to_be_hidden()


def test_page_down_gives_a_whole_lecture(visit, tmp_path):
    result = guiapp.run("boost", saved_lecture(tmp_path / "lecture.guiapp"))
    result.save(path := tmp_path / "lecture.html")
    page, titles = visit(path), []
    expect(page.locator(".note:visible")).to_have_text("Guess & see </script><img src=x>")
    figure = page.locator(".figure:visible").bounding_box()
    assert figure["y"] + figure["height"] <= page.locator("#controls").bounding_box()["y"] + 1
    for _ in range(6):
        titles.append(page.locator("h1:visible").inner_text())
        page.keyboard.press("PageDown")
    assert titles == [*["<b>Which</b> $stump$?"] * 4, "Pruning", "Tree pruning on iris"]
    page.get_by_label("Slide", exact=True).select_option(index=1)
    expect(page.locator(".facts:visible")).to_contain_text("noisy-blobs: 700 rows")
    assert fits_its_width(visit(path, PHONE))


@pytest.mark.parametrize("command", ["tree", "check"])
def test_users_text_stays_text(visit, command, tmp_path):
    feature, kind = "</script><script>alert(1)</script>" + "w" * 80, "<img src=x>{{7*7}}"
    values = np.random.default_rng(0).normal(np.arange(60) % 2 * 9)
    labels = np.where(np.arange(60) % 2 ^ (np.arange(60) == 7), kind, "<!--<script>")
    table = pd.DataFrame({feature: values, "kind": labels})
    guiapp.run(command, table, target="kind").save(path := tmp_path / "a.html")
    page = visit(path, PHONE)
    for text in feature, kind, "<!--<script>":
        expect(page.locator(".facts")).to_contain_text(text)
    expect(page.locator("#counter")).to_contain_text("Step")
    assert fits_its_width(page)


@pytest.mark.parametrize("command", METHODS)
def test_every_default_is_small_and_has_its_scores(visit, command, tmp_path):
    result = guiapp.run(command)
    result.save(path := tmp_path / "a.html")
    assert path.stat().st_size < 5_000_000
    page, wording = visit(path, PHONE), result.experiment.record.wording(result.trace)
    expect(page.locator(".scores")).to_contain_text(wording.caption(result.step))
    rows = sum(len(table.rows) + 1 for table in wording.tables(result.step))
    expect(page.locator(".scores tr")).to_have_count(rows)
    assert fits_its_width(page)
