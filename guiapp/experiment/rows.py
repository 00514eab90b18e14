"""One row, as the user knows it."""

import pandas as pd

from guiapp.data.source import Source
from guiapp.data.split import Split
from guiapp.data.tables.table import Role, Table


def row_name(source: Source, split: Split, index: int) -> str:
    """Such as "Row 12 (Alice): setosa, training"."""
    number, label = int(split.row_numbers[index]), ""
    if isinstance(source.origin, Table) and Role.LABEL in source.roles:
        cell = source.origin.frame.iat[number - 1, source.roles.index(Role.LABEL)]
        label = "" if pd.isna(cell) else f" ({cell!s:.60})"
    part = "training" if index < split.train_count else "test"
    own = f"{split.dataset.target:.40} {split.dataset.classes[split.y[index]]:.60}"
    return f"Row {number:,}{label}: {own}, {part}"
