import gc
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSettings, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(work, repeats):
    return statistics.median(once(work) for _ in range(repeats))


def written(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def show(work, ours, baseline, goal):
    """A goal is a speed-up such as "10x", or a most such as "within 1.3x"."""
    ratio = ours / baseline if goal.startswith("within") else baseline / ours
    limit = float(goal.removeprefix("within ").removesuffix("x"))
    met = ratio <= limit if goal.startswith("within") else ratio >= limit
    figure = f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.3g}x"
    line(work, written(ours), written(baseline), figure + " (miss)" * (not met), goal)


def race(work, ours, baseline, goal, repeats=5):
    """In turns, so that a slow spell of the machine hits both."""
    times = [(once(ours), once(baseline)) for _ in range(repeats)]
    show(work, *map(statistics.median, zip(*times, strict=True)), goal)


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


@contextmanager
def window(**values):
    from guiapp.ui.app import favour_the_window
    from tests.ui.driver import Driver

    app = QApplication.instance() or QApplication([])
    app.setStyle("Fusion")
    qInstallMessageHandler(lambda *_: None)
    interval = sys.getswitchinterval()
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        gc.collect()
        favour_the_window()
        driver = Driver(size=(1400, 800), **values)
        driver.folder = Path(folder)
        try:
            yield driver.settle(timeout=600)
        finally:
            driver.destroy()
            sys.setswitchinterval(interval)
