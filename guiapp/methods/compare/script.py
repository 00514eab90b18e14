"""The exported script of a comparison."""

from textwrap import indent
from typing import Any

from guiapp.methods.compare.contenders import ensemble_of
from guiapp.methods.compare.trace import CompareTrace
from guiapp.methods.script import centroid_code, folds_code, own_code, piped, split_code, tree_code
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.tree import DecisionTreeClassifier",)
_HOLDOUT = """{split}
runs = [(train, test, {seed} + repeat) for repeat in range({repeats})]"""
_FOLDS = "runs = [(train, test, {seed}) for train, test in {folds}]"
_COMPARISON = """{runs}
alphas = {alphas}  # of the pruned tree, from each run's training rows

scores = {{}}
for (train, test, seed), alpha in zip(runs, alphas):
    models = {{
{models}
    }}
    for name, model in models.items():
        model.fit(X[train], y[train])
        scores.setdefault(name, []).append(score(model, X[test], y[test]))

for name, each in scores.items():
    print(f"{{name}} {{np.mean(each):.6f}} sd {{np.std(each):.6f}}")
"""


def body(trace: CompareTrace, recipe: Recipe[Any], step: int) -> str:
    seed, size = trace.split.seed, max(step, 1)
    split, models = trace.split, {}
    for key, each in trace.ensembles.items():
        if not each.failed:
            _, model = ensemble_of(key, size, trace.alphas[0], split)
            alpha = ["ccp_alpha=alpha"] if key == "bag_pruned" else []
            models[key] = piped(trace, own_code(model, *alpha, "random_state=seed"))
    if "boost" in models:
        models["stump"] = piped(trace, own_code(ensemble_of("boost", 1, 0, split)[1]))
    models["full"], models["pruned"] = tree_code(trace, 0), tree_code(trace, "alpha")
    for key, optimize in ("centroid", False), ("pruned_centroid", True):
        models[key] = centroid_code(trace, optimize=optimize, whiten=trace.settings.whiten)

    runs = (_HOLDOUT if trace.is_holdout else _FOLDS).format(
        split=split_code(trace, recipe),
        seed=seed,
        repeats=trace.planned,
        folds=folds_code(trace, trace.settings.folds),
    )
    entries = indent("\n".join(f'"{key}": {model},' for key, model in models.items()), " " * 8)
    return _COMPARISON.format(runs=runs, alphas=list(trace.alphas), models=entries)
