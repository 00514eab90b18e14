"""From an experiment to its trace."""

from guiapp.data.source import make_split
from guiapp.experiment.state import Experiment
from guiapp.traces.trace import OnProgress, Progress, Trace


def run(experiment: Experiment, report: OnProgress = lambda _: None) -> Trace:
    recipe, view = experiment.recipe, experiment.view
    split = make_split(recipe.source, recipe.preparation)
    report(Progress())
    return experiment.record.run(recipe, split, report).as_viewed(view)
