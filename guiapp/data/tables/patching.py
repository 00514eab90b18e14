"""A text file as it was read, but for some cells and rows, so that a diff shows only those."""

import io
import re
from collections.abc import Container, Iterator, Mapping
from itertools import pairwise

from guiapp.data.tables.separator import character_of, split_rows
from guiapp.data.tables.spelling import Spelling
from guiapp.progress import Report

_QUOTED = r'"(?:[^"]|"")*+"'


def patched_text(
    spelling: Spelling,
    edits: Mapping[int, Mapping[int, str]],
    drops: Container[int],
    report: Report,
) -> Iterator[str]:
    """`edits` has the new cells by row number, and then by their places among the columns."""
    # Excel ends rows with CRLF, and the lines within a cell with LF.
    ends = spelling.line_ends or ["\n"]
    row_end = "\r\n" if "\r\n" in ends else ends[0]
    line_end = "\n" if "\n" in ends else row_end

    def as_read(text: str) -> str:
        within = text.removesuffix("\n").replace("\n", line_end)
        return within + row_end if text.endswith("\n") else within

    parts, row = [as_read(text) for text, _ in _records(spelling.head or "", spelling.separator)], 0
    for block in range(len(spelling.rows)):
        report(block / len(spelling.rows))
        for text, is_row in _records(spelling.text(block), spelling.separator):
            row += is_row
            if is_row and row in drops:
                continue
            if is_row and row in edits:
                text = _with_cells(text, edits[row], spelling)
            parts.append(as_read(text))
        yield "".join(parts)
        parts = []


def _records(text: str, separator: str) -> Iterator[tuple[str, bool]]:
    """The text of each, and whether it has anything in it."""
    lines, records = list(io.StringIO(text)), list(split_rows(text, separator))
    for record, following in pairwise(records):
        yield "".join(lines[record.start : following.start]), any(map(str.strip, record.cells))


def _with_cells(text: str, cells: Mapping[int, str], spelling: Spelling) -> str:
    """Each new cell gets the padding and the quotes of the old one."""
    separator = character_of(spelling.separator)
    if spelling.separator == "space":
        found = list(re.finditer(rf"({_QUOTED}\S*|\S+)", text))
    else:
        sign = re.escape(separator)
        cell = rf" *+({_QUOTED}[^{sign}\n]*?|[^{sign}\n]*?) *(?:{sign}|$)"
        found = list(re.finditer(cell, text))
        if any(each[1].strip('" ') for each in found[spelling.width :]):
            found = [each for each in found if each[1].strip()]  # second tabs only line it up
    for place in sorted(cells, reverse=True):
        old, new = found[spelling.positions[place]], cells[place]
        if old[1].startswith('"') or any(sign in new for sign in (separator, '"', "\n")):
            new = '"' + new.replace('"', '""') + '"'
        text = text[: old.start(1)] + new + text[old.end(1) :]
    return text
