"""Finding what parts the columns, and splitting text at it."""

import csv
import io
import re

from guiapp.data.tables.cells import tidy
from guiapp.data.wording import quoted
from guiapp.errors import InputError

_WORDS = {"tab": "\t", "space": " "}
_SPELLINGS = {"\t": "tab", "\\t": "tab", " ": "space", "comma": ",", "semicolon": ";"}
_USUAL = [",", ";", "\t", "|", " "]
_QUOTED = re.compile(r'(?<![^\s,;|"])"[^"]*"|\0')  # an inch mark opens no quote
SAMPLE_LINES = 20
SAMPLE_LENGTH = 6_000


def checked_separator(typed: str) -> str:
    """One character, "tab" or "space"."""
    word = typed.lower()
    separator = word if word in _WORDS else _SPELLINGS.get(word, typed)
    if separator not in _WORDS and not re.fullmatch(r"[!#-/:-~]", separator):
        raise InputError(
            f"{quoted(typed)} cannot be the separator. Give a sign such as ; or |, tab or space."
        )
    return separator


def character_of(separator: str) -> str:
    return _WORDS.get(separator, separator)


def find_separator(text: str) -> str:
    from clevercsv import Detector

    # The last lines are the least likely to be a title.
    lines = [line.strip(" ") for line in text.split("\n") if re.search(r"[^\s,;]", line)]
    lines = lines[-SAMPLE_LINES:]
    while len(lines) > 2 and sum(map(len, lines)) > SAMPLE_LENGTH:
        del lines[0]
    # What is in quotes says nothing of the separator, and nor does padding beside one.
    sample = _QUOTED.sub("x", "\n".join(line[: 4 * SAMPLE_LENGTH] for line in lines))
    sample = re.sub(r" ?([,;\t|]) ?", r"\1", re.sub(" +", " ", sample))
    dialect = Detector().detect(sample, delimiters=_USUAL) if sample else None
    found = (dialect and dialect.delimiter) or ","
    if found in " \t" and _is_lined_up(lines):
        return "space"
    return _SPELLINGS.get(found, found)


def _is_lined_up(lines: list[str]) -> bool:
    """Whether tabs only pad the columns: their count varies, and the count of values does not."""
    by_tab = {line.count("\t") for line in lines}
    return len(by_tab) > 1 and len({len(line.split()) for line in lines}) == 1


def split_rows(text: str, separator: str) -> list[list[str]]:
    """Rows of tidy cells; an empty line gives an empty row."""
    lines = list(io.StringIO(text))
    if separator == "space":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    # An unclosed quote swallows this last line.
    reader = csv.reader([*lines, "\n"], delimiter=character_of(separator), skipinitialspace=True)
    rows, start = [], 0
    try:
        for row in reader:
            if row and reader.line_num > len(lines):
                raise csv.Error
            rows.append([tidy(cell) for cell in row])
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"The row {quoted(lines[start])} has a double quote that is never closed, or a cell "
            "that is far too long. Correct that row."
        ) from None
    return rows[:-1]
