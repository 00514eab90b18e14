"""The exported script of AdaBoost."""

from itertools import islice
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from guiapp.methods.adaboost.trace import BoostTrace
from guiapp.methods.script import call, fit_code, last_part, own_code, piped
from guiapp.traces.trace import Recipe

IMPORTS = (
    "from sklearn.ensemble import AdaBoostClassifier",
    "from sklearn.tree import DecisionTreeClassifier",
)
# Where splits tie, scikit-learn's boosting differs, and only running it tells. Beyond this many
# values times rounds that would take too long, and the script uses ours.
_CHECKABLE = 5_000_000
_BOOSTING = """error, alpha = model{last}.estimator_errors_[-1], model{last}.estimator_weights_[-1]
print(f"last round: error {{error:.6f}}, alpha {{alpha:.6f}}")
"""


def body(trace: BoostTrace, recipe: Recipe[Any], step: int) -> str:
    options = trace.model.get_params() | {"n_estimators": max(step, 1)}
    model = own_code(trace.model, n_estimators=max(step, 1))
    depth, weighted = options.pop("max_depth"), options.pop("class_weight")
    if not weighted and _agrees(
        trace, AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), **options)
    ):
        model = call("AdaBoostClassifier", f"DecisionTreeClassifier(max_depth={depth})", **options)
    model = piped(trace, model)
    return fit_code(trace, recipe, model) + _BOOSTING.format(last=last_part(model))


def _agrees(trace: BoostTrace, theirs: AdaBoostClassifier) -> bool:
    ours, split, rounds = trace.model, trace.split, theirs.n_estimators
    alphas = ours.estimator_weights_[:rounds]
    # With a huge alpha, their weights overflow.
    if split.X.size * rounds > _CHECKABLE or ours.recoder_.cuts or alphas.max() > 100:
        return False
    theirs.fit(split.X[split.train], split.y[split.train])
    predictions = next(islice(ours.staged_predict(split.X), rounds - 1, None))
    same_alphas = np.allclose(theirs.estimator_weights_, alphas, rtol=0, atol=1e-9)
    return same_alphas and np.array_equal(theirs.predict(split.X), predictions)
