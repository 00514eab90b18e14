"""Opening a table, whatever its format."""

import codecs
import io
import re
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import chardet

from guiapp.data.options import ReadOptions
from guiapp.data.tables.delimited import read_delimited
from guiapp.data.tables.limits import check_bytes
from guiapp.data.tables.separator import checked_separator
from guiapp.data.tables.table import AUTOMATIC, Table
from guiapp.data.tables.weka import is_arff, read_arff
from guiapp.data.tables.workbook import SIGNATURES, read_workbook
from guiapp.data.wording import quoted
from guiapp.errors import InputError
from guiapp.progress import Report

SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".tab", ".arff", ".xlsx", ".xlsm", ".xls", ".ods")
LEGACY = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254")
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *LEGACY)
ENCODING_SAMPLE = 4_000_000


def _ignore(fraction: float) -> None:
    pass


def read_table(path: Path, options: ReadOptions = AUTOMATIC, report: Report = _ignore) -> Table:
    """`report` is often given the fraction done, and may raise to cancel."""
    try:
        if path.is_dir():
            raise InputError(f"{quoted(path.name)} is a folder. Choose a file in it.")
        if not path.is_file():
            raise InputError(f"There is no file {quoted(path.name)}. Check its name and folder.")
        return replace(_read_file(path, options, report), path=path)
    except OSError as error:
        raise InputError(
            f"Cannot read {quoted(path.name)}: {error.strerror}. "
            "Check that you may read it and that no other program has locked it."
        ) from None


def read_pasted(text: str, options: ReadOptions = AUTOMATIC, report: Report = _ignore) -> Table:
    check_bytes(len(text), "The pasted text")
    # Half of a surrogate pair can come from a clipboard, and could not be saved.
    stream = io.StringIO(text.encode(errors="replace").decode(), newline=None)
    return _read_text("Pasted table", stream, len(text), replace(options, encoding=None), report)


def _read_file(path: Path, options: ReadOptions, report: Report) -> Table:
    size = path.stat().st_size
    check_bytes(size)
    with path.open("rb") as file:
        start = file.read(ENCODING_SAMPLE)
    if start.startswith(SIGNATURES):
        return read_workbook(path, options, report)

    encoding = options.encoding or _detect_encoding(start)
    try:
        "".encode(codecs.lookup(encoding).name)
    except (LookupError, ValueError):
        raise InputError(
            f"{quoted(encoding)} is not an encoding. Try utf-8, utf-16, cp1250 or cp1252."
        ) from None
    try:
        with path.open(encoding=encoding) as stream:
            table = _read_text(path.stem, stream, size, replace(options, encoding=encoding), report)
    except UnicodeError:
        raise InputError(
            f"The file is not all {encoding} text. "
            "Choose its encoding (--encoding), such as cp1250 or cp1252, or save it as UTF-8."
        ) from None
    if options.encoding or encoding not in LEGACY:
        return table
    text = start.decode(encoding, "replace")
    word = next((each[0] for each in re.finditer(r"[^\s,;|]+", text) if not each[0].isascii()), "")
    guess = (
        f"The encoding is a guess: Windows-{encoding[2:]}, which gives {quoted(word)}. "
        "If that is garbled, choose another (--encoding)."
    )
    return replace(table, notes=(guess, *table.notes), guessed=True)


def _detect_encoding(start: bytes) -> str:
    found = chardet.detect(
        start, max_bytes=ENCODING_SAMPLE, include_encodings=ENCODINGS, compat_names=False
    )
    if found["encoding"] is None:
        raise InputError(
            "The file is neither text nor a workbook. Save the table as .csv or .xlsx "
            "or, if it is text, choose its encoding (--encoding)."
        )
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def _read_text(name: str, stream: TextIO, size: int, options: ReadOptions, report: Report) -> Table:
    separator = None if options.separator is None else checked_separator(options.separator)
    options = replace(options, separator=separator, sheet=None)
    start = stream.read(100_000)
    stream.seek(0)
    if is_arff(start):
        return read_arff(name, stream, size, options, report)
    return read_delimited(name, stream, size, options, report)
