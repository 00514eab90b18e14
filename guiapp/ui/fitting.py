"""Keeping the visible tab's trace and plane up to date with the experiment, in the background."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from guiapp.data.projection import Plane
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.experiment.pinning import run_pin
from guiapp.experiment.running import run
from guiapp.experiment.state import Experiment
from guiapp.export.scenes import PinnedRun, prepare_drawing, prepare_pin
from guiapp.traces.trace import OnProgress, Progress, Trace
from guiapp.ui.jobs import Lane


@dataclass(frozen=True)
class _Fitted:
    """A trace, and the experiment that gave it."""

    experiment: Experiment
    trace: Trace
    complete: bool  # or more steps are coming


@dataclass(frozen=True)
class Picture(_Fitted):
    """A fit, with the plane that its rows are drawn in."""

    plane: Plane
    pinned: PinnedRun | None = None


class _Backdrop(NamedTuple):
    """What a picture needs besides its trace."""

    plane: Plane
    pinned: PinnedRun | None


def _pinned_recipe(experiment: Experiment) -> object:
    return experiment.pinned.recipe if experiment.pinned else None


def _backdrop_key(experiment: Experiment, split: Split) -> tuple[object, ...]:
    return split, experiment.axes, _pinned_recipe(experiment)


def _prepare(
    experiment: Experiment, split: Split, pinned_trace: Trace | None, report: OnProgress
) -> _Backdrop:
    pinned = prepare_pin(experiment, pinned_trace or run_pin(experiment, report))
    return _Backdrop(prepare_drawing(experiment, split), pinned)


def fit_picture(experiment: Experiment, report: OnProgress) -> Picture:
    """All at once, for an experiment that is not on screen yet."""
    trace = run(experiment, report)
    return Picture(experiment, trace, True, *_prepare(experiment, trace.split, None, report))


def have_same_picture(one: Experiment, other: Experiment) -> bool:
    is_same_run = (one.method, one.recipe) == (other.method, other.recipe)
    return is_same_run and (one.axes, _pinned_recipe(one)) == (other.axes, _pinned_recipe(other))


class Fitter(QObject):
    pictured = Signal()
    progressed = Signal(object)  # the fraction fitted, or None if there is no telling
    settled = Signal()  # nothing is being computed any more
    failed = Signal(object)

    def __init__(self, parent: QObject, experiment: Experiment) -> None:
        super().__init__(parent)
        self._experiment = self._being_fitted = experiment
        self._being_projected: tuple[object, ...] = ()
        self._fits: dict[str, _Fitted] = {}  # by tab
        self._pictures: dict[str, Picture] = {}  # each tab's last good one
        self._fitting, self._projecting = Lane(self), Lane(self)
        self._fitting.progressed.connect(self._on_progress)
        self._fitting.finished.connect(lambda trace: self._on_trace(trace, complete=True))
        self._projecting.finished.connect(self._make_picture)
        for lane in self._fitting, self._projecting:
            lane.failed.connect(self._on_failure)

    @property
    def _tab(self) -> str:
        return self._experiment.record.tab

    @property
    def _current_fit(self) -> _Fitted | None:
        fit = self._fits.get(self._tab)
        return fit if fit and fit.experiment.recipe == self._experiment.recipe else None

    @property
    def busy(self) -> bool:
        return self._fitting.busy or self._projecting.busy

    @property
    def has_failed(self) -> bool:
        return not (self.busy or self._current_fit)

    def picture_of(self, tab: str) -> Picture | None:
        return self._pictures.get(tab)

    def adopt(self, experiment: Experiment, trace: Trace) -> None:
        """A trace that was computed elsewhere, and need not be again."""
        self._fits[experiment.record.tab] = _Fitted(experiment, trace, complete=True)

    def adopt_picture(self, picture: Picture) -> None:
        """The same, with its plane."""
        self._fits[picture.experiment.record.tab] = picture

    def forget(self, tab: str) -> None:
        self._fits.pop(tab, None)
        self._pictures.pop(tab, None)

    def follow(self, experiment: Experiment) -> None:
        """Computes only what the experiment's picture lacks."""
        before, self._experiment = self._experiment, experiment
        if (before.picked, before.preparation) != (experiment.picked, experiment.preparation):
            # They are out of date, and on large data they are large.
            for tab in self._fits.keys() - {self._tab}:
                self.forget(tab)
        if (fit := self._current_fit) and fit.complete:
            self._fitting.cancel()
        elif not (self._fitting.busy and self._being_fitted.recipe == experiment.recipe):
            self._being_fitted = experiment
            self._projecting.cancel()
            self._fitting.start(lambda report: run(experiment, report))
            self.progressed.emit(None)
            return
        self._make_picture()

    def cancel(self) -> None:
        if self._fitting.busy:
            self._fitting.cancel()
            self._on_failure(InputError("Cancelled. Change a setting or the tab to start again."))

    def _on_progress(self, progress: Progress) -> None:
        self.progressed.emit(progress.fraction)
        fit = self._fits.get(self._tab)
        if progress.trace and not (fit and fit.trace is progress.trace):
            self._on_trace(progress.trace, complete=False)

    def _on_trace(self, trace: Trace, complete: bool) -> None:
        self._fits[self._tab] = _Fitted(self._being_fitted, trace, complete)
        self._make_picture()

    def _make_picture(self, backdrop: _Backdrop | None = None) -> None:
        """Of the tab's trace, once there is a plane for its rows and the chosen axes."""
        experiment, fit, old = self._experiment, self._current_fit, self.picture_of(self._tab)
        if not fit:
            return
        split = fit.trace.split
        wanted = _backdrop_key(experiment, split)
        if self._being_projected != wanted:
            backdrop = None
        for known in old, fit:
            if (
                isinstance(known, Picture)
                and _backdrop_key(known.experiment, known.plane.split) == wanted
            ):
                backdrop = backdrop or _Backdrop(known.plane, known.pinned)
        if not backdrop:
            if not (self._projecting.busy and self._being_projected == wanted):
                self._being_projected = wanted
                self._projecting.start(partial(_prepare, experiment, split, self._known_pin(fit)))
            return
        self._projecting.cancel()
        self._being_projected = ()
        trace = experiment.viewed(fit.trace)
        self._pictures[self._tab] = Picture(experiment, trace, fit.complete, *backdrop)
        self.pictured.emit()
        if not self.busy:
            self.settled.emit()

    def _known_pin(self, fit: _Fitted) -> Trace | None:
        """The pin's trace, if it has been fitted already."""
        recipe, old = _pinned_recipe(self._experiment), self.picture_of(self._tab)
        if old and old.pinned and _pinned_recipe(old.experiment) == recipe:
            return old.pinned.trace
        return fit.trace if fit.complete and fit.experiment.recipe == recipe else None

    def _on_failure(self, error: Exception) -> None:
        self.failed.emit(error)
        if not self.busy:
            self.settled.emit()
