"""Taking a pandas DataFrame as a table."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from guiapp.data.tables.cells import has_na_among_codes, is_missing, tidy
from guiapp.data.tables.limits import check_columns, check_rows
from guiapp.data.tables.names import unique_names
from guiapp.data.tables.spelling import texts_of
from guiapp.data.tables.table import Role, Table


def read_frame(frame: pd.DataFrame) -> Table:
    """An index with a name or with words in it comes last, as columns that are no features."""
    columns = [*frame.items(), *index_columns(frame)]
    check_rows(len(frame))
    check_columns(len(columns))
    parts = (name if isinstance(name, tuple) else (name,) for name, _ in columns)
    names = unique_names(" ".join(map(str, each)) for each in parts)
    typed = {name: _typed(column) for name, (_, column) in zip(names, columns, strict=True)}
    marks = dict.fromkeys(names[frame.shape[1] :], Role.LABEL)
    return Table("DataFrame", pd.DataFrame(typed), marks=marks)


def index_columns(frame: pd.DataFrame) -> list[tuple[Hashable, "pd.Series"]]:
    index = frame.index.to_frame(index=False)
    return [
        ("index" if name is None else name, level)
        for name, (_, level) in zip(frame.index.names, index.items(), strict=True)
        if name is not None or not types.is_numeric_dtype(level)
    ]


def _typed(column: "pd.Series") -> Any:
    column = column.infer_objects()
    if types.is_integer_dtype(column) and not column.hasnans and (column < 2**63).all():
        return column.to_numpy(np.int64)
    if types.is_float_dtype(column) or types.is_signed_integer_dtype(column):
        return column.to_numpy(np.float64, na_value=np.nan)
    if column.dtype == object:
        column = column.map(lambda cell: cell if types.is_scalar(cell) else str(cell))
    words = list(map(tidy, texts_of(column, ".")))
    if column.dtype != "category" and has_na_among_codes(words):
        return pd.Categorical(
            [None if is_missing(each) and each != "NA" else each for each in words]
        )
    texts = pd.array([each or None for each in words], dtype="str")
    return pd.Categorical(texts) if column.dtype == "category" else texts
