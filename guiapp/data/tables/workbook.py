"""Reading one sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from guiapp.data.options import ReadOptions
from guiapp.data.tables.cells import evident_decimal, number_text, refuse_two_readings, tidy
from guiapp.data.tables.grid import Grid
from guiapp.data.tables.layout import TOP_ROWS, find_layout
from guiapp.data.tables.limits import check_bytes, check_columns
from guiapp.data.tables.names import find_name
from guiapp.data.tables.table import Table
from guiapp.data.wording import listed, quoted
from guiapp.errors import InputError
from guiapp.progress import Report

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(path: Path, options: ReadOptions, report: Report) -> Table:
    with _opened(path) as book:
        sheets = _sheet_names(book)
        sheet = _choose_sheet(book, sheets, options.sheet)
        check_columns(sheet.width)
        decimal = options.decimal or _decimal(sheet)
        top = islice(_rows(sheet, decimal, across=False), TOP_ROWS)
        layout = find_layout([list(map(tidy, row)) for row in top], options.header_row)
        grid = Grid(layout, "tab", decimal, report)
        data = islice(_rows(sheet, decimal, across=True), layout.start, None)
        grid.read_rows(data, lambda count: count / sheet.height)
    options = replace(options, encoding=None, separator=None, decimal=decimal, sheet=sheet.name)
    return replace(grid.table(path.stem, options), sheets=sheets)


def _decimal(sheet: CalamineSheet) -> str:
    """That of the numbers which were typed as text."""
    rows = sheet.iter_rows() if sheet.height else ()
    texts = dict.fromkeys(tidy(cell) for row in rows for cell in row if isinstance(cell, str))
    if not (mark := evident_decimal(texts)):
        refuse_two_readings(texts, ",")
    return mark or "."


def _rows(sheet: CalamineSheet, decimal: str, across: bool) -> Iterator[list[str]]:
    """A merged cell's value fills the cells below it and, if `across`, those beside it."""
    if not sheet.start:
        return
    merged, offset = defaultdict(list), sheet.start[1]  # rows come without the empty left margin
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            # One that spans the whole table is a heading or a footnote.
            last = right if across and right - left + 1 < sheet.width else left
            if 0 <= left - offset < sheet.width:
                merged[top].append((bottom, left - offset, min(last - offset + 1, sheet.width)))
    covering: list[tuple[int, int, int, str]] = []
    for index, values in enumerate(sheet.iter_rows()):
        row = [_cell(value, decimal) for value in values]
        covering += [(bottom, a, b, row[a]) for bottom, a, b in merged.get(index, ())]
        covering = [each for each in covering if each[0] >= index]
        for _, start, stop, cell in covering:
            row[start:stop] = [cell] * (stop - start)
        yield row


def sheets_of(path: Path) -> tuple[str, ...]:
    """The names of its sheets, or none if it is not a readable workbook."""
    try:
        with _opened(path) as book:
            return _sheet_names(book)
    except (InputError, OSError):
        return ()


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    with path.open("rb") as file:
        signature = file.read(4)
        try:
            if signature not in SIGNATURES:
                raise CalamineError("unknown format")
            if signature == SIGNATURES[0]:
                with zipfile.ZipFile(file) as archive:
                    unpacked = sum(member.file_size for member in archive.infolist())
                check_bytes(unpacked, "Unpacked, the workbook")
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                yield book
        except InputError:
            raise
        except PasswordError:
            raise InputError("The workbook has a password. Save a copy without one.") from None
        except BaseException as error:
            # A panic in the library's Rust code is no Exception, and its class cannot be imported.
            damage = CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError
            if not isinstance(error, damage) and type(error).__name__ != "PanicException":
                raise
            if "cell limit" in str(error).lower():
                raise InputError(
                    "The sheet spans too many cells. Delete those that lie far from the table."
                ) from None
            raise InputError(
                f"The file is damaged or not a workbook ({quoted(str(error))}). "
                "Unpack it if it is an archive, or save the table again as .xlsx or .csv."
            ) from None


def _sheet_names(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)


def _choose_sheet(
    book: CalamineWorkbook, sheets: tuple[str, ...], wanted: str | None
) -> CalamineSheet:
    def load(name: str) -> CalamineSheet:
        try:
            return book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:
            return book.get_sheet_by_name(name, load_merged_cells=False)

    if not sheets:
        raise InputError("The workbook has no sheet of cells. Choose one with a table in it.")
    if wanted is not None:
        if (position := find_name(sheets, wanted)) is None:
            raise InputError(f"There is no sheet {quoted(wanted)}. The sheets: {listed(sheets)}.")
        return load(sheets[position])
    # A cover sheet has a few lines of text, and no table.
    for each in book.sheets_metadata:
        if each.name in sheets and each.visible == SheetVisibleEnum.Visible:
            sheet = load(each.name)
            if sheet.width > 1 and sheet.height > 2:
                return sheet
    return load(sheets[0])


def _cell(value: object, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return number_text(value).replace(".", decimal) if isinstance(value, float) else str(value)
