"""Short ways to make experiments."""

import pandas as pd

from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions
from guiapp.data.source import Source
from guiapp.data.tables.roles import choose_roles
from guiapp.data.tables.table import Table
from guiapp.experiment.lecture import Lecture, Slide
from guiapp.experiment.running import run
from guiapp.experiment.saved import save
from guiapp.experiment.state import Experiment
from guiapp.export.job import Job
from guiapp.export.options import ExportOptions
from guiapp.methods import METHODS


def table_source(**columns):
    """The last column is the class, and the others are features."""
    table = Table("table", pd.DataFrame(columns))
    *features, target = columns
    return Source(table, choose_roles(table, ColumnOptions(target, ",".join(features))))


def experiment(method, data=None, **settings):
    source = Source(EXAMPLES[data]) if isinstance(data, str) else data
    return Experiment(method, source).changed(**settings)


def traced(method, data=None, **settings):
    return run(experiment(method, data, **settings))


def job(method, data=None, step=None, **settings):
    options = ExportOptions.take({"width": 960, "height": 540} | settings)
    chosen = experiment(
        method, data, **{k: v for k, v in settings.items() if k not in vars(options)}
    )
    trace = run(chosen)
    return Job(chosen, trace, trace.result_step if step is None else step, options)


def saved_lecture(path):
    """Three slides, whose words would be markup if they were not kept as text."""
    boosting = experiment("boost", "ten-points", rounds=3, step=0, enlarged="member")
    slides = (
        Slide(boosting, "<b>Which</b> $stump$?", "Guess & see </script><img src=x>", last_step=3),
        Slide(experiment("prune", "noisy-blobs", step=1), "Pruning", "One line\nand another"),
        Slide(experiment("tree", "iris", folds=2)),
    )
    save(boosting, path, lecture=Lecture(slides))
    return path


def wording(trace):
    """That of the method in whose folder the trace is defined."""
    package = type(trace).__module__.rpartition(".")[0]
    return next(each for each in METHODS.values() if each.package == package).wording(trace)


def caption(trace, step):
    return wording(trace).caption(step)


def fit_predict(method, settings, split):
    """What its estimator predicts for every row, having been fitted to the training rows."""
    X = split.X_with_gaps if settings.takes_gaps else split.X
    return method.estimator(settings, split).fit(X[split.train], split.y[split.train]).predict(X)
