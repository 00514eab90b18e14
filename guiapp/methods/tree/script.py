"""The exported script of a pruned tree."""

from typing import Any

from guiapp.methods.script import call, fit_code, last_part, piped
from guiapp.methods.tree.trace import TreeTrace
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.tree import DecisionTreeClassifier",)
_TREE = """print(model{last}.get_n_leaves(), "leaves")

X, y = X[train], y[train]
scores = [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in fold_rows(y, {folds}, {seed})]
print(f"cross-validation {{np.mean(scores):.6f}} sd {{np.std(scores):.6f}}")
"""


def body(trace: TreeTrace, recipe: Recipe[Any], step: int) -> str:
    seed = trace.split.seed
    tree = call("DecisionTreeClassifier", ccp_alpha=trace.alpha(step), random_state=seed)
    model = piped(trace, tree, recode=True)
    return fit_code(trace, recipe, model) + _TREE.format(
        last=last_part(model), folds=trace.settings.folds, seed=seed
    )
