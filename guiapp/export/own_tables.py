"""Telling the tables that guiapp wrote, which it may replace, from the user's own."""

import codecs
import csv
import hashlib
import os
from contextlib import suppress
from pathlib import Path

import pandas as pd

from guiapp.data.tables.reading import read_table
from guiapp.errors import InputError
from guiapp.experiment.writing import real_path, stamp_of
from guiapp.export.csv_text import csv_chunks
from guiapp.export.job import Job
from guiapp.export.tables import TABLES, table_text


def remember_table(path: Path) -> None:
    """If there is nowhere to note it, the table may still be known by what it holds."""
    with suppress(OSError, RuntimeError):
        note = _note_on(path)
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        note.write_text(repr(stamp_of(path)))


def is_users_table(job: Job, format: str, path: Path) -> bool:
    """Whether the export would replace a table that guiapp did not write."""
    if format not in TABLES or not ((stamp := stamp_of(path)) and stamp.size and path.is_file()):
        return False
    return not (_is_remembered(path) or _looks_exported(job, format, path))


def _note_on(path: Path) -> Path:
    state = os.getenv("XDG_STATE_HOME") or os.getenv("LOCALAPPDATA") or Path.home() / ".local/state"
    name = hashlib.sha256(os.fsencode(real_path(path))).hexdigest()
    return Path(state, "guiapp", "tables", name)


def _is_remembered(path: Path) -> bool:
    with suppress(OSError, RuntimeError):
        return _note_on(path).read_text() == repr(stamp_of(path))
    return False


def _looks_exported(job: Job, format: str, path: Path) -> bool:
    """Such as a table that this very command wrote on another machine."""
    with suppress(OSError, UnicodeError, csv.Error, InputError), path.open("rb") as file:
        if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            return False
        original = job.experiment.source.frame(job.experiment.recipe.preparation)
        if format == "cleaned":
            return _is_cleaned_copy(read_table(path).frame, original, job.experiment.source.file)
        # Only columns that it would get again, and one of results among them.
        found = _columns(file.readline().decode())
        coming = _columns(next(table_text(format, job, most=0)))
        given = [original, job.predicted.table.frame] if job.predicted else [original]
        users = set().union(*(_columns(next(csv_chunks(job, each.head(0)))) for each in given))
        return found <= coming and not found <= users
    return False


def _is_cleaned_copy(found: pd.DataFrame, original: pd.DataFrame, file: Path | None) -> bool:
    """It holds nothing but rows of the data, and is not the only file with all of them."""
    if list(found.columns) != list(original.columns):
        return False
    if len(found) >= len(original) and not (file and file.exists()):
        return False
    return bool(_row_hashes(found).isin(_row_hashes(original)).all())


def _row_hashes(frame: pd.DataFrame) -> pd.Series:
    """By value, so that 19 and 19.0 are alike."""
    texts = frame.astype("str").apply(lambda column: column.str.removesuffix(".0"))
    return pd.util.hash_pandas_object(texts, index=False)


def _columns(text: str) -> set[str]:
    return set(next(csv.reader(text.replace(";", ",").splitlines()), []))
