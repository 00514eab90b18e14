"""Finding the column names and the first data row among the top rows of a file."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from statistics import mode

import pandas as pd

from guiapp.data.tables import orange
from guiapp.data.tables.cells import is_no_number, looks_numeric, number
from guiapp.data.tables.limits import check_columns
from guiapp.data.tables.names import is_class_name
from guiapp.data.tables.table import Kind, Role
from guiapp.data.wording import counted, quoted
from guiapp.errors import InputError

Row = list[str]

TOP_ROWS = 1_100  # a header may be as far down as row 1,000
BODY_ROWS, BODY_CELLS = 40, 4_000
MORE_HEADINGS = 3


@dataclass(frozen=True)
class Layout:
    names: Row  # one for each column, as written: blank or repeated ones too
    header_row: int = 0  # from 1; 0 for none
    start: int = 0  # how many rows come before the data
    marks: dict[int, Role] = field(default_factory=dict)  # by position
    kinds: dict[int, Kind] = field(default_factory=dict)  # those that the format declares
    notes: tuple[str, ...] = ()
    decimal: str | None = None  # if the format fixes it
    gaps: frozenset[str] = orange.GAPS  # in a column that is declared to hold categories


def find_layout(rows: list[Row], header_row: int | None, spaced: bool = False) -> Layout:
    """`rows` have tidy cells. `spaced` says that white space parts the columns."""
    rows = rows[:TOP_ROWS]
    if not any(map(any, rows)):
        raise InputError("The table is empty. Choose one with a row for each example.")
    if header_row and not any(map(any, rows[header_row - 1 : header_row])):
        raise InputError(f"Line {header_row} has no column names. Choose another (--header-row).")
    if header_row in (None, 1) and orange.has_three_header_rows(rows):
        check_columns(len(rows[0]))
        return Layout(rows[0], 1, 3, *orange.declared(rows[1], rows[2]), decimal=".")

    if header_row is None:
        header_row = _find_header(rows, _Body(rows))
        if header_row > 1 and _two_levels(rows[header_row - 2], rows[header_row - 1]):
            header_row -= 1
    body = _Body(rows[header_row:])
    if not header_row:
        start = next((i for i, row in enumerate(rows) if not body.is_title(row)), 0)
        return Layout([""] * body.width, 0, start, notes=_skipped(rows[:start], "above the data"))

    names, marks, kinds = orange.prefixed(_names(rows[header_row - 1], body, spaced))
    check_columns(extent(names))
    more = list(takewhile(body.is_heading, rows[header_row : header_row + MORE_HEADINGS]))
    start = header_row + len(more)
    if more and (joined := _two_levels(names, more[0])):
        names, more = joined, more[1:]
    notes = _skipped(rows[: header_row - 1], "above the header") + _skipped(
        more, "below the header"
    )
    return Layout(names, header_row, start, marks, kinds, notes)


def _two_levels(groups: Row, names: Row) -> Row | None:
    """ "Leaf length" and "Stem length", where names repeat under headings that span columns."""
    names = names + [""] * (len(groups) - len(names))
    groups = groups + [""] * (len(names) - len(groups))
    written = [name for name in names if name]
    spans = [group for group, name in zip(groups, names, strict=True) if name]
    if len(set(written)) == len(written) or (all(spans) and len(set(spans)) == len(spans)):
        return None
    spread = pd.Series([group or None for group in groups]).ffill().fillna("")
    joined = [
        " ".join(dict.fromkeys([group, name])).strip() if name else own
        for own, group, name in zip(groups, spread, names, strict=True)
    ]
    named = [name for name in joined if name]
    return joined if len(set(named)) == len(named) else None


def extent(row: Row) -> int:
    """The row's length without its trailing blanks."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1]), 0)


class _Body:
    """What data rows look like, judged by rows that lie well below any title or header."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = [row for row in rows if any(row)]
        count = max(5, min(BODY_ROWS, BODY_CELLS // max(map(len, self.rows), default=1)))
        sample = self.rows[len(self.rows) // 2 :][-count - 1 :] or [[]]
        # The very last row may be a footnote.
        self.sample = sample[:-1] if len(sample) > 1 else sample
        self.width = mode(map(len, self.sample))
        self.extent = mode(map(extent, self.sample))
        check_columns(self.extent)
        self.filled = max(sum(map(bool, row)) for row in self.sample)
        lead: Counter[int] = Counter()
        for row in self.sample:
            for position, cell in enumerate(row[: self.width]):
                if not is_no_number(cell):
                    lead[position] += 1 if looks_numeric(cell) else -1
        self.numeric = [position for position, count in lead.items() if count > 0]

    def numbers_and_words(self, row: Row) -> tuple[int, int]:
        """How many of each the row has where numbers belong."""
        cells = [row[i] for i in self.numeric if i < len(row) and not is_no_number(row[i])]
        numbers = sum(map(looks_numeric, cells))
        return numbers, len(cells) - numbers

    def is_full(self, row: Row) -> bool:
        return 2 * sum(map(bool, row)) > self.filled

    def is_title(self, row: Row) -> bool:
        if not any(row) or row[0].startswith("#"):
            return True
        if self.is_full(row):
            return len(row) != self.width and not self.numbers_and_words(row)[0]
        return len(row) < self.width or (any(row[:1]) and not any(map(looks_numeric, row)))

    def is_data(self, row: Row) -> bool:
        numbers, words = self.numbers_and_words(row)
        return self.is_full(row) and numbers > words

    def is_heading(self, row: Row) -> bool:
        """Whether a row below the names holds units or, as in a survey, the kinds of answer."""
        numbers, words = self.numbers_and_words(row)
        if numbers or self.recurring(row):
            return False
        written = [cell for cell in row if not is_no_number(cell)]
        echoes = len(set(written)) < len(written) and not any(map(looks_numeric, written))
        return words >= 2 or (
            echoes and len(self.rows) > 6 and self.recurring(self.sample[-1]) >= 2
        )

    def recurring(self, row: Row) -> int:
        """How many of its cells are found again in their columns, as a row's class is."""
        others = [other for other in self.rows if other is not row]
        return sum(
            any(other[i : i + 1] == [cell] for other in others)
            for i, cell in enumerate(row)
            if not is_no_number(cell)
        )

    def is_numbered_header(self, row: Row) -> bool:
        """Whether the numbers in it are names, as in "2020, 2021, class" or "0, 1, 2"."""
        if any(map(is_class_name, row)):
            below = {cell for other in self.rows if other is not row for cell in other}
            return not any(is_class_name(cell) and cell in below for cell in row)
        values = {i: x for i, cell in enumerate(row) if (x := _value(cell)) is not None}
        steps = {round(after - before, 6) for before, after in pairwise(values.values())}
        if len(self.rows) < 6 or not steps or min(steps) * max(steps) <= 0:
            return False
        if len(steps) == 1 and min(steps) > 0 and all(row[i].isdigit() for i in values):
            counts_columns = row[0] == "0" and len(values) == len(row) > 2
            return self.recurring(row) <= counts_columns
        # Wavelengths or doses are in order, and unlike the values below them.
        if len(values) == extent(row) or self.recurring(row):
            return False
        return len(values) > 5 or all(self._is_beyond(x, i, row) for i, x in values.items())

    def _is_beyond(self, value: float, position: int, row: Row) -> bool:
        cells = (other[position] for other in self.rows if other is not row and other[position:])
        below = [x for x in map(_value, cells) if x is not None]
        return bool(below) and not min(below) <= value <= max(below)


def _value(cell: str) -> float | None:
    return number(cell, "," if "," in cell else ".")


def _find_header(rows: list[Row], body: _Body) -> int:
    full = [i for i, row in enumerate(rows) if body.is_full(row)]
    if not body.numeric:
        first = next((i for i in full if extent(rows[i]) >= body.extent), 0)
        return first + 1 if 2 * body.recurring(rows[first]) < body.filled else 0

    first_data = next((i for i in full if body.is_data(rows[i])), len(rows))
    above = [i for i in full if i < first_data and _could_name_columns(rows[i], body)]
    # A title has more words than there are columns, and stands apart from the data.
    above = [
        i for i in above if extent(rows[i]) <= body.extent or any(map(any, rows[i + 1 : i + 2]))
    ]
    fitting = [i for i in above if 0 <= body.extent - extent(rows[i]) <= 1]
    if not fitting and first_data < len(rows) and body.is_numbered_header(rows[first_data]):
        return first_data + 1
    if not above:
        return 0

    def merit(index: int) -> tuple[bool, bool, int, int]:
        row = rows[index]
        bracketed = all(cell[0] in "([{-" for cell in row if cell)
        return len(row) == body.width, not bracketed, len(set(row) - {"", "-"}), index

    return max(above, key=merit) + 1


def _could_name_columns(row: Row, body: _Body) -> bool:
    numbers, words = body.numbers_and_words(row)
    if row[0].startswith("#") and len(row) > body.width + 1:
        return False
    return words > 0 and (numbers == 0 or not body.recurring(row))


def _names(header: Row, body: _Body, spaced: bool) -> Row:
    # NumPy writes its header as a comment.
    names = header[1:] if spaced and header[0] == "#" and len(header) > body.width else header
    names = [names[0].removeprefix("# "), *names[1:]] if names else header
    # R gives no name to its column of row names.
    firsts = [row[0] for row in body.sample if row]
    row_names = len(set(firsts)) == len(firsts) and not re.search(r"\d[.,]\d", " ".join(firsts))
    if len(names) == body.extent - 1 == body.width - 1 and row_names:
        return ["", *names]
    if spaced and len(names) > body.width > 0:
        raise InputError(
            f"The header has {len(names)} words for {counted(body.width, 'column')}. "
            "Put names that have spaces in double quotes, or choose another header (--header-row)."
        )
    return names


def _skipped(rows: list[Row], where: str) -> tuple[str, ...]:
    lines = [" ".join(row) for row in rows if any(row)]
    if not lines:
        return ()
    return (f"Skipped {counted(len(lines), 'line')} {where}: {quoted(' '.join(lines))}.",)
