"""Reading Weka's ARFF files."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TextIO

import arff

from guiapp.data.options import ReadOptions
from guiapp.data.tables.cells import tidy
from guiapp.data.tables.grid import Grid, Report, block_of
from guiapp.data.tables.layout import Layout
from guiapp.data.tables.limits import check_bytes, check_columns
from guiapp.data.tables.names import is_class_name
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import quoted
from guiapp.errors import InputError

BLOCK_CELLS = 50_000

_START = re.compile(r"(?:\s|%.*\n)*+@relation\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_COMMENT = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|(?:^|\s)%.*""")
_WEIGHT = re.compile(r",\s*\{[\d.eE+-]+\}$")


def is_arff(start: str) -> bool:
    return _START.match(start) is not None


def read_arff(name: str, stream: TextIO, size: int, options: ReadOptions, report: Report) -> Table:
    line, done = "", 0

    def lines() -> Iterator[str]:
        nonlocal line, done
        for line in stream:
            done += len(line)
            yield _in_plain_form(line.strip())

    try:
        content = arff.load(lines(), return_type=arff.DENSE_GEN)
        layout = _layout(content["attributes"])
        grid, width, count = Grid(layout), len(layout.names), 0
        rows = ([_cell(value) for value in row] for row in content["data"])
        while batch := list(islice(rows, BLOCK_CELLS // width)):
            count += len(batch) * width
            # Sparse rows take far more room once their zeros are written out.
            check_bytes(2 * count, "With its zeros, the table")
            grid.add(block_of(batch, width))
            report(min(done / size, 1))
    except (InputError, UnicodeError):
        raise
    except (arff.ArffException, ValueError, IndexError, csv.Error) as error:
        causes = {
            arff.BadNominalValue: "has a value that its @attribute line does not list",
            arff.BadNumericalValue: "has a word where a number belongs",
            arff.BadDataFormat: "does not have one value for each @attribute",
            arff.BadAttributeName: "repeats a name",
        }
        cause = causes.get(type(error), "is not valid ARFF, or no @data line follows it")
        raise InputError(f"The line {quoted(line)} {cause}. Correct that line.") from None
    table = grid.table(name, ReadOptions(encoding=options.encoding, decimal="."), report)
    return replace(table, options=replace(table.options, header_row=None))


def _in_plain_form(line: str) -> str:
    """liac-arff needs a space after a keyword, knows no dates and rounds integer columns.

    Nor does it take a comment after a line, a row's weight, or tabs between values.
    """
    if "%" in line:
        line = _COMMENT.sub(lambda found: found[1] or "", line).rstrip()
    if not line.startswith("@"):
        line = _WEIGHT.sub("", line) if line.endswith("}") else line
        return line if "," in line else re.sub(r"\s*\t\s*", ",", line)
    if match := _ATTRIBUTE.fullmatch(line):
        kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", match[2])
        return f"@attribute {match[1]} {re.sub(r'(?i)^date.*', 'string', kind)}"
    return "@relation table" if line.lower().startswith("@relation") else line


def _layout(attributes: list[tuple[str, str | list[str]]]) -> Layout:
    check_columns(len(attributes))
    names = [tidy(name) for name, _ in attributes]
    # Weka takes the last attribute as the class.
    last_is_class = isinstance(attributes[-1][1], list) and not any(map(is_class_name, names))
    marks = {
        position: Role.LABEL
        for position, (name, kind) in enumerate(attributes)
        if kind == "STRING" and not is_class_name(name)
    }
    return Layout(names, marks=marks | ({len(names) - 1: Role.CLASS} if last_is_class else {}))


def _cell(value: str | float | None) -> str | float:
    if value is None:
        return "?"
    return tidy(value) if isinstance(value, str) else value
