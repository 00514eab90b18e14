"""From an experiment to its trace."""

from dataclasses import replace

import numpy as np

from guiapp.data.source import make_split
from guiapp.data.split import split_rows
from guiapp.experiment.state import Experiment
from guiapp.traces.scores import Answers
from guiapp.traces.trace import OnProgress, Progress, Recipe, Trace


def run(experiment: Experiment, report: OnProgress = lambda _: None) -> Trace:
    recipe = experiment.recipe
    split = make_split(recipe.source, recipe.preparation)
    report(Progress())
    trace = experiment.record.run(recipe, split, report)
    if experiment.record.is_model and split.dataset.as_read:
        trace = replace(trace, score_as_read=_score_as_read(trace, recipe))
    return experiment.viewed(trace)


def _score_as_read(trace: Trace, recipe: Recipe[object]) -> float | None:
    """On the test rows before any decision: the one score that compares with earlier ones."""
    split, dataset, read = trace.split, trace.split.dataset, trace.split.dataset.as_read
    assert read
    size, stratify = recipe.preparation.test_size or 0, recipe.source.example.stratify
    _, test = split_rows(read.y, size, split.seed, stratify, read.groups)
    if not np.isin(read.row_numbers[test], dataset.changed).any():
        return None
    codes = trace.predict(read.X[test], trace.result_step).codes
    codes_as_read = np.array([read.classes.index(label) for label in dataset.classes])
    return float(Answers(read.y[test], len(read.classes)).hits(codes_as_read[codes]).score(split))
