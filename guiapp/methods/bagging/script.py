"""The exported script of bagging or a forest."""

from typing import Any

from guiapp.methods.bagging.trace import BagTrace
from guiapp.methods.script import call, fit_code, own_code, piped
from guiapp.models.growing import MOST_ROWS_AS_SCIKIT_LEARN
from guiapp.traces.trace import Recipe

IMPORTS = (
    "from sklearn.ensemble import ExtraTreesClassifier",
    "from sklearn.ensemble import RandomForestClassifier",
)


def body(trace: BagTrace, recipe: Recipe[Any], step: int) -> str:
    ours, size = trace.model, max(step, 1)
    is_usual = ours.voting == "soft" and not (ours.class_weight or ours.recoder_.cuts)
    names = "max_depth", "max_features", "ccp_alpha", "random_state"
    options = {name: getattr(ours, name) for name in names}
    is_small = trace.split.train_count <= MOST_ROWS_AS_SCIKIT_LEARN
    if is_usual and ours.splitter == "random":
        model = call("ExtraTreesClassifier", n_estimators=size, bootstrap=True, **options)
    # Our stumps break ties between splits in their own way.
    elif is_usual and is_small and ours.max_depth != 1:
        model = call("RandomForestClassifier", n_estimators=size, **options)
    else:
        model = own_code(ours, n_estimators=size)
    return fit_code(trace, recipe, piped(trace, model))
