"""All that the window shows, as one frozen value that can be kept and restored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from guiapp.data.decisions import Decisions
from guiapp.data.projection import Limits
from guiapp.data.sketch import ROLES, Sketch
from guiapp.data.source import Source
from guiapp.experiment.state import Experiment
from guiapp.methods import METHODS
from guiapp.ui.history import History
from guiapp.ui.lecture.state import Deck


@dataclass(frozen=True)
class TabState:
    """What a tab keeps while another is in front."""

    method: str
    step: int | None = None  # None follows the trace's opening step
    zoom: Limits | None = None
    coordinates: object = None  # those that the zoom is in


@dataclass(frozen=True)
class Selection:
    """A row by its number, which outlasts a new split or another method."""

    rows_identity: object
    row_number: int


@dataclass(frozen=True, eq=False)
class Painting:
    """Painted data, with its undo and the tool in hand."""

    sketch: Sketch
    saved: Sketch  # as last saved, or as copied
    submitted: Sketch  # as last given to the model, which may be behind the brush
    source: Source  # made from `submitted`
    history: History[Sketch] = field(default_factory=History)
    tools_out: bool = True
    tool: str = "Brush"
    class_code: int = 0

    @classmethod
    def of(cls, sketch: Sketch) -> Self:
        return cls(sketch, saved=sketch, submitted=sketch, source=_as_source(sketch))

    @property
    def unsaved(self) -> bool:
        return self.sketch is not self.saved and len(self.sketch.y) > 0

    def edited(self, sketch: Sketch) -> Self:
        return replace(self, sketch=sketch, history=self.history.before_edit(self.sketch))

    def undo(self) -> Self:
        sketch, history = self.history.undo(self.sketch)
        class_code = min(self.class_code, len(sketch.classes) - 1)
        return replace(self, sketch=sketch, history=history, class_code=class_code)

    def redo(self) -> Self:
        sketch, history = self.history.redo(self.sketch)
        return replace(self, sketch=sketch, history=history)

    def submit(self) -> Self:
        if self.submitted is self.sketch:
            return self
        return replace(self, submitted=self.sketch, source=_as_source(self.sketch))


def _as_source(sketch: Sketch) -> Source:
    return Source(sketch.table(), ROLES, painted=sketch.classes, painted_from=sketch.copied_from)


class Snapshot(NamedTuple):
    decisions: Decisions
    step: int


def _first_methods() -> dict[str, TabState]:
    tabs: dict[str, TabState] = {}
    for name, method in METHODS.items():
        tabs.setdefault(method.tab, TabState(name))
    return tabs


@dataclass(frozen=True, eq=False)
class WindowState:
    """The experiment's own step and zoom stay None here: each tab has its own."""

    experiment: Experiment = field(default_factory=Experiment)
    tabs: Mapping[str, TabState] = field(default_factory=_first_methods)
    selection: Selection | None = None
    painting: Painting | None = None
    decision_history: History[Snapshot] = field(default_factory=History)
    inspecting: bool = False
    presenting: bool = False
    deck: Deck = field(default_factory=Deck)
    editing_slides: bool = False

    @property
    def is_on_slide(self) -> bool:
        """Whether the current slide holds all that is on screen, but for how it is looked at."""
        slide = self.deck.slide
        return slide is not None and slide.is_shown_by(self.experiment)

    @property
    def has_decisions_on_no_slide(self) -> bool:
        on_slides = [slide.experiment.source.decisions for slide in self.deck.slides]
        return self.experiment.source.decisions not in ((), *on_slides)

    @property
    def work_on_no_slide(self) -> str:
        """What the user has done to the data, and would lose by turning to a slide."""
        source, painting = self.experiment.source, self.painting
        is_untouched = painting and not (len(painting.sketch.y) and painting.history.earlier)
        on_slides = [slide.experiment.source.origin for slide in self.deck.slides]
        if source.painted and not is_untouched and source.origin not in on_slides:
            return "painting"
        return "decisions" if self.has_decisions_on_no_slide else ""

    @property
    def tab_name(self) -> str:
        return self.experiment.record.tab

    @property
    def tab(self) -> TabState:
        """The one in front."""
        return self.tabs[self.tab_name]

    def with_tab(self, **values: Any) -> Self:
        return replace(self, tabs={**self.tabs, self.tab_name: replace(self.tab, **values)})

    def with_every_tab(self, **values: Any) -> Self:
        return replace(self, tabs={name: replace(tab, **values) for name, tab in self.tabs.items()})

    def with_experiment(self, experiment: Experiment) -> Self:
        """Other data ends the painting, and the zoom, which was on the old."""
        state = replace(self, experiment=experiment).with_tab(method=experiment.method)
        if experiment.rows_identity != self.experiment.rows_identity:
            state = replace(state, decision_history=History())
        if self.painting and experiment.picked is self.painting.source:
            return state
        if experiment.picked != self.experiment.picked:
            state = state.with_every_tab(zoom=None)
        return replace(state, painting=None)

    def opened(self, experiment: Experiment) -> Self:
        """Afresh in every tab, at the experiment's own step and zoom."""
        state = self.with_experiment(replace(experiment, step=None, zoom=None))
        state = replace(state, decision_history=History(), selection=None)
        state = state.with_every_tab(step=None, zoom=None, coordinates=None)
        return state.with_tab(step=experiment.step, zoom=experiment.zoom)
