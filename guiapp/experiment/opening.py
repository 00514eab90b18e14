"""From what the user calls the data (an example, a table or a saved file) to an experiment."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from guiapp.data.dataset import Dataset
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, ReadOptions
from guiapp.data.source import Source
from guiapp.data.tables.reading import read_table
from guiapp.data.tables.roles import changed_roles, choose_roles
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError
from guiapp.experiment.saved import SUFFIX, open_saved
from guiapp.experiment.state import Experiment
from guiapp.progress import Report


def is_table(data: str) -> bool:
    return data not in EXAMPLES and Path(data).suffix.lower() != SUFFIX


def open_data(
    data: str, reading: ReadOptions, columns: ColumnOptions, report: Report = lambda _: None
) -> Experiment:
    path = Path(data)
    if is_table(data):
        table = read_table(path, reading, report)
        return Experiment(picked=Source(table, choose_roles(table, columns)))
    opened = (
        Experiment(picked=Source(EXAMPLES[data])) if data in EXAMPLES else open_saved(path, report)
    )
    return opened if columns == ColumnOptions() else with_columns(opened, columns)


def with_columns(experiment: Experiment, columns: ColumnOptions) -> Experiment:
    """An example or a saved experiment, with other columns."""
    source = experiment.source
    table, roles = source.origin, source.roles
    if not isinstance(table, Table):
        table = Table(table.name, source.frame(experiment.preparation))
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


def load(data: str | PathLike[str], **options: Any) -> Dataset:
    """The rows of an example, a table or a .guiapp file, as the command line would use them.

    `options` are its flags for data, such as target="species", separator=";" or samples=5000.
    The result has `X`, `labels`, `features`, `classes` and `row_numbers`.
    """
    if isinstance(options.get("features"), list | tuple):
        options["features"] = ",".join(options["features"])
    reading, columns = ReadOptions.take(options), ColumnOptions.take(options)
    experiment = open_data(str(data), reading, columns).asked(**options)
    return experiment.source.dataset(experiment.recipe.preparation)
