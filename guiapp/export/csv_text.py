"""A frame as CSV text that a spreadsheet opens correctly."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from guiapp.data.decisions import Decision
from guiapp.data.tables.cells import looks_numeric
from guiapp.data.tables.spelling import spelled, texts_of
from guiapp.data.tables.table import Table
from guiapp.export.job import Job

_CHUNK_CELLS = 50_000
# A lone sign is no formula. Excel takes the full-width signs for the usual ones.
_FORMULA = re.compile(r"\s*(?:[=@\uff1d\uff20]|[-+\uff0b\uff0d]\s*\S)|[\t\r]")
_SEPARATOR = re.compile(r'[,;|\t"\r\n]')  # whichever the spreadsheet's locale expects
_PLAIN_NUMBERS = {mark: re.compile(rf"(?:-?[\d{mark}]*+\0)*+") for mark in ".,"}


def csv_chunks(
    job: Job,
    frame: pd.DataFrame,
    table: Table | None = None,
    edits: Sequence[Decision] = (),
    same_layout: bool = False,
) -> Iterator[str]:
    """With the separator and the decimal mark of the user's own table, where it has them.

    If `frame` holds rows of `table`, by position, then that table's columns go out as they came in,
    but for the `edits`. With `same_layout`, so do tabs or bars between them, and a missing header.
    """
    read = table.options if table else job.experiment.source.read_options
    decimal = read.decimal or "."
    separator = ";" if read.separator == ";" or decimal == "," else ","
    if same_layout:
        separator = {"tab": "\t", "|": "|"}.get(read.separator or "", separator)
    header = separator.join(_safe(list(frame.columns), decimal)) + "\r\n"
    if same_layout and read.header_row == 0:
        header = ""
    done = 0
    for texts in _texts(frame, table, edits, decimal):
        job.report(done / len(frame))
        columns = [_safe(column, decimal) for column in texts]
        done += len(columns[0])
        yield header + "".join(f"{separator.join(row)}\r\n" for row in zip(*columns, strict=True))
        header = ""
    if header:
        yield header


def _texts(
    frame: pd.DataFrame, table: Table | None, edits: Sequence[Decision], decimal: str
) -> Iterator[list[list[str]]]:
    """The cells of each column, for a short stretch of rows at a time."""
    if table is None:
        stretches = spelled(frame, decimal, np.arange(len(frame)))
    else:
        stretches = table.written(frame.index.to_numpy())
    size, done = max(1, _CHUNK_CELLS // frame.shape[1]), 0
    for stretch in stretches:
        for edit in edits:
            if edit.row - 1 in stretch.index and edit.column in stretch:
                stretch.loc[edit.row - 1, edit.column] = edit.text(decimal)
        for start in range(0, len(stretch), size):
            written = stretch.iloc[start : start + size]
            rows = frame.iloc[done : done + len(written)]
            done += len(written)
            yield [
                written[name].tolist() if name in written else texts_of(column, decimal)
                for name, column in rows.items()
            ]


def _safe(cells: list[str], decimal: str) -> list[str]:
    if _PLAIN_NUMBERS[decimal].fullmatch("\0".join(cells) + "\0"):
        return cells
    safe = {cell: _safe_cell(cell, decimal) for cell in set(cells)}
    return [safe[cell] for cell in cells]


def _safe_cell(cell: str, decimal: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if _FORMULA.match(cell) and not looks_numeric(cell.strip(" ")):
        cell = f"'{cell}"
    if not _SEPARATOR.search(cell) or (decimal == "," and looks_numeric(cell)):
        return cell
    return '"' + cell.replace('"', '""') + '"'
