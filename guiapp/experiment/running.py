"""From an experiment to its trace."""

from collections.abc import Callable
from typing import Any

from guiapp.data.split import Split
from guiapp.experiment.bagging import run_bagging
from guiapp.experiment.boosting import run_boosting
from guiapp.experiment.comparison import run_comparison
from guiapp.experiment.pruning import run_pruning
from guiapp.experiment.source import Source, make_split
from guiapp.experiment.state import Experiment
from guiapp.experiment.trace import Progress, Report, Trace
from guiapp.experiment.tree import run_tree

RUNNERS: dict[str, Callable[[Source, Split, Any, Report], Trace]] = {
    "prune": run_pruning,
    "boost": run_boosting,
    "bag": run_bagging,
    "forest": run_bagging,
    "tree": run_tree,
    "compare": run_comparison,
}


def run(experiment: Experiment, report: Report = lambda _: None) -> Trace:
    """`report` is called often, from any thread, and may raise to cancel."""
    source, preparation, settings = experiment.recipe
    split = make_split(source, preparation)
    report(Progress())
    return RUNNERS[experiment.method](source, split, settings, report)
