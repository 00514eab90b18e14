"""Every window test fails on a stray modal dialog, an unexpected error or anything left running."""

import gc

import pytest
from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from shiboken6 import isValid

from guiapp.errors import InputError
from guiapp.ui import jobs
from guiapp.ui.banner import Banner
from tests.ui.driver import Driver


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    """What the user will say to each modal question: a button, a path, or None to cancel."""
    queued = []

    def choose_file(dialog):
        path = queued.pop(0)
        dialog.selectedFiles = lambda: [str(path)]
        return bool(path)

    monkeypatch.setattr(QMessageBox, "question", lambda *_: queued.pop(0))
    monkeypatch.setattr(QFileDialog, "exec", choose_file)
    yield queued
    assert queued == []


@pytest.fixture(autouse=True)
def surprises(monkeypatch):
    errors, report = [], Banner.report

    def record(banner, error):
        if not isinstance(error, InputError):
            errors.append(error)
        report(banner, error)

    monkeypatch.setattr(Banner, "report", record)
    yield errors
    if errors:
        raise errors[0]


@pytest.fixture(autouse=True)
def _leaves_nothing_behind(qapp, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "cfg"))
    yield
    assert jobs.join_all(timeout=30)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert QApplication.activeModalWidget() is None
    timers = [each for each in gc.get_objects() if type(each) is QTimer and isValid(each)]
    assert not any(timer.isActive() for timer in timers)


@pytest.fixture(scope="session", autouse=True)
def _quick_collections(qapp):
    gc.freeze()


@pytest.fixture
def launch(qtbot):
    drivers = []

    def start(**values):
        drivers.append(Driver(**values))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.destroy()


@pytest.fixture
def app(launch):
    return launch().settle()
