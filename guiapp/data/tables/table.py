"""A table as it was read: every data row and every column, before any has a role."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from guiapp.data.dataset import Ints
from guiapp.data.options import ReadOptions
from guiapp.data.tables.column import Column
from guiapp.data.tables.names import result_columns
from guiapp.data.tables.parsing import Words
from guiapp.data.tables.spelling import Spelling, spelled

AUTOMATIC = ReadOptions()


class Role(StrEnum):
    FEATURE = "feature"
    CLASS = "class"
    LABEL = "label"
    IGNORED = "ignored"


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    # Columns of float64, int64, str or, where every value is to be taken at its word, category.
    frame: pd.DataFrame  # position + 1 is the row number
    path: Path | None = None
    options: ReadOptions = AUTOMATIC  # reading the file again with these gives the same table
    sheets: tuple[str, ...] = ()
    marks: Mapping[str, Role] = field(default_factory=dict)  # the roles that the format states
    notes: tuple[str, ...] = ()  # the parts of the file that were not taken as data
    spelling: Spelling | None = None  # the text that the frame was read from
    guessed: bool = False  # whether its encoding was, so that the user should look it over
    # Columns of the frame as the reader found them, which only saves counting their values again.
    words: Mapping[str, Words] = field(default_factory=dict)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """What each column holds. It is worked out once, so the frame must not be changed."""
        decimal = self.options.decimal or "."
        return tuple(
            Column(str(name), cells, decimal, self.words.get(str(name)))
            for name, cells in self.frame.items()
        )

    @cached_property
    def results(self) -> frozenset[str]:
        """The names of the columns that an export added."""
        return frozenset(result_columns(list(self.frame.columns)))

    def written(self, rows: Ints | None = None) -> Iterator[pd.DataFrame]:
        """The cells as they were spelled, so that 1.50 stays 1.50 and NA stays NA.

        They come a stretch at a time, as frames of text with this frame's index and names.
        `rows` picks positions, in the order wanted.
        """
        if rows is None:
            rows = np.arange(len(self.frame))
        if self.spelling:
            return self.spelling.cells(rows, list(self.frame.columns))
        return spelled(self.frame, self.options.decimal or ".", rows)
