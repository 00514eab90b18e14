"""Turning the data rows of any format into a table of typed columns."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from guiapp.data.options import MAX_CLASSES, ReadOptions
from guiapp.data.tables import cells
from guiapp.data.tables.layout import Layout
from guiapp.data.tables.limits import check_columns, check_rows
from guiapp.data.tables.names import is_class_name, unique_names
from guiapp.data.tables.parsing import (
    Block,
    Parser,
    Piece,
    Words,
    is_rounded,
    is_whole,
    words_repeat,
)
from guiapp.data.tables.separator import joined_rows
from guiapp.data.tables.spelling import Spelling
from guiapp.data.tables.table import Kind, Role, Table
from guiapp.data.threads import THREADS
from guiapp.data.wording import listed, quoted
from guiapp.errors import InputError
from guiapp.progress import Report

BLOCK_CELLS = 200_000
FOOTER_ROWS = 6

_TOTAL = re.compile(r"((grand )?totals?|sum|suma|summe|razem):?", re.IGNORECASE)
# These count only at the start of the row. A code fence may have been copied with the table.
_FOOTER = re.compile(rf"{_TOTAL.pattern}|(average|mean|median|std|min|max):?|```", re.IGNORECASE)
_REMARK = re.compile(r"^[*#]|: | .* .* ")  # unlike a name that was given no values


class Grid:
    """Collects the data rows under a header, block by block."""

    def __init__(self, layout: Layout, separator: str, decimal: str | None, report: Report) -> None:
        self._layout, self._report = layout, report
        self._parser = Parser(separator, len(layout.names), decimal)
        self.spelling = Spelling(separator, len(layout.names))
        self._blocks: list[Block] = []

    def read(self, texts: Iterable[str], line: int = 1) -> None:
        """Each text holds whole rows, and the first starts at `line` of the file."""
        pending: deque[tuple[bytes, Future[tuple[bytes, Block]]]] = deque()
        with ThreadPoolExecutor(THREADS) as pool:
            for text in map(str.encode, texts):
                pending.append((text, pool.submit(self._parser.parse, text, line)))
                line += _count_lines(text)
                if len(pending) > THREADS:
                    self._add(*pending.popleft())
            for each in pending:
                self._add(*each)

    def read_rows(self, rows: Iterator[list[str]], fraction: Callable[[int], float]) -> None:
        """`fraction` says how much is done after so many rows."""

        def texts() -> Iterator[str]:
            count = 0
            while batch := list(islice(rows, BLOCK_CELLS // self._parser.width)):
                count += len(batch)
                self._report(min(fraction(count), 1))
                yield joined_rows(batch, self._parser.separator).replace("\0", "")

        self.read(texts(), self._layout.start + 1)

    def _add(self, text: bytes, parsed: Future[tuple[bytes, Block]]) -> None:
        regular, block = parsed.result()
        if len(block[0]):
            if regular != text:
                self.spelling.irregular.append(len(self._blocks))
            self._blocks.append(block)
            self.spelling.add_encoded(text, len(block[0]))
            check_rows(sum(self.spelling.rows))

    def table(self, name: str, options: ReadOptions) -> Table:
        if not self._blocks:
            raise InputError("The table has column names but no rows. Add a row for each example.")
        layout, notes = self._layout, self._layout.notes + self._drop_footer()
        decimal = options.decimal or self._decimal()
        columns: dict[int, Any] = {}
        for position, written in enumerate(layout.names):
            self._report(1)
            numbers = None
            if layout.kinds.get(position, Kind.NUMBER) == Kind.NUMBER:
                numbers = _numbers([block[position] for block in self._blocks], decimal)
            if numbers is not None:
                for block in self._blocks:
                    block[position] = numbers[:0]  # frees its memory for the next column
            if written or numbers is None or not np.isnan(numbers).all():
                columns[position] = numbers
        check_columns(len(columns))
        if not columns:
            raise InputError("The table has only missing values. Choose one with data in it.")

        names = dict(zip(columns, unique_names(layout.names[i] for i in columns), strict=True))
        worded = [position for position, column in columns.items() if column is None]
        repeating = {}
        for position, pieces in self._words(worded).items():
            self._report(1)
            columns[position] = self._text(pieces, position, names[position], decimal)
            if columns[position].dtype == "str" and words_repeat(pieces):
                repeating[names[position]] = Words.joined(pieces)
        guessed = (i for i in worded if i not in layout.kinds)
        if coded := [names[i] for i in guessed if columns[i].dtype == "category"]:
            notes += (f"“NA” is a value in {listed(coded)}, like the other two-letter codes.",)

        strings = (i for i, kind in layout.kinds.items() if kind == Kind.TEXT and i in names)
        marks = {i: Role.LABEL for i in strings if not is_class_name(names[i])} | layout.marks
        self.spelling.positions = list(columns)
        return Table(
            name,
            pd.DataFrame({names[i]: column for i, column in columns.items()}, copy=False),
            options=replace(options, decimal=decimal, header_row=layout.header_row),
            marks={names[i]: role for i, role in marks.items() if i in names},
            notes=notes,
            spelling=self.spelling,
            words=repeating,
        )

    def _distinct(self, position: int) -> Iterator[str]:
        for block in self._blocks:
            if isinstance(piece := block[position], Words):
                yield from piece.distinct

    def _drop_footer(self) -> tuple[str, ...]:
        skipped: list[str] = []
        while len(skipped) < FOOTER_ROWS and (word := self._footer_word()):
            skipped.insert(0, word)
            last = [piece[:-1] for piece in self._blocks.pop()]
            self.spelling.rows[len(self._blocks)] -= 1
            if len(last[0]):
                self._blocks.append(last)
        rows = "row" if len(skipped) == 1 else "rows"
        return (f"Skipped the last {rows}, {listed(skipped)}.",) if skipped else ()

    def _footer_word(self) -> str | None:
        """What marks the last row as a summary: a word that is nowhere else in its column."""
        if self._layout.kinds or sum(self.spelling.rows) < 3:
            return None
        row = [p.distinct[p.codes[-1]] if isinstance(p, Words) else p[-1] for p in self._blocks[-1]]
        filled = {i: cell for i, cell in enumerate(row) if cell != "" and not pd.isna(cell)}
        for place, (position, word) in enumerate(filled.items()):
            if not isinstance(word, str):
                continue
            is_remark = list(filled) == [0] and len(row) > 2 and _REMARK.search(word)
            if is_remark or (_TOTAL if place else _FOOTER).fullmatch(word):
                pieces = (block[position] for block in self._blocks)
                if sum((p.cells() == word).sum() for p in pieces if isinstance(p, Words)) == 1:
                    return word
        return None

    def _decimal(self) -> str:
        separator, positions = self._parser.separator, range(self._parser.width)
        mark = self._parser.decimal or cells.evident_decimal(chain(*map(self._distinct, positions)))
        for position in positions:
            self._report(1)
            if not mark:
                # Files parted by commas or spaces come from programs that write a decimal point.
                marks = "," if separator in (",", "space") else ".,"
                cells.refuse_two_readings(self._distinct(position), marks)
            elif mark == separator and cells.evident_decimal(self._distinct(position)) != mark:
                # There a comma may as well part a list, so each column must speak for itself.
                cells.refuse_two_readings(self._distinct(position), ".,")
        return mark or "."

    def _words(self, positions: list[int]) -> dict[int, list[Words]]:
        """Those columns as text, reading again the blocks in which they had only numbers."""
        columns: dict[int, list[Words]] = {position: [] for position in positions}
        for index, block in enumerate(self._blocks):
            self._report(1)
            numeric = [i for i in positions if not isinstance(block[i], Words)]
            again = {}
            if numeric:
                again = self._parser.words(self.spelling.regular_text(index), numeric)
            for i, pieces in columns.items():
                piece = block[i]
                if not isinstance(piece, Words):
                    piece = again[i][: len(piece)].tidied()
                pieces.append(piece)
        return columns

    def _text(self, pieces: list[Words], position: int, name: str, decimal: str) -> Any:
        kind = self._layout.kinds.get(position)
        words = chain.from_iterable(piece.distinct for piece in pieces)
        if kind == Kind.NUMBER:
            return np.concatenate([_declared_numbers(piece, name, decimal) for piece in pieces])
        if kind == Kind.CATEGORY:
            return pd.Categorical(_joined(pieces, self._layout.gaps))
        if kind is None and cells.has_na_among_codes(words):
            return pd.Categorical(_joined(pieces, cells.MISSING - {"NA"}))
        return _joined(pieces, frozenset({""}))


def _count_lines(text: bytes) -> int:
    # Unlike bytes.count, NumPy lets the parsing threads run meanwhile.
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _numbers(pieces: list[Piece], decimal: str) -> Any:
    """None if that would lose anything."""
    parts, spellings = [], set()
    for piece in pieces:
        if isinstance(piece, Words):
            values = []
            for cell in piece.distinct:
                value = cells.plain_number(cell, decimal)
                if value is None and not cells.is_no_number(cell):
                    return None
                values.append(np.nan if value is None else value)
            whole = np.array([value for value in values if isinstance(value, int)], np.int64)
            if len(whole) < len(values) and is_rounded(whole):
                return None
            spelled = zip(values, piece.distinct, strict=True)
            spellings |= {(value, cell) for value, cell in spelled if value % 1 > 0}
            piece = np.array(values)[piece.codes]
        parts.append(piece)
    column = np.concatenate(parts)
    if column.dtype.kind == "f" and any(is_rounded(p) for p in parts if p.dtype.kind == "i"):
        return None
    # Among few values, 1.1 and 1.10 may be two versions, or two sections of a book.
    if len(dict(spellings)) < len(spellings):
        return column if len(pd.unique(column[np.isfinite(column)])) > MAX_CLASSES else None
    if is_whole(column) and not (np.isnan(column).any() or is_rounded(column)):
        return column.astype(np.int64, copy=False)
    return column


def _declared_numbers(piece: Words, name: str, decimal: str) -> Any:
    values = [cells.number(cell, decimal) for cell in piece.distinct]
    for cell, value in zip(piece.distinct, values, strict=True):
        if value is None and not cells.is_no_number(cell):
            raise InputError(
                f"{quoted(name)} is declared to hold numbers, and has {quoted(cell)}. "
                "Correct the cell or the declaration."
            )
    return np.array(values, np.float64)[piece.codes]


def _joined(pieces: list[Words], gaps: frozenset[str]) -> Any:
    parts = []
    for piece in pieces:
        values: list[Any] = piece.distinct
        if not gaps.isdisjoint(values):
            values = [np.nan if cell in gaps else cell for cell in values]
        parts.append(np.fromiter(values, object, len(values))[piece.codes])
    return pd.array(np.concatenate(parts), dtype="str", copy=False)
