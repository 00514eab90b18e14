"""Turning the cells of any format into a table of typed columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from guiapp.data.dataset import Ints
from guiapp.data.options import ReadOptions
from guiapp.data.tables import cells
from guiapp.data.tables.layout import Layout
from guiapp.data.tables.limits import check_columns, check_rows
from guiapp.data.tables.names import unique_names
from guiapp.data.tables.table import Table
from guiapp.data.wording import quoted
from guiapp.errors import InputError

Report = Callable[[float], None]
# A stretch of one column: numbers, or objects that are each a tidy str or a number.
Piece = NDArray[Any] | pd.Categorical
Block = list[Piece]  # a stretch of rows, with a piece for each column

_TOTAL = re.compile(r"((grand )?totals?|sum|suma|summe|razem):?", re.IGNORECASE)
# These count only at the start of the row. A code fence may have been copied with the table.
_FOOTER = re.compile(rf"{_TOTAL.pattern}|(average|mean):?|```", re.IGNORECASE)


def block_of(rows: Sequence[Sequence[object]], width: int) -> Block:
    """Leaves out the empty rows and pads the short ones."""
    rows = [row for row in rows if any(cell != "" for cell in row)]
    grid = np.full((len(rows), width), "", object)
    for index, row in enumerate(rows):
        if any(cell != "" for cell in row[width:]):
            raise InputError(
                f"The row {quoted(' | '.join(map(str, row)))} has {len(row)} cells, and the table "
                f"has {width} columns. Put values that contain the separator in double quotes, "
                "or choose another separator or header row (--separator, --header-row)."
            )
        grid[index, : len(row)] = row[:width]
    return list(grid.T)


class Grid:
    """Collects the data rows under a header, block by block."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._blocks: list[Block] = []
        self._rows = 0

    def add(self, block: Block) -> None:
        if len(block[0]):
            self._rows += len(block[0])
            check_rows(self._rows)
            self._blocks.append(block)

    def table(self, name: str, options: ReadOptions, report: Report) -> Table:
        if not self._rows:
            raise InputError("The table has column names but no rows. Add a row for each example.")
        notes = self._layout.notes + self._drop_footer()
        decimal = options.decimal or self._decimal(options.separator, report)

        columns = {}
        for position, pieces in enumerate(zip(*self._blocks, strict=True)):
            column = _typed(pieces, decimal, lambda: report(1))
            if self._layout.names[position] or not pd.isna(column).all():
                columns[position] = column
        check_columns(len(columns))
        if not columns:
            raise InputError("The table has only missing values. Choose one with data in it.")
        names = unique_names(self._layout.names[position] for position in columns)
        named = dict(zip(columns, names, strict=True))
        return Table(
            name,
            pd.DataFrame({named[i]: column for i, column in columns.items()}, copy=False),
            options=replace(options, decimal=decimal, header_row=self._layout.header_row),
            marks={named[i]: role for i, role in self._layout.marks.items() if i in named},
            notes=notes,
        )

    def _drop_footer(self) -> tuple[str, ...]:
        last = self._blocks[-1]
        filled = [piece for piece in last if piece[-1] != ""] if self._rows >= 3 else []
        for place, piece in enumerate(filled):
            word, footer = piece[-1], _TOTAL if place else _FOOTER
            if isinstance(word, str) and footer.fullmatch(word) and word not in piece[:-1]:
                self._blocks[-1] = [each[:-1] for each in last]
                return (f"Skipped the last row, {quoted(word)}.",)
        return ()

    def _decimal(self, separator: str | None, report: Report) -> str:
        for block in self._blocks:
            report(1)
            if mark := cells.evident_decimal(texts(block)):
                return mark
        # Files parted by commas or spaces come from programs that write a decimal point.
        point_is_usual = separator in (",", "space", None)
        for block in self._blocks:
            report(1)
            for cell in filter(cells.has_two_readings, texts(block)):
                if "," in cell or not point_is_usual:
                    fraction, whole = cell.replace(",", "."), re.sub("[.,]", "", cell)
                    raise InputError(
                        f"{quoted(cell)} could be {fraction} or {whole}, and no other number in "
                        "the table settles it. Choose the decimal mark (--decimal . or ,)."
                    )
        return "."


def texts(block: Block) -> Iterator[str]:
    for piece in block:
        if piece.dtype.kind == "O":
            yield from (cell for cell in _factorized(piece)[1] if isinstance(cell, str))


def _typed(pieces: Sequence[Piece], decimal: str, tick: Callable[[], None]) -> Any:
    numbers = []
    for piece in pieces:
        tick()
        if (parsed := as_numbers(piece, decimal)) is None:
            break
        numbers.append(parsed)
    else:
        column = _joined(numbers)
        if column.dtype.kind == "i" or not any(map(_has_long_integers, numbers)):
            return column
    words = []
    for piece in pieces:
        tick()
        words.append(_as_text(piece, decimal))
    return pd.array(_joined(words), dtype="str", copy=False)


def _joined(pieces: list[Piece]) -> NDArray[Any]:
    return np.concatenate(pieces) if len(pieces) > 1 else np.asarray(pieces[0])


def _factorized(piece: Piece) -> tuple[Ints, list[Any]]:
    if isinstance(piece, pd.Categorical):
        # Slicing off a row of totals leaves its cells among the categories.
        used = np.zeros(len(piece.categories), bool)
        used[piece.codes] = True
        codes = piece.codes if used[: used.sum()].all() else (np.cumsum(used) - 1)[piece.codes]
        return codes, piece.categories[used].tolist()
    codes, distinct = pd.factorize(piece, use_na_sentinel=False)
    return codes, distinct.tolist()


def as_numbers(piece: Piece, decimal: str) -> Piece | None:
    """None if that would lose anything."""
    if piece.dtype.kind != "O":
        return piece
    codes, distinct = _factorized(piece)
    values = []
    for cell in distinct:
        value = cells.plain_number(cell, decimal) if isinstance(cell, str) else cell
        if value is None and not cells.is_missing(cell):
            return None
        values.append(np.nan if value is None else value)
    if all(isinstance(value, int) for value in values):
        return np.array(values, np.int64)[codes]
    if any(isinstance(value, int) and abs(value) > cells.LARGEST_EXACT for value in values):
        return None
    # 1.1 and 1.10 side by side may be two versions, or two sections of a book.
    fractions = [value for value in values if value % 1 > 0]
    return np.array(values, np.float64)[codes] if len(set(fractions)) == len(fractions) else None


def _has_long_integers(piece: Piece) -> bool:
    return piece.dtype.kind == "i" and bool((np.abs(piece) > cells.LARGEST_EXACT).any())


def _as_text(piece: Piece, decimal: str) -> Piece:
    def text(cell: Any) -> str | float:
        if isinstance(cell, str):
            return cell or np.nan
        return np.nan if np.isnan(cell) else cells.number_text(cell).replace(".", decimal)

    codes, distinct = _factorized(piece)
    return np.array([text(cell) for cell in distinct], object).take(codes)
