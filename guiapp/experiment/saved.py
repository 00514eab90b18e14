"""The .guiapp file: a zip of one JSON document and the tables' columns. No pickle."""

import json
import math
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from guiapp.data.options import MAX_BYTES, Preparation
from guiapp.data.projection import Limits
from guiapp.errors import InputError
from guiapp.experiment.lecture import NO_LECTURE, Lecture, Slide
from guiapp.experiment.saved_data import DataReader, DataWriter
from guiapp.experiment.state import Experiment, Pin, without_defaults
from guiapp.experiment.writing import replacing
from guiapp.methods import METHODS
from guiapp.methods.settings import MethodSettings
from guiapp.progress import Report

SUFFIX = ".guiapp"
VERSION = 2
# A digit and its comma in a table at the size limit become eight bytes here, beside the text.
MAX_UNPACKED = 6 * MAX_BYTES
_DOCUMENT = "experiment.json"


class Saved(NamedTuple):
    experiment: Experiment  # what the file opens on
    lecture: Lecture = NO_LECTURE

    @property
    def experiments(self) -> list[Experiment]:
        return [self.experiment, *(slide.experiment for slide in self.lecture.slides)]


def save(
    experiment: Experiment,
    path: Path,
    report: Report = lambda _: None,
    lecture: Lecture = NO_LECTURE,
) -> None:
    with replacing(path) as scratch:
        write_archive(experiment, scratch, report, lecture)


def write_archive(
    experiment: Experiment,
    path: Path,
    report: Report = lambda _: None,
    lecture: Lecture = NO_LECTURE,
) -> None:
    data = DataWriter()
    document = {"version": VERSION} | _describe(experiment, data)
    document["slides"] = [
        _describe(slide.experiment, data)
        | {"title": slide.title, "note": slide.note, "last_step": slide.last_step}
        for slide in lecture.slides
    ]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_DOCUMENT, json.dumps(document, indent=1))
        data.write(archive, report)


def _describe(experiment: Experiment, data: DataWriter) -> dict[str, Any]:
    return {
        "method": experiment.method,
        "step": experiment.step,
        "zoom": experiment.zoom,
        "preparation": asdict(experiment.preparation),
        "view": dict(experiment.view_values),
        "methods": {name: asdict(each) for name, each in experiment.methods.items()},
        "pin": experiment.pin and asdict(experiment.pin),
        "source": experiment.picked and data.describe(experiment.picked),
    }


def read_saved(path: Path, report: Report = lambda _: None) -> Saved:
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
            data = DataReader(archive, report)
            slides = tuple(_slide(each, data) for each in document.get("slides", ()))
            return Saved(_experiment(document, data), Lecture(slides))
    except InputError as error:
        raise InputError(f"Could not open {path.name}: {error}") from error
    except MemoryError:
        raise  # the file may be whole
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
    methods = dict(document.get("methods", {}))
    methods["compare"] = {"holdouts": 1} | methods.get("compare", {})
    document = document | {
        "version": 2,
        "preparation": preparation,
        "view": view,
        "methods": methods,
    }
    has_words = document.get("title") or document.get("note")
    return document | {"slides": [document] if has_words else []}


def _slide(document: dict[str, Any], data: DataReader) -> Slide:
    last_step = document.get("last_step")
    return Slide(
        _experiment(document, data),
        str(document.get("title", "")),
        str(document.get("note", "")),
        None if last_step is None else max(0, int(last_step)),
    )


def _experiment(document: dict[str, Any], data: DataReader) -> Experiment:
    """A key that is absent takes its default."""
    step, zoom, source = map(document.get, ("step", "zoom", "source"))
    zoom = zoom and Limits(*map(float, zoom))
    if zoom and not (0 < zoom.width < math.inf and 0 < zoom.height < math.inf):
        raise ValueError(zoom)
    return Experiment(
        METHODS[document.get("method", Experiment.method)].command,
        data.source(source) if source else None,
        Preparation(**document.get("preparation", {})),
        without_defaults(document.get("view", {})),
        _methods(document),
        None if step is None else max(0, int(step)),
        zoom or None,
        pin=_pin(document["pin"]) if document.get("pin") else None,
    )


def _methods(described: dict[str, Any]) -> dict[str, MethodSettings]:
    chosen = described.get("methods", {})
    return {name: method.settings(**chosen.get(name, {})) for name, method in METHODS.items()}


def _pin(described: dict[str, Any]) -> Pin:
    return Pin(
        METHODS[described["method"]].command,
        Preparation(**described.get("preparation", {})),
        _methods(described),
        max(0, int(described.get("step") or 0)),
        bool(described.get("beside")),
    )
