"""The exported script of a comparison."""

from textwrap import indent
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from guiapp.methods.compare.contenders import usual_ensemble
from guiapp.methods.compare.entries import USUAL
from guiapp.methods.compare.trace import CompareTrace, Contender
from guiapp.methods.script import centroid_code, folds_code, own_code, piped, split_code, tree_code
from guiapp.traces.trace import Recipe

IMPORTS = ("from scipy import stats", "from sklearn.tree import DecisionTreeClassifier")
_ONE_SPLIT = """{split}
runs = [(train, test, {seed} + repeat) for repeat in range({count})]"""
_SPLITS = """seeds = range({seed}, {seed} + {count})
runs = [(*split_rows(y, {size}, seed, {stratify}, data.groups), seed) for seed in seeds]"""
_FOLDS = "runs = [(train, test, {seed}) for train, test in {folds}]"
_COMPARISON = """{runs}
alphas = {alphas}  # of the pruned tree, from each run's training rows

scores = {{}}
for run, (train, test, seed) in enumerate(runs):
    models = {{
{models}
    }}
    for name, model in models.items():
        model.fit(X[train], y[train])
        scores.setdefault(name, []).append(score(model, X[test], y[test]))

for name, each in scores.items():
    print(f"{{name}} {{np.mean(each):.6f}} sd {{np.std(each):.6f}}")
"""
_VERDICT = """
# Nadeau and Bengio's corrected t-test, since the runs share training rows.
best, second = {best!r}, {next!r}
lead = np.subtract(scores[best], scores[second])
print(f"{{best}} leads {{second}} by {{abs(lead.mean()):.6f}}")
if lead.std() > 1e-10:
    overlap = sum(len(test) for _, test, _ in runs) / sum(len(train) for train, _, _ in runs)
    error = np.sqrt(lead.var(ddof=1) * (1 / len(runs) + overlap))
    print(f"p = {{2 * stats.t.sf(abs(lead.mean()) / error, len(runs) - 1):.6f}}")
"""


def body(trace: CompareTrace, recipe: Recipe[Any], step: int) -> str:
    shown = {key: each for key, each in trace.shown.items() if not each.failed}
    if trace.everyone["boost"].failed:
        shown.pop("stump", None)  # it is written as boosting's first round
    models = [f'"{key}": {_model(trace, key, each, max(step, 1))},' for key, each in shown.items()]
    code = _COMPARISON.format(
        runs=_runs(trace, recipe),
        alphas=list(trace.alphas),
        models=indent("\n".join(models), " " * 8),
    )
    verdict = trace.verdict
    if (
        step == trace.last_step
        and verdict
        and verdict.test
        and shown.keys() >= {verdict.best, verdict.next}
    ):
        code += _VERDICT.format(best=verdict.best, next=verdict.next)
    return code


def _runs(trace: CompareTrace, recipe: Recipe[Any]) -> str:
    template = _SPLITS if trace.is_holdout else _FOLDS
    return (_ONE_SPLIT if trace.is_one_split else template).format(
        split=split_code(trace, recipe),
        seed=trace.split.seed,
        count=trace.planned,
        size=recipe.preparation.test_size,
        stratify=recipe.source.example.stratify,
        folds=folds_code(trace, trace.settings.folds),
    )


def _model(trace: CompareTrace, key: str, contender: Contender, size: int) -> str:
    if key not in USUAL:
        return _added_model(trace, contender, size)
    if key in ("centroid", "pruned_centroid"):
        return centroid_code(trace, optimize=key != "centroid", whiten=trace.settings.whiten)
    if key in ("full", "pruned"):
        alpha = "alphas[run]" if key == "pruned" else 0
        return tree_code(trace, alpha, None if trace.is_one_split else "seed")
    if key == "stump":
        key, size = "boost", 1
    method, settings = usual_ensemble(key, 0)
    model = method.estimator(settings, trace.split).set_params(n_estimators=size)
    if key == "bag_pruned":
        return piped(trace, own_code(model, "ccp_alpha=alphas[run]", "random_state=seed"))
    return piped(trace, own_code(model, "random_state=seed"))


def _added_model(trace: CompareTrace, contender: Contender, size: int) -> str:
    """Whatever differs between its runs, such as an alpha that each chose, is listed by run."""
    models = [clone(fit.model) for fit in contender.fits]
    steps = models[0].named_steps if isinstance(models[0], Pipeline) else {}
    models = [each[-1] if steps else each for each in models]
    if contender.is_ensemble:
        models = [each.set_params(n_estimators=size) for each in models]
    by_run = {name: [each.get_params()[name] for each in models] for name in models[0].get_params()}
    varying = [f"{name}={values}[run]" for name, values in by_run.items() if len(set(values)) > 1]
    code = own_code(models[0], *varying)
    if contender.fits[0].takes_gaps:
        return code
    return piped(trace, code, scale="standardscaler" in steps, recode="recoder" in steps)
