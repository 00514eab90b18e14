"""Figures as SVG and PDF, in which a pixel is a point, and handouts as PDF."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pypdf import PdfReader, PdfWriter, Transformation

from guiapp.experiment.writing import replacing
from guiapp.export.handout import PaperPage, paper_pages
from guiapp.export.job import Job
from guiapp.figures.renderer import MATHTEXT_LOCK
from guiapp.figures.sheet import Sheet


def svg_text(sheet: Sheet, step: int) -> str:
    text = io.StringIO()
    with MATHTEXT_LOCK:
        sheet.still(step).savefig(text, format="svg")
    size = f'width="{sheet.page.width}pt" height="{sheet.page.height}pt"'
    return re.sub(r'width="[^"]*" height="[^"]*"', size, text.getvalue(), count=1)


def _drawn(figures: Iterable[Figure]) -> PdfReader:
    """A page for each. They share their fonts."""
    with PdfPages(drawn := io.BytesIO()) as pages:
        for figure in figures:
            with MATHTEXT_LOCK:
                pages.savefig(figure)
    return PdfReader(drawn)


def figure_pdf(sheet: Sheet, steps: Iterable[int]) -> PdfWriter:
    """A page for each step."""
    document = PdfWriter(clone_from=_drawn(map(sheet.still, steps)))
    for page in document.pages:
        page.scale_to(sheet.page.width, sheet.page.height)
        page.compress_content_streams()
    return document


def handout_pdf(pages: Iterable[PaperPage]) -> PdfWriter:
    """matplotlib draws the words and each picture on pages of their own, and pypdf joins them."""
    places: list[list[tuple[float, float, float]]] = []  # left, bottom and width, page by page

    def figures() -> Iterable[Figure]:
        for paper in pages:
            places.append([])
            yield paper.text_figure()
            for each in paper.pictures:
                width, height = each.size
                places[-1].append((each.left, paper.height - each.top - height, width))
                yield each.sheet.still(each.step)

    drawn, document = iter(_drawn(figures()).pages), PdfWriter()
    for pictures in places:
        page = document.add_page(next(drawn))
        for left, bottom, width in pictures:
            picture = next(drawn)
            shrunk = Transformation().scale(width / picture.mediabox.width)
            page.merge_transformed_page(picture, shrunk.translate(left, bottom))
        page.compress_content_streams()
    document.compress_identical_objects()
    return document


def write_vector(format: str, job: Job, path: Path) -> None:
    with replacing(path) as scratch:
        if format == "svg":
            scratch.write_text(svg_text(job.sheet([job.step]), job.step), encoding="utf-8")
        elif format == "pdf-frames":
            figure_pdf(job.sheet(job.steps), job.each_step()).write(scratch)
        elif pages := paper_pages(job, format):
            handout_pdf(pages).write(scratch)
        else:
            figure_pdf(job.sheet([job.step]), [job.step]).write(scratch)
        job.report(1)
