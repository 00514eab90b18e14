"""Checking an export's paths, and handing it to its format's writer."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from guiapp.errors import InputError
from guiapp.experiment.saved import save
from guiapp.experiment.writing import protect_input, real_path
from guiapp.export.formats import FORMATS
from guiapp.export.gif import write_gif
from guiapp.export.handout import paper_pages
from guiapp.export.images import frame_path, render, write_frames, write_png
from guiapp.export.job import Job
from guiapp.export.options import ExportOptions
from guiapp.export.own_tables import is_users_table, remember_table
from guiapp.export.parts import slides
from guiapp.export.script import data_file, script_text, write_script
from guiapp.export.tables import TABLES, table_text, write_table
from guiapp.figures.style import house_style


def _write_vector(format: str, job: Job, path: Path) -> None:
    # The PDF libraries are slow to import, and nothing else needs them.
    from guiapp.export.vectors import write_vector

    write_vector(format, job, path)


def _write_page(is_lecture: bool, job: Job, path: Path) -> None:
    from guiapp.export.web.page import write_page

    write_page(is_lecture, job, path)


def _write_experiment(job: Job, path: Path) -> None:
    save(replace(job.experiment, step=job.step), path, job.report, job.lecture)


# A writer may return its own message.
_WRITERS: dict[str, Callable[[Job, Path], str | None]] = {
    "png": write_png,
    **{name: partial(_write_vector, name) for name in ("svg", "pdf", "pdf-frames")},
    **{name: partial(_write_vector, name) for name in ("pages", "lecture")},
    "html": partial(_write_page, False),
    "lecture-html": partial(_write_page, True),
    "gif": write_gif,
    "frames": write_frames,
    **{name: partial(write_table, name) for name in TABLES},
    "script": write_script,
    "experiment": _write_experiment,
}


def _for_format(job: Job, format: str) -> Job:
    """Several files may share their options, and each takes only its own."""
    own = {name: getattr(job.options, name) for name in FORMATS[format].options}
    return replace(job, options=ExportOptions(**own))


def targets(job: Job, format: str, path: Path) -> list[Path]:
    """Every file that the export would write."""
    if format == "frames":
        return [frame_path(job, path, step) for step in job.steps]
    beside = data_file(job, path) if format == "script" else None
    return [path, beside] if beside else [path]


def preview(job: Job, format: str) -> NDArray[np.uint8] | str:
    """The figure, or the beginning of the text."""
    job = _for_format(job, format)
    if format in TABLES:
        return next(table_text(format, job, most=40))
    if format == "script":
        return script_text(job, Path("script.py"))
    if pages := paper_pages(job, format):
        return next(pages).pixels()
    if FORMATS[format].is_lecture:
        job = next(slides(job)).job
    elif "steps" in FORMATS[format].options:
        job = replace(job, step=min(job.steps, key=lambda step: abs(step - job.step)))
    return render(job)


def check_outputs(job: Job, outputs: Sequence[tuple[str, Path]], overwrite: bool = False) -> None:
    """Refuses formats and paths that would cost the user a file, or each other."""
    names = set()
    for format, path in outputs:
        for target in targets(job, format, path):
            protect_input(job.experiment.source.file, target)
            protect_input(job.predicted.table.path if job.predicted else None, target)
            name = str(real_path(target))
            if sys.platform in ("win32", "darwin"):
                name = name.casefold()
            if name in names:
                raise InputError(
                    f"Two outputs would be written to {target}. Give each its own name."
                )
            names.add(name)
        if not overwrite and is_users_table(job, format, path):
            raise InputError(
                f"{path} is a table that guiapp did not write, or that was changed since. "
                "Choose another name, or ask to replace it (--overwrite)."
            )


def export(job: Job, format: str, path: Path, overwrite: bool = False) -> str:
    """Writes it, all or nothing, and says what was done."""
    check_outputs(job, [(format, path)], overwrite)
    job = _for_format(job, format)
    with house_style():
        message = _WRITERS[format](job, path)
    if format in TABLES:
        remember_table(path)
    return message or f"Wrote {path}."
