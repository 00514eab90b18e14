"""Figures as PNG, SVG and PDF: one step, or one file or page for each."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from guiapp.experiment.writing import replacing
from guiapp.export.job import Job
from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment
from guiapp.figures.sheet import Sheet


def render(job: Job) -> NDArray[np.uint8]:
    """The current step as (height, width, RGBA)."""
    return Blitter(job.sheet([job.step])).render(Moment(job.step))


def _save_png(job: Job, pixels: NDArray[np.uint8], path: Path) -> None:
    image = Image.fromarray(pixels)
    (image if job.look.transparent else image.convert("RGB")).save(path, "PNG", compress_level=3)


def write_png(job: Job, path: Path) -> None:
    with replacing(path) as scratch:
        _save_png(job, render(job), scratch)
        job.report(1)


def frame_path(job: Job, path: Path, step: int) -> Path:
    digits = max(3, len(str(job.trace.last_step)))
    return path.with_stem(f"{path.stem}-{step:0{digits}}")


def write_frames(job: Job, path: Path) -> str:
    blitter = Blitter(job.sheet(job.steps))
    # No frame takes its place until every one is written.
    with ExitStack() as files:
        for step in job.each_step():
            scratch = files.enter_context(replacing(frame_path(job, path, step)))
            _save_png(job, blitter.render(Moment(step)), scratch)
    first, last = (frame_path(job, path, job.steps[end]) for end in (0, -1))
    return f"Wrote {first} to {last.name}."


class _Page(Artist):
    def __init__(self, sheet: Sheet, step: int) -> None:
        super().__init__()
        self._sheet, self.step = sheet, step

    def draw(self, renderer: RendererBase) -> None:
        self._sheet.draw_still(renderer)
        for part in self._sheet.parts(renderer, Moment(self.step), selected=None):
            part.draw()


def figure_of(sheet: Sheet, step: int) -> Figure:
    """At 72 dots an inch, so that a pixel is a point."""
    figure = Figure((sheet.size[0] / 72, sheet.size[1] / 72), dpi=72, frameon=False)
    figure.add_artist(_Page(sheet, step))
    return figure


def write_vector(format: str, job: Job, path: Path) -> None:
    with replacing(path) as scratch:
        figure = figure_of(job.sheet([job.step]), job.step)
        figure.savefig(scratch, format=format, dpi=72)
        job.report(1)


def write_pages(job: Job, path: Path) -> None:
    # Slow to import, and only this needs it by name.
    from matplotlib.backends.backend_pdf import PdfPages

    sheet = job.sheet(job.steps)
    with replacing(path) as scratch, PdfPages(scratch) as pages:
        for step in job.each_step():
            pages.savefig(figure_of(sheet, step), dpi=72)
