"""A table as it was read: every data row and every column, before any has a role."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import pandas as pd

from guiapp.data.options import ReadOptions
from guiapp.data.tables.column import Column

AUTOMATIC = ReadOptions()


class Role(StrEnum):
    FEATURE = "feature"
    CLASS = "class"
    LABEL = "label"
    IGNORED = "ignored"


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame  # float64, int64 or str columns; position + 1 is the row number
    path: Path | None = None
    options: ReadOptions = AUTOMATIC  # reading the file again with these gives the same table
    sheets: tuple[str, ...] = ()
    marks: Mapping[str, Role] = field(default_factory=dict)  # the roles that the format states
    notes: tuple[str, ...] = ()  # the parts of the file that were not taken as data

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """What each column holds. It is worked out once, so the frame must not be changed."""
        decimal = self.options.decimal or "."
        return tuple(Column(str(name), cells, decimal) for name, cells in self.frame.items())
