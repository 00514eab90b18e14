"""From a table's columns to features, for the training rows and for new rows alike."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from guiapp.data.dataset import GAP, Bools, Dataset, Feature, Floats, Ints
from guiapp.data.tables.cells import is_missing, looks_numeric, tidy
from guiapp.data.tables.column import Column
from guiapp.data.tables.names import folded
from guiapp.data.tables.table import Table
from guiapp.data.threads import THREADS
from guiapp.data.wording import counted, listed, quoted
from guiapp.errors import InputError

# Sums of squares stay finite, and above zero, between these.
SMALLEST_VALUE, LARGEST_VALUE = 1e-100, 1e100

Rows = Bools | Ints | slice


@dataclass(frozen=True, eq=False)
class NewRows:
    X: Floats  # as `Dataset.X`; `Split.filled` fills its gaps
    row_numbers: Ints
    gaps: dict[str, int]  # how many cells, for each column that has any
    unseen: dict[str, int]  # likewise, of categories that the dataset does not have

    @property
    def notes(self) -> tuple[str, ...]:
        found = {"gap": self.gaps, "unseen value": self.unseen}
        outcomes = {"gap": "treated as in training", "unseen value": "matching no category"}
        return tuple(
            f"{counted(sum(counts.values()), noun)} in {listed([*counts])}, {outcomes[noun]}."
            for noun, counts in found.items()
            if counts
        )


def new_rows(table: Table, dataset: Dataset, row_numbers: Ints | None = None) -> NewRows:
    """These rows of any table, or all of them, with the dataset's features. None is dropped."""
    if row_numbers is None:
        row_numbers = np.arange(len(table.frame)) + 1
    rows = np.zeros(len(table.frame), bool)
    rows[row_numbers - 1] = True
    columns = _matching(table, list(dict.fromkeys(dataset.columns)))
    gaps, unseen = {}, {}
    for name, column in columns.items():
        known = {each.value for each in dataset.origins if each.column == name}
        if any(value and (is_missing(value) or looks_numeric(value)) for value in known):
            columns[name] = column = _as_categories(table, column, known)
        gaps[name] = int(column.gaps[rows].sum())
        if None in known:
            check_numbers(column, rows)
        else:
            strange = [code for code, value in enumerate(column.values) if value not in known]
            unseen[name] = int(np.isin(column.codes[rows], strange).sum())
    return NewRows(
        encode(columns, dataset.origins, row_numbers - 1, len(row_numbers)),
        row_numbers,
        {name: count for name, count in gaps.items() if count},
        {name: count for name, count in unseen.items() if count},
    )


def _as_categories(table: Table, column: Column, known: set[str | None]) -> Column:
    """A few new rows may not show that NA or 1.0 is a word there, as it was in training."""
    written = pd.concat(each[column.name] for each in table.written()).map(tidy)
    as_read = np.array([*column.values, None], object)[column.codes]
    cells = written.where(written.isin(known - {GAP}), as_read)
    return Column(column.name, cells.astype("category"), column.decimal)


def unlabelled_rows(table: Table, dataset: Dataset) -> NewRows:
    """The rows of the dataset's own table whose class is blank, except empty ones and remarks."""
    columns = _matching(table, [dataset.target, *dataset.columns])
    wanted = columns.pop(dataset.target).gaps
    wanted = wanted & ~np.logical_and.reduce([column.gaps for column in columns.values()])
    for column in (columns[each.column] for each in dataset.origins if each.value is None):
        wanted &= column.gaps | (np.abs(column.numbers) <= LARGEST_VALUE)
    return new_rows(table, dataset, np.flatnonzero(wanted) + 1)


def _matching(table: Table, names: list[str]) -> dict[str, Column]:
    """Each name's column: as written, else in any letter case."""
    exact = {column.name: column for column in table.columns}
    loose = {folded(name): column for name, column in exact.items() if name not in names}
    if missing := [name for name in names if name not in exact and folded(name) not in loose]:
        raise InputError(
            f"{quoted(table.name)} has no column {listed(missing)}, which the model learnt from. "
            f"Its columns are {listed([*exact])}. Add or rename what is missing."
        )
    return {name: exact.get(name) or loose[folded(name)] for name in names}


def encode(
    columns: Mapping[str, Column], features: Sequence[Feature], rows: Rows, count: int
) -> Floats:
    """`count` rows of these features. A gap is NaN, unless its column has a feature for gaps."""
    with_gap_feature = {each.column for each in features if each.value == GAP}
    by_feature = np.empty((len(features), count))

    def fill(values: Floats, feature: Feature) -> None:
        column = columns[feature.column]
        if feature.value is None:
            values[:] = column.numbers[rows]
        elif feature.value == GAP:
            values[:] = column.gaps[rows]
        else:
            known = feature.value in column.values
            values[:] = known and (column.codes == column.values.index(feature.value))[rows]
        if column.has_gaps and feature.column not in with_gap_feature:
            values[column.gaps[rows]] = np.nan

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(fill, by_feature, features))
    return by_feature.T


def check_numbers(column: Column, rows: Bools) -> None:
    """Refuses a word, or a value beyond the limit, in these rows."""
    if column.magnitude <= LARGEST_VALUE:
        return
    name, rows = quoted(column.name), rows & ~column.gaps
    if len(strays := np.flatnonzero(rows & np.isnan(column.numbers))):
        word = column.cells[strays[0]]
        others = f" (nor are {counted(len(strays) - 1, 'other cell')})" if len(strays) > 2 else ""
        cause = f"Row {strays[0] + 1} of {name} has {quoted(word)}, which is not a number"
        if looks_numeric(word):
            raise InputError(
                f"{cause} with the decimal mark {quoted(column.decimal)}{others}. "
                "Correct the cell, or choose the other mark (--decimal)."
            )
        raise InputError(
            f"{cause}{others}. Correct or empty the cell, or leave the column out (--ignore)."
        )
    if len(huge := np.flatnonzero(rows & (np.abs(column.numbers) > LARGEST_VALUE))):
        raise InputError(
            f"Row {huge[0] + 1} of {name} has {column.numbers[huge[0]]:g}, beyond "
            f"the limit of ±{LARGEST_VALUE:g}. Correct the cell, or rescale the column."
        )
