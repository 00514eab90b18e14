"""The exported script of a comparison."""

from textwrap import indent
from typing import Any

from guiapp.methods.compare.trace import CompareTrace
from guiapp.methods.script import piped, split_code
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.tree import DecisionTreeClassifier",)
_HOLDOUT = """{split}
runs = [(train, test, {seed} + repeat) for repeat in range({repeats})]"""
_FOLDS = "runs = [(train, test, {seed}) for train, test in fold_rows(y, {folds}, {seed})]"
_COMPARISON = """{runs}
alphas = {alphas}  # of the pruned tree, from each run's training rows

scores = {{}}
for (train, test, seed), alpha in zip(runs, alphas):
    models = {{
{models}
    }}
    for name, model in models.items():
        model.fit(X[train], y[train])
        scores.setdefault(name, []).append(model.score(X[test], y[test]))

for name, each in scores.items():
    print(f"{{name}} {{np.mean(each):.6f}} sd {{np.std(each):.6f}}")
"""


def body(trace: CompareTrace, recipe: Recipe[Any], step: int) -> str:
    seed, size = trace.split.seed, max(step, 1)
    depth = 1 if trace.split.class_count == 2 else 6
    bagging = f"guiapp.TracedBagging({size}, {{}}, random_state=seed)".format
    models = {
        "boost": f"guiapp.TracedAdaBoost({size})",
        "bag": bagging(f"max_depth={depth}"),
        "forest": bagging('max_depth=6, max_features="sqrt"'),
        "bag_pruned": bagging("ccp_alpha=alpha"),
    }
    models = {key: models[key] for key, each in trace.ensembles.items() if not each.failed}
    if "boost" in models:
        models["stump"] = "guiapp.TracedAdaBoost(1)"
    models = {key: piped(trace, model) for key, model in models.items()}
    for key, alpha in ("full", "0"), ("pruned", "alpha"):
        tree = f"DecisionTreeClassifier(ccp_alpha={alpha}, random_state={seed})"
        models[key] = piped(trace, tree, recode=True)
    for key, option in ("centroid", "optimize=False"), ("pruned_centroid", ""):
        models[key] = piped(trace, f"guiapp.OptimizedNearestCentroid({option})", scale=True)

    runs = (_HOLDOUT if trace.is_holdout else _FOLDS).format(
        split=split_code(trace, recipe),
        seed=seed,
        repeats=trace.planned,
        folds=trace.settings.folds,
    )
    entries = indent("\n".join(f'"{key}": {model},' for key, model in models.items()), " " * 8)
    return _COMPARISON.format(runs=runs, alphas=list(trace.alphas), models=entries)
