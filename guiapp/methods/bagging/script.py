"""The exported script of bagging or a forest."""

from typing import Any

from guiapp.methods.bagging.trace import BagTrace
from guiapp.methods.script import call, fit_code, piped
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.ensemble import RandomForestClassifier",)


def body(trace: BagTrace, recipe: Recipe[Any], step: int) -> str:
    ours = trace.model
    options = ours.get_params() | {"n_estimators": max(step, 1)}
    del options["n_jobs"], options["splitter"]
    # Our stumps break ties between splits in their own way.
    if ours.voting == "hard" or ours.max_depth == 1 or ours.recoder_.cuts:
        return fit_code(trace, recipe, piped(trace, call("guiapp.TracedBagging", **options)))
    del options["voting"]
    return fit_code(trace, recipe, piped(trace, call("RandomForestClassifier", **options)))
