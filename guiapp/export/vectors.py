"""Figures as SVG and PDF: one step, or a page for each. In these files a pixel is a point."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from pypdf import PdfWriter

from guiapp.experiment.writing import replacing
from guiapp.export.job import Job
from guiapp.figures.renderer import MATHTEXT_LOCK
from guiapp.figures.sheet import Sheet


def svg_text(sheet: Sheet, step: int) -> str:
    text = io.StringIO()
    with MATHTEXT_LOCK:
        sheet.still(step).savefig(text, format="svg")
    size = f'width="{sheet.page.width}pt" height="{sheet.page.height}pt"'
    return re.sub(r'width="[^"]*" height="[^"]*"', size, text.getvalue(), count=1)


def pdf_pages(sheet: Sheet, steps: Iterable[int]) -> PdfWriter:
    with PdfPages(drawn := io.BytesIO()) as pages:
        for step in steps:
            with MATHTEXT_LOCK:
                pages.savefig(sheet.still(step))
    document = PdfWriter(clone_from=drawn)
    for page in document.pages:
        page.scale_to(sheet.page.width, sheet.page.height)
        page.compress_content_streams()
    document.compress_identical_objects()
    return document


def write_vector(format: str, job: Job, path: Path) -> None:
    with replacing(path) as scratch:
        if format == "svg":
            scratch.write_text(svg_text(job.sheet([job.step]), job.step), encoding="utf-8")
        elif format == "pdf":
            pdf_pages(job.sheet([job.step]), [job.step]).write(scratch)
        else:
            pdf_pages(job.sheet(job.steps), job.each_step()).write(scratch)
        job.report(1)
