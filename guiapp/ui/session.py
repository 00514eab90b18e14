"""The one owner of the window's state. Every other part asks it for a change, and listens."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from guiapp.data.projection import Limits
from guiapp.errors import InputError
from guiapp.experiment.state import Experiment
from guiapp.ui.fitting import Fitter, Picture
from guiapp.ui.lecture.state import Deck
from guiapp.ui.state import Painting, Selection, WindowState

_TOO_FEW_CLASSES = "Brush some points, then choose another class and brush more. The model follows."


class Session(QObject):
    experiment_changed = Signal()
    painting_changed = Signal()
    inspecting_changed = Signal()
    presenting_changed = Signal()
    deck_changed = Signal()  # or whether its slides are being edited
    picture_changed = Signal()
    # A new picture may move these three as well, and then says so by its own signal alone.
    step_changed = Signal()
    zoom_changed = Signal()
    selection_changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._state = WindowState()
        self._why_unfitted = ""
        self.fitter = Fitter(self, self.experiment)
        self.fitter.pictured.connect(self._on_picture)
        self.fitter.failed.connect(self._on_failure)

    @property
    def state(self) -> WindowState:
        """A snapshot, which `restore` brings back."""
        return self._state

    def restore(self, state: WindowState) -> None:
        """Every change goes through here, and is announced part by part."""
        before, self._state = self._state, state
        is_other_tab = state.tab_name != before.tab_name
        if is_other_tab or not state.painting:
            self._why_unfitted = ""
        for signal, differs in (
            (self.experiment_changed, state.experiment is not before.experiment),
            (self.painting_changed, state.painting is not before.painting),
            (self.inspecting_changed, state.inspecting != before.inspecting),
            (self.presenting_changed, state.presenting != before.presenting),
            (self.picture_changed, is_other_tab),
            (self.step_changed, state.tab.step != before.tab.step),
            (self.zoom_changed, state.tab.zoom != before.tab.zoom),
            (self.selection_changed, state.selection != before.selection),
        ):
            if differs:
                signal.emit()
        if state.experiment is not before.experiment:
            self.fitter.follow(self.experiment)
        # Last, so that the slide on screen is fitted before its neighbours.
        if (state.deck, state.editing_slides) != (before.deck, before.editing_slides):
            self.deck_changed.emit()

    # The experiment

    @property
    def experiment(self) -> Experiment:
        return self._state.experiment

    def change(self, **values: object) -> None:
        state = self._state.with_experiment(self.experiment.changed(**values))
        if values.keys() & self.experiment.record.resets_step:
            state = state.with_tab(step=None)
        if state.tab.step is None and self._asks_anew(state.experiment):
            state = state.with_tab(step=0)
        self.restore(state)

    def _asks_anew(self, experiment: Experiment) -> bool:
        """Whether a class is to guess at another run, which must then not open on its answer."""
        before = self.experiment
        is_other_tab = experiment.record.tab != before.record.tab
        # A model keeps its place as its settings change, since one of them may name the step.
        is_other_study = not experiment.record.is_model and experiment.recipe != before.recipe
        return experiment.view.hide_next and (is_other_tab or is_other_study)

    def set_experiment(self, experiment: Experiment) -> None:
        self.restore(self._state.with_experiment(experiment))

    def choose_tab(self, name: str) -> None:
        self.change(method=self._state.tabs[name].method)

    def open(self, experiment: Experiment, deck: Deck | None = None) -> None:
        """The lecture stays, unless `deck` takes its place."""
        self.restore(replace(self._state.opened(experiment), deck=deck or self._state.deck))

    def experiment_to_save(self) -> Experiment:
        """With the step and the zoom on screen."""
        tab, picture = self._state.tab, self.picture_of_this_data
        step = tab.step
        # With no step, the command line would take the method's answer.
        if step is None and picture and picture.trace.opening_step != picture.trace.result_step:
            step = picture.trace.opening_step
        return replace(self.experiment, step=step, zoom=tab.zoom)

    # Its picture

    @property
    def picture(self) -> Picture | None:
        """The last good one of the tab in front."""
        return self.fitter.picture_of(self._state.tab_name)

    @property
    def picture_of_this_data(self) -> Picture | None:
        """While newly opened data is being fitted, the picture is still of the old."""
        picture, origin = self.picture, self.experiment.source.origin
        return picture if picture and picture.experiment.source.origin is origin else None

    @property
    def why_unfitted(self) -> str:
        """If no model fits a painting, whose points are then shown alone."""
        return self._why_unfitted

    def _on_picture(self) -> None:
        assert self.picture
        tab, coordinates = self._state.tab, self.picture.plane.coordinates
        zoom = tab.zoom if tab.coordinates in (None, coordinates) else None
        self._state = self._state.with_tab(zoom=zoom, coordinates=coordinates)
        self._why_unfitted = ""
        self.picture_changed.emit()

    def _on_failure(self, error: Exception) -> None:
        painting = self._state.painting
        if painting and isinstance(error, InputError):
            has_two_classes = len(set(painting.submitted.y.tolist())) > 1
            self._why_unfitted = str(error) if has_two_classes else _TOO_FEW_CLASSES
            self._forget_picture()
            return
        # The last good picture stays, but not under the name of other data.
        if not self.picture_of_this_data:
            self._forget_picture()
        self.failed.emit(error)

    def _forget_picture(self) -> None:
        self.fitter.forget(self._state.tab_name)
        self.picture_changed.emit()

    # Step, zoom and selection

    @property
    def last_step(self) -> int:
        return self.picture.trace.last_step if self.picture else 0

    @property
    def step(self) -> int:
        if not self.picture:
            return 0
        wanted = self._state.tab.step
        return min(self.picture.trace.opening_step if wanted is None else wanted, self.last_step)

    def go_to(self, step: int) -> None:
        if self.picture:
            step = min(max(step, 0), self.last_step)
            # The last pass stays the last pass when a new setting changes their number.
            is_opening = step == self.picture.trace.opening_step
            self.restore(self._state.with_tab(step=None if is_opening else step))

    def zoom_to(self, limits: Limits | None) -> None:
        self.restore(self._state.with_tab(zoom=limits))

    @property
    def selected_index(self) -> int | None:
        """Where the selected row is in the arrays of the trace on screen."""
        picture, selection = self.picture, self._state.selection
        if picture and selection and selection.rows_identity == picture.experiment.rows_identity:
            return picture.trace.split.index_of(selection.row_number)
        return None

    def select(self, index: int | None) -> None:
        selection = None
        if self.picture and index is not None:
            row_number = int(self.picture.trace.split.row_numbers[index])
            selection = Selection(self.picture.experiment.rows_identity, row_number)
        self.restore(replace(self._state, selection=selection))

    # Painting, inspecting, slides and presenting

    def begin_painting(self, painting: Painting, **values: object) -> None:
        """As new data, with these new values for any settings."""
        experiment = self.experiment.with_source(painting.source).changed(**values)
        self.restore(replace(self._state, painting=painting).opened(experiment))

    def set_painting(self, painting: Painting) -> None:
        state = replace(self._state, painting=painting)
        if painting.source is not self.experiment.picked:
            state = state.with_experiment(self.experiment.changed(picked=painting.source))
        self.restore(state)

    def set_inspecting(self, on: bool) -> None:
        """The inspector and the slides share one place."""
        editing_slides = self._state.editing_slides and not on
        self.restore(replace(self._state, inspecting=on, editing_slides=editing_slides))

    def toggle_inspecting(self) -> None:
        self.set_inspecting(not self._state.inspecting)

    def set_deck(self, deck: Deck) -> None:
        self.restore(replace(self._state, deck=deck))

    def set_editing_slides(self, on: bool) -> None:
        inspecting = self._state.inspecting and not on
        self.restore(replace(self._state, editing_slides=on, inspecting=inspecting))

    def toggle_editing_slides(self) -> None:
        self.set_editing_slides(not self._state.editing_slides)

    def toggle_presenting(self) -> None:
        """It begins with the inspector, the slides and the painting tools put away."""
        state = replace(self._state, presenting=not self._state.presenting)
        if state.presenting:
            painting = state.painting and replace(state.painting, tools_out=False)
            state = replace(state, inspecting=False, editing_slides=False, painting=painting)
        self.restore(state)
