"""Finding what parts the columns, and splitting text at it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from guiapp.data.wording import quoted
from guiapp.errors import InputError

_WORDS = {"tab": "\t", "space": " "}
_SPELLINGS = {"\t": "tab", "\\t": "tab", " ": "space", "comma": ",", "semicolon": ";"}
_USUAL = [",", ";", "\t", "|", " "]
_QUOTED = re.compile(r'(?<![^\s,;|"])"[^"]*"')  # an inch mark opens no quote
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


class Record(NamedTuple):
    cells: list[str]
    start: int  # how many lines of the text come before it


def split_rows(text: str, separator: str, line: int = 1) -> Iterator[Record]:
    """An empty line gives an empty row. The text starts at `line` of its file."""
    lines, character = list(io.StringIO(text)), character_of(separator)
    if separator == "space":
        lines = [each.replace("\t", " ").strip() + "\n" for each in lines]
    # An unclosed quote swallows this last line.
    reader = csv.reader([*lines, "\n"], delimiter=character, skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            own = lines[start : reader.line_num]
            if (row and reader.line_num > len(lines)) or _are_rows(own, character, len(row)):
                raise csv.Error
            yield Record(row, start)
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"Line {line + start:,}, {quoted(lines[start])}, has a double quote that is never "
            "closed in its row, or a cell that is far too long. Correct that line."
        ) from None


def _are_rows(lines: list[str], character: str, width: int) -> bool:
    """Whether lines that two stray quotes have joined are each a whole row."""
    if len(lines) < 2 or width < 2 or any(each.count(character) != width - 1 for each in lines):
        return False
    # Two lines of prose may have just so many commas or spaces by chance.
    return character not in ", " or len(lines) > 2 or '"' in lines[0].strip().split(character)


def even_rows(text: str, separator: str, width: int, line: int) -> Iterator[list[str]]:
    """The rows that are not empty, with no more cells than there are columns."""
    for row, start in split_rows(text, separator, line):
        filled = [cell for cell in row if cell.strip()]
        if any(map(str.strip, row[width:])):
            # A second tab only lines the columns up.
            if separator != "tab" or len(filled) != width:
                raise InputError(
                    f"Line {line + start:,}, {quoted(' | '.join(row))}, has {len(row)} cells, and "
                    f"the table has {width} columns. Put values that hold the separator in double "
                    "quotes, or choose another separator or header (--separator, --header-row)."
                )
            row = filled
        if filled:
            yield row[:width]


def joined_rows(rows: Iterable[Iterable[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=character_of(separator), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().replace("\r\n", "\n")
