"""One folder for each method. Nothing heavy is imported here: --help reads it."""

from guiapp.methods import adaboost, bagging, centroid, check, compare, gradient, sweep, tree
from guiapp.methods.record import Method

# In the order of the tabs and of --help.
_RECORDS = (
    centroid.METHOD,
    adaboost.METHOD,
    gradient.METHOD,
    bagging.BAGGING,
    bagging.FOREST,
    tree.METHOD,
    compare.METHOD,
    sweep.METHOD,
    check.METHOD,
)
METHODS = {method.command: method for method in _RECORDS}


def methods_on(method: Method) -> list[str]:
    """The methods that can work on this one. Its command takes each one's name as a flag."""
    return [each.command for each in _RECORDS if each.model_setting and method.is_model]
