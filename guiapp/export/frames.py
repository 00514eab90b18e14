"""Results as a DataFrame that lines up with the one that the user gave."""

from collections.abc import Hashable, Sequence

import pandas as pd

from guiapp.data.decisions import Decision
from guiapp.data.tables.frames import index_columns


def like_frame(
    rows: pd.DataFrame, frame: pd.DataFrame, edits: Sequence[Decision] = (), first: int = 0
) -> pd.DataFrame:
    """With `frame`'s index, and its own names, types and cells but for the `edits`.

    `rows` are indexed by their places in `frame`, whose columns they have from the place `first`.
    """
    result = rows.copy()
    names: list[Hashable] = list(rows.columns)
    for place, (name, column) in enumerate(frame.items(), first):
        cells = column.reset_index(drop=True)
        own = [each for each in edits if each.column == names[place]]
        if own:
            cells = _edited(cells, own, rows.iloc[:, place])
        result.isetitem(place, cells.iloc[rows.index].array)
        names[place] = name
    # The index was read as further columns, which are needed only to hold a new class.
    after = first + frame.shape[1]
    levels = rows.columns[after : after + len(index_columns(frame))]
    kept = ~rows.columns.isin(levels.difference([each.column for each in edits]))
    return result.set_axis(frame.index[rows.index]).set_axis(names, axis=1).loc[:, kept]


def _edited(cells: pd.Series, edits: list[Decision], as_read: pd.Series) -> pd.Series:
    edited, untouched = cells.astype(object), as_read.drop([each.row - 1 for each in edits])
    for edit in edits:
        value = edit.value
        if isinstance(value, str):
            # The class as another row has it, which may be True or 2 rather than text.
            alike = untouched.index[untouched == as_read[edit.row - 1]]
            value = cells[alike[0]] if len(alike) else value
        edited[edit.row - 1] = value
    # The old type stays unless it cannot hold a new value, as whole numbers cannot hold 5.1.
    try:
        typed = edited.astype(cells.dtype)
    except (TypeError, ValueError, OverflowError):
        return edited.infer_objects()
    rows = [each.row - 1 for each in edits]
    is_rounded = cells.dtype.kind in "iu" and typed[rows].tolist() != edited[rows].tolist()
    return edited.infer_objects() if is_rounded else typed
