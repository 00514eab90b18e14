"""The exported script of a pruned tree."""

from typing import Any

from guiapp.methods.script import fit_code, folds_code, last_part, tree_code
from guiapp.methods.tree.trace import TreeTrace
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.tree import DecisionTreeClassifier",)
_TREE = """print(model{last}.get_n_leaves(), "leaves")

X, y = X[train], y[train]
scores = []
for inner, held in {folds}:
    model.fit(X[inner], y[inner])
    scores.append(score(model, X[held], y[held]))
print(f"cross-validation {{np.mean(scores):.6f}} sd {{np.std(scores):.6f}}")
"""


def body(trace: TreeTrace, recipe: Recipe[Any], step: int) -> str:
    model = tree_code(trace, trace.alpha(step))
    return fit_code(trace, recipe, model) + _TREE.format(
        last=last_part(model), folds=folds_code(trace, trace.settings.folds, "[train]")
    )
