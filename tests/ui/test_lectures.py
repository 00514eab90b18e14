"""Making a lecture in the window, and giving it."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QModelIndex
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from guiapp.experiment import saved
from guiapp.experiment.lecture import THE_END, Lecture, Slide
from guiapp.experiment.lessons import lessons
from guiapp.experiment.saved import read_saved, save
from guiapp.experiment.state import Experiment
from guiapp.ui import fitting
from tests.ui.driver import LEFT, wait_until

BUTTON = QMessageBox.StandardButton
BOOST = Experiment("boost", step=0).changed(rounds=40)
SLIDES = (
    Slide(Experiment(step=0).changed(sigma=1.5), "<b>Cuts</b>", "Watch (--sigma) cut.", 2),
    Slide(BOOST, "Rounds", "A ring.", THE_END),
    Slide(replace(BOOST.with_pin(0).changed(depth=2, seed=4), step=7), "Still"),
)


@pytest.fixture
def path(tmp_path):
    save(SLIDES[0].experiment, path := tmp_path / "talk.guiapp", lecture=Lecture(SLIDES))
    return path


@pytest.fixture
def talk(launch, path):
    app = launch(data=str(path)).settle()
    app.player.speed = 16
    return app


def deck(app):
    return app.session.state.deck


def titles(app):
    return [slide.title for slide in deck(app).slides]


def place_after(app, key):
    app.press(key)
    wait_until(lambda: not app.player.playing)
    return deck(app.settle()).current, app.player.step


def pick(app, row):
    slides = app.control("Slide list")
    QTest.mouseClick(slides.viewport(), LEFT, pos=slides.visualItemRect(slides.item(row)).center())
    return app.settle()


def paint_a_point(app):
    app.press("Ctrl+B").settle().drag(app.place("data", 0, 0)).settle()


def test_page_down_gives_the_whole_lecture_and_page_up_retraces_it(talk):
    places = [(0, 0), (0, 1), (0, 2), *[(1, step) for step in (0, 1, 3, 10, 30, 40)], (2, 7)]
    talk.press("F5")
    bar = talk.bench.slide_bar
    assert bar.note.isVisible()
    assert (bar.title.text(), bar.note.text()) == ("<b>Cuts</b>", "Watch (--sigma) cut.")
    assert [place_after(talk, "PgDown") for _ in places] == [*places[1:], places[-1]]
    assert [place_after(talk, "PgUp") for _ in places] == [*places[-2::-1], places[0]]
    assert talk.session.state.presenting


def test_a_press_during_a_run_finishes_it(talk):
    talk.player.speed = 0.25
    talk.press(*["PgDown"] * 5)
    assert (talk.player.goal, talk.player.playing) == (3, True)
    talk.press("PgDown")
    assert (talk.player.step, talk.player.playing) == (3, False)


def test_the_next_slide_is_ready_before_it_is_asked_for(talk):
    for slide in SLIDES[1:]:
        talk.settle().press("End", "PgDown")
        assert not talk.session.fitter.busy
        assert slide.is_shown_by(talk.session.picture.experiment)
    assert talk.session.picture.pinned.trace.last_step == 40


def test_a_press_that_comes_before_the_fit_waits_for_it(launch, path, monkeypatch):
    release, run = threading.Event(), fitting.run

    def held_up(experiment, report):
        assert experiment.method == "prune" or release.wait(30)
        return run(experiment, report)

    monkeypatch.setattr(fitting, "run", held_up)
    app = launch(data=str(path))
    wait_until(lambda: app.session.picture)
    app.press("End", "PgDown", "PgDown")
    assert app.bench.slide_bar.status.text() == "2 / 3, fitting…"
    release.set()
    assert (deck(app.settle()).current, app.player.step) == (1, 1)


def test_a_changed_setting_leaves_the_slide_alone_and_the_lecture_goes_on(talk):
    note = talk.bench.slide_bar.note
    talk.type("Sigma", 2).settle()
    assert note.text() == "Written for sigma 1.5: Watch (--sigma) cut."
    assert [place_after(talk, "PgDown") for _ in range(3)] == [(0, 1), (0, 2), (1, 0)]
    talk.press("Ctrl+3").settle()
    assert note.text().startswith("Written for another method")
    talk.press("Ctrl+2").settle()
    assert note.text() == "A ring."
    talk.press("PgUp").settle()
    assert (talk.session.experiment.settings.sigma, deck(talk).slides) == (1.5, SLIDES)


def test_page_down_takes_a_half_typed_setting_and_goes_on(talk):
    assert place_after(talk.type("Sigma", 2, end=None), "PgDown") == (0, 1)
    assert talk.session.picture.experiment.settings.sigma == 2


def test_a_lecture_opens_at_its_start_or_on_a_view_that_no_slide_has(talk, path, launch):
    talk.press("End", "PgDown", "Ctrl+S").settle()
    assert read_saved(path) == (SLIDES[0].experiment, Lecture(SLIDES))
    talk.type("Rounds", 9).press("Ctrl+S").settle()
    again = launch(data=str(path)).settle()
    assert (again.trace.last_step, deck(again).slide, deck(again).slides) == (9, None, SLIDES)
    assert place_after(again, "PgDown") == (0, 0)


def test_slides_are_added_edited_moved_and_deleted_with_undo(app):
    assert not app.bench.slide_panel.isVisible()
    app.press("Home", "Ctrl+D").type("Title", "One").type("Note", "Look here", end="Esc")
    app.press("Ctrl+3").settle().press("Ctrl+D").type("Title", "Two")
    assert [slide.last_step for slide in deck(app).slides] == [THE_END, None]
    app.type("From step", 2).type("To step", 5)
    assert deck(app).slide.steps(app.trace) == range(2, 6)
    app.type("Folds", 3).settle().click("Replace with this view").click("Up")
    two, one = whole = deck(app).slides
    assert (two.title, two.experiment.settings.folds, two.last_step) == ("Two", 3, 5)
    assert (one.title, one.note, one.experiment.method) == ("One", "Look here", "prune")

    assert pick(app, 1).session.experiment.method == "prune"
    app.press("Del").settle()
    assert (titles(app), app.session.experiment.method) == (["Two"], "tree")
    assert deck(app.press("Ctrl+Z")).slides == whole
    app.control("Slide list").model().moveRow(QModelIndex(), 0, QModelIndex(), 2)
    assert (titles(app), deck(app).current) == (["One", "Two"], 0)
    # Two moves, the view, the steps, and for each slide its words and its adding.
    assert titles(app.press(*["Ctrl+Z"] * 8)) == ["Nearest centroid on noisy-blobs"]
    assert titles(app.press("Ctrl+Z")) == []
    assert deck(app.press(*["Ctrl+Y"] * 8)).slides == whole


def test_unsaved_slides_are_never_lost_unasked(app, answers, path, tmp_path):
    app.press("Ctrl+D").choose("Data", "moons").settle().press("Ctrl+D")
    documents, mine = app.bench.documents, deck(app).slides
    for leave in (
        app.shell.close,
        documents.close_lecture,
        lambda: documents.open_path(path),
        lambda: documents.open_lesson(lessons()[0]),
    ):
        answers.append(BUTTON.Cancel)
        leave()
        assert (answers, deck(app.settle()).slides) == ([], mine)
    answers += [BUTTON.Save, tmp_path / "mine.guiapp"]
    documents.open_path(path)
    assert deck(app.settle()).slides == SLIDES
    assert read_saved(tmp_path / "mine.guiapp").lecture.slides == mine


def test_a_painting_made_mid_lecture_can_be_kept_as_a_slide(talk, answers, path):
    paint_a_point(talk)
    points = len(talk.painting.sketch.y)
    answers += [BUTTON.Cancel, BUTTON.Save]
    assert deck(talk.press("End", "PgDown")).current == 0
    talk.press("PgDown").settle()
    assert (deck(talk).current, deck(talk).slide) == (2, SLIDES[1])
    assert talk.stage.has_focus
    talk.press("Ctrl+S").settle()
    painted = read_saved(path).lecture.slides[1].experiment.source
    assert (len(painted.origin.frame), painted.painted) == (points, ("0", "1"))


def test_decisions_made_on_a_slide_are_saved_and_not_left_unasked(launch, path, answers):
    save(check := Experiment("check"), path, lecture=Lecture((Slide(check), SLIDES[0])))
    app = launch(data=str(path)).settle()
    app.session.set_experiment(check.with_decisions(decisions := app.trace.suggestions[:1]))
    app.press("Ctrl+S").settle()
    assert read_saved(path).experiment.source.decisions == decisions
    answers.append(BUTTON.Cancel)
    assert deck(app.press("PgDown")).current == 0


def test_a_slide_gets_no_advice_that_would_answer_its_question(app):
    app.bench.documents.open_lesson(next(each for each in lessons() if each.name == "whitening"))
    assert "advice" not in app.settle().messages
    assert "advice" in app.type("Seed", 1).settle().messages


def test_a_slide_that_cannot_be_fitted_says_so_and_is_passed(launch, path):
    broken = Slide(Experiment("forest").changed(max_features=9), "Broken", last_step=5)
    save(BOOST, path, lecture=Lecture((Slide(BOOST), broken, SLIDES[0])))
    app = launch(data=str(path)).settle()
    assert "problem" not in app.messages
    assert place_after(app, "PgDown")[0] == 1
    assert "problem" in app.messages
    assert place_after(app, "PgDown") == (2, 0)


def test_lessons_are_read_when_chosen_and_lead_to_the_next(launch, monkeypatch):
    opened, zip_file = [], saved.zipfile.ZipFile
    monkeypatch.setattr(saved.zipfile, "ZipFile", lambda f: opened.append(f.name) or zip_file(f))
    app = launch().settle()
    menu = next(each for each in app.shell.menuBar().actions() if "xamples" in each.text()).menu()
    assert (len(menu.actions()), opened) == (len(lessons()), [])
    menu.actions()[0].trigger()
    for _ in deck(app.settle()).slides:
        app.press("End", "PgDown").settle()
    assert (deck(app).lesson, deck(app).current) == (lessons()[1], 0)
    assert opened == [str(each.path) for each in lessons()[:2]]


def test_escape_ends_presenting_though_the_slide_has_a_panel_enlarged(app):
    app.press("3", "Ctrl+D", "Esc", "F5", "Esc").settle()
    assert not app.session.state.presenting
    assert app.stage.enlarged == "pruning"
    app.press("F5", "2", "Esc").settle()
    assert app.session.state.presenting
    assert app.stage.enlarged is None


def test_the_figure_gets_the_room_that_a_note_or_an_earlier_caption_does_not_need(talk):
    bar, caption = talk.bench.slide_bar, talk.stage.caption
    usual, with_note = caption.height(), bar.height()
    caption.show_text("A long caption. " * 40, 1.0)
    assert caption.height() > usual
    talk.bench.clicker.show(2)
    assert talk.settle().stage.caption.height() == usual
    assert bar.height() == with_note - bar.note.fontMetrics().height()
