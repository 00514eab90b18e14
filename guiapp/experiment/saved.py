"""The .guiapp file: a zip of one JSON document and the table's columns. No pickle."""

import json
import math
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from guiapp.data.examples import EXAMPLES
from guiapp.data.options import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, Preparation, ReadOptions
from guiapp.data.projection import Limits
from guiapp.data.source import Source
from guiapp.data.tables.separator import checked_separator
from guiapp.data.tables.spelling import Spelling
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError
from guiapp.experiment.state import Experiment, without_defaults
from guiapp.experiment.writing import replacing
from guiapp.methods import METHODS
from guiapp.progress import Report

SUFFIX = ".guiapp"
VERSION = 2
# A digit and its comma in a table at the size limit become eight bytes here, beside the text.
MAX_UNPACKED = 6 * MAX_BYTES
_DOCUMENT = "experiment.json"
_TEXT_KEYS = ("separator", "width", "positions", "rows")
_NUMBER_TYPES = {"float64": "<f8", "int64": "<i8"}


def save(experiment: Experiment, path: Path, report: Report = lambda _: None) -> None:
    with replacing(path) as scratch:
        write_archive(experiment, scratch, report)


def write_archive(experiment: Experiment, path: Path, report: Report = lambda _: None) -> None:
    source = experiment.picked
    document = {
        "version": VERSION,
        "title": experiment.title,
        "note": experiment.note,
        "method": experiment.method,
        "step": experiment.step,
        "zoom": experiment.zoom,
        "preparation": asdict(experiment.preparation),
        "view": dict(experiment.view_values),
        "methods": {name: asdict(each) for name, each in experiment.methods.items()},
        "source": source and _describe(source),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_DOCUMENT, json.dumps(document, indent=1))
        if source and isinstance(source.origin, Table):
            frame = source.origin.frame
            for number, (_, column) in enumerate(frame.items()):
                report(number / frame.shape[1])
                archive.writestr(f"columns/{number}", _encode(column))
            if spelling := source.origin.spelling:
                for block in range(len(spelling.rows)):
                    report(1)
                    archive.writestr(f"text/{block}", spelling.text(block))


def _describe(source: Source) -> dict[str, Any]:
    table = source.origin
    if not isinstance(table, Table):
        return {"example": table.name, "only": source.only}
    columns = zip(table.frame.columns, table.frame.dtypes, source.roles, strict=True)
    return {
        "table": table.name,
        "rows": len(table.frame),
        "columns": [
            {"name": name, "type": str(kind), "role": role} for name, kind, role in columns
        ],
        "options": asdict(table.options),
        "text": table.spelling and {name: getattr(table.spelling, name) for name in _TEXT_KEYS},
        "painted": source.painted,
        "only": source.only,
    }


def _encode(column: pd.Series) -> bytes:
    if str(column.dtype) in _NUMBER_TYPES:
        return column.to_numpy(_NUMBER_TYPES[str(column.dtype)]).tobytes()
    return json.dumps(column.astype(object).where(column.notna(), None).tolist()).encode()


def open_saved(path: Path, report: Report = lambda _: None) -> Experiment:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise InputError(f"it unpacks to more than {MAX_UNPACKED // 10**9} GB.")
            document = json.loads(archive.read(_DOCUMENT))
            if document["version"] > VERSION:
                raise InputError("it was saved by a newer guiapp. Upgrade to open it.")
            if document["version"] == 1:
                document = from_version_1(document)
            return _experiment(document, archive, report)
    except InputError as error:
        raise InputError(f"Could not open {path.name}: {error}") from error
    # Damage can surface as nearly any exception, in the zip, in the JSON or in a value.
    except Exception as error:
        raise InputError(f"{path.name} is damaged, or is not a guiapp file.") from error


def from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """The version 2 document that gives the same numbers: each newer default is turned off."""
    preparation = {"score": "accuracy"} | document.get("preparation", {})
    if "table" in (document.get("source") or {}):
        preparation |= {"gap_category": False, "group_repeats": False}
        preparation.setdefault("fill", False)
    else:
        preparation.pop("fill", None)  # an example has no gaps
    view = dict(document.get("view", {}))
    if view.get("voter_error") == 0.45:  # the default then, which nobody chose
        del view["voter_error"]
    return document | {"version": 2, "preparation": preparation, "view": view}


def _experiment(document: dict[str, Any], archive: zipfile.ZipFile, report: Report) -> Experiment:
    """A key that is absent takes its default."""
    step, zoom, source = map(document.get, ("step", "zoom", "source"))
    zoom = zoom and Limits(*map(float, zoom))
    if zoom and not (0 < zoom.width < math.inf and 0 < zoom.height < math.inf):
        raise ValueError(zoom)
    return Experiment(
        METHODS[document.get("method", Experiment.method)].command,
        _source(source, archive, report) if source else None,
        Preparation(**document.get("preparation", {})),
        without_defaults(document.get("view", {})),
        {
            name: method.settings(**document.get("methods", {}).get(name, {}))
            for name, method in METHODS.items()
        },
        None if step is None else max(0, int(step)),
        zoom or None,
        str(document.get("title", "")),
        str(document.get("note", "")),
    )


def _source(described: dict[str, Any], archive: zipfile.ZipFile, report: Report) -> Source:
    only = tuple(map(str, described.get("only", ())))
    if "example" in described:
        return Source(EXAMPLES[described["example"]], only=only)
    rows, columns = described["rows"], described["columns"]
    if rows > MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise InputError(f"the limit is {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns.")
    values = {}
    for number, column in enumerate(columns):
        report(number / len(columns))
        values[str(column["name"])] = _decode(archive.read(f"columns/{number}"), column["type"])
    if len(values) != len(columns) or any(len(each) != rows for each in values.values()):
        raise ValueError(rows)
    options = ReadOptions(**described.get("options", {}))
    frame, text = pd.DataFrame(values, copy=False), described.get("text")
    spelling = _spelling(text, archive, frame.shape) if text else None
    table = Table(str(described["table"]), frame, options=options, spelling=spelling)
    roles = tuple(Role(column["role"]) for column in columns)
    return Source(table, roles, only, tuple(map(str, described.get("painted", ()))))


def _spelling(text: dict[str, Any], archive: zipfile.ZipFile, shape: tuple[int, int]) -> Spelling:
    spelling = Spelling(checked_separator(text["separator"]), int(text["width"]))
    spelling.positions = [range(spelling.width)[position] for position in text["positions"]]
    for block, rows in enumerate(text["rows"]):
        spelling.add(archive.read(f"text/{block}").decode(), int(rows))
    if (sum(spelling.rows), len(spelling.positions)) != shape:
        raise ValueError(shape)
    return spelling


def _decode(stored: bytes, kind: str) -> pd.Series:
    if kind in ("str", "category"):
        return pd.Series(pd.Series(json.loads(stored), dtype="str"), dtype=kind)
    return pd.Series(np.frombuffer(stored, _NUMBER_TYPES[kind]))
