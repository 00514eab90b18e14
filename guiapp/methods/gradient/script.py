"""The exported script of gradient boosting."""

from itertools import islice
from typing import Any

import numpy as np

from guiapp.methods.gradient.trace import GradientTrace
from guiapp.methods.script import call, fit_code, own_code, piped
from guiapp.models.growing import MOST_ROWS_AS_SCIKIT_LEARN
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.ensemble import GradientBoostingClassifier",)


def body(trace: GradientTrace, recipe: Recipe[Any], step: int) -> str:
    rounds = max(step, 1)
    if _agrees(trace, rounds):
        options = trace.model.get_params() | {"n_estimators": rounds}
        del options["class_weight"]
        model = call("GradientBoostingClassifier", **options)
    else:
        model = own_code(trace.model, n_estimators=rounds)
    return fit_code(trace, recipe, piped(trace, model))


def _agrees(trace: GradientTrace, rounds: int) -> bool:
    """Whether scikit-learn's estimator gives the same numbers."""
    ours, split = trace.model, trace.split
    if split.train_count > MOST_ROWS_AS_SCIKIT_LEARN or ours.class_weight or ours.recoder_.cuts:
        return False
    # At exactly even odds, it predicts the second of two classes and ours the first.
    probabilities = next(islice(ours.staged_predict_proba(split.X), rounds - 1, None))
    return split.class_count > 2 or not np.any(probabilities == 0.5)
