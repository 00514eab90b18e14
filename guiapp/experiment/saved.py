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
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError
from guiapp.experiment.state import Experiment, without_defaults
from guiapp.experiment.writing import replacing
from guiapp.methods import METHODS
from guiapp.progress import Report

SUFFIX = ".guiapp"
VERSION = 1
# A digit and its comma in a table at the size limit become eight bytes here.
MAX_UNPACKED = 4 * MAX_BYTES
_DOCUMENT = "experiment.json"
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
            return _experiment(document, archive, report)
    except InputError as error:
        raise InputError(f"Could not open {path.name}: {error}") from error
    # Damage can surface as nearly any exception, in the zip, in the JSON or in a value.
    except Exception as error:
        raise InputError(f"{path.name} is damaged, or is not a guiapp file.") from error


def _experiment(document: dict[str, Any], archive: zipfile.ZipFile, report: Report) -> Experiment:
    step, zoom, source = document["step"], document["zoom"], document["source"]
    zoom = zoom and Limits(*map(float, zoom))
    if zoom and not (0 < zoom.width < math.inf and 0 < zoom.height < math.inf):
        raise ValueError(zoom)
    preparation = document["preparation"]
    if document["version"] == 1:
        preparation = {"score": "accuracy"} | preparation
    return Experiment(
        METHODS[document["method"]].command,
        _source(source, archive, report) if source else None,
        Preparation(**preparation),
        without_defaults(document["view"]),
        {
            name: method.settings(**document["methods"].get(name, {}))
            for name, method in METHODS.items()
        },
        None if step is None else max(0, int(step)),
        zoom or None,
        str(document["title"]),
        str(document["note"]),
    )


def _source(described: dict[str, Any], archive: zipfile.ZipFile, report: Report) -> Source:
    only = tuple(map(str, described["only"]))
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
    options = ReadOptions(**described["options"])
    table = Table(str(described["table"]), pd.DataFrame(values, copy=False), options=options)
    roles = tuple(Role(column["role"]) for column in columns)
    return Source(table, roles, only, tuple(map(str, described["painted"])))


def _decode(stored: bytes, kind: str) -> pd.Series:
    if kind == "str":
        return pd.Series(json.loads(stored), dtype="str")
    return pd.Series(np.frombuffer(stored, _NUMBER_TYPES[kind]))
