"""Opening a large table, and writing an animation."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg

from guiapp import load
from guiapp.export.files import export
from tests.benchmarks.timing import race
from tests.helpers import job


def write_table(path, title="", names=False):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(1_000_000, 10)).round(5), columns=list("abcdefghij"))
    if names:
        frame.insert(0, "name", [f"pet {row}" for row in frame.index])
    path.write_text(title)
    frame["kind"] = random.choice(["cat", "dog"], len(frame))
    frame.to_csv(path, index=False, mode="a")


def animate_plainly(film, path):
    sheet = film.sheet(film.steps)
    FigureCanvasAgg(sheet.figure)
    animation = FuncAnimation(sheet.figure, sheet.still, film.steps)
    animation.save(path, PillowWriter())


def run():
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "large.csv")
        for work, title, names in [
            ("Opening a 1,000,000 x 10 CSV", "", False),
            ("The same, below a title", "Pets\n", False),
            ("The same, with a name for each row", "", True),
        ]:
            write_table(table, title, names)
            plainly = partial(pd.read_csv, table, skiprows=len(title.splitlines()))
            race(work, partial(load, table), plainly, "within 2x", 7)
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
