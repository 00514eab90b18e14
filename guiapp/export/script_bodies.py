"""Each method's part of an exported script: on scikit-learn where that gives the same numbers."""

from functools import singledispatch
from itertools import islice
from textwrap import indent

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from guiapp.experiment.bagging import BagTrace
from guiapp.experiment.boosting import BoostTrace
from guiapp.experiment.comparison import CompareTrace
from guiapp.experiment.pruning import PruneTrace
from guiapp.experiment.trace import Trace
from guiapp.experiment.tree import TreeTrace
from guiapp.export.job import Job
from guiapp.models.recoding import Recoder

# Where splits tie, scikit-learn's boosting differs, and only running it tells. Beyond this many
# values times rounds that would take too long, and the script uses ours.
_CHECKABLE = 5_000_000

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
_FIT = """{split}

model = {model}
model.fit(X[train], y[train])
print(f"training accuracy {{model.score(X[train], y[train]):.6f}}")
"""
_TEST = """print(f"test accuracy {model.score(X[test], y[test]):.6f}")
"""
_BOOSTING = """error, alpha = model{last}.estimator_errors_[-1], model{last}.estimator_weights_[-1]
print(f"last round: error {{error:.6f}}, alpha {{alpha:.6f}}")
"""
_TREE = """print(model{last}.get_n_leaves(), "leaves")

X, y = X[train], y[train]
scores = [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in fold_rows(y, {folds}, {seed})]
print(f"cross-validation {{np.mean(scores):.6f}} sd {{np.std(scores):.6f}}")
"""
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


def call(function: str, *code: str, **values: object) -> str:
    arguments = [*code, *(f"{name}={value!r}" for name, value in values.items())]
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= 88:
        return line
    return f"{function}(\n" + indent("".join(f"{each},\n" for each in arguments), "    ") + ")"


def _split(job: Job) -> str:
    source, preparation, _ = job.experiment.recipe
    split, size, stratify = job.trace.split, preparation.test_size, source.example.stratify
    if not split.test_count:
        return "train = test = np.arange(len(y))  # nothing is held out"
    if np.bincount(split.y[split.train]).min() == 1 or split.test_count < split.class_count:
        return (
            f"train, test = split_rows(y, {size}, {split.seed}, {stratify})  # minds tiny classes"
        )
    options = f"test_size={size}, random_state={split.seed}{', stratify=y' * stratify}"
    return f"train, test = train_test_split(np.arange(len(y)), {options})"


def _piped(trace: Trace, model: str, *, scale: bool = False, recode: bool = False) -> str:
    """The model, behind whatever else must be fitted to the training rows."""
    steps = []
    if np.isnan(trace.split.dataset.X).any():
        steps.append('SimpleImputer(strategy="median", keep_empty_features=True)')
    if scale and trace.split.standardize:
        steps.append("StandardScaler()")
    if recode and Recoder().fit(trace.split.X[trace.split.train]).cuts:
        steps.append("Recoder()")
    return call("make_pipeline", *steps, model) if steps else model


def _last(model: str) -> str:
    return "[-1]" * model.startswith("make_pipeline")


def _fit(job: Job, model: str) -> str:
    return _FIT.format(split=_split(job), model=model) + _TEST * bool(job.trace.split.test_count)


@singledispatch
def body(trace: Trace, job: Job) -> str:
    raise NotImplementedError


@body.register
def _pruning(trace: PruneTrace, job: Job) -> str:
    name, settings = "guiapp.OptimizedNearestCentroid", trace.settings
    plain = _piped(trace, call(name, metric=settings.metric, optimize=False), scale=True)
    pruned = _piped(trace, call(name, **vars(settings)), scale=True)
    last = _last(pruned)
    prepared = "X = pruned[:-1].transform(X)\n" if last else ""
    return _PRUNING.format(
        split=_split(job), plain=plain, pruned=pruned, last=last, prepared=prepared
    )


@body.register
def _boosting(trace: BoostTrace, job: Job) -> str:
    options = trace.model.get_params() | {"n_estimators": max(job.step, 1)}
    model = call("guiapp.TracedAdaBoost", **options)
    depth = options.pop("max_depth")
    if _agrees(trace, AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), **options)):
        model = call("AdaBoostClassifier", f"DecisionTreeClassifier(max_depth={depth})", **options)
    model = _piped(trace, model)
    return _fit(job, model) + _BOOSTING.format(last=_last(model))


def _agrees(trace: BoostTrace, theirs: AdaBoostClassifier) -> bool:
    ours, split, rounds = trace.model, trace.split, theirs.n_estimators
    alphas = ours.estimator_weights_[:rounds]
    # With a huge alpha, their weights overflow.
    if split.X.size * rounds > _CHECKABLE or ours.recoder_.cuts or alphas.max() > 100:
        return False
    theirs.fit(split.X[split.train], split.y[split.train])
    verdicts = next(islice(ours.staged_predict(split.X), rounds - 1, None))
    same_alphas = np.allclose(theirs.estimator_weights_, alphas, rtol=0, atol=1e-9)
    return same_alphas and np.array_equal(theirs.predict(split.X), verdicts)


@body.register
def _bagging(trace: BagTrace, job: Job) -> str:
    ours = trace.model
    options = ours.get_params() | {"n_estimators": max(job.step, 1)}
    del options["n_jobs"]
    # Our stumps break ties between splits in their own way.
    if ours.voting == "hard" or ours.max_depth == 1 or ours.recoder_.cuts:
        return _fit(job, _piped(trace, call("guiapp.TracedBagging", **options)))
    del options["voting"]
    return _fit(job, _piped(trace, call("RandomForestClassifier", **options)))


@body.register
def _tree(trace: TreeTrace, job: Job) -> str:
    seed = trace.split.seed
    tree = call("DecisionTreeClassifier", ccp_alpha=trace.alpha(job.step), random_state=seed)
    model = _piped(trace, tree, recode=True)
    return _fit(job, model) + _TREE.format(last=_last(model), folds=trace.settings.folds, seed=seed)


@body.register
def _comparison(trace: CompareTrace, job: Job) -> str:
    seed, size = trace.split.seed, max(job.step, 1)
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
    models = {key: _piped(trace, model) for key, model in models.items()}
    for key, alpha in ("full", "0"), ("pruned", "alpha"):
        tree = f"DecisionTreeClassifier(ccp_alpha={alpha}, random_state={seed})"
        models[key] = _piped(trace, tree, recode=True)
    for key, option in ("centroid", "optimize=False"), ("pruned_centroid", ""):
        models[key] = _piped(trace, f"guiapp.OptimizedNearestCentroid({option})", scale=True)

    runs = (_HOLDOUT if trace.is_holdout else _FOLDS).format(
        split=_split(job), seed=seed, repeats=trace.planned, folds=trace.settings.folds
    )
    entries = indent("\n".join(f'"{key}": {model},' for key, model in models.items()), " " * 8)
    return _COMPARISON.format(runs=runs, alphas=list(trace.alphas), models=entries)
