"""The figure, its caption and its playback, kept in step with the session."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from guiapp.data.projection import Limits
from guiapp.data.sketch import Sketch
from guiapp.experiment.rows import row_name
from guiapp.export.job import Job
from guiapp.figures.scene import Scene
from guiapp.figures.scenes import make_scene
from guiapp.figures.scenes.sketch import sketch_scene
from guiapp.figures.theme import TITLE, Theme
from guiapp.ui.appearance import Appearance
from guiapp.ui.canvas import Canvas
from guiapp.ui.player import Player
from guiapp.ui.session import Session
from guiapp.ui.widgets import plain_label


class Stage(QObject):
    selection_changed = Signal()

    def __init__(self, parent: QObject, session: Session, appearance: Appearance) -> None:
        super().__init__(parent)
        self._session, self._appearance = session, appearance
        self.player, self.canvas = Player(self), Canvas(appearance.theme)
        self._selection: tuple[object, int] | None = None  # which data, and which row number in it
        self.sketch: Sketch | None = None  # while painting
        self._unfitted = ""  # why the sketch is shown with no model
        self._tab = session.tab

        self.caption = plain_label(wrap=True)
        self.caption.setAccessibleName("Caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setContentsMargins(12, 2, 12, 4)
        self.caption.setBackgroundRole(QPalette.ColorRole.Base)
        self.caption.setAutoFillBackground(True)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.installEventFilter(self)

        self.canvas.name_of = self._name_of
        self.canvas.step_asked.connect(self.player.go)
        self.canvas.zoom_asked.connect(self.zoom_to)
        self.canvas.picked.connect(self.select_position)
        self.player.moved.connect(self._show_moment)
        self.player.stepped.connect(self._remember_step)
        session.picture_changed.connect(lambda: self.show_unfitted(""))
        appearance.changed.connect(self._load)

    def show_unfitted(self, reason: str) -> None:
        """With a reason, shows the sketch's points alone."""
        if reason:
            self._session.forget_picture()
        self._unfitted = reason
        self._load()

    def _theme(self) -> Theme:
        shown, theme = self._session.shown, self._appearance.theme
        if not shown:
            return theme
        return theme.placing(shown.experiment.source.colour_places(shown.trace.split.dataset))

    def _scene(self, theme: Theme) -> Scene | None:
        shown, sketch = self._session.shown, self.sketch
        if sketch and self._unfitted:
            return sketch_scene(
                sketch, self._session.experiment.settings.tab, self._unfitted, theme
            )
        if not shown:
            return None
        plane = shown.plane
        if sketch and shown.experiment.source.painted:
            plane = replace(plane, extent=sketch.extent, aspect=sketch.aspect)
        return make_scene(shown.trace, plane, shown.experiment.view, theme)

    def _load(self) -> None:
        shown, tab, canvas = self._session.shown, self._session.tab, self.canvas
        if tab is not self._tab:
            self._tab = tab
            self.player.stop()
        canvas.theme = self._theme()
        canvas.scene = self._scene(canvas.theme)
        canvas.text_scale = self._appearance.figure_scale
        self.zoom_to(tab.zoom)
        self._mark_selection()
        opening = shown.trace.opening_step if shown else 0
        step = opening if tab.step is None else tab.step
        self.player.load(canvas.scene, step, more_coming=bool(shown and not shown.complete))
        self._show_moment()
        self._fit_caption()

    def _show_moment(self) -> None:
        scene = self.canvas.scene
        self.canvas.show_moment(self.player.moment)
        text = scene.caption(self.player.step) if scene else ""
        if text != self.caption.text():
            self.caption.setText(text)
            self._fit_caption()

    def _fit_caption(self) -> None:
        """It has two lines, and grows if it must but does not shrink, so the figure holds still."""
        caption = self.caption
        font = caption.font()
        size = round(TITLE * self._appearance.figure_scale * max(caption.width() / 1030, 1) ** 0.6)
        if font.pixelSize() != size:
            font.setPixelSize(size)
            caption.setFont(font)
            caption.setFixedHeight(2 * caption.fontMetrics().lineSpacing() + 8)
        if (
            caption.isVisible()
            and (needed := caption.heightForWidth(caption.width())) > caption.height()
        ):
            caption.setFixedHeight(min(needed, 5 * caption.fontMetrics().lineSpacing() + 8))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and event.size().width() != event.oldSize().width():
            self.caption.setFixedHeight(2 * self.caption.fontMetrics().lineSpacing() + 8)
            self._fit_caption()
        return False

    def _remember_step(self) -> None:
        shown, step = self._session.shown, self.player.step
        if shown:
            # The last pass stays the last pass when a new setting changes their number.
            self._session.tab.step = None if step == shown.trace.opening_step else step

    def zoom_to(self, limits: Limits | None) -> None:
        self._session.tab.zoom = limits
        self.canvas.zoom = limits or (self.sketch.extent if self.sketch else None)
        self.canvas.update()

    @property
    def position(self) -> int | None:
        """The selected row's, in the trace on screen."""
        shown = self._session.shown
        if not (shown and self._selection and self._selection[0] == shown.experiment.rows_identity):
            return None
        return shown.trace.split.position_of(self._selection[1])

    def select_position(self, position: int | None) -> None:
        shown = self._session.shown
        self._selection = None
        if shown and position is not None:
            row = int(shown.trace.split.row_numbers[position])
            self._selection = shown.experiment.rows_identity, row
        self._mark_selection()
        self.selection_changed.emit()

    def _mark_selection(self) -> None:
        self.canvas.selected = self.position
        self.canvas.update()

    def _name_of(self, position: int) -> str:
        shown = self._session.shown
        return row_name(shown.experiment.source, shown.trace.split, position) if shown else ""

    def job(self) -> Job | None:
        """An export of what is on screen."""
        shown = self._session.shown
        if not shown:
            return None
        return Job(replace(shown.experiment, zoom=self.canvas.zoom), shown.trace, self.player.step)
