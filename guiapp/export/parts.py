"""What a handout or a web page holds: one run, or each slide of a lecture."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from guiapp.errors import InputError
from guiapp.experiment.lecture import stops_between
from guiapp.experiment.running import run
from guiapp.export.job import Job
from guiapp.export.options import AUTO
from guiapp.figures.fonts import find_fonts

_FEW = 12  # steps, of which none need be left out


class Part(NamedTuple):
    job: Job
    title: str
    note: str
    steps: list[int]


def key_steps(job: Job) -> list[int]:
    """Those that were asked for, or else a few that tell the run's story."""
    steps = list(job.steps)
    if job.options.steps != AUTO or len(steps) <= _FEW:
        return steps
    if job.experiment.record.takes_decisions:
        return steps[:_FEW]  # each is a case of its own, the most urgent first
    stops = {*stops_between(steps[0], steps[-1]), job.trace.result_step, job.step}
    return [step for step in steps if step in stops]


def slides(job: Job) -> Iterator[Part]:
    """Each with the steps at which it waits for the next press. They are fitted one by one."""
    lecture, shown = job.lecture.slides, job
    if not lecture:
        raise InputError("There is no lecture to export: this experiment has no slides.")
    for done, slide in enumerate(lecture):

        def report(_: object, fraction: float = done / len(lecture)) -> None:
            job.report(fraction)

        try:
            if slide.is_shown_by(shown.experiment):
                trace = slide.experiment.viewed(shown.trace)
            else:
                trace = run(slide.experiment, report)
        except InputError as error:
            raise InputError(f"Slide {done + 1} cannot be fitted. {error}") from error
        stops, options = slide.stops(trace), replace(job.options, panel=None)
        shown = Job(slide.experiment, trace, stops[0], options, report)
        find_fonts([slide.title, slide.note])
        yield Part(shown, slide.title or shown.experiment.title, slide.note, stops)
