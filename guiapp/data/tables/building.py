"""From a table and its columns' roles to the rows that the methods learn from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from guiapp.data.dataset import GAP, Bools, Dataset, Feature, Ints
from guiapp.data.encoding import SMALLEST_VALUE, Rows, check_numbers, encode
from guiapp.data.leaks import giveaways, repeat_groups
from guiapp.data.options import MAX_CLASSES, MAX_COLUMNS
from guiapp.data.tables.cells import number
from guiapp.data.tables.column import Column
from guiapp.data.tables.names import folded, unique_names
from guiapp.data.tables.roles import why_not_a_feature
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import counted, listed, quoted
from guiapp.errors import InputError

MAX_CATEGORIES = 50
MEDIAN_FILLS = "The training median fills"
COSTLY = 0.05  # the share of rows above which gaps are filled rather than dropped


def build_dataset(
    table: Table,
    roles: Sequence[Role],
    fill: bool | None = None,
    gap_category: bool = True,
    group_repeats: bool = True,
) -> Dataset:
    """With `fill`, a gap stays as NaN, and without, its row goes. None weighs the loss."""
    with_roles = list(zip(table.columns, roles, strict=True))
    targets = [column for column, role in with_roles if role == Role.CLASS]
    features = [column for column, role in with_roles if role == Role.FEATURE]
    if len(targets) != 1:
        raise InputError("Choose one column as the class (--target).")
    if not features:
        advice = "Choose at least one (--features), or check the separator."
        raise InputError(" ".join(["No column is a feature.", *_left_out(table, roles), advice]))

    (target,) = targets
    gappy = [each for each in features if each.has_gaps and (each.is_numeric or not gap_category)]
    if fill is None:
        fill = _dropping_is_costly(target, features, gappy)
    needed = targets if fill else targets + gappy
    used = _usable_rows(target, features, needed, gappy)
    rows: Rows = slice(None) if used.all() else used
    classes, y = _classes(target, rows)
    encoding = _encoding(features, rows, gap_category)
    dataset = Dataset(
        name=table.name,
        X=encode({column.name: column for column in features}, encoding, rows, len(y)),
        y=y,
        features=tuple(unique_names(each.name for each in encoding)),
        target=target.name,
        classes=classes,
        row_numbers=np.arange(1, len(used) + 1)[rows],
        dropped=np.flatnonzero(~used) + 1,
        encoding=encoding,
        filled=any(column.gaps[used].any() for column in gappy),
    )
    groups = repeat_groups(dataset) if group_repeats else None
    notes = [
        *_left_out(table, roles),
        *_dropped_note(dataset.dropped, needed),
        *_filled_note(gappy, used),
        *_repeats_note(groups),
        *_class_notes(classes, y, target),
    ]
    for column in (each for each in features if not each.is_numeric):
        notes += _lookalike_notes(column.values, column, f"values of {quoted(column.name)}")
    return replace(dataset, notes=tuple(notes), groups=groups, giveaways=giveaways(dataset))


def _dropping_is_costly(target: Column, features: list[Column], gappy: list[Column]) -> bool:
    if not gappy:
        return False
    # A row with no feature at all is no loss.
    worth = ~target.gaps & ~np.logical_and.reduce([column.gaps for column in features])
    lost = worth & np.logical_or.reduce([column.gaps for column in gappy])
    loses_class = not np.isin(target.codes[lost], target.codes[worth & ~lost]).all()
    return bool(lost.sum() > COSTLY * worth.sum() or loses_class)


def _usable_rows(
    target: Column, features: list[Column], needed: list[Column], gappy: list[Column]
) -> Bools:
    used = ~target.gaps
    if not len(used):
        raise InputError("The table has no rows. Add a row for each example.")
    for column in (each for each in features if each.is_numeric):
        check_numbers(column, used)
        if 0 < column.largest < SMALLEST_VALUE:
            raise InputError(
                f"Every value of {quoted(column.name)} is nearer to 0 than the limit of "
                f"{SMALLEST_VALUE:g}. Rescale the column, or leave it out (--ignore)."
            )
    for column in [target, *gappy]:
        if not (used & ~column.gaps).any():
            cure = " or fill the gaps (--fill)" if (~target.gaps & ~column.gaps).any() else ""
            raise InputError(
                f"No row is left once those with a gap in {quoted(column.name)} are dropped. "
                f"Leave that column out (--ignore){cure}."
            )
        if column in needed:
            used &= ~column.gaps
    return used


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
    if len(classes) == 1 and target.distinct > 1:
        raise InputError(
            f"Only the class {quoted(classes[0])} is left once the rows with a gap are dropped. "
            "Fill the gaps (--fill)."
        )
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


def _encoding(columns: list[Column], rows: Rows, gap_category: bool) -> tuple[Feature, ...]:
    features = []
    for column in columns:
        if column.is_numeric:
            features.append(Feature(column.name))
            continue
        if column.distinct > MAX_CATEGORIES:
            raise InputError(
                f"{quoted(column.name)} is text with {column.distinct:,} different values, and a "
                f"text feature may have {MAX_CATEGORIES}. Leave it out (--ignore)."
            )
        features += [Feature(column.name, value) for value in _categories(column, rows)[0]]
        if gap_category and column.gaps[rows].any():
            features.append(Feature(column.name, GAP))
    if len(features) > MAX_COLUMNS:
        raise InputError(
            f"The text columns make {len(features):,} features, and the limit is {MAX_COLUMNS:,}. "
            "Leave some out (--ignore)."
        )
    return tuple(features)


def _left_out(table: Table, roles: Sequence[Role]) -> list[str]:
    by_reason = defaultdict(list)
    for position, role in enumerate(roles):
        # Measurements with units can differ in every row, as names do.
        is_unused = role == Role.IGNORED or (
            role == Role.LABEL and table.columns[position].holds_units
        )
        if is_unused and (reason := why_not_a_feature(table, position)):
            by_reason[reason].append(table.columns[position].name)
    parts = [f"{listed(names, most=4)} ({reason})" for reason, names in by_reason.items()]
    return [f"Left out: {'; '.join(parts)}."] if parts else []


def _dropped_note(dropped: Ints, columns: list[Column]) -> list[str]:
    if not len(dropped):
        return []
    gappy = [column.name for column in columns if column.has_gaps]
    return [f"Dropped {counted(len(dropped), 'row')} with a gap in {listed(gappy, most=4)}."]


def _filled_note(gappy: list[Column], used: Bools) -> list[str]:
    counts = {column.name: int(column.gaps[used].sum()) for column in gappy}
    if not (names := [name for name, count in counts.items() if count]):
        return []
    gaps = counted(sum(counts.values()), "gap")
    return [f"{MEDIAN_FILLS} {gaps} in {listed(names, most=4)} (--no-fill)."]


def _repeats_note(groups: Ints | None) -> list[str]:
    if groups is None:
        return []
    copies = counted(len(groups) - int(groups.max()) - 1, "repeated row")
    return [f"Found {copies}; copies stay on one side of every split (--no-group-repeats)."]


def _class_notes(classes: tuple[str, ...], y: Ints, target: Column) -> list[str]:
    notes = []
    if all(map(str.isupper, classes)) and (target.cells[target.gaps] == "NA").any():
        notes.append("The class “NA” counts as a gap. To keep it, spell it out in the table.")
    if single := [classes[index] for index in np.flatnonzero(np.bincount(y) == 1)]:
        notes.append(f"Only one row, which stays in training, has the class {listed(single)}.")
    return notes + _lookalike_notes(classes, target, "classes")


def _lookalike_notes(values: Sequence[str], column: Column, what: str) -> list[str]:
    spellings: dict[str | float, list[str]] = defaultdict(list)
    for value in values:
        spellings[number(value, column.decimal) or folded(value).rstrip(".")].append(value)
    alike = (each for each in spellings.values() if len(each) > 1)
    return [f"{listed(each)} look alike, but count as different {what}." for each in alike]
