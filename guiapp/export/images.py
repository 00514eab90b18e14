"""Figures as PNG: one step, or a file for each."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from guiapp.experiment.writing import replacing, replacing_together
from guiapp.export.job import Job
from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment


def render(job: Job) -> NDArray[np.uint8]:
    """The current step as (height, width, RGBA)."""
    return Blitter(job.sheet([job.step])).render(Moment(job.step))


def _save_png(job: Job, pixels: NDArray[np.uint8], path: Path) -> None:
    image = Image.fromarray(pixels)
    (image if job.theme.transparent else image.convert("RGB")).save(path, "PNG", compress_level=3)


def write_png(job: Job, path: Path) -> None:
    with replacing(path) as scratch:
        _save_png(job, render(job), scratch)
        job.report(1)


def frame_path(job: Job, path: Path, step: int) -> Path:
    digits = max(3, len(str(job.trace.last_step)))
    return path.with_stem(f"{path.stem}-{step:0{digits}}")


def write_frames(job: Job, path: Path) -> str:
    blitter = Blitter(job.sheet(job.steps))
    with replacing_together() as scratch_for:
        for step in job.each_step():
            _save_png(job, blitter.render(Moment(step)), scratch_for(frame_path(job, path, step)))
    first, last = (frame_path(job, path, job.steps[end]) for end in (0, -1))
    return f"Wrote {first} to {last.name}."
