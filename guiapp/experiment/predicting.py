"""A fitted model's predictions for a new table."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from guiapp.data.encoding import new_rows
from guiapp.data.options import ReadOptions
from guiapp.data.tables.frames import read_frame
from guiapp.data.tables.reading import read_table
from guiapp.data.tables.table import AUTOMATIC, Table
from guiapp.data.wording import counted, quoted
from guiapp.errors import InputError
from guiapp.progress import Report
from guiapp.traces.trace import Trace
from guiapp.words import class_name, in_prose


@dataclass(frozen=True, eq=False)
class Predicted:
    table: Table
    results: pd.DataFrame  # `prediction`, and `probability_<class>` for each class
    notes: tuple[str, ...]  # on how the table was read, and on its gaps and unseen values

    @property
    def summary(self) -> str:
        counts = self.results["prediction"].value_counts()
        found = [f"{count:,} {class_name(str(name))}" for name, count in counts.items() if count]
        rows = f"{counted(len(self.results), 'row')} of {quoted(self.table.name)}"
        return " ".join([f"Predicted {rows}: {in_prose(found, 6)}.", *self.notes])


def read_new_table(
    data: str | PathLike[str] | pd.DataFrame,
    options: ReadOptions = AUTOMATIC,
    report: Report = lambda _: None,
) -> Table:
    if isinstance(data, pd.DataFrame):
        return read_frame(data)
    if not isinstance(data, str | PathLike):
        kind = type(data).__name__
        raise InputError(f"The table to predict must be a path or a DataFrame, not {kind}.")
    return read_table(Path(data), options, report)


def predict_table(trace: Trace, step: int, table: Table) -> Predicted:
    """Its columns are matched by name, and prepared as the training rows were."""
    rows = new_rows(table, trace.split.dataset)
    if not len(rows.X):
        raise InputError(f"{quoted(table.name)} has no rows to predict.")
    codes, probabilities = trace.predict(np.ascontiguousarray(rows.X), step)
    columns = {"prediction": trace.labels(codes)}
    for code, label in enumerate(trace.split.dataset.classes):
        columns[f"probability_{label}"] = probabilities[:, code]
    return Predicted(table, pd.DataFrame(columns), table.notes + rows.notes)
