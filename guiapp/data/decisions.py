"""What the user decided about doubtful cells, and the rows that result. No file is changed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from guiapp.data.dataset import Dataset, Floats, Ints
from guiapp.data.encoding import LARGEST_VALUE
from guiapp.data.tables.cells import number, number_text
from guiapp.data.wording import counted, listed, quoted
from guiapp.errors import InputError

KEEP, DROP, SET = "keep", "drop", "set"


class Decision(NamedTuple):
    """On one cell: keep it, drop its row, or set it to a class or a number."""

    row: int  # its number
    column: str
    action: str
    value: str | float | None = None

    def text(self, decimal: str = ".") -> str:
        """The new value, as a table would spell it."""
        if isinstance(self.value, float):
            return number_text(self.value).replace(".", decimal)
        return self.value or ""


Decisions = tuple[Decision, ...]


def checked(entries: Iterable[Sequence[Any]]) -> Decisions:
    """From the plain lists of a saved file or a script."""
    decisions = []
    for entry in entries:
        row, column, action, value = Decision(*entry)
        is_number = isinstance(value, int | float) and abs(value) <= LARGEST_VALUE
        is_whole = action in (KEEP, DROP) or (action == SET and (is_number or type(value) is str))
        if not (is_whole and type(row) is int and row > 0):
            raise InputError(f"{entry!r} is not a decision.")
        decisions.append(Decision(row, str(column), action, float(value) if is_number else value))  # type: ignore[arg-type]
    return tuple(decisions)


def typed(on: Decision, text: str, dataset: Dataset, decimal: str) -> Decision:
    """The decision to set that cell to what the user typed."""
    text = text.strip()
    if on.column == dataset.target:
        alike = [each for each in dataset.classes if each.casefold() == text.casefold()]
        if not alike:
            raise InputError(f"{quoted(text)} is no class. There are: {listed(dataset.classes)}.")
        return on._replace(action=SET, value=text if text in alike else alike[0])
    value = number(text, decimal)
    if value is None or not abs(value) <= LARGEST_VALUE:
        raise InputError(f"{quoted(text)} is not a number such as 12{decimal}5.")
    return on._replace(action=SET, value=value)


class Decided:
    """Decisions, looked up by cell."""

    def __init__(self, decisions: Decisions) -> None:
        self._by_cell = {(each.row, each.column): each for each in decisions}
        self.drops = {each.row: each for each in decisions if each.action == DROP}

    def on(self, cell: Decision) -> Decision | None:
        """Dropping a row settles all of its cells."""
        return self.drops.get(cell.row) or self._by_cell.get((cell.row, cell.column))

    def open_among(self, cells: Decisions) -> Decisions:
        return tuple(each for each in cells if not self.on(each))

    @property
    def edits(self) -> list[Decision]:
        """The new values in the rows that stay."""
        cells = self._by_cell.values()
        return [each for each in cells if each.action == SET and each.row not in self.drops]

    @property
    def changes(self) -> list[Decision]:
        return sorted([*self.edits, *self.drops.values()], key=lambda each: each.row)


def with_decision(decisions: Decisions, new: Decision) -> Decisions:
    """In place of the earlier one on its cell, and of any that dropped its row."""

    def stands(old: Decision) -> bool:
        return old.row != new.row or (old.column != new.column and old.action != DROP)

    return *filter(stands, decisions), new


def corrected(dataset: Dataset, decisions: Decisions) -> Dataset:
    """Decisions on rows, columns or classes that the dataset does not use have no effect."""
    decided, X, y = Decided(decisions), dataset.X.copy(), dataset.y.copy()
    apply_edits(dataset, decided.edits, dataset.row_numbers, X, y)
    kept = ~np.isin(dataset.row_numbers, list(decided.drops))
    changed = ~kept | (y != dataset.y) | ((X != dataset.X) & ~np.isnan(X)).any(axis=1)
    if not changed.any():
        return dataset
    present, codes = np.unique(y[kept], return_inverse=True)
    if len(present) < 2:
        raise InputError("Your decisions leave fewer than two classes. Undo some of them.")
    note = f"Your decisions change or drop {counted(int(changed.sum()), 'row')}."
    gone = [quoted(name) for code, name in enumerate(dataset.classes) if code not in present]
    notes = [each for each in dataset.notes if not any(name in each for name in gone)]
    return replace(
        dataset,
        X=X[kept],
        y=codes,
        classes=tuple(dataset.classes[code] for code in present),
        row_numbers=dataset.row_numbers[kept],
        dropped=np.union1d(dataset.dropped, dataset.row_numbers[~kept]),
        groups=None if dataset.groups is None else dataset.groups[kept],
        notes=(note, *notes),
        as_read=dataset,
        changed=dataset.row_numbers[changed],
    )


def apply_edits(
    dataset: Dataset, edits: Iterable[Decision], row_numbers: Ints, X: Floats, y: Ints
) -> None:
    """In place, to a copy of these rows. A column may have changed its role since the edit."""
    origins = dataset.origins
    for edit in edits:
        place, text = int(np.searchsorted(row_numbers, edit.row)), edit.text()
        if edit.row not in row_numbers[place : place + 1]:
            continue
        if edit.column == dataset.target and text in dataset.classes:
            y[place] = dataset.classes.index(text)
        for feature, (column, value) in enumerate(origins):
            if column == edit.column:
                X[place, feature] = number(text, ".") if value is None else value == text
