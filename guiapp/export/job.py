"""What an export is made from. It owes nothing to the window, so it can run in any thread."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from matplotlib.figure import Figure

from guiapp.data.projection import Plane
from guiapp.errors import InputError
from guiapp.experiment.lecture import NO_LECTURE, Lecture
from guiapp.experiment.pinning import run_pin
from guiapp.experiment.predicting import Predicted
from guiapp.experiment.state import Experiment
from guiapp.export.options import WHOLE, ExportOptions
from guiapp.export.scenes import PinnedRun, make_scene, prepare_drawing, prepare_pin
from guiapp.figures.legend import without_readings
from guiapp.figures.scene import ENLARGED_TYPE, Scene
from guiapp.figures.sheet import LEAST_SCALE, Page, Sheet
from guiapp.figures.theme import DARK, LIGHT, Theme
from guiapp.progress import Report
from guiapp.traces.trace import Trace


@dataclass(frozen=True)
class Job:
    experiment: Experiment
    trace: Trace
    step: int
    options: ExportOptions = field(default_factory=ExportOptions)
    report: Report = lambda _: None
    predicted: Predicted | None = None  # a new table, for the format that writes it
    pinned_trace: Trace | None = None  # it is fitted here if it is not given
    lecture: Lecture = NO_LECTURE

    @cached_property
    def page(self) -> Page:
        options = self.options
        width, height = options.width, options.height
        # Type grows with the area, unless the figure is too narrow or too flat for that.
        scale = min(math.sqrt(width * height / (1120 * 630)), width / 960, height / 480)
        is_alone = bool(self.scene().enlarged)
        scale *= options.font_scale * (ENLARGED_TYPE if is_alone else 1)
        # Any larger, and the text would leave no room for the plots.
        least_width, least_height = (420, 300) if is_alone else (760, 440)
        scale = min(scale, width / least_width, height / least_height)
        return Page(width, height, max(scale, LEAST_SCALE))

    @property
    def theme(self) -> Theme:
        background = self.options.background
        theme = replace(
            DARK if background == "dark" else LIGHT, transparent=background == "transparent"
        )
        return theme.placing(self.experiment.source.colour_places(self.trace.split.dataset))

    @cached_property
    def plane(self) -> Plane:
        return prepare_drawing(self.experiment, self.trace.split)

    @cached_property
    def pinned(self) -> PinnedRun | None:
        trace = self.pinned_trace or run_pin(self.experiment, lambda _: self.report(0))
        return prepare_pin(self.experiment, trace)

    def scene(self) -> Scene:
        """A new one each time, since its panels belong to the sheet that shows them."""
        experiment, panel = self.experiment, self.options.panel
        if panel:
            experiment = experiment.changed(enlarged=None if panel == WHOLE else panel)
        scene = make_scene(experiment, self.trace, self.plane, self.theme, self.pinned)
        if panel and panel != WHOLE:
            scene.panel(panel)  # refuses a name that it lacks
        if self.options.caption:
            return scene
        # The legends' numbers would give away what the caption does.
        for each in scene.panels.values():
            each.hides_readings = True
        return replace(scene, legend=lambda step: without_readings(scene.legend(step)))

    def sheet(
        self, steps: Iterable[int], figure: Figure | None = None, page: Page | None = None
    ) -> Sheet:
        """With room for the captions of these steps."""
        scene, sheet = self.scene(), Sheet(figure)
        captions = {step: scene.caption(step) for step in steps if self.options.caption}
        sheet.arrange(scene, page or self.page, self.experiment.zoom, captions)
        return sheet

    @property
    def steps(self) -> Sequence[int]:
        """Those of an animation."""
        first, last, end = self.options.first_step, self.options.last_step, self.trace.last_step
        steps: Sequence[int] = range(first or 0, (end if last is None else min(last, end)) + 1)
        if ranges := self.options.step_ranges:
            if (largest := max(each[-1] for each in ranges)) > end:
                raise InputError(f"There is no step {largest} (--steps): they go from 0 to {end}.")
            steps = [step for step in steps if any(step in each for each in ranges)]
        if not steps:
            raise InputError(f"That range holds no step: they go from 0 to {end}.")
        return steps

    def each_step(self) -> Iterator[int]:
        steps = self.steps
        for done, step in enumerate(steps):
            self.report(done / len(steps))
            yield step
