"""A lecture: slides in order, each a whole experiment with its author's words."""

from dataclasses import dataclass, replace
from typing import Self

from guiapp.errors import InputError
from guiapp.experiment.state import Experiment
from guiapp.setting import Settings
from guiapp.traces.trace import Trace

MOST_PRESSES = 6  # to play through one slide
THE_END = 1_000_000  # as a last step: beyond that of any run


@dataclass(frozen=True)
class Slide:
    experiment: Experiment  # its step is the one that the slide opens on
    title: str = ""
    note: str = ""
    last_step: int | None = None  # it plays on to this one; with None it is a still

    def steps(self, trace: Trace) -> range:
        """Those that it plays, as far as the trace has them. There is always one."""
        first = self.experiment.step
        first = min(trace.opening_step if first is None else first, trace.last_step)
        last = min(self.last_step or 0, trace.last_step)
        return range(first, max(first, last) + 1)

    def stops(self, trace: Trace) -> list[int]:
        """The steps at which it waits for the next press, the first and the last included."""
        steps = self.steps(trace)
        return stops_between(steps[0], steps[-1])

    def is_shown_by(self, experiment: Experiment) -> bool:
        """Whether that has the slide's data, method, settings and pin, so that its note holds.

        How it is looked at makes no difference: the step, the zoom and the view's settings.
        """
        own, pinned = self.experiment, experiment.pinned
        if own.pinned and not (pinned and pinned.recipe == own.pinned.recipe):
            return False
        is_same_run = own.method == experiment.method and own.recipe == experiment.recipe
        return is_same_run and own.source.decisions == experiment.source.decisions

    def departure(self, experiment: Experiment) -> str:
        """What the slide has and that experiment has left, such as "sigma 1.5", if anything."""
        if self.is_shown_by(experiment):
            return ""
        own, other = self.experiment.recipe, experiment.recipe
        if self.experiment.method != experiment.method:
            return f"another method ({self.experiment.record.title})"
        if own.source != other.source:
            return "other data"
        if self.experiment.source.decisions != experiment.source.decisions:
            return "other decisions"
        if own == other:
            return "the slide's own pin"
        left = _differences(own.preparation, other.preparation)
        left += _differences(own.settings, other.settings)
        return ", ".join(left) if 0 < len(left) <= 2 else "other settings"


def _differences(own: Settings, other: Settings) -> list[str]:
    return [
        spec.said(getattr(own, name))
        for name, spec in own.specs().items()
        if getattr(own, name) != getattr(other, name)
    ]


def stops_between(first: int, last: int) -> list[int]:
    """Every step of a short run. A long one changes most at first, so its stops spread out."""
    if last - first <= MOST_PRESSES:
        return list(range(first, last + 1))
    round_steps = [digit * 10**power for power in range(len(str(last))) for digit in (1, 3)]
    between = [step for step in round_steps if first + 1 < step < 0.8 * last]
    # One single step shows what a step does.
    return [first, first + 1, *between[2 - MOST_PRESSES :], last]


@dataclass(frozen=True)
class Lecture:
    slides: tuple[Slide, ...] = ()

    @property
    def title(self) -> str:
        return self.slides[0].title if self.slides else ""

    def numbered(self, number: object) -> Slide:
        """Counting from 1, as the user does."""
        count = len(self.slides)
        if not (isinstance(number, int) and 1 <= number <= count):
            there_are = f"they go from 1 to {count}" if count else "this is no lecture"
            raise InputError(f"There is no slide {number!r} (--slide): {there_are}.")
        return self.slides[number - 1]

    def with_slide(self, index: int, slide: Slide) -> Self:
        """Inserted, so that it has this index."""
        return replace(self, slides=(*self.slides[:index], slide, *self.slides[index:]))

    def without_slide(self, index: int) -> Self:
        return replace(self, slides=(*self.slides[:index], *self.slides[index + 1 :]))

    def replaced(self, index: int, slide: Slide) -> Self:
        return self.without_slide(index).with_slide(index, slide)

    def moved(self, index: int, to: int) -> Self:
        return self.without_slide(index).with_slide(to, self.slides[index])


NO_LECTURE = Lecture()
