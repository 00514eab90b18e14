"""Refusing tables that are too large."""

from guiapp.data.options import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from guiapp.errors import InputError


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES / 1e9:g} GB"
        raise InputError(f"{what} is larger than the limit of {limit}. Save a part of it.")


def check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, the limit. Save fewer rows.")


def check_columns(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save fewer columns."
        )
