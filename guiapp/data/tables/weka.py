"""Reading Weka's ARFF files."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

import arff

from guiapp.data.options import ReadOptions
from guiapp.data.tables.cells import tidy
from guiapp.data.tables.grid import Grid
from guiapp.data.tables.layout import Layout
from guiapp.data.tables.limits import check_bytes, check_columns
from guiapp.data.tables.names import is_class_name
from guiapp.data.tables.table import Kind, Role, Table
from guiapp.data.wording import quoted
from guiapp.errors import InputError
from guiapp.progress import Report

_START = re.compile(r"(?:\s|%.*\n)*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_COMMENT = re.compile(rf"({_QUOTED})|(?:^|\s)%.*")
_NUMERIC = re.compile(r"integer|real|numeric", re.IGNORECASE)
_WEIGHT = re.compile(r",\s*\{[\d.eE+-]+\}$")


def is_arff(start: str) -> bool:
    return _START.match(start) is not None


def read_arff(name: str, stream: TextIO, size: int, options: ReadOptions, report: Report) -> Table:
    line, done = "", 0
    attributes: list[tuple[str, Kind]] = []

    def lines() -> Iterator[str]:
        nonlocal line, done
        for line in stream:
            done += len(line)
            plain = _in_plain_form(line.strip())
            if match := _ATTRIBUTE.fullmatch(plain):
                attributes.append((_unquoted(match[1]), _kind(match[2])))
                # As strings, numbers and dates keep their spelling.
                values = match[2] if match[2].startswith("{") else "string"
                plain = f"@attribute a{len(attributes)} {values}"
            yield plain

    def rows(data: Iterator[list[str | None]]) -> Iterator[list[str]]:
        for count, row in enumerate(data):
            # Sparse rows take far more room once their zeros are written out.
            check_bytes(2 * count * len(row), "With its zeros, the table")
            yield ["?" if value is None else value for value in row]

    try:
        data = arff.load(lines(), return_type=arff.DENSE_GEN)["data"]
        grid = Grid(_layout(attributes), ",", ".", report)
        grid.read_rows(rows(data), lambda count: done / size)
    except (InputError, UnicodeError):
        raise
    except (arff.ArffException, ValueError, IndexError, csv.Error) as error:
        causes = {
            arff.BadNominalValue: "has a value that its @attribute line does not list",
            arff.BadDataFormat: "does not have one value for each @attribute",
        }
        cause = causes.get(type(error), "is not valid ARFF, or no @data line follows it")
        raise InputError(f"The line {quoted(line)} {cause}. Correct that line.") from None
    table = grid.table(name, ReadOptions(encoding=options.encoding, decimal="."))
    return replace(table, options=replace(table.options, header_row=None))


def _in_plain_form(line: str) -> str:
    """liac-arff takes no comment after a line, no row's weight and no tabs between values."""
    if "%" in line:
        line = _COMMENT.sub(lambda found: found[1] or "", line).rstrip()
    if not line.startswith("@"):
        line = _WEIGHT.sub("", line) if line.endswith("}") else line
        return line if "," in line else re.sub(r"\s*\t\s*", ",", line)
    return "@relation table" if line.lower().startswith("@relation") else line


def _unquoted(name: str) -> str:
    return tidy(re.sub(r"\\(.)", r"\1", name[1:-1]) if re.fullmatch(_QUOTED, name) else name)


def _kind(declared: str) -> Kind:
    if declared.startswith("{"):
        return Kind.CATEGORY
    if not re.match(r"(?i)integer|real|numeric|string|date", declared):
        raise arff.BadAttributeType
    return Kind.NUMBER if _NUMERIC.match(declared) else Kind.TEXT


def _layout(attributes: list[tuple[str, Kind]]) -> Layout:
    check_columns(len(attributes))
    names = [name for name, _ in attributes]
    kinds = {position: kind for position, (_, kind) in enumerate(attributes)}
    # Weka takes the last attribute as the class.
    last = len(names) - 1
    last_is_class = kinds[last] == Kind.CATEGORY and not any(map(is_class_name, names))
    marks = {last: Role.CLASS} if last_is_class else {}
    return Layout(names, marks=marks, kinds=kinds, gaps=frozenset({"?", ""}))
