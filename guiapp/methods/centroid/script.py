"""The exported script of pruning."""

from typing import Any

from guiapp.methods.centroid.trace import PruneTrace
from guiapp.methods.script import centroid_code, last_part, split_code
from guiapp.traces.trace import Recipe

IMPORTS = ()
_PRUNING = """{split}

plain = {plain}
pruned = {pruned}
for name, model in [("plain", plain), ("pruned", pruned)]:
    model.fit(X[train], y[train])
    print(f"{{name}} {score} {{score(model, X[test], y[test]):.6f}}")

model = pruned{last}
passes = model.removed_in_
{prepared}for number in range(1, passes.max() + 1):
    rows = data.row_numbers[train][passes == number]
    print(f"pass {{number}} removed rows", sorted(rows.tolist()))
    states = [each[min(number, len(each) - 1)] for each in model.history_]
    model.centroids_ = np.array([state.boundary.centroid for state in states])
    print(f"pass {{number}} {score} {{score(model, X[test], y[test]):.6f}}")
"""


def body(trace: PruneTrace, recipe: Recipe[Any], step: int) -> str:
    settings = trace.settings
    plain = centroid_code(trace, metric=settings.metric, optimize=False, whiten=settings.whiten)
    pruned = centroid_code(trace, **vars(settings))
    last = last_part(pruned)
    prepared = "X = pruned[:-1].transform(X)\n" if last else ""
    return _PRUNING.format(
        split=split_code(trace, recipe),
        plain=plain,
        pruned=pruned,
        last=last,
        prepared=prepared,
        score=trace.split.score_name,
    )
