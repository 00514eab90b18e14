"""What the methods' scripts share. They use scikit-learn where that gives the same numbers."""

from textwrap import indent
from typing import Any

import numpy as np

from guiapp.models.recoding import Recoder
from guiapp.traces.trace import Recipe, Trace
from guiapp.words import capital

_FIT = """{split}

model = {model}
model.fit(X[train], y[train])
print(f"training {name} {{score(model, X[train], y[train]):.6f}}")
"""
_TEST = """print(f"test {name} {{score(model, X[test], y[test]):.6f}}")
"""


def call(function: str, *code: str, **values: object) -> str:
    arguments = [*code, *(f"{name}={value!r}" for name, value in values.items())]
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= 88:
        return line
    return f"{function}(\n" + indent("".join(f"{each},\n" for each in arguments), "    ") + ")"


def split_code(trace: Trace, recipe: Recipe[Any]) -> str:
    split, size, stratify = (
        trace.split,
        recipe.preparation.test_size,
        recipe.source.example.stratify,
    )
    if not split.test_count:
        return "train = test = np.arange(len(y))  # nothing is held out"
    if split.dataset.as_read:
        return f"train, test = hold_out(data, {size}, {split.seed}, {stratify})  # sides as read"
    if split.dataset.groups is not None:
        return f"train, test = split_rows(y, {size}, {split.seed}, {stratify}, data.groups)"
    if np.bincount(split.y[split.train]).min() == 1 or split.test_count < split.class_count:
        return (
            f"train, test = split_rows(y, {size}, {split.seed}, {stratify})  # minds tiny classes"
        )
    options = f"test_size={size}, random_state={split.seed}"
    if stratify:
        options += ", stratify=y"
    return f"train, test = train_test_split(np.arange(len(y)), {options})"


def folds_code(trace: Trace, count: int, rows: str = "") -> str:
    """The folds of `y`. `rows` is the subscript, such as [train], that `y` was cut down by."""
    if trace.split.dataset.as_read and not rows:
        return f"fold_dataset(data, {count}, {trace.split.seed})"
    groups = "" if trace.split.dataset.groups is None else f", data.groups{rows}"
    return f"fold_rows(y, {count}, {trace.split.seed}{groups})"


def piped(trace: Trace, model: str, *, scale: bool = False, recode: bool = False) -> str:
    """The model, behind whatever else must be fitted to the training rows."""
    steps = []
    if np.isnan(trace.split.dataset.X).any():
        steps.append('SimpleImputer(strategy="median", keep_empty_features=True)')
    if scale and trace.split.standardize:
        steps.append("StandardScaler()")
    if recode and Recoder().fit(trace.split.X[trace.split.train]).cuts:
        steps.append("Recoder()")
    return call("make_pipeline", *steps, model) if steps else model


def last_part(model: str) -> str:
    """What follows a model's name to reach the classifier itself."""
    return "[-1]" if model.startswith("make_pipeline") else ""


def fit_code(trace: Trace, recipe: Recipe[Any], model: str) -> str:
    code = _FIT + _TEST if trace.split.test_count else _FIT
    return code.format(split=split_code(trace, recipe), model=model, name=trace.split.score_name)


def score_code(trace: Trace) -> str:
    """Defines the `score(model, X, y)` that the scripts use."""
    if trace.split.score == "balanced":
        result = 'recall_score(y, model.predict(X), labels=np.unique(y), average="macro")'
    else:
        result = "model.score(X, y)"
    name = capital(trace.split.score_name)
    return f'def score(model, X, y):\n    """{name}."""\n    return {result}'


def own_code(model: Any, *code: str, **values: object) -> str:
    """An estimator, with its parameters that matter. `code` gives some of them."""
    given = {"n_jobs", *(each.partition("=")[0] for each in code)}
    defaults = type(model)().get_params()
    own = {n: v for n, v in model.get_params().items() if v != defaults[n] and n not in given}
    package = "guiapp." if type(model).__module__.startswith("guiapp") else ""
    return call(package + type(model).__name__, *code, **(own | values))


def centroid_code(trace: Trace, **settings: object) -> str:
    """Whitening takes gaps and units as they are."""
    model = call("guiapp.OptimizedNearestCentroid", **settings)
    return model if settings["whiten"] else piped(trace, model, scale=True)


def tree_code(trace: Trace, alpha: object, seed: str | None = None) -> str:
    weights = {"class_weight": "balanced"} if trace.split.balance else {}
    tree = call(
        "DecisionTreeClassifier",
        f"ccp_alpha={alpha}",
        f"random_state={seed or trace.split.seed}",
        **weights,
    )
    return piped(trace, tree, recode=True)
