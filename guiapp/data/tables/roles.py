"""Deciding what each column is for."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from guiapp.data.options import MAX_CLASSES, ColumnOptions
from guiapp.data.tables import names
from guiapp.data.tables.column import Column
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import listed, quoted
from guiapp.errors import InputError

DEFAULTS = ColumnOptions()


def choose_roles(table: Table, columns: ColumnOptions = DEFAULTS) -> tuple[Role, ...]:
    """A role for each column: those that `columns` give, and the defaults for the rest."""
    roles = propose_roles(table, columns)
    if Role.CLASS not in roles:
        if not (candidates := class_candidates(table)):
            raise InputError(
                f"No column looks like a class, with 2 to {MAX_CLASSES} values that repeat. "
                "Add one, or name it (--target)."
            )
        raise InputError(
            f"Which column is the class? Choose one (--target): {listed(candidates, most=12)}."
        )
    return roles


def propose_roles(table: Table, columns: ColumnOptions = DEFAULTS) -> tuple[Role, ...]:
    """As `choose_roles`, but with no class column if it is unclear which it is."""
    roles = _given_roles(table, columns)
    if Role.CLASS not in roles.values():
        free = [i for i in range(len(table.columns)) if i not in roles]
        if (target := _find_class(table, free)) is not None:
            roles[target] = Role.CLASS

    rest = {i: column for i, column in enumerate(table.columns) if i not in roles}
    if columns.features is None:
        usable = {i: column for i, column in rest.items() if column.name not in table.marks}
        features = [i for i in usable if why_not_a_feature(table, i) is None]
        # In a few rows of words, even values that seldom repeat are all there is to learn from.
        features = features or [i for i, column in usable.items() if _is_category(column, 1)]
        roles |= dict.fromkeys(features, Role.FEATURE)
    if Role.LABEL not in roles.values():
        labels = (i for i, column in rest.items() if i not in roles and _names_rows(table, column))
        if (label := next(labels, None)) is not None:
            roles[label] = Role.LABEL
    return tuple(roles.get(i, Role.IGNORED) for i in range(len(table.columns)))


def changed_roles(table: Table, roles: Sequence[Role], columns: ColumnOptions) -> tuple[Role, ...]:
    """A role that `columns` give is taken from those that had it, and the others stay."""
    given = _given_roles(table, columns)
    kept = (Role.IGNORED if role in given.values() else role for role in roles)
    return tuple(given.get(position, role) for position, role in enumerate(kept))


def class_candidates(table: Table) -> list[str]:
    """The likeliest first: by its name, then by its place at an end, then by its few values."""
    columns = [each for each in table.columns if each.name not in table.results]
    stems = Counter(_stem(column) for column in columns)

    def rank(column: Column) -> tuple[bool, ...]:
        named = any(names.key(column.name) in hints for hints in names.LIKELY_CLASS)
        one_of_a_kind = stems[_stem(column)] == 1
        ends = column is columns[-1], column is columns[0] and one_of_a_kind
        return named, *ends, one_of_a_kind, _is_likely_class(column)

    return [each.name for each in sorted(filter(_could_be_class, columns), key=rank, reverse=True)]


def _stem(column: Column) -> str:
    """The same for option1 and option2."""
    return column.name.rstrip("0123456789")


def _is_category(column: Column, repeats: float) -> bool:
    """Whether it is text that one-hot encoding suits, with at least so many repeated cells."""
    if column.is_numeric or not column.has_few_values:
        return False
    return column.distinct + column.has_gaps > 1 and column.filled - column.distinct >= repeats


def why_not_a_feature(table: Table, position: int) -> str | None:
    """Why the column is left out by default, in a word or two."""
    column = table.columns[position]
    if column.name in table.results:
        return "exported result"
    if 10 * column.filled < len(column.cells):
        return "nearly empty" if column.filled else "empty"
    if column.holds_units:
        return "numbers with units"
    if not column.is_numeric:
        if _is_category(column, repeats=0 if column.is_declared else column.filled / 2):
            return None
        return "one value" if column.has_few_values and column.distinct == 1 else "text"
    if _is_id(table, position):
        return "ID"
    return "codes" if column.holds_codes else None


def _given_roles(table: Table, columns: ColumnOptions) -> dict[int, Role]:
    header = [column.name for column in table.columns]
    wanted = {
        Role.CLASS: [] if columns.target is None else [columns.target],
        Role.LABEL: [] if columns.label is None else [columns.label],
        Role.FEATURE: _split(columns.features, header),
        Role.IGNORED: _split(columns.ignore, header),
    }
    roles: dict[int, Role] = {}
    for role, given in wanted.items():
        for name in given:
            if (position := names.find_name(header, name)) is None:
                raise InputError(
                    f"There is no column {quoted(name)}. Give a position from 1 to "
                    f"{len(header)}, or one of {listed(header, most=12)}."
                )
            if roles.setdefault(position, role) != role:
                raise InputError(
                    f"The column {quoted(header[position])} is given two roles, "
                    f"{roles[position]} and {role}. Give it one."
                )
    return roles


def _split(text: str | tuple[str, ...] | None, header: Sequence[str]) -> list[str]:
    """The names in "A,B". Where a name has a comma of its own, the longest match wins."""
    if isinstance(text, tuple):
        return list(text)
    parts, found = (text or "").split(","), []
    known = {names.folded(name) for name in header if "," in name}
    while parts:
        ends = range(min(len(parts), 8), 1, -1)
        end = next((n for n in ends if names.folded(",".join(parts[:n])) in known), 1)
        found.append(",".join(parts[:end]).strip())
        del parts[:end]
    return [name for name in found if name]


def _find_class(table: Table, free: list[int]) -> int | None:
    columns = {i: table.columns[i] for i in free if table.columns[i].name not in table.results}
    free = list(columns)
    if declared := [i for i in free if table.marks.get(columns[i].name) == Role.CLASS]:
        return _only(declared)
    keys = {i: names.key(column.name) for i, column in columns.items()}
    free = [i for i in free if columns[i].name not in table.marks]
    if certain := [i for i in free if keys[i] in names.CERTAIN_CLASS]:
        return _only(certain)

    possible = [i for i in free if _could_be_class(columns[i])]
    if "x" in keys.values() and len(possible) > 1:
        possible = [i for i in possible if keys[i] not in ("x", "y")] or possible
    likely = [i for i in possible if _is_likely_class(columns[i])]
    # Remarks, an index and results may stand beyond the table's own ends.
    own = [i for i, each in enumerate(table.columns) if not _is_aside(table, each)] or [0]
    first, last = own[0], own[-1]
    for hints in names.LIKELY_CLASS:
        named = [i for i in possible if keys[i] in hints or _says_class(columns[i])]
        if named and (hints is not names.LIKELY_CLASS[-1] or set(likely) <= set(named)):
            return _only(named)

    if titled := [i for i in likely if keys[i] == names.key(table.name) and i in (first, last)]:
        return _only(titled)

    # These cannot be used, and choosing them is how the user learns why.
    constant = [i for i in free if not columns[i].is_numeric and columns[i].distinct == 1]
    hinted = [i for i in constant if any(keys[i] in hints for hints in names.LIKELY_CLASS)]
    if hinted and not likely:
        return hinted[-1]
    if not possible:
        return _only([i for i in free if names.is_class_name(columns[i].name)] or constant)

    if len(possible) == 1:
        only = possible[0]
        return only if likely or only in (first, last) or columns[only].distinct <= 10 else None
    # Among ratings and counts, a class stands out by its few values and its place at one end.
    return likely[0] if likely == [last] or (likely == [first] and last not in possible) else None


def _is_aside(table: Table, column: Column) -> bool:
    if column.name in table.results or table.marks.get(column.name) == Role.LABEL:
        return True
    return not column.is_numeric and column.distinct < 2


def _only(positions: list[int]) -> int | None:
    return positions[0] if len(positions) == 1 else None


def _says_class(column: Column) -> bool:
    return not names.CERTAIN_CLASS.isdisjoint(names.words(column.name)[-1:])


def _could_be_class(column: Column) -> bool:
    if not column.has_few_values or (column.is_numeric and not column.is_whole):
        return False
    repeats = column.filled - column.distinct
    return column.distinct > 1 and repeats >= (column.distinct if column.filled > 8 else 1)


def _is_likely_class(column: Column) -> bool:
    return not column.is_numeric or column.distinct <= min(5, column.filled // 10)


def _names_rows(table: Table, column: Column) -> bool:
    if column.is_numeric or table.marks.get(column.name) == Role.IGNORED:
        return False
    return column.distinct >= 0.9 * len(column.cells)


def _is_id(table: Table, position: int) -> bool:
    column, first, alone = table.columns[position], position == 0, len(table.columns) == 2
    if not column.is_whole:
        return False
    words = names.words(column.name)
    if "id" in words[:1] + words[-1:]:
        return True
    unnamed = first and names.is_made_up(column.name)
    # pandas and R write their index first, as the only column without a name.
    is_index = unnamed and not any(names.is_made_up(each.name) for each in table.columns[1:])
    if is_index and not (column.has_few_values and column.distinct < column.filled / 2):
        return True
    counter = names.is_counter_name(column.name)
    # The one column beside the class is there to be learnt from, unless its name says otherwise.
    if (alone and not counter) or (column.has_few_values and column.distinct < 0.9 * column.filled):
        return False
    values = column.numbers[~column.gaps]
    # A few rows typed by hand may well have 1, 2, 3 for a measurement.
    in_sequence = len(values) >= 10 and bool((np.diff(values) == 1).all())
    if not (first or counter):
        return in_sequence and values[0] in (0, 1)
    if in_sequence or column.distinct < 0.9 * column.filled:
        return in_sequence
    if counter:
        return True
    all_distinct = len(values) >= 10 and column.distinct == len(values)
    shuffled = all_distinct and values.min() <= 1 and np.ptp(values) < 1.5 * len(values)
    return bool(shuffled or (unnamed and np.median(values) >= 100_000))
