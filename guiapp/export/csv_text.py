"""A frame as CSV text that a spreadsheet opens correctly."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from guiapp.data.options import ReadOptions
from guiapp.data.tables.cells import looks_numeric
from guiapp.export.job import Job

_CHUNK_CELLS = 50_000
_FORMULA = r"\s*[=+\-@]|[\t\r]"


def csv_chunks(job: Job, frame: pd.DataFrame) -> Iterator[str]:
    """With the separator and the decimal mark of the user's own table, where it has them."""
    read = getattr(job.experiment.source.origin, "options", ReadOptions())
    decimal = read.decimal or "."
    separator = ";" if read.separator == ";" or decimal == "," else ","
    header = _as_text(pd.Series(frame.columns, dtype="str")).tolist()
    whole = [_is_whole(column) for _, column in frame.items()]
    size = max(1, _CHUNK_CELLS // frame.shape[1])
    for start in range(0, max(len(frame), 1), size):
        job.report(start / max(len(frame), 1))
        chunk = frame.iloc[start : start + size]
        columns = [_for_spreadsheet(c, w) for (_, c), w in zip(chunk.items(), whole, strict=True)]
        yield pd.concat(columns, axis=1).to_csv(
            sep=separator,
            decimal=decimal,
            header=False if start else header,
            index=False,
            lineterminator="\r\n",
            chunksize=max(1, size // 25),  # each holds the interpreter, and the window waits
        )


def _is_whole(column: pd.Series) -> bool:
    """Whole numbers that are floats only because some are missing."""
    if column.dtype != np.float64:
        return False
    values = column.dropna().to_numpy()
    return bool(((values == np.rint(values)) & (np.abs(values) < 2**53)).all())


def _for_spreadsheet(column: pd.Series, is_whole: bool) -> pd.Series:
    if is_whole:
        return column.astype("Int64")
    return column if pd.api.types.is_numeric_dtype(column) else _as_text(column.astype("str"))


def _as_text(texts: pd.Series) -> pd.Series:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    signed = texts[texts.str.match(_FORMULA, na=False)].unique()
    risky = texts.isin([text for text in signed if not looks_numeric(text)])
    return texts.mask(risky, "'" + texts[risky]) if risky.any() else texts
