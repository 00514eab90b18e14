"""One row, as the user knows it."""

import pandas as pd

from guiapp.data.split import Split
from guiapp.data.tables.table import Role, Table
from guiapp.experiment.source import Source


def row_name(source: Source, split: Split, position: int) -> str:
    """Such as "Row 12 (Alice): setosa, training"."""
    number, label = int(split.row_numbers[position]), ""
    if isinstance(source.origin, Table) and Role.LABEL in source.roles:
        cell = source.origin.frame.iat[number - 1, source.roles.index(Role.LABEL)]
        label = "" if pd.isna(cell) else f" ({cell!s:.60})"
    part = "training" if position < split.train_count else "test"
    own = f"{split.dataset.target:.40} {split.dataset.classes[split.y[position]]:.60}"
    return f"Row {number:,}{label}: {own}, {part}"
