"""Running one method without a window."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from guiapp.data.options import ColumnOptions, ReadOptions
from guiapp.errors import InputError
from guiapp.experiment.opening import open_data
from guiapp.experiment.running import run
from guiapp.experiment.state import Experiment
from guiapp.experiment.writing import is_same_file
from guiapp.export.options import ExportOptions
from guiapp.methods import METHODS


def run_command(
    command: str, values: dict[str, Any], options: ExportOptions, files: list[tuple[str, Path]]
) -> None:
    data, as_json = values.pop("data", METHODS[command].example), values.pop("json", False)
    overwrite = values.pop("overwrite", False)
    reading, columns = ReadOptions.take(values), ColumnOptions.take(values)
    with _progress("Reading") as show:
        opened = open_data(data, reading, columns, show)
    if opened.method != command:
        opened = opened.changed(method=command, picked=opened.source, step=None, zoom=None)
    experiment = opened.asked(**values)
    if experiment.recipe != opened.recipe:
        # A saved step belongs to the saved settings.
        experiment = experiment.changed(step=values.get("step"))
    _check_axes(experiment)
    with _progress("Fitting") as show:
        trace = run(experiment, lambda progress: show(progress.fraction))

    if not 0 <= values.get("step", 0) <= trace.last_step:
        raise InputError(f"--step must be from 0 to {trace.last_step} here, not {values['step']}.")
    step = trace.result_step if experiment.step is None else min(experiment.step, trace.last_step)
    notes = experiment.source.notes(trace.split.dataset)
    if as_json:
        print(json.dumps(trace.to_json() | {"notes": notes}, allow_nan=False), flush=True)
    else:
        print(experiment.record.wording(trace).summary(step, notes), flush=True)

    if not files:
        return
    # matplotlib is loaded only when there is something to write.
    from guiapp.export.files import check_outputs, export, targets
    from guiapp.export.job import Job

    job = Job(experiment, trace, step, options)
    check_outputs(job, files, overwrite)
    for format, path in files:
        _protect(Path(data), set(targets(job, format, path)) - {path})
    for format, path in files:
        with _progress(f"Writing {path.name}") as show:
            message = export(replace(job, report=show), format, path, overwrite)
        print(message, file=sys.stderr if as_json else sys.stdout)


def _protect(data: Path, unnamed: set[Path]) -> None:
    """Some exports write more files than the one that the user named."""
    for path in unnamed:
        if is_same_file(path, data):
            raise InputError(f"That would also write {path}, which is the input. Use another name.")


def _check_axes(experiment: Experiment) -> None:
    source, preparation = experiment.source, experiment.recipe.preparation
    for name in filter(None, (experiment.map_view.x_axis, experiment.map_view.y_axis)):
        replace(source, only=(name,)).dataset(preparation)


@contextmanager
def _progress(label: str) -> Iterator[Callable[[float | None], None]]:
    """A line on a terminal's stderr, wiped at the end."""
    shown = ""

    def show(fraction: float | None) -> None:
        nonlocal shown
        line = label if fraction is None else f"{label} {fraction:.0%}"
        if line != shown and sys.stderr.isatty():
            shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
