"""Reading text whose columns are parted by a separator."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

from guiapp.data.options import MAX_COLUMNS, MAX_ROWS, ReadOptions
from guiapp.data.tables import cells
from guiapp.data.tables.grid import Grid
from guiapp.data.tables.layout import find_layout
from guiapp.data.tables.limits import check_rows
from guiapp.data.tables.separator import character_of, find_separator, split_rows
from guiapp.data.tables.table import Table
from guiapp.errors import InputError
from guiapp.progress import Report

# Lengths are in characters. The head shows the layout.
HEAD = 20_000
HEAD_LINES = 100
TOP_CELLS = 1_000  # that vote on the decimal mark
BLOCK = 4_000_000
LONGEST_LINE = 5_000_000
LONGEST_CELL = 1_000  # in lines


def read_delimited(
    name: str, stream: TextIO, size: int, options: ReadOptions, report: Report
) -> Table:
    """`stream` has \\n for line ends, and holds about `size` characters."""
    head = _read_lines(stream, HEAD, HEAD_LINES + (options.header_row or 0))
    separator = options.separator or find_separator(head)
    records = list(split_rows(head, separator))
    rows = [list(map(cells.tidy, record.cells)) for record in records]
    layout = find_layout(rows, options.header_row, spaced=separator == "space")
    if size * len(rows) > MAX_ROWS * len(head):
        _count_rows(stream, separator, sum(map(any, rows[layout.start :])), report)
    skipped = records[min(layout.start, len(records) - 1)].start
    data = "".join(head.split("\n", skipped)[skipped:])

    def blocks() -> Iterator[str]:
        done = len(head)
        yield data
        while text := _read_lines(stream, BLOCK):
            done += len(text)
            report(min(done / size, 1))
            yield text

    top = islice(chain(*rows[layout.start :]), TOP_CELLS)
    decimal = options.decimal or layout.decimal
    grid = Grid(layout, separator, decimal or cells.evident_decimal(top), report)
    grid.read(blocks(), line=skipped + 1)
    if options.encoding:  # pasted cells have none
        grid.spelling.head, ends = head.removesuffix(data), stream.newlines or ()
        grid.spelling.line_ends = [ends] if isinstance(ends, str) else list(ends)
    return grid.table(name, replace(options, separator=separator, decimal=decimal))


def _read_lines(stream: TextIO, length: int, fewest: int = 0) -> str:
    """Whole rows, of at least `length` characters in all unless the text ends."""
    parts = [stream.read(length), _read_line(stream)]
    for _ in range(fewest and fewest - parts[0].count("\n")):
        if sum(map(len, parts)) < LONGEST_LINE:
            parts.append(_read_line(stream))
    # An odd count means a line break inside quotes or, if it never evens out, an inch mark.
    quotes = sum(part.count('"') for part in parts if '"' in part)
    for _ in range(LONGEST_CELL):
        if quotes % 2 == 0:
            break
        parts.append(_read_line(stream))
        quotes += parts[-1].count('"')
    text = "".join(parts)
    return text.replace("\0", "") if "\0" in text else text  # finding is far quicker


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
