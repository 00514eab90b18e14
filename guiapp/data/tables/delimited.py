"""Reading text whose columns are parted by a separator."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from guiapp.data.options import MAX_COLUMNS, MAX_ROWS, ReadOptions
from guiapp.data.tables import cells
from guiapp.data.tables.bulk import BulkParser
from guiapp.data.tables.grid import Block, Grid, Report, block_of, texts
from guiapp.data.tables.layout import find_layout
from guiapp.data.tables.limits import check_rows
from guiapp.data.tables.separator import character_of, find_separator, split_rows
from guiapp.data.tables.table import Table
from guiapp.errors import InputError

# Lengths are in characters. Text up to SMALL is read cell by cell. Of longer text only the head
# is, and pandas takes the rest: at once if it is regular, else in blocks, several at a time.
SMALL = 500_000
AT_ONCE = 200_000_000  # about a second with no progress and no way to cancel
HEAD = 12_000
HEAD_LINES = 50
BLOCK = 2_000_000
LONGEST_LINE = 5_000_000
THREADS = min(os.cpu_count() or 1, 8)


def read_delimited(
    name: str, stream: TextIO, size: int, options: ReadOptions, report: Report, path: Path | None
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
    decimal = options.decimal or cells.evident_decimal(texts([p[:HEAD_LINES] for p in first]))
    options = replace(options, separator=separator, decimal=decimal)
    grid = Grid(layout)
    if size <= SMALL:
        grid.add(first)
        return grid.table(name, options, report)

    report(0)
    parser = BulkParser.following(first, separator, decimal)
    # pandas might count the lines of a title differently if it has a quote.
    title = "".join(head.split("\n", layout.start)[: max(layout.start - 1, 0)])
    regular = '"' not in title and stream.newlines in ("\n", "\r\n")
    at_once = size <= AT_ONCE and regular and _repeats_words(first, parser)
    if path and at_once and (whole := parser.parse_file(path, options.encoding, layout.start)):
        grid.add(whole)
    else:
        grid.add(first)
        done = len(head)
        for length, block in _parse_ahead(parser.parse, stream):
            grid.add(block)
            done += length
            report(min(done / size, 1))
    return grid.table(name, options, report)


def _repeats_words(head: Block, parser: BulkParser) -> bool:
    """A column of a million different words would stall other threads if taken in one piece."""
    worded = (piece for piece, top in zip(head, parser.head, strict=True) if top is None)
    return all(2 * len(set(piece)) < len(piece) for piece in worded)


def _read_lines(stream: TextIO, length: int, fewest: int = 0) -> str:
    """Whole rows, of at least `length` characters in all unless the text ends."""
    parts = [stream.read(length), _read_line(stream)]
    for _ in range(fewest and fewest - parts[0].count("\n")):
        if sum(map(len, parts)) < LONGEST_LINE:
            parts.append(_read_line(stream))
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
