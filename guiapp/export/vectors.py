"""Figures as SVG and PDF: one step, or a page for each."""

from pathlib import Path

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from guiapp.experiment.writing import replacing
from guiapp.export.job import Job
from guiapp.figures.panel import Moment
from guiapp.figures.sheet import Sheet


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
        if format == "pages":
            _write_pages(job, scratch)
        else:
            figure_of(job.sheet([job.step]), job.step).savefig(scratch, format=format, dpi=72)
        job.report(1)


def _write_pages(job: Job, path: Path) -> None:
    sheet = job.sheet(job.steps)
    with PdfPages(path) as pages:
        for step in job.each_step():
            pages.savefig(figure_of(sheet, step), dpi=72)
