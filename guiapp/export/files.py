"""Choosing an export's format and writing it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from guiapp.experiment.saved import save
from guiapp.export.csv_text import csv_chunks
from guiapp.export.gif import write_gif
from guiapp.export.images import frame_path, render, write_frames, write_png
from guiapp.export.job import Job
from guiapp.export.options import FORMATS
from guiapp.export.script import data_file, script_text, write_script
from guiapp.export.tables import TABLES, write_table


def _write_vector(format: str, job: Job, path: Path) -> None:
    # matplotlib's figures are slow to import, and nothing else needs them.
    from guiapp.export.vectors import write_vector

    write_vector(format, job, path)


# A writer may return its own message.
_WRITERS: dict[str, Callable[[Job, Path], str | None]] = {
    "png": write_png,
    **{name: partial(_write_vector, name) for name in ("svg", "pdf", "pages")},
    "gif": write_gif,
    "frames": write_frames,
    **{name: partial(write_table, name) for name in TABLES},
    "script": write_script,
    "experiment": lambda job, path: save(replace(job.experiment, step=job.step), path, job.report),
}


def targets(job: Job, format: str, path: Path) -> list[Path]:
    """Every file that the export would write."""
    if format == "frames":
        return [frame_path(job, path, step) for step in job.steps]
    beside = data_file(job, path) if format == "script" else None
    return [path, beside] if beside else [path]


def preview(job: Job, format: str) -> NDArray[np.uint8] | str:
    """The figure, or the beginning of the text."""
    if format in TABLES:
        return next(csv_chunks(job, TABLES[format](job).head(40)))
    if format == "script":
        return script_text(job, Path("script.py"))
    if "first_step" in FORMATS[format].options:
        job = replace(job, step=min(max(job.step, job.steps[0]), job.steps[-1]))
    return render(job)


def export(job: Job, format: str, path: Path) -> str:
    """Writes it, all or nothing, and says what was done."""
    for target in targets(job, format, path):
        job.experiment.source.protect(target)
    return _WRITERS[format](job, path) or f"Wrote {path}."
