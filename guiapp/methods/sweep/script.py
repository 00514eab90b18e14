"""The exported script of a sweep."""

from textwrap import indent
from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from guiapp.methods.script import centroid_code, folds_code, own_code, piped, split_code, tree_code
from guiapp.methods.sweep.refits import REFITS
from guiapp.methods.sweep.trace import SweepTrace
from guiapp.models.centroid import OptimizedNearestCentroid
from guiapp.traces.trace import Recipe

IMPORTS = ("from sklearn.tree import DecisionTreeClassifier",)
_SWEEP = """{split}
X_test, y_test = X[test], y[test]
X, y = X[train], y[train]
models = {{
{models}
}}

for value, model in models.items():
    scores = []
    for inner, held in {folds}:
        model.fit(X[inner], y[inner])
        scores.append([score(model, X[held], y[held]), score(model, X[inner], y[inner])])
    (mean, training), (sd, _) = np.mean(scores, axis=0), np.std(scores, axis=0)
    print(f"{name} {{value}}: folds {{mean:.6f}} sd {{sd:.6f}}, training {{training:.6f}}")

truth = np.eye(len(data.classes))[y_test]
weights = {weights}
for value, model in models.items():
    votes = np.zeros_like(truth)
    for seed in {seeds}:
        half, rest = split_rows(y, 0.5, seed, False{groups})
        model.set_params(**{{name: seed for name in model.get_params() if "random_state" in name}})
        unseen = {unseen}
        votes[unseen, model.fit(X[half], y[half]).predict(X_test[unseen])] += 1
    judged = votes.any(axis=1)
    p = votes[judged] / votes[judged].sum(axis=1, keepdims=True)
    bias = np.average(((truth[judged] - p) ** 2).sum(axis=1) / 2, weights=weights[judged])
    variance = np.average((1 - (p**2).sum(axis=1)) / 2, weights=weights[judged])
    print(f"{name} {{value}}: bias {{bias:.6f}}, variance {{variance:.6f}}")
"""


def body(trace: SweepTrace, recipe: Recipe[Any], step: int) -> str:
    split = trace.split
    models = zip(trace.values, trace.candidates.estimators(split), strict=True)
    entries = "\n".join(f"{value!r}: {_model_code(trace, model)}," for value, model in models)
    is_balanced = split.score == "balanced"
    return _SWEEP.format(
        split=split_code(trace, recipe),
        models=indent(entries, "    "),
        folds=folds_code(trace, recipe.settings.folds, "[train]"),
        name=trace.name,
        weights="1 / np.bincount(y_test)[y_test]" if is_balanced else "np.ones(len(y_test))",
        seeds=f"range({split.seed}, {split.seed + REFITS})",
        groups="" if split.dataset.groups is None else ", data.groups[train]",
        unseen="np.arange(len(y_test))" if split.test_count else "rest",
    )


def _model_code(trace: SweepTrace, estimator: Any) -> str:
    model = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    if isinstance(model, DecisionTreeClassifier):
        return tree_code(trace, model.ccp_alpha)
    if isinstance(model, OptimizedNearestCentroid):
        return centroid_code(trace, **model.get_params())
    return piped(trace, own_code(model))
