"""What one cell says: nothing, a number or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from guiapp.data.wording import quoted
from guiapp.errors import InputError

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "<NA>", "NULL", "Null", "null", "NaN", "NAN", "nan", "-nan"}
    | {"#N/A", "#N/D", "#NV", "#BRAK", "#N/B", "#I/T", "#Н/Д", "#YOK"}  # noqa: RUF001
)
NO_NUMBER = MISSING | {".", "~"}  # among numbers: the gaps of Stata, SAS and Orange too
LARGEST_EXACT = 2**53  # float64 holds every whole number below this

_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\da-z][^a-z]+[!?]|Err:\d{3}")
_CODE = re.compile(r"0\d+|\+\d{9,}")  # postcodes and phone numbers
_PLUS = re.compile(r"\+\d+")
_CURRENCY = re.compile(r"^([-+(]?)[$€£¥] ?| ?(?:[$€£¥]|zł)$")


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return re.compile(rf"[-+−]?(?:{digits}(?:e[-+]?\d+)?|inf|infinity|∞)", re.IGNORECASE | re.ASCII)


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_SIGNS = {" ": "", "'": "", "’": "", "−": "-", "∞": "inf"}
_TO_PYTHON = {
    ".": str.maketrans(_SIGNS | {",": ""}),
    ",": str.maketrans(_SIGNS | {".": "", ",": "."}),
}


def tidy(cell: str) -> str:
    """The cell without the differences that cannot be seen."""
    if not cell.isascii():
        cell = re.sub("[\u00a0\u2009\u202f]", " ", unicodedata.normalize("NFC", cell))
        cell = cell.strip("\u200b\ufeff")
    return cell.strip()


def is_missing(cell: str) -> bool:
    return cell in MISSING or (cell[0] in "#E" and _SPREADSHEET_ERROR.fullmatch(cell) is not None)


def any_missing(cells: list[str]) -> bool:
    """Far quicker than asking of each."""
    if not MISSING.isdisjoint(cells):
        return True
    joined = "".join(cells)
    return ("#" in joined or "Err:" in joined) and any(map(is_missing, cells))


def is_no_number(cell: str) -> bool:
    """Whether it is a gap in a column of numbers."""
    return cell in NO_NUMBER or is_missing(cell)


def is_code(cell: str) -> bool:
    """Whether these digits, such as 007, would be changed by storing them as a float."""
    return _CODE.fullmatch(cell) is not None or (cell.isdigit() and len(cell) > 15)


def plain_number(cell: str, decimal: str) -> int | float | None:
    """The value of a bare number. None for anything that has more to it, such as 007, +1 or 5%."""
    if not _NUMBER[decimal].fullmatch(cell) or _CODE.fullmatch(cell) or _PLUS.fullmatch(cell):
        return None
    digits = cell.translate(_TO_PYTHON[decimal])
    if not digits.lstrip("+-").isdigit():
        return float(digits)
    return int(digits) if len(digits) <= 20 and abs(int(digits)) < 2**63 else None


def number(cell: str, decimal: str) -> float | None:
    """The value of a number in any everyday dress: 007, $5, 5%, (5) or 5-."""
    scale = 1
    if not _NUMBER[decimal].fullmatch(cell):
        cell = _CURRENCY.sub(r"\1", unicodedata.normalize("NFKC", cell))
        if cell.endswith("%"):
            cell, scale = cell[:-1].rstrip(), 100
        if cell.startswith("(") and cell.endswith(")"):
            cell = "-" + cell[1:-1]
        elif cell.endswith("-"):
            cell = "-" + cell[:-1]
        if not _NUMBER[decimal].fullmatch(cell):
            return None
    return float(cell.translate(_TO_PYTHON[decimal])) / scale


def looks_numeric(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def evident_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the cells need in order to be numbers, if any needs one."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if number(cell, mark) is not None]
            if len(marks) == 1:
                votes[marks[0]] += 1
    return max(".,", key=votes.__getitem__) if votes else None


def refuse_two_readings(cells: Iterable[str], marks: str) -> None:
    """Stops at a cell with one of these marks whose value depends on its meaning, as in 1,234."""
    for cell in cells:
        if any(mark in cell for mark in marks) and None not in (number(cell, m) for m in ".,"):
            fraction, whole = cell.replace(",", "."), re.sub("[.,]", "", cell)
            raise InputError(
                f"{quoted(cell)} could be {fraction} or {whole}, and no other number settles it. "
                "Choose the decimal mark (--decimal)."
            )


def number_text(value: float) -> str:
    """A number as people write it: 1, not 1.0."""
    return repr(value).removesuffix(".0") if value else "0"


def has_na_among_codes(words: Iterable[str]) -> bool:
    """As with North America among EU and AS."""
    codes = set()
    for word in words:
        if not (re.fullmatch("[A-Z]{2}", word) or word in MISSING):
            return False
        codes.add(word)
    return "NA" in codes and bool(codes - MISSING)
