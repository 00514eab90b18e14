import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest

from guiapp.figures.panel import Moment
from tests.ui.driver import LEFT, wait_until


def test_it_opens_on_the_last_pass_and_only_that_tab_computes(app):
    assert app.player.moment == Moment(3)
    assert "0.924" in app.caption
    assert list(filter(app.session.fitter.picture_of, app.session.state.tabs)) == ["Centroids"]


def test_each_tab_has_its_own_example_until_the_user_picks(app):
    names = [app.press(f"Ctrl+{n}").settle().trace.split.dataset.name for n in (2, 3)]
    assert names == ["rings", "moons"]
    app.choose("Data", "iris").settle()
    assert app.press("Ctrl+1").settle().trace.split.dataset.name == "iris"


def test_space_at_the_end_starts_over_and_plays_through(app):
    seen = []
    app.player.moved.connect(lambda: seen.append(app.player.moment))
    app.choose("Speed", "16×").press("Space")
    wait_until(lambda: not app.player.playing)
    assert list(dict.fromkeys(moment.step for moment in seen)) == [0, 1, 2, 3]
    assert any(0 < moment.progress < 1 for moment in seen)
    assert not any(timer.isActive() for timer in app.shell.findChildren(QTimer))


def test_space_before_the_first_picture_plays_when_it_comes(launch):
    app = launch().press("Space").settle()
    assert app.player.playing
    assert app.player.step < 3


def test_keys_step_through_boosting_without_queueing(app):
    app.press("Ctrl+2").settle()
    assert app.caption.startswith("Round 1 ")
    first = app.picture()
    app.press(*["Right"] * 5, "PgDown")
    assert app.player.step == 7
    assert app.press("Left", "PgUp").player.moment == Moment(5)
    assert app.press("End", "Right").player.moment == Moment(100)
    assert app.press("Home", "Left").player.moment == Moment(0)
    app.press("Right")
    wait_until(lambda: app.player.moment == Moment(1))
    assert (app.picture() == first).all()


def test_the_transport_and_the_charts_jump(app):
    app.press("Ctrl+2").settle()
    assert app.click("Last step").click("Back").player.step == 99
    scrubber = app.control("Step")
    QTest.mouseClick(scrubber, LEFT, pos=scrubber.rect().center())
    assert app.player.step == pytest.approx(50, abs=1)
    app.drag(app.place("accuracy", 30, 0.8))
    assert app.player.step == 30
    app.choose("Lower row", "members")
    app.drag(app.place("thumbnails", 20, 40))
    assert 20 < app.player.step < 30


@pytest.mark.parametrize("name", ["Sigma slider", "Rule", "Prune outliers", "Tabs", "Export"])
def test_playback_keys_win_over_a_focused_control(app, name):
    before = app.session.experiment
    app.control(name).setFocus()
    assert app.press("Home", "Right").player.step == 1
    assert app.press("Space").player.playing
    assert app.session.experiment == before


@pytest.mark.parametrize("leave", ["Return", "Esc"])
def test_but_not_while_text_is_edited(app, leave):
    app.type("Seed", "42", end=None).press("Home", "Left")
    assert app.player.step == 3
    assert app.press(leave, "Left").player.step == 2


def test_clicking_a_spin_arrow_leaves_the_keys_playing(app):
    box = app.control("Sigma")
    box.setFocus()
    QTest.mouseClick(box, LEFT, pos=QPoint(box.width() - 6, 5))
    assert app.settle().trace.settings.sigma == 3.1
    assert app.press("Home").player.step == 0


def test_stepping_starts_before_the_fit_ends_and_a_change_cancels_it(launch):
    app = launch(samples=30_000).press("Ctrl+2").type("Rounds", 5000)
    wait_until(lambda: app.session.picture and 3 < app.trace.last_step != 100)
    assert not app.session.picture.complete
    assert app.press("Right").player.step == 2
    abandoned = app.trace.model
    app.type("Rounds", 4).settle()
    assert (app.trace.last_step, app.player.step) == (4, 2)
    assert len(abandoned.estimators_) < 5000
