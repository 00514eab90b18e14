"""The longest that the GUI thread is held up while it works on 1,000,000 rows."""

import time

from PySide6.QtWidgets import QApplication

from guiapp.export.formats import FORMATS
from guiapp.ui import file_dialogs
from guiapp.ui.jobs import Lane
from tests.benchmarks.files import write_table
from tests.benchmarks.timing import line, window, written


def longest_stall(app, work, action, most=15):
    start = last = time.perf_counter()
    action()
    longest, lanes = 0, app.shell.findChildren(Lane)
    busy = True
    while busy and last < start + most:
        busy = any(lane.busy for lane in lanes)
        QApplication.processEvents()
        time.sleep(0.002)
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        busy |= any(lane.busy for lane in lanes)
    line(work, written(longest) + " (miss)" * (longest >= 0.1), "100 ms")


def run():
    with window() as app:
        exporter, documents = app.bench.exporter, app.bench.documents
        app.press("Ctrl+2").settle().press("Ctrl+1").settle()
        longest_stall(app, "Pruning", lambda: app.session.change(samples=1_000_000))
        app.press("Ctrl+I").settle()
        longest_stall(app, "Selecting a row", lambda: app.drag(app.place("data", 1, -1)))
        longest_stall(
            app, "Sorting the suspects", lambda: app.bench.inspector.suspects.model().sort(1)
        )
        app.press("Ctrl+I").settle()
        file_dialogs.choose_to_write = lambda _, __, ___, suffix: app.folder / f"out{suffix}"
        for name in "png", "pdf", "gif", "rows":
            title = f"Exporting: {FORMATS[name].title}"
            longest_stall(
                app, title, lambda name=name: exporter.save(app.stage.job(), FORMATS[name]), 30
            )
        write_table(table := app.folder / "large.csv")
        longest_stall(app, "Importing 10 features", lambda: documents.open_path(table))
        longest_stall(app, "Pruning them", lambda: app.press("Return"))
        longest_stall(app, "Saving them", lambda: app.press("Ctrl+S"))
        for method in "boost", "bag", "forest", "gradient", "tree", "compare", "sweep", "check":
            longest_stall(
                app, f"Fitting them: {method}", lambda m=method: app.session.change(method=m)
            )
