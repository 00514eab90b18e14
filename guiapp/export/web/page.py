"""Filling in the web page. It gets pictures and words, and never the table's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from guiapp.experiment.writing import replacing
from guiapp.export.facts import data_facts, preparation_facts, settings_facts
from guiapp.export.job import Job
from guiapp.export.options import AUTO
from guiapp.export.parts import Part, key_steps, slides
from guiapp.export.web.film import Film, Frame, Tile
from guiapp.methods.wording import TextTable
from guiapp.words import capital, without_flags

# Unless the steps are named, a long run loses some of them to stay small enough to mail.
_MOST_BYTES, _MOST_STEPS = 4_700_000, 260


class Scores(NamedTuple):
    heading: str
    tables: list[TextTable]
    lines: list[str]


class Section(NamedTuple):
    title: str
    note: str
    shape: float  # the figure's width over its height
    tiles: list[Tile]
    frames: list[Frame]
    opening: Frame
    dwell: float  # seconds on a step while playing
    facts: dict[str, list[str]]  # by heading
    scores: Scores | None
    left_out: int = 0  # steps


def write_page(is_lecture: bool, job: Job, path: Path) -> None:
    with replacing(path) as scratch:
        pictures: dict[str, int] = {}
        if is_lecture:
            sections = [_section(part, part.steps[-1], pictures) for part in slides(job)]
        else:
            sections = [_replay(job, pictures)]
        templates = Environment(
            loader=PackageLoader(__package__, "."),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        page = templates.get_template("page.html").render(
            sections=sections, pictures=list(pictures)
        )
        scratch.write_text(page, encoding="utf-8")
        job.report(1)


def _replay(job: Job, pictures: dict[str, int]) -> Section:
    steps, result = job.steps, job.trace.result_step
    job = replace(job, step=job.step if job.step in steps else steps[0])
    scored = result if result in steps else steps[-1]
    if job.options.steps != AUTO:
        return _section(Part(job, job.experiment.title, "", list(steps)), scored, pictures)
    part = Part(job, job.experiment.title, "", _by_importance(job, steps)[:_MOST_STEPS])
    section = _section(part, scored, pictures, _MOST_BYTES)
    return section._replace(left_out=len(steps) - len(section.frames))


def _by_importance(job: Job, steps: Sequence[int]) -> list[int]:
    """The key steps, the first twenty, and then round numbers before the others."""
    keys = set(key_steps(job))
    rounds = () if job.experiment.record.takes_decisions else (100, 50, 10, 5, 2)

    def rank(step: int) -> list[bool]:
        is_early = step <= steps[0] + 20
        firsts = step == job.step, step in keys, is_early, *(step % each == 0 for each in rounds)
        return [not each for each in firsts]

    return sorted(steps, key=rank)


def _section(
    part: Part, scored_step: int, pictures: dict[str, int], most_bytes: float = float("inf")
) -> Section:
    job, film = part.job, Film(part.job, pictures)
    tiles, frames = film.tiles(), []
    for done, step in enumerate(part.steps):
        job.report(done / len(part.steps))
        frames.append(film.frame(step))
        words = (each.caption + "".join(each.titles) for each in frames)
        if _size(pictures) + _size(each.picture for each in tiles) + _size(words) > most_bytes:
            break
    frames.sort(key=lambda each: each.step)
    facts = {
        "Data": data_facts(job),
        "Preparation": preparation_facts(job),
        "Settings": [job.experiment.record.title, *map(capital, settings_facts(job))],
    }
    opening = next(each for each in frames if each.step == job.step)
    shape, scores = film.page.width / film.page.height, _scores(job, scored_step)
    return Section(part.title, part.note, shape, tiles, frames, opening, film.dwell, facts, scores)


def _size(texts: Iterable[str]) -> int:
    return sum(map(len, texts))


def _scores(job: Job, step: int) -> Scores | None:
    """None where they would give an answer away."""
    if job.experiment.view.hide_next or not job.options.caption:
        return None
    wording = job.experiment.record.wording(job.trace)
    tables = wording.tables(step)
    lines = [job.scene().caption(step), *([] if tables else wording.details(step))]
    heading = "Findings" if job.experiment.record.takes_decisions else f"Scores at step {step}"
    return Scores(heading, tables, [without_flags(each) for each in lines + wording.recalls(step)])
