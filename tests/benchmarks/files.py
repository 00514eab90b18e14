"""Opening a large table, and writing an animation."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg

from guiapp import load
from guiapp.export.files import export
from guiapp.export.vectors import figure_of
from tests.benchmarks.timing import race
from tests.helpers import job


def write_table(path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(1_000_000, 10)).round(5), columns=list("abcdefghij"))
    frame.assign(kind=random.choice(["cat", "dog"], len(frame))).to_csv(path, index=False)


def animate_plainly(film, path):
    sheet = film.sheet(film.steps)
    figure = figure_of(sheet, 0)
    FigureCanvasAgg(figure)
    (page,) = figure.artists
    animation = FuncAnimation(figure, lambda step: setattr(page, "step", step), film.steps)
    animation.save(path, PillowWriter(), dpi=72)


def run():
    with tempfile.TemporaryDirectory() as folder:
        write_table(table := Path(folder, "large.csv"))
        race(
            "Opening a 1,000,000 x 10 CSV",
            lambda: load(table),
            lambda: pd.read_csv(table),
            "within 1.5x",
            11,
        )
        # At this speed there are no transitions, so each step is one frame.
        film, gif = (
            job("boost", first_step=1, speed=4.0, width=1280, height=720),
            Path(folder, "a.gif"),
        )
        race(
            "A 100-frame GIF",
            lambda: export(film, "gif", gif),
            lambda: animate_plainly(film, gif),
            "3x",
            3,
        )
