"""Laying a handout out on portrait paper. Sizes are in points, and places from the top left."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from guiapp.export.facts import settings_facts
from guiapp.export.job import Job
from guiapp.export.options import AUTO, LETTER
from guiapp.export.parts import Part, key_steps, slides
from guiapp.figures.blitter import Blitter
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.sheet import Page, Sheet
from guiapp.figures.text import Typeface, literal
from guiapp.figures.theme import LIGHT
from guiapp.methods.wording import data_line
from guiapp.words import capital

_MARGIN, _GAP = 40, 10
_PIXELS = 4  # to a point, for what is an image even in a PDF
_SHRUNK = 0.62  # the size of a figure's type in print: 7.4 points for a tick, 8.7 for a caption
_TITLE = Typeface(14, 72 * _PIXELS, bold=True)
_NOTE, _LABEL = Typeface(10.5, 72 * _PIXELS), Typeface(8, 72 * _PIXELS)
_HEADING = 52  # what a title and a short note take


class Line(NamedTuple):
    text: str
    face: Typeface
    left: float
    top: float


class Placed(NamedTuple):
    sheet: Sheet
    step: int
    left: float
    top: float

    @property
    def size(self) -> tuple[float, float]:
        return self.sheet.page.width / _PIXELS, self.sheet.page.height / _PIXELS


@dataclass
class PaperPage:
    """One page of paper."""

    width: float
    height: float
    number: int = 1
    lines: list[Line] = field(default_factory=list)
    pictures: list[Placed] = field(default_factory=list)
    filled: float = _MARGIN

    def has_room(self, height: float) -> bool:
        return self.filled == _MARGIN or self.filled + height <= self.height - _MARGIN + 0.5

    def following(self) -> "PaperPage":
        return PaperPage(self.width, self.height, self.number + 1)

    def text_figure(self) -> Figure:
        """The paper with its words, but without its pictures."""
        figure = Figure((self.width / 72, self.height / 72), 72 * _PIXELS, facecolor=LIGHT.paper)
        footer = Line(str(self.number), _LABEL, self.width / 2, self.height - 0.75 * _MARGIN)
        for text, face, left, top in *self.lines, footer:
            x, y = left / self.width, 1 - (top + face.size) / self.height
            colour = LIGHT.muted if face is _LABEL else LIGHT.ink
            figure.text(x, y, literal(text), color=colour, **face.style)
        return figure

    def pixels(self) -> NDArray[np.uint8]:
        """For a preview."""
        canvas = FigureCanvasAgg(self.text_figure())
        canvas.draw()
        paper = Image.fromarray(np.array(canvas.buffer_rgba()))
        for sheet, step, left, top in self.pictures:
            picture = Image.fromarray(Blitter(sheet).render(Moment(step)))
            paper.paste(picture, (round(left * _PIXELS), round(top * _PIXELS)))
        return np.asarray(paper)


def paper_pages(job: Job, format: str) -> Iterator[PaperPage] | None:
    """None if this export is not on paper."""
    if format == "lecture":
        return _lecture_pages(job)
    if format == "pages":
        return _run_pages(job, key_steps(job))
    return None if job.options.paper == AUTO else _run_pages(job, [job.step])


def _run_pages(job: Job, steps: list[int]) -> Iterator[PaperPage]:
    about = f"{data_line(job.trace)}."
    if settings := settings_facts(job):
        about += f" {capital(', '.join(settings))}."
    return _pages(job, [Part(job, job.experiment.title, about, steps)])


def _lecture_pages(job: Job) -> Iterator[PaperPage]:
    """A slide has the steps that it opens and ends on."""
    parts = (
        part._replace(
            title=f"{number}. {part.title}", steps=sorted({part.steps[0], part.steps[-1]})
        )
        for number, part in enumerate(slides(job), start=1)
    )
    return _pages(job, parts)


def _pages(job: Job, parts: Iterable[Part]) -> Iterator[PaperPage]:
    page = PaperPage(612, 792) if job.options.paper == LETTER else PaperPage(595.28, 841.89)
    width = page.width - 2 * _MARGIN
    for part in parts:
        heading = [(text, _TITLE) for text in _wrapped(part.title, _TITLE, width)]
        heading += [(text, _NOTE) for text in _wrapped(part.note, _NOTE, width)]
        above = sum(face.line for _, face in heading) + _GAP / 2
        columns, height = _grid(part, page.height - 2 * _MARGIN, above)
        cell = (width - (columns - 1) * _GAP) / columns
        size = int(cell * _PIXELS), int((height - _LABEL.line - _GAP) * _PIXELS)
        sheet = part.job.sheet(part.steps, page=Page(*size, _SHRUNK * _PIXELS))
        # A heading stays with its pictures, as far as a page holds them.
        if not page.has_room(above + height * -(-len(part.steps) // columns)):
            yield page
            page = page.following()
        for text, face in heading:
            if not page.has_room(face.line):
                yield page
                page = page.following()
            page.lines.append(Line(text, face, _MARGIN, page.filled))
            page.filled += face.line
        page.filled += _GAP / 2
        for first in range(0, len(part.steps), columns):
            if not page.has_room(height):
                yield page
                page = page.following()
                part.job.report(first / len(part.steps))
            for column, step in enumerate(part.steps[first : first + columns]):
                left = _MARGIN + column * (cell + _GAP)
                page.lines.append(Line(f"Step {step}", _LABEL, left, page.filled))
                page.pictures.append(Placed(sheet, step, left, page.filled + _LABEL.line))
            page.filled += height
    yield page


def _grid(part: Part, room: float, heading: float) -> tuple[int, float]:
    """The columns of pictures, and the height of a row."""
    slots = part.job.scene().slots
    is_one_map = len(slots) == 1 and isinstance(slots[0].panel, Map)
    columns = min(2 if is_one_map else 1, len(part.steps))
    if len(part.steps) == columns:
        return columns, room / 2 - min(max(heading, _HEADING), room / 8)  # two slides to a page
    is_flat = not is_one_map and all((slot.bottom, slot.top) == (0, 1) for slot in slots)
    rows = min(3 if is_flat else 2, max(len(part.steps), 2))
    return columns, (room - min(heading, room / 5)) / rows


def _wrapped(text: str, face: Typeface, width: float) -> list[str]:
    """Whole: a word that is longer than a line, as a sentence in Chinese may be, is broken."""
    letters = int(width / (1.2 * face.size))
    lines = []
    for paragraph in text.strip().splitlines():
        words = [
            piece
            for word in paragraph.split()
            for piece in ([word] if face.width(word) <= width else textwrap.wrap(word, letters))
        ]
        lines += face.wrap(words, width) or [""]
    return lines
