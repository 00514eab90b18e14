"""The experiment being worked on, and keeping the visible tab's trace up to date with it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from guiapp.data.projection import Limits, Plane
from guiapp.experiment.running import run
from guiapp.experiment.settings import METHODS, TABS
from guiapp.experiment.state import Experiment
from guiapp.experiment.trace import Progress, Trace
from guiapp.ui.jobs import Lane


@dataclass(frozen=True)
class Result:
    """A trace, and the experiment that gave it."""

    experiment: Experiment
    trace: Trace
    complete: bool


@dataclass(frozen=True)
class Shown(Result):
    plane: Plane


@dataclass
class Tab:
    """What a tab keeps while another is in front."""

    method: str
    step: int | None = None  # None follows the trace's opening step
    zoom: Limits | None = None
    coordinates: object = None  # those that the zoom is in
    result: Result | None = None
    shown: Shown | None = None  # the last good picture


class Session(QObject):
    changed = Signal()  # the experiment
    picture_changed = Signal()
    progressed = Signal(object)  # the fraction fitted, or None if there is no telling
    settled = Signal()  # nothing is being computed any more
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.experiment = Experiment()
        self.tabs = {
            tab: Tab(next(name for name, method in METHODS.items() if method.tab == tab))
            for tab in TABS
        }
        self._fitting = self.experiment
        self._projecting: tuple[object, ...] = ()
        self._fit, self._projection = Lane(self), Lane(self)
        self._fit.progressed.connect(self._on_progress)
        self._fit.finished.connect(lambda trace: self._on_trace(trace, complete=True))
        self._projection.finished.connect(self._present)
        for lane in self._fit, self._projection:
            lane.failed.connect(self._on_failure)

    @property
    def tab(self) -> Tab:
        return self.tabs[self.experiment.settings.tab]

    @property
    def shown(self) -> Shown | None:
        return self.tab.shown

    @property
    def shown_of_this_data(self) -> Shown | None:
        """While newly opened data is being fitted, the picture is still of the old."""
        shown, origin = self.shown, self.experiment.source.origin
        return shown if shown and shown.experiment.source.origin is origin else None

    @property
    def has_failed(self) -> bool:
        result = self.tab.result
        return not (self.busy or (result and result.experiment.recipe == self.experiment.recipe))

    @property
    def busy(self) -> bool:
        return self._fit.busy or self._projection.busy

    def change(self, **values: object) -> None:
        self.set(self.experiment.changed(**values))

    def choose_tab(self, name: str) -> None:
        self.change(method=self.tabs[name].method)

    def open(self, experiment: Experiment) -> None:
        """Starts afresh in every tab, at the experiment's own step and view."""
        for tab in self.tabs.values():
            tab.step = tab.zoom = tab.coordinates = None
        own = self.tabs[experiment.settings.tab]
        own.step, own.zoom = experiment.step, experiment.zoom
        self.set(replace(experiment, step=None, zoom=None), keep_zoom=True)

    def set(self, experiment: Experiment, keep_zoom: bool = False) -> None:
        before, self.experiment = self.experiment, experiment
        self.tab.method = experiment.method
        if not keep_zoom and before.picked != experiment.picked:
            for tab in self.tabs.values():
                tab.zoom = None
        if (before.picked, before.preparation) != (experiment.picked, experiment.preparation):
            # They are out of date, and on large data they are large.
            for tab in self.tabs.values():
                if tab is not self.tab:
                    tab.result = tab.shown = None
        self.changed.emit()
        if before.settings.tab != experiment.settings.tab:
            self.picture_changed.emit()
        self._refresh()

    def forget_picture(self) -> None:
        if self.shown:
            self.tab.result = self.tab.shown = None
            self.picture_changed.emit()

    def snapshot(self) -> Experiment:
        step, shown = self.tab.step, self.shown_of_this_data
        # With no step, the command line would take the method's answer.
        if step is None and shown and shown.trace.opening_step != shown.trace.result_step:
            step = shown.trace.opening_step
        return replace(self.experiment, step=step, zoom=self.tab.zoom)

    def _refresh(self) -> None:
        experiment, result = self.experiment, self.tab.result
        if result and result.complete and result.experiment.recipe == experiment.recipe:
            self._fit.cancel()
        elif not (self._fit.busy and self._fitting.recipe == experiment.recipe):
            self._fitting = experiment
            self._projection.cancel()
            self._fit.start(lambda report: run(experiment, report))
            self.progressed.emit(None)
            return
        self._present()

    def _on_progress(self, progress: Progress) -> None:
        self.progressed.emit(progress.fraction)
        result = self.tab.result
        if progress.trace and not (result and result.trace is progress.trace):
            self._on_trace(progress.trace, complete=False)

    def _on_trace(self, trace: Trace, complete: bool) -> None:
        self.tab.result = Result(self._fitting, trace, complete)
        self._present()

    def _present(self, plane: Plane | None = None) -> None:
        """Shows the tab's trace, once there is a plane for its rows and the chosen axes."""
        experiment, result, shown = self.experiment, self.tab.result, self.shown
        if not result or result.experiment.recipe != experiment.recipe:
            return
        split = result.trace.split
        wanted = split, experiment.axes
        if plane and self._projecting != wanted:
            plane = None
        if not plane and shown and (shown.plane.split, shown.experiment.axes) == wanted:
            plane = shown.plane
        if not plane:
            if not (self._projection.busy and self._projecting == wanted):
                self._projecting = wanted
                self._projection.start(lambda _: experiment.plane(split))
            return
        self._projection.cancel()
        self._projecting = ()
        if self.tab.coordinates not in (None, plane.coordinates):
            self.tab.zoom = None
        self.tab.coordinates = plane.coordinates
        self.tab.shown = Shown(experiment, result.trace, result.complete, plane)
        self.picture_changed.emit()
        if not self.busy:
            self.settled.emit()

    def _on_failure(self, error: Exception) -> None:
        # The last good picture stays, but not under the name of other data.
        if not self.shown_of_this_data:
            self.forget_picture()
        self.failed.emit(error)
        if not self.busy:
            self.settled.emit()
