"""One row, as the user knows it."""

import re

import numpy as np
import pandas as pd

from guiapp.data.dataset import Ints
from guiapp.data.source import Source
from guiapp.data.split import Split
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import quoted
from guiapp.errors import InputError


def _labels(source: Source) -> pd.Series | None:
    if isinstance(source.origin, Table) and Role.LABEL in source.roles:
        return source.origin.frame.iloc[:, source.roles.index(Role.LABEL)]
    return None


def find_rows(source: Source, split: Split, text: str) -> Ints:
    """The numbers of the rows in use that the text may mean, the likeliest first."""
    found, labels = np.empty(0, np.intp), _labels(source)
    if re.fullmatch(r"\d[\d,]{0,12}", text):
        found = np.array([int(text.replace(",", ""))])
    if labels is not None:
        cells, wanted = labels.astype("str").str.casefold(), text.casefold()
        found = np.append(found, np.flatnonzero(cells == wanted) + 1)
        if not np.isin(found, split.dataset.row_numbers).any():
            partly = cells.str.contains(wanted, regex=False, na=False)
            found = np.append(found, np.flatnonzero(partly) + 1)
    in_use: Ints = pd.unique(found[np.isin(found, split.dataset.row_numbers)])
    if len(in_use):
        return in_use
    if len(dropped := found[np.isin(found, split.dataset.dropped)]):
        raise InputError(f"Row {dropped[0]:,} was dropped, so no model has seen it.")
    raise InputError(f"No row has the number or the label {quoted(text)}.")


def row_name(source: Source, split: Split, index: int) -> str:
    """Such as "Row 12 (Alice): setosa, training"."""
    number, label = int(split.row_numbers[index]), ""
    if (labels := _labels(source)) is not None:
        cell = labels.iat[number - 1]
        label = "" if pd.isna(cell) else f" ({cell!s:.60})"
    part = "training" if index < split.train_count else "test"
    own = f"{split.dataset.target:.40} {split.dataset.classes[split.y[index]]:.60}"
    return f"Row {number:,}{label}: {own}, {part}"
