"""Rows and curves as CSV files that a spreadsheet opens correctly."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from guiapp.data.decisions import Decided
from guiapp.data.encoding import unlabelled_rows
from guiapp.data.tables.table import Table
from guiapp.data.wording import counted
from guiapp.errors import InputError
from guiapp.experiment.writing import replacing
from guiapp.export.corrections import change_log, corrected_rows, edited_rows, file_text
from guiapp.export.csv_text import csv_chunks
from guiapp.export.job import Job
from guiapp.traces.trace import named


def all_rows(job: Job) -> pd.DataFrame:
    original, split = edited_rows(job), job.trace.split
    parts = named(
        np.repeat([0, 1], [split.train_count, split.test_count]), ("train", "test", "dropped")
    )
    results = pd.DataFrame(
        {"split": parts, **job.trace.row_results(job.step)}, split.row_numbers - 1
    )
    results = results.reindex(original.index).fillna({"split": "dropped"})
    table = job.experiment.source.origin
    if job.experiment.record.is_model and isinstance(table, Table) and len(split.dataset.dropped):
        blank = unlabelled_rows(table, split.dataset)
        if len(blank.X):
            codes = job.trace.predict(blank.X, job.step).codes
            labels = np.array(split.dataset.classes, object)[codes]
            results.loc[pd.Index(blank.row_numbers - 1), "prediction"] = labels
    return _numbered(original, results)


def predicted_rows(job: Job) -> pd.DataFrame:
    if not job.predicted:
        raise InputError("There is no new table to predict. Name one (--predict).")
    original = job.predicted.table.frame
    return pd.concat([original, _renamed(job.predicted.results, original)], axis=1)


def suspect_rows(job: Job) -> pd.DataFrame:
    suspects = job.trace.suspects(job.step)
    if not suspects.measure:
        raise InputError(suspects.title)
    lines = job.trace.split.row_numbers[suspects.indices] - 1
    results = pd.DataFrame({suspects.measure: suspects.values}, lines)
    return _numbered(edited_rows(job).loc[results.index], results)


def _numbered(original: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Each row's number, its own cells and then its results."""
    numbers = pd.DataFrame({"row": original.index + 1}, original.index)
    return pd.concat([_renamed(numbers, original), original, _renamed(results, original)], axis=1)


def _renamed(results: pd.DataFrame, original: pd.DataFrame) -> pd.DataFrame:
    """With names that the table's own columns do not have."""

    def unused(name: str) -> str:
        return unused(f"{name}_") if name in original.columns else name

    return results.rename(columns=unused)


def cleaned_rows(job: Job) -> pd.DataFrame:
    if job.trace.outliers is None:
        raise InputError("This method finds no outliers to leave out. Pruning does.")
    outliers = job.trace.split.row_numbers[job.trace.outliers]
    return corrected_rows(job).drop(index=pd.Index(outliers - 1))


def curves(job: Job) -> pd.DataFrame:
    return pd.DataFrame(job.trace.curve_table())


TABLES = {
    "rows": all_rows,
    "cleaned": cleaned_rows,
    "suspects": suspect_rows,
    "curves": curves,
    "corrected": corrected_rows,
    "changes": change_log,
    "predictions": predicted_rows,
}


def table_text(name: str, job: Job, most: int | None = None) -> Iterator[str]:
    """One of `TABLES` as CSV, or only its first rows."""
    if name == "corrected" and (own := file_text(job)):
        return own.chunks if most is None else _first_lines(next(own.chunks), most + 1)
    recipe, frame = job.experiment.recipe, TABLES[name](job).iloc[:most]
    if name == "predictions" and job.predicted:
        return csv_chunks(job, frame, job.predicted.table)
    if name in ("curves", "changes"):
        return csv_chunks(job, frame)
    table, edits = (
        recipe.source.table(recipe.preparation),
        Decided(job.experiment.source.decisions).edits,
    )
    return csv_chunks(job, frame, table, edits, same_layout=name == "corrected")


def _first_lines(text: str, count: int) -> Iterator[str]:
    yield "".join(text.splitlines(keepends=True)[:count])


def write_table(name: str, job: Job, path: Path) -> str | None:
    text, own = table_text(name, job), file_text(job) if name == "corrected" else None
    # The byte-order mark tells Excel that it is UTF-8.
    encoding = own.encoding if own else "utf-8-sig"
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        file.writelines(text)
        job.report(1)
    trace, decided = job.trace, Decided(job.experiment.source.decisions)
    if name == "corrected":
        cells, rows = counted(len(decided.edits), "cell"), counted(len(decided.drops), "row")
        return f"Wrote {path}, with {cells} changed and {rows} dropped."
    if name not in ("rows", "cleaned") or trace.outliers is None:
        return None
    return f"Wrote {path}. Outliers, with all rows judged alike: {trace.outliers.sum():,}."
