"""Other shapes of data: the fit, its growth with ten times the rows, and a frame."""

import statistics

import numpy as np

from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment
from guiapp.figures.sheet import Page, Sheet
from tests.benchmarks.timing import line, once, written
from tests.helpers import job, table_source, traced


def blobs(rows, features=2, classes=2, ties=False):
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    X = (
        random.standard_t(4, (features, rows))
        + 2 * random.normal(size=(features, classes))[:, y] / features**0.5
    )
    return table_source(**{f"f{n}": each.round(0 if ties else 6) for n, each in enumerate(X)}, y=y)


CASES = [
    (
        "50 classes",
        50_000,
        {"classes": 50},
        [("prune", {"sigma": 2.0}), ("boost", {}), ("forest", {})],
    ),
    (
        "1,000 features",
        5000,
        {"features": 1000},
        [("prune", {"rule": "box", "sigma": 6.0}), ("boost", {}), ("forest", {})],
    ),
    ("Many ties", 200_000, {"features": 10, "ties": True}, [("boost", {}), ("bag", {})]),
    ("Full trees", 50_000, {}, [("forest", {"depth": "full"}), ("tree", {})]),
    ("Two features", 20_000, {}, [("compare", {"rounds": 50})]),
]


def frame(export, ratio):
    blitter = Blitter(Sheet())
    blitter.sheet.arrange(export.scene(), Page(1150 * ratio, 650 * ratio, 1.1 * ratio))
    steps = [step % (export.trace.last_step + 1) for step in range(1, 22)]
    return statistics.median(once(lambda n=n: blitter.render(Moment(n))) for n in steps)


def run():
    for name, rows, shape, methods in CASES:
        small, large = blobs(rows // 10, **shape), blobs(rows, **shape)
        for method, settings in methods:
            exports = []
            tenth = once(lambda: traced(method, small, **settings))  # noqa: B023
            whole = once(lambda: exports.append(job(method, large, **settings)))  # noqa: B023
            frames = (written(frame(exports[0], ratio)) for ratio in (1, 2))
            line(
                f"{name}, {rows:,} rows",
                f"`{method}`",
                written(whole),
                f"{whole / tenth:.1f}x",
                *frames,
            )
