"""The exported script of pruning."""

from typing import Any

from guiapp.methods.centroid.trace import PruneTrace
from guiapp.methods.script import call, last_part, piped, split_code
from guiapp.traces.trace import Recipe

IMPORTS = ()
_PRUNING = """{split}

plain = {plain}
pruned = {pruned}
for name, model in [("plain", plain), ("pruned", pruned)]:
    model.fit(X[train], y[train])
    print(f"{{name}} accuracy {{model.score(X[test], y[test]):.6f}}")

passes = pruned{last}.removed_in_
{prepared}for number in range(1, passes.max() + 1):
    rows = data.row_numbers[train][passes == number]
    print(f"pass {{number}} removed rows", sorted(rows.tolist()))
    kept = train[(passes == 0) | (passes > number)]
    model = plain{last}.fit(X[kept], y[kept])
    print(f"pass {{number}} accuracy {{model.score(X[test], y[test]):.6f}}")
"""


def body(trace: PruneTrace, recipe: Recipe[Any], step: int) -> str:
    name, settings = "guiapp.OptimizedNearestCentroid", trace.settings
    plain = piped(trace, call(name, metric=settings.metric, optimize=False), scale=True)
    pruned = piped(trace, call(name, **vars(settings)), scale=True)
    last = last_part(pruned)
    prepared = "X = pruned[:-1].transform(X)\n" if last else ""
    return _PRUNING.format(
        split=split_code(trace, recipe), plain=plain, pruned=pruned, last=last, prepared=prepared
    )
