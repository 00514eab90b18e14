"""From what the user calls the data (an example, a table or a saved file) to an experiment."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from guiapp.data.dataset import Dataset
from guiapp.data.decisions import checked
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, ReadOptions
from guiapp.data.source import FOR_ROWS, Source
from guiapp.data.tables.frames import read_frame
from guiapp.data.tables.reading import read_table
from guiapp.data.tables.roles import changed_roles, choose_roles
from guiapp.data.tables.table import AUTOMATIC, Role, Table
from guiapp.data.wording import listed, quoted
from guiapp.errors import InputError
from guiapp.experiment.saved import SUFFIX, Saved, read_saved
from guiapp.experiment.state import Experiment
from guiapp.progress import Report

Data = str | PathLike[str] | pd.DataFrame


def is_table(data: str) -> bool:
    return data not in EXAMPLES and Path(data).suffix.lower() != SUFFIX


def open_data(
    data: Data, reading: ReadOptions, columns: ColumnOptions, report: Report = lambda _: None
) -> Experiment:
    return open_with_lecture(data, reading, columns, report).experiment


def open_with_lecture(
    data: Data,
    reading: ReadOptions,
    columns: ColumnOptions,
    report: Report = lambda _: None,
    slide: object = None,
) -> Saved:
    """A lecture is opened on the slide of that number, if one is given."""
    if isinstance(data, pd.DataFrame):
        _refuse_unused(reading, AUTOMATIC, "a DataFrame")
        table = read_frame(data)
    elif is_table(name := str(data)):
        table = read_table(Path(name), reading, report)
        _refuse_unused(reading, table.options, quoted(Path(name).name))
    else:
        _refuse_unused(reading, AUTOMATIC, quoted(Path(name).name))
        if name in EXAMPLES:
            opened, lecture = Saved(Experiment(picked=Source(EXAMPLES[name])))
        else:
            opened, lecture = read_saved(Path(name), report)
        if slide is not None:
            opened = lecture.numbered(slide).experiment
        if columns != ColumnOptions():
            opened = with_columns(opened, columns)
        return Saved(opened, lecture)
    if slide is not None:
        raise InputError("A table has no slides (--slide).")
    return Saved(Experiment(picked=Source(table, choose_roles(table, columns))))


def _refuse_unused(asked: ReadOptions, applied: ReadOptions, data: str) -> None:
    for name, spec in asked.specs().items():
        wanted, used = getattr(asked, name), getattr(applied, name)
        if wanted is not None and (used is None or (spec.words and used != wanted)):
            flag = name.replace("_", "-")
            raise InputError(f"The {spec.label.lower()} (--{flag}) does not apply to {data}.")


def with_columns(experiment: Experiment, columns: ColumnOptions) -> Experiment:
    """An example or a saved experiment, with other columns."""
    source = experiment.source
    table, roles = source.origin, source.roles
    if not isinstance(table, Table):
        table = source.table(experiment.preparation)
        roles = (*[Role.FEATURE] * (len(table.columns) - 1), Role.CLASS)
    roles = changed_roles(table, roles, columns)
    named = list(zip(table.frame.columns, roles, strict=True))
    unused = {name for name, role in named if role != Role.FEATURE}
    only = () if columns.features else tuple(name for name in source.only if name not in unused)
    if table is source.origin:
        return replace(experiment, picked=replace(source, roles=roles, only=only))
    if roles[-1] != Role.CLASS:
        target = named[-1][0]
        raise InputError(f"The class column of {table.name} is {target!r}, and cannot be changed.")
    if not (only := only or tuple(name for name, _ in named if name not in unused)):
        raise InputError("No column is left as a feature. Choose at least one (--features).")
    return replace(experiment, picked=replace(source, only=only))


def load(data: Data, **options: Any) -> Dataset:
    """The rows of an example, a table, a DataFrame or a .guiapp file, before any split.

    `options` are the flags for data, such as target="species", separator=";" or samples=5000.
    `decisions` are such as (12, "mass", "set", 3150) or (40, "species", "drop").
    The result has `X`, `labels`, `features`, `classes` and `row_numbers`.
    """
    reading, columns = ReadOptions.take(options), ColumnOptions.take(options)
    decisions = checked(options.pop("decisions", ()))
    if unknown := [name for name in options if name not in FOR_ROWS]:
        known = [*columns.specs(), *reading.specs(), *FOR_ROWS]
        raise InputError(
            f"load gives the rows before any split or scaling, and cannot apply {listed(unknown)}. "
            f"It takes {', '.join(known)}."
        )
    if isinstance(data, pd.DataFrame) or is_table(str(data)):
        # No training rows are there to take a median from, and named features are taken as given.
        options = {"fill": False, "gap_category": columns.features is None} | options
    experiment = open_data(data, reading, columns).asked(**options)
    if decisions:
        experiment = experiment.with_decisions(decisions)
    return experiment.source.dataset(experiment.preparation)
