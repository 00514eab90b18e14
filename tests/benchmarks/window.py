"""From an event to the painted window."""

import itertools
import statistics
import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEventLoop, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.timing import line, median, once, show, window, written
from tests.ui.driver import LEFT


def plain_matplotlib(points):
    """Three scatter plots: a whole redraw, and a blitted step of one plot's sizes and title."""
    random, figure = np.random.default_rng(0), Figure((14, 5), dpi=100)
    for axes in figure.subplots(1, 3):
        xy, classes = random.normal(size=(2, points)), random.integers(0, 2, points)
        dots = axes.scatter(*xy, c=classes, s=12, lw=0)
        axes.set(title="Initial centroids", xlabel="x1", ylabel="x2")
    canvas, repeats = FigureCanvasAgg(figure), 9 if points < 1000 else 1
    if points < 1000:
        canvas.draw()
    redraw = median(canvas.draw, repeats)

    dots.set_animated(True)
    axes.set_title("")
    canvas.draw()
    background, steps = canvas.copy_from_bbox(figure.bbox), itertools.count()

    def step():
        canvas.restore_region(background)
        dots.set_sizes(random.exponential(12, points))
        axes.draw_artist(dots)
        axes.draw_artist(axes.set_title(f"Round {next(steps)} of 100"))

    return redraw, median(step, repeats)


def painted(app, event):
    """The time from an event until the canvas has painted its result."""
    canvas, paints = app.canvas, []
    canvas.paintEvent = lambda event: paints.append(type(canvas).paintEvent(canvas, event))

    def work():
        event()
        while not paints:
            QApplication.processEvents()

    seconds = once(work)
    del canvas.paintEvent
    return seconds


def key_step(app):
    """The slower of forward and back, each as a median."""
    times, steps = {"Right": [], "Left": []}, min(app.player.last, 40)
    app.press("Home").settle()
    for _ in range(max(1, 40 // steps)):
        for key, each in times.items():
            each += [painted(app, lambda key=key: app.press(key)) for _ in range(steps)]
    return max(map(statistics.median, times.values()))


def pan_and_zoom(app, panel):
    spot = app.place(panel, 0, 0)
    app.press("End").settle()
    zooms = [painted(app, lambda n=n: app.scroll(spot, n)) for n in (1, 1, 1, -1, -1, -1) * 2]
    QTest.mousePress(app.canvas, LEFT, pos=spot)
    moves = (spot + QPoint(6 * n, 3 * n) for n in range(1, 13))
    pans = [painted(app, lambda p=p: QTest.mouseMove(app.canvas, p)) for p in moves]
    QTest.mouseRelease(app.canvas, LEFT, pos=spot)
    return max(statistics.median(zooms), statistics.median(pans))


def painted_change(app, panel):
    """From a move of the mouse to the refitted model on screen."""
    app.click("Move")
    spot, times = app.place(panel, *app.trace.split.X[0]), []
    QTest.mousePress(app.canvas, LEFT, pos=spot)
    for n in range(1, 16):
        before, start = app.trace, time.perf_counter()
        QTest.mouseMove(app.canvas, spot + QPoint(2 * n, n))
        while app.trace is before:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    QTest.mouseRelease(app.canvas, LEFT, pos=spot)
    return statistics.median(times)


def run():
    for points, goal in (700, "10x"), (100_000, "50x"), (1_000_000, "300x"):
        baseline, blitted = plain_matplotlib(points)
        with window(samples=points) as app:
            for key, tab, panel in (
                ("Ctrl+1", "Centroids", "data"),
                ("Ctrl+2", "Ensembles", "member"),
            ):
                app.press(key).settle()
                step = key_step(app)
                show(f"A step, {tab}, {points:,} points", step, baseline, goal)
                show("The same, beside blitting one plot", step, blitted, "1x")
                if points == 1_000_000:
                    show(
                        f"Pan or zoom, {tab}, {points:,} points",
                        pan_and_zoom(app, panel),
                        baseline,
                        "150x",
                    )

    with window(samples=10_000) as app:
        app.press("Ctrl+2").type("Rounds", 1000).settle()
        step, rounds = key_step(app), itertools.islice(itertools.cycle([1000, 1, 640, 90]), 12)
        jump = statistics.quantiles([painted(app, lambda n=n: app.player.go(n)) for n in rounds])[
            -1
        ]
        show(
            "A long jump in 1,000 rounds, 10,000 points (baseline: one step)",
            jump,
            step,
            "within 5x",
        )

    with window(samples=1000) as app:
        app.press("Ctrl+B").settle()
        for key, tab, panel in (
            ("Ctrl+1", "Centroids", "data"),
            ("Ctrl+2", "Ensembles", "member"),
            ("Ctrl+3", "Tree", "regions"),
        ):
            seconds = painted_change(app.press(key).settle(), panel)
            line(f"A painted change, {tab}, 1,000 points", written(seconds), "", "", "70 ms")
