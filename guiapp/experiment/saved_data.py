"""The data in a .guiapp file. A table is stored once, however many slides use it."""

import json
import zipfile
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from guiapp.data.decisions import checked
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import MAX_COLUMNS, MAX_ROWS, ReadOptions
from guiapp.data.source import Source
from guiapp.data.tables.separator import checked_separator
from guiapp.data.tables.spelling import Spelling
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError
from guiapp.progress import Report

_TEXT_KEYS = ("separator", "width", "positions", "rows", "irregular", "head", "line_ends")
_NUMBER_TYPES = {"float64": "<f8", "int64": "<i8"}


def _folder(stored: int) -> str:
    return f"tables/{stored}/" if stored else ""


class DataWriter:
    """Describes sources for the document, and then writes the tables that they need."""

    def __init__(self) -> None:
        self._tables: list[Table] = []

    def describe(self, source: Source) -> dict[str, Any]:
        table = source.origin
        if not isinstance(table, Table):
            return {"example": table.name, "only": source.only, "decisions": source.decisions}
        stored = self._number_of(table)
        spelling = self._tables[stored].spelling
        columns = zip(table.frame.columns, table.frame.dtypes, source.roles, strict=True)
        return {
            "table": table.name,
            "stored": stored,
            "rows": len(table.frame),
            "columns": [
                {"name": name, "type": str(kind), "role": role} for name, kind, role in columns
            ],
            "options": asdict(table.options),
            "text": spelling and {name: getattr(spelling, name) for name in _TEXT_KEYS},
            "painted": source.painted,
            "only": source.only,
            "decisions": source.decisions,
        }

    def _number_of(self, table: Table) -> int:
        for number, known in enumerate(self._tables):
            # A file that was opened twice is still one table.
            is_alike = (known.name, known.options) == (table.name, table.options)
            if known is table or (is_alike and known.frame.equals(table.frame)):
                return number
        self._tables.append(table)
        return len(self._tables) - 1

    def write(self, archive: zipfile.ZipFile, report: Report) -> None:
        for stored, table in enumerate(self._tables):
            for number, (_, column) in enumerate(table.frame.items()):
                report((stored + number / table.frame.shape[1]) / len(self._tables))
                archive.writestr(f"{_folder(stored)}columns/{number}", _encode(column))
            if spelling := table.spelling:
                for block in range(len(spelling.rows)):
                    report((stored + 1) / len(self._tables))
                    archive.writestr(f"{_folder(stored)}text/{block}", spelling.text(block))


class DataReader:
    """Makes sources from their descriptions. Those of one table share it."""

    def __init__(self, archive: zipfile.ZipFile, report: Report) -> None:
        self._archive, self._report = archive, report
        self._tables: dict[int, Table] = {}

    def source(self, described: dict[str, Any]) -> Source:
        only = tuple(map(str, described.get("only", ())))
        decisions = checked(described.get("decisions", ()))
        if "example" in described:
            return Source(EXAMPLES[described["example"]], only=only, decisions=decisions)
        stored = int(described.get("stored", 0))
        if stored not in self._tables:
            self._tables[stored] = self._table(described, _folder(stored))
        table = self._tables[stored]
        roles = tuple(Role(column["role"]) for column in described["columns"])
        if len(roles) != table.frame.shape[1]:
            raise ValueError(roles)
        painted = tuple(map(str, described.get("painted", ())))
        return Source(table, roles, only, painted, decisions=decisions)

    def _table(self, described: dict[str, Any], folder: str) -> Table:
        rows, columns = described["rows"], described["columns"]
        if rows > MAX_ROWS or len(columns) > MAX_COLUMNS:
            raise InputError(f"the limit is {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns.")
        values = {}
        for number, column in enumerate(columns):
            self._report(number / len(columns))
            stored = self._archive.read(f"{folder}columns/{number}")
            values[str(column["name"])] = _decode(stored, column["type"])
        if len(values) != len(columns) or any(len(each) != rows for each in values.values()):
            raise ValueError(rows)
        options = ReadOptions(**described.get("options", {}))
        frame, text = pd.DataFrame(values, copy=False), described.get("text")
        spelling = self._spelling(text, folder, frame.shape) if text else None
        return Table(str(described["table"]), frame, options=options, spelling=spelling)

    def _spelling(self, text: dict[str, Any], folder: str, shape: tuple[int, int]) -> Spelling:
        spelling = Spelling(checked_separator(text["separator"]), int(text["width"]))
        spelling.positions = [range(spelling.width)[position] for position in text["positions"]]
        spelling.irregular = list(map(int, text.get("irregular", ())))
        spelling.head = None if text.get("head") is None else str(text["head"])
        spelling.line_ends = list(map(str, text.get("line_ends", ())))
        for block, rows in enumerate(text["rows"]):
            spelling.add(self._archive.read(f"{folder}text/{block}").decode(), int(rows))
        if (sum(spelling.rows), len(spelling.positions)) != shape:
            raise ValueError(shape)
        return spelling


def _encode(column: pd.Series) -> bytes:
    if str(column.dtype) in _NUMBER_TYPES:
        return column.to_numpy(_NUMBER_TYPES[str(column.dtype)]).tobytes()
    return json.dumps(column.astype(object).where(column.notna(), None).tolist()).encode()


def _decode(stored: bytes, kind: str) -> pd.Series:
    if kind in ("str", "category"):
        return pd.Series(pd.Series(json.loads(stored), dtype="str"), dtype=kind)
    return pd.Series(np.frombuffer(stored, _NUMBER_TYPES[kind]))
