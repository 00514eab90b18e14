"""Reading one sheet of an Excel or OpenDocument workbook."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from guiapp.data.options import ReadOptions
from guiapp.data.tables.cells import LARGEST_EXACT, tidy
from guiapp.data.tables.grid import Grid, Report, block_of
from guiapp.data.tables.layout import TOP_ROWS, find_layout
from guiapp.data.tables.limits import check_bytes, check_columns
from guiapp.data.tables.names import find_name
from guiapp.data.tables.table import Table
from guiapp.data.wording import listed, quoted
from guiapp.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BLOCK_CELLS = 50_000


def read_workbook(path: Path, options: ReadOptions, report: Report) -> Table:
    with _opened(path) as book:
        sheets = _sheet_names(book)
        sheet = _choose_sheet(book, sheets, options.sheet)
        check_columns(sheet.width)
        rows = ([_cell(value) for value in row] for row in sheet.iter_rows())
        top = list(islice(rows, TOP_ROWS)) if sheet.height else []
        layout = find_layout([list(map(str, row)) for row in top], options.header_row)

        grid, done = Grid(layout), 0
        data = chain(top[layout.start :], rows)
        while batch := list(islice(data, BLOCK_CELLS // sheet.width)):
            grid.add(block_of(batch, len(layout.names)))
            done += len(batch)
            report(min(done / sheet.height, 1))
    options = replace(options, encoding=None, separator=None, sheet=sheet.name)
    return replace(grid.table(path.stem, options, report), sheets=sheets)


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
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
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


def _cell(value: object) -> str | float:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return int(value) if abs(value) < LARGEST_EXACT and value == int(value) else float(value)
    return tidy(str(value))
