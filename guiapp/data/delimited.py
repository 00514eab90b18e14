"""Reading text whose columns are parted by a separator."""

import io
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TextIO

import numpy as np
import pandas as pd

from guiapp.data import cells
from guiapp.data.grid import Block, Grid, Piece, Report, as_numbers, block_of, texts
from guiapp.data.layout import find_layout
from guiapp.data.limits import check_rows
from guiapp.data.options import MAX_COLUMNS, MAX_ROWS, ReadOptions
from guiapp.data.separator import character_of, find_separator, split_rows
from guiapp.data.table import Table
from guiapp.errors import InputError

# Lengths are in characters. Text up to SMALL is read cell by cell; of longer text only the head
# is, and pandas takes the rest in blocks, several at a time.
SMALL = 500_000
HEAD = 24_000
HEAD_LINES = 50
BLOCK = 2_000_000
LONGEST_LINE = 5_000_000
THREADS = min(os.cpu_count() or 1, 8)


def read_delimited(
    name: str, stream: TextIO, size: int, options: ReadOptions, report: Report
) -> Table:
    """`stream` has \\n for line ends, and holds about `size` characters."""
    fewest_lines = HEAD_LINES + (options.header_row or 0)
    head = _read_lines(stream, SMALL if size <= SMALL else HEAD, fewest_lines)
    separator = options.separator or find_separator(head)
    rows = split_rows(head, separator)
    layout = find_layout(rows, options.header_row, spaced=separator == "space")
    if size * len(rows) / len(head) > MAX_ROWS:
        _count_rows(stream, separator, len(rows) - layout.start, report)

    first = block_of(rows[layout.start :], len(layout.names))
    decimal = options.decimal or cells.evident_decimal(texts(first))
    grid = Grid(layout)
    grid.add(first)
    worded = [i for i, piece in enumerate(first) if as_numbers(piece, decimal or ".") is None]
    parser = _Parser(separator, decimal, len(first), worded)
    done = len(head)
    for length, block in _parse_ahead(parser.parse, stream):
        grid.add(block)
        done += length
        report(min(done / size, 1))
    return grid.table(name, replace(options, separator=separator, decimal=decimal), report)


def _read_lines(stream: TextIO, length: int, fewest: int = 0) -> str:
    """Whole rows, of at least `length` characters in all unless the text ends."""
    parts = [stream.read(length)]
    parts += [_read_line(stream)]
    if fewest:
        parts += [_read_line(stream) for _ in range(fewest - parts[0].count("\n"))]
    # An odd count means a line break inside quotes or, if it never evens out, an inch mark.
    quotes = sum(part.count('"') for part in parts if '"' in part)
    for _ in range(HEAD_LINES):
        if quotes % 2 == 0:
            break
        parts.append(_read_line(stream))
        quotes += parts[-1].count('"')
    return "".join(parts)


def _read_line(stream: TextIO) -> str:
    line = stream.readline(LONGEST_LINE)
    if len(line) == LONGEST_LINE:
        raise InputError(
            f"A line is over {LONGEST_LINE:,} characters long. "
            f"Choose a table with one row on each line and at most {MAX_COLUMNS:,} columns."
        )
    return line


def _count_rows(stream: TextIO, separator: str, rows: int, report: Report) -> None:
    """Refuses too many rows before any memory is spent on them."""
    place = stream.tell()
    empty = re.compile(rf"\n[ {re.escape(character_of(separator))}]*(?=\n)")
    while text := _read_lines(stream, BLOCK):
        report(0)
        rows += text.count("\n") - len(empty.findall("\n" + text))
        check_rows(rows)
    stream.seek(place)


def _parse_ahead(parse: Callable[[str], Block], stream: TextIO) -> Iterator[tuple[int, Block]]:
    """The blocks in order, each with the length of its text."""
    pending: deque[tuple[int, Future[Block]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        while (text := _read_lines(stream, BLOCK)) or pending:
            if text:
                pending.append((len(text), pool.submit(parse, text)))
            if len(pending) > THREADS or not text:
                length, block = pending.popleft()
                yield length, block.result()


@dataclass(frozen=True)
class _Parser:
    separator: str
    decimal: str | None
    width: int
    worded: list[int]  # the columns to keep as text

    def parse(self, text: str) -> Block:
        try:
            block = self._with_pandas(text)
            if _has_rows_of_gaps(block):
                # pandas cannot tell bare separators, which are no row, from a row of NA.
                bare = rf'(?m)^(?:[ {re.escape(character_of(self.separator))}]|"")+$'
                block = self._with_pandas(re.sub(bare, "", text))
            if not any(map(_may_have_lost_digits, block)):
                return block
        except (pd.errors.ParserError, OverflowError):
            pass
        return block_of(split_rows(text, self.separator), self.width)

    def _with_pandas(self, text: str) -> Block:
        mark = character_of(self.separator)
        # A first row of zeros fixes the width, and keeps pandas from reading True as a Boolean.
        zeros = mark.join("0" * self.width) + "\n"
        frame = pd.read_csv(
            io.BytesIO((zeros + text).encode()),
            sep=r"\s+" if mark == " " else mark,
            header=None,
            dtype=dict.fromkeys(self.worded, object),
            # Until the mark is known, numbers that have one must stay text.
            decimal=self.decimal or "\x01",
            na_values=list(cells.MISSING),
            keep_default_na=False,
            skipinitialspace=True,
            low_memory=False,
        )
        return [_tidied(np.asarray(column.array)[1:]) for _, column in frame.items()]


def _tidied(piece: Piece) -> Piece:
    if piece.dtype.kind in "if":
        return piece
    codes, distinct = pd.factorize(piece)
    return np.array([*(cells.tidy(str(cell)) for cell in distinct), ""], object)[codes]


def _has_rows_of_gaps(block: Block) -> bool:
    gaps = np.ones(len(block[0]), bool)
    for piece in block:
        gaps &= piece == "" if piece.dtype == object else np.isnan(piece)
        if not gaps.any():
            return False
    return True


def _may_have_lost_digits(piece: Piece) -> bool:
    if piece.dtype.kind != "f" or not len(piece):
        return False
    return bool(cells.LARGEST_EXACT <= np.fmax.reduce(piece) < np.inf)
