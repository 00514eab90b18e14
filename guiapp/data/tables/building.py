"""From a table and its columns' roles to the rows that the methods learn from."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from guiapp.data.dataset import Bools, Dataset, Floats, Ints
from guiapp.data.options import MAX_CLASSES, MAX_COLUMNS
from guiapp.data.tables.cells import looks_numeric, number
from guiapp.data.tables.column import Column
from guiapp.data.tables.names import folded, unique_names
from guiapp.data.tables.roles import why_not_a_feature
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import counted, listed, quoted
from guiapp.errors import InputError

LARGEST_VALUE = 1e100  # sums of squares stay finite below this
MAX_CATEGORIES = 50

Rows = Bools | slice


def build_dataset(table: Table, roles: Sequence[Role], fill: bool = False) -> Dataset:
    """With `fill`, a gap in a feature stays as NaN; otherwise its row is dropped."""
    with_roles = list(zip(table.columns, roles, strict=True))
    targets = [column for column, role in with_roles if role == Role.CLASS]
    features = [column for column, role in with_roles if role == Role.FEATURE]
    if len(targets) != 1:
        raise InputError("Choose one column as the class (--target).")
    if not features:
        advice = "Choose at least one (--features), or check the separator."
        raise InputError(" ".join(["No column is a feature.", *_left_out(table, roles), advice]))

    used = _usable_rows(targets[0], features, fill)
    rows: Rows = slice(None) if used.all() else used
    classes, y = _classes(targets[0], rows)
    names, X = _matrix(features, rows, len(y))
    dropped = np.flatnonzero(~used) + 1
    notes = [
        *_left_out(table, roles),
        *_dropped_note(dropped, targets if fill else targets + features),
        *_class_notes(classes, y, targets[0].decimal),
    ]
    return Dataset(
        name=table.name,
        X=X,
        y=y,
        features=names,
        target=targets[0].name,
        classes=classes,
        row_numbers=np.arange(1, len(used) + 1)[rows],
        dropped=dropped,
        notes=tuple(notes),
    )


def _usable_rows(target: Column, features: list[Column], fill: bool) -> Bools:
    used = ~target.gaps
    for column in features:
        if column.is_text and column.is_numeric:
            _refuse_stray_words(column, used)
    for column in (each for each in [target, *features] if each.has_gaps):
        if not (used & ~column.gaps).any():
            raise InputError(
                f"No row is left once those with a gap in {quoted(column.name)} are dropped. "
                "Leave that column out (--ignore)."
            )
        if not fill:
            used &= ~column.gaps
    if not len(used):
        raise InputError("The table has no rows. Add a row for each example.")
    for column in features:
        if column.is_numeric and not column.magnitude <= LARGEST_VALUE:
            _refuse_huge_values(column, used)
    return used


def _refuse_stray_words(column: Column, rows: Bools) -> None:
    strays = np.flatnonzero(rows & np.isnan(column.numbers) & ~column.gaps)
    if len(strays):
        word = column.cells[strays[0]]
        mark = f" with the decimal mark {quoted(column.decimal)}" if looks_numeric(word) else ""
        others = f" (nor are {counted(len(strays) - 1, 'other cell')})" if len(strays) > 2 else ""
        raise InputError(
            f"Row {strays[0] + 1} of {quoted(column.name)} has {quoted(word)}, which is not a "
            f"number{mark}{others}. Correct or empty the cell, or leave the column out (--ignore)."
        )


def _refuse_huge_values(column: Column, rows: Bools) -> None:
    huge = np.flatnonzero(rows & (np.abs(column.numbers) > LARGEST_VALUE) & ~column.gaps)
    if len(huge):
        raise InputError(
            f"Row {huge[0] + 1} of {quoted(column.name)} has {column.numbers[huge[0]]:g}, beyond "
            f"the limit of ±{LARGEST_VALUE:g}. Correct the cell, or rescale the column."
        )


def _classes(target: Column, rows: Rows) -> tuple[tuple[str, ...], Ints]:
    codes = target.codes[rows]
    count = target.distinct if len(codes) == target.filled else len(pd.unique(codes))
    name = quoted(target.name)
    fractional = target.is_numeric and not target.is_whole
    if fractional and count > max(2, min(10, target.filled // 2)):
        raise InputError(
            f"{name} is a continuous measurement, with {count:,} different values, and a "
            "classifier needs categories. Choose another class column (--target), or group them."
        )
    if count > MAX_CLASSES:
        hint = ", like a continuous measurement" if target.is_numeric else ""
        raise InputError(
            f"{name} has {count:,} different values{hint}, and the limit is {MAX_CLASSES} classes. "
            "Choose another class column (--target), or group its values."
        )
    classes, y = _categories(target, rows)
    if len(classes) == 1:
        raise InputError(
            f"Every usable row has the one class {quoted(classes[0])} in {name}, so there is "
            "nothing to tell apart. Add a second class, or choose another column (--target)."
        )
    return classes, y


def _categories(column: Column, rows: Rows) -> tuple[tuple[str, ...], Ints]:
    """The values found in these rows, in order, and each row's index into them (-1 for a gap)."""
    codes = column.codes[rows]
    found = np.zeros(column.distinct + 1, bool)
    found[codes] = True
    present = np.flatnonzero(found[:-1]).tolist()
    decimal = column.decimal if column.is_text else "."
    numbers = {code: number(column.values[code], decimal) for code in present}
    present.sort(key=lambda code: column.values[code])
    if None not in numbers.values():
        present.sort(key=lambda code: numbers[code] or 0)
    ranks = np.full(column.distinct + 1, -1, np.intp)
    ranks[present] = np.arange(len(present))
    return tuple(column.values[code] for code in present), ranks[codes]


def _matrix(features: list[Column], rows: Rows, count: int) -> tuple[tuple[str, ...], Floats]:
    encoded = {column: _one_hot(column, rows) for column in features if not column.is_numeric}
    names: list[str] = []
    for column in features:
        if column in encoded:
            names += [f"{column.name}={value}" for value in encoded[column][0]]
        else:
            names.append(column.name)
    if len(names) > MAX_COLUMNS:
        raise InputError(
            f"The text columns make {len(names):,} features, and the limit is {MAX_COLUMNS:,}. "
            "Leave some out (--ignore)."
        )

    by_feature = np.empty((len(names), count))
    start = 0
    for column in features:
        if column in encoded:
            values, indices = encoded[column]
            part = by_feature[start : start + len(values)]
            part[:] = indices == np.arange(len(values))[:, None]
        else:
            part = by_feature[start : start + 1]
            part[:] = column.numbers[rows]
        if column.has_gaps:
            part[:, column.gaps[rows]] = np.nan
        start += len(part)
    return tuple(unique_names(names) if encoded else names), by_feature.T


def _one_hot(column: Column, rows: Rows) -> tuple[tuple[str, ...], Ints]:
    if column.distinct > MAX_CATEGORIES:
        raise InputError(
            f"{quoted(column.name)} is text with {column.distinct:,} different values, and a text "
            f"feature may have {MAX_CATEGORIES}. Leave it out (--ignore)."
        )
    return _categories(column, rows)


def _left_out(table: Table, roles: Sequence[Role]) -> list[str]:
    by_reason = defaultdict(list)
    for position, role in enumerate(roles):
        if role == Role.IGNORED and (reason := why_not_a_feature(table, position)):
            by_reason[reason].append(table.columns[position].name)
    parts = [f"{listed(names, most=4)} ({reason})" for reason, names in by_reason.items()]
    return [f"Left out: {'; '.join(parts)}."] if parts else []


def _dropped_note(dropped: Ints, columns: list[Column]) -> list[str]:
    if not len(dropped):
        return []
    gappy = [column.name for column in columns if column.has_gaps]
    return [f"Dropped {counted(len(dropped), 'row')} with a gap in {listed(gappy, most=4)}."]


def _class_notes(classes: tuple[str, ...], y: Ints, decimal: str) -> list[str]:
    notes = []
    if single := [classes[index] for index in np.flatnonzero(np.bincount(y) == 1)]:
        notes.append(f"Only one row, which stays in training, has the class {listed(single)}.")
    spellings: dict[str | float, list[str]] = defaultdict(list)
    for name in classes:
        spellings[number(name, decimal) or folded(name).rstrip(".")].append(name)
    for alike in spellings.values():
        if len(alike) > 1:
            notes.append(f"{listed(alike)} look alike, but count as different classes.")
    return notes
