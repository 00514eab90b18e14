"""The exported script of a pruned or a half-grown tree."""

from typing import Any

from guiapp.methods.script import fit_code, folds_code, last_part, split_code, tree_code
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.methods.tree.trace import TreeTrace
from guiapp.traces.trace import Recipe

IMPORTS = (
    "from heapq import heappop",
    "from heapq import heappush",
    "from sklearn.tree import DecisionTreeClassifier",
)
_TREE = """print(model{last}.get_n_leaves(), "leaves")

X, y = X[train], y[train]
scores = []
for inner, held in {folds}:
    model.fit(X[inner], y[inner])
    scores.append(score(model, X[held], y[held]))
print(f"cross-validation {{np.mean(scores):.6f}} sd {{np.std(scores):.6f}}")
"""
_GROWTH = """{split}

model = {model}
model.fit(X[train], y[train])
tree = model{last}.tree_
left, right = tree.children_left.copy(), tree.children_right.copy()
costs = tree.weighted_n_node_samples * tree.impurity
falls = costs - costs[left] - costs[right]

# Take the full tree back to its root, and make the splits again, the most useful first.
tree.children_left[:] = tree.children_right[:] = -1
waiting = [(0.0, 0)]
for number in range(1, {step} + 1):
    _, node = heappop(waiting)
    tree.children_left[node], tree.children_right[node] = left[node], right[node]
    gain = abs(falls[node]) / tree.weighted_n_node_samples[node]
    print(f"split {{number}} on {{data.features[tree.feature[node]]}}: gain {{gain:.6f}}")
    for child in left[node], right[node]:
        if left[child] != -1:
            heappush(waiting, (-falls[child], child))

for name, rows in {rows}:
    print(f"{{name}} {name} {{score(model, X[rows], y[rows]):.6f}}")
"""


def body(trace: TreeTrace | GrowthTrace, recipe: Recipe[Any], step: int) -> str:
    if isinstance(trace, GrowthTrace):
        model = tree_code(trace, 0)
        test = ', ("test", test)' if trace.split.test_count else ""
        return _GROWTH.format(
            split=split_code(trace, recipe),
            model=model,
            last=last_part(model),
            step=step,
            rows=f'[("training", train){test}]',
            name=trace.split.score_name,
        )
    model = tree_code(trace, trace.alpha(step))
    return fit_code(trace, recipe, model) + _TREE.format(
        last=last_part(model), folds=folds_code(trace, trace.settings.folds, "[train]")
    )
