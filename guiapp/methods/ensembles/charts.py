"""An ensemble's curves, round by round."""

from collections.abc import Sequence

import numpy as np

from guiapp.figures.charts import Curve, StepChart, Steps, score_scale, training_and_test
from guiapp.figures.levels import Level, baseline_level
from guiapp.figures.theme import Stroke, Theme, faded
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import capital


def rounds_of(trace: EnsembleTrace) -> Steps:
    planned = None if trace.stopped else trace.model.n_estimators
    return Steps.counted(1, trace.last_step, trace.step_name, planned)


def ensemble_scores(trace: EnsembleTrace, theme: Theme, more: Sequence[Curve]) -> StepChart:
    """With the scores of a single stump and a full tree, on the scored rows."""
    curves = [*training_and_test(trace.curves, "score", trace.split, theme), *more]
    stump, full = trace.single_trees
    scores = np.append([each.values for each in curves], full)
    # A stump that is far below would flatten the curves, and then has only its label.
    if stump >= score_scale(scores, stump).low:
        scores = np.append(scores, stump)
    levels = [
        baseline_level(trace.baseline, theme),
        Level("one stump", stump, Stroke(theme.grey, 1.2, "-.")),
        Level("full tree", full, Stroke(faded(theme.grey, 0.55), 3)),
    ]
    heading, up = capital(trace.split.score_name), score_scale(scores, trace.baseline)
    return StepChart(theme, "accuracy", heading, rounds_of(trace), up, curves, levels=levels)
