"""Checking the flags or keywords that a caller gave, and applying them to an experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from guiapp.errors import InputError
from guiapp.experiment.state import Experiment
from guiapp.methods import METHODS, methods_on
from guiapp.traces.trace import Trace


def as_asked(opened: Experiment, command: str, values: dict[str, Any]) -> Experiment:
    """A value such as sweep="depth" leads on to the method that works on the command's model."""
    if opened.method != command:
        opened = opened.changed(method=command, picked=opened.source, step=None, zoom=None)
    outer = {name: values.pop(name, None) for name in methods_on(opened.record)}
    experiment = opened.asked(**values)
    for name, value in outer.items():
        if value is not None:
            own = {name: value, str(METHODS[name].model_setting): command}
            own |= {n: v for n, v in values.items() if n in METHODS[name].settings.specs()}
            experiment = experiment.changed(method=name, picked=experiment.source).changed(**own)
    if experiment.recipe != opened.recipe or values.keys() & experiment.record.resets_step:
        # A saved step belongs to the saved settings.
        experiment = experiment.changed(step=None)
    _refuse_unknown_names(experiment, values)
    return experiment


def _refuse_unknown_names(experiment: Experiment, values: dict[str, Any]) -> None:
    """Of an axis or a class, which only the data can tell."""
    for name in filter(None, (experiment.map_view.x_axis, experiment.map_view.y_axis)):
        # This refuses an axis that is no feature.
        replace(experiment.source, only=(name,)).dataset(experiment.recipe.preparation)
    for name, spec in experiment.record.view.specs().items():
        if spec.names_class and values.get(name) is not None:
            classes = experiment.source.dataset(experiment.recipe.preparation).classes
            if values[name] not in classes:
                raise InputError(f"No class {values[name]!r}. There are: {', '.join(classes)}.")


def checked_step(step: object, trace: Trace) -> int:
    if not (isinstance(step, int | np.integer) and 0 <= int(step) <= trace.last_step):
        raise InputError(f"The step must be from 0 to {trace.last_step} here, not {step!r}.")
    return int(step)


def plain_values(options: Mapping[str, Any]) -> dict[str, Any]:
    """NumPy's numbers and arrays, and pandas' column names, as Python's own."""
    return {
        name: v.tolist() if isinstance(v, np.generic | np.ndarray | pd.Index) else v
        for name, v in options.items()
    }


def refuse_unknown(options: Mapping[str, Any], known: Sequence[str], taker: str) -> None:
    for name in options:
        if name not in known:
            close = get_close_matches(name, known, n=1)
            hint = (
                f"Did you mean {close[0]}?" if close else f"It takes {', '.join(known) or 'none'}."
            )
            raise InputError(f"{taker} has no option {name!r}. {hint}")
