"""The user's table with their decisions applied, and the log of those changes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from guiapp.data.decisions import DROP, Decided, Decision
from guiapp.data.tables.patching import patched_text
from guiapp.data.tables.table import Role, Table
from guiapp.export.job import Job


def edited_rows(job: Job) -> pd.DataFrame:
    """Every row of the table, with the new values."""
    source = job.experiment.source
    frame = source.frame(job.experiment.recipe.preparation).reset_index(drop=True)
    edits = Decided(source.decisions).edits
    for name in {each.column for each in edits} & set(frame.columns):
        own = [each for each in edits if each.column == name and each.row <= len(frame)]
        frame[name] = _with_values(frame[name], own)
    return frame


def _with_values(column: pd.Series, edits: list[Decision]) -> pd.Series:
    cells, is_numeric = column.to_numpy(object, copy=True), column.dtype.kind in "if"
    for edit in edits:
        cells[edit.row - 1] = pd.to_numeric(edit.text()) if is_numeric else edit.text()
    return pd.Series(cells).infer_objects()


def corrected_rows(job: Job) -> pd.DataFrame:
    """Rows that no method uses, such as those with a gap, stay."""
    frame, drops = edited_rows(job), Decided(job.experiment.source.decisions).drops
    return frame.loc[~(frame.index + 1).isin(drops)]


class FileText(NamedTuple):
    chunks: Iterator[str]
    encoding: str


def file_text(job: Job) -> FileText | None:
    """If the table is from a text file, that file with the decisions applied."""
    table = job.experiment.source.origin
    if not (isinstance(table, Table) and table.spelling and table.spelling.head is not None):
        return None
    decided, names = Decided(job.experiment.source.decisions), list(table.frame.columns)
    edits: dict[int, dict[int, str]] = defaultdict(dict)
    for each in decided.edits:
        if each.column in names:
            edits[each.row][names.index(each.column)] = each.text(table.options.decimal or ".")
    text = patched_text(table.spelling, edits, decided.drops, job.report)
    return FileText(text, table.options.encoding or "utf-8")


def change_log(job: Job) -> pd.DataFrame:
    source = job.experiment.source
    table = source.table(job.experiment.recipe.preparation)
    changes, decimal = Decided(source.decisions).changes, table.options.decimal or "."
    rows = np.unique(np.array([each.row - 1 for each in changes], np.intp))
    written = pd.concat([table.frame.head(0).astype(object), *table.written(rows)])
    log = {"row": [str(each.row) for each in changes]}
    if Role.LABEL in source.roles:
        names = written.iloc[:, source.roles.index(Role.LABEL)]
        log["name"] = [names[each.row - 1] for each in changes]
    log["column"] = [each.column for each in changes]
    log["change"] = ["row dropped" if each.action == DROP else "replaced" for each in changes]
    log["old_value"] = [written[each.column][each.row - 1] for each in changes]
    log["new_value"] = [each.text(decimal) for each in changes]
    return pd.DataFrame(log, dtype="str")
