"""What the methods' scripts share. They use scikit-learn where that gives the same numbers."""

from textwrap import indent
from typing import Any

import numpy as np

from guiapp.models.recoding import Recoder
from guiapp.traces.trace import Recipe, Trace

_FIT = """{split}

model = {model}
model.fit(X[train], y[train])
print(f"training accuracy {{model.score(X[train], y[train]):.6f}}")
"""
_TEST = """print(f"test accuracy {model.score(X[test], y[test]):.6f}")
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
    if np.bincount(split.y[split.train]).min() == 1 or split.test_count < split.class_count:
        return (
            f"train, test = split_rows(y, {size}, {split.seed}, {stratify})  # minds tiny classes"
        )
    options = f"test_size={size}, random_state={split.seed}"
    if stratify:
        options += ", stratify=y"
    return f"train, test = train_test_split(np.arange(len(y)), {options})"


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
    code = _FIT.format(split=split_code(trace, recipe), model=model)
    return code + _TEST if trace.split.test_count else code
