"""One folder for each method. Nothing heavy is imported here: --help reads it."""

from guiapp.methods import adaboost, bagging, centroid, compare, tree

# In the order of the tabs and of --help.
_RECORDS = (
    centroid.METHOD,
    adaboost.METHOD,
    bagging.BAGGING,
    bagging.FOREST,
    tree.METHOD,
    compare.METHOD,
)
METHODS = {method.command: method for method in _RECORDS}
TABS = tuple(dict.fromkeys(method.tab for method in _RECORDS))
