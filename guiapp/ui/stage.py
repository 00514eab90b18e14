"""The figure, its caption and its playback, kept in step with the session."""

from dataclasses import replace

from PySide6.QtCore import QObject

from guiapp.data.projection import Limits
from guiapp.data.sketch import Sketch
from guiapp.experiment.rows import row_name
from guiapp.export.job import Job
from guiapp.export.scenes import make_scene
from guiapp.figures.scene import Scene
from guiapp.figures.sketch import sketch_scene
from guiapp.figures.theme import Theme
from guiapp.ui.appearance import Appearance
from guiapp.ui.canvas import Canvas
from guiapp.ui.caption import Caption
from guiapp.ui.painting import Painter
from guiapp.ui.player import Player
from guiapp.ui.session import Session


class Stage(QObject):
    """No other part talks to the canvas."""

    def __init__(
        self, parent: QObject, session: Session, painter: Painter, appearance: Appearance
    ) -> None:
        super().__init__(parent)
        self._session, self._painter, self._appearance = session, painter, appearance
        self._scene: Scene | None = None
        self._tools_were_out = False
        self._method_shown = ""
        self.player, self.caption = Player(self, session), Caption()
        self.canvas = Canvas()
        self.canvas.name_of = self._name_of
        self.canvas.step_asked.connect(self.player.go)
        self.canvas.zoom_asked.connect(session.zoom_to)
        self.canvas.title_clicked.connect(self.toggle_enlarged)
        self.canvas.view_asked.connect(lambda values: session.change(**values))
        self.canvas.picked.connect(self._on_pick)
        session.picture_changed.connect(self._show_scene)
        session.painting_changed.connect(self._on_painting)
        session.zoom_changed.connect(self._show_zoom)
        session.selection_changed.connect(self._show_selection)
        appearance.changed.connect(self._show_scene)
        self.player.moved.connect(self._show_moment)

    # All that the canvas is told

    def _show_scene(self) -> None:
        self._scene = self._make_scene()
        self.canvas.show_scene(self._scene, self.theme, self._appearance.figure_scale)
        self.canvas.tool = self._painter if self._painter.tools_out else None
        self._show_zoom()
        self._show_selection()
        self.player.load(self._scene)
        self._show_moment()
        if (picture := self._session.picture) and picture.experiment.method != self._method_shown:
            self._method_shown = picture.experiment.method
            self.caption.shrink()

    def _show_zoom(self) -> None:
        self.canvas.show_zoom(self._limits)

    def _show_selection(self) -> None:
        self.canvas.show_selection(self._session.selected_index)

    def _show_moment(self) -> None:
        self.canvas.show_moment(self.player.moment)
        text = self._scene.caption(self.player.step) if self._scene else ""
        self.caption.show_text(text, self._appearance.figure_scale)

    def take_focus(self) -> None:
        self.canvas.setFocus()

    @property
    def has_focus(self) -> bool:
        return bool(self.canvas.hasFocus())

    # Enlarging a panel

    @property
    def enlarged(self) -> str | None:
        return self._scene.enlarged if self._scene else None

    @property
    def panel_titles(self) -> dict[str, str]:
        """Of those that can be enlarged, by name."""
        if not (self._scene and self._scene.can_enlarge):
            return {}
        return {name: each.title(self.player.step) for name, each in self._scene.panels.items()}

    def toggle_enlarged(self, name: str) -> None:
        self._session.change(enlarged=None if name == self.enlarged else name)

    def enlarge_next(self) -> None:
        """Each panel in turn, and then all of them again."""
        names = [None, *self.panel_titles, None]
        self._session.change(enlarged=names[names.index(self.enlarged) + 1])

    # What it shows

    @property
    def scene(self) -> Scene | None:
        return self._scene

    @property
    def theme(self) -> Theme:
        picture, theme = self._session.picture, self._appearance.theme
        if not picture:
            return theme
        return theme.placing(picture.experiment.source.colour_places(picture.trace.split.dataset))

    @property
    def _sketch_in_hand(self) -> Sketch | None:
        painting = self._session.state.painting
        return painting.sketch if painting and painting.tools_out else None

    @property
    def _limits(self) -> Limits | None:
        """While painting, the maps hold still."""
        sketch = self._sketch_in_hand
        return self._session.state.tab.zoom or (sketch.extent if sketch else None)

    def _make_scene(self) -> Scene | None:
        state, picture, reason = (
            self._session.state,
            self._session.picture,
            self._session.why_unfitted,
        )
        if state.painting and reason:
            method = state.experiment.record
            places = method.part("figure").MAP_PLACES if method.can_paint else []
            if places and state.experiment.view.enlarged:
                places = [(0, 1, 0, 1)]
            return sketch_scene(state.painting.sketch, places, reason, self.theme)
        if not picture:
            return None
        plane = picture.plane
        if (sketch := self._sketch_in_hand) and picture.experiment.source.painted:
            plane = replace(plane, extent=sketch.extent, aspect=sketch.aspect)
        return make_scene(picture.experiment, picture.trace, plane, self.theme, picture.pinned)

    def _on_painting(self) -> None:
        """A new point alone draws nothing: the picture of its fit is on the way."""
        if self._painter.tools_out != self._tools_were_out:
            self._tools_were_out = self._painter.tools_out
            self._show_scene()

    def _on_pick(self, index: int | None) -> None:
        self._session.select(index)
        if index is not None and not self._session.state.presenting:
            self._session.set_inspecting(True)

    def _name_of(self, index: int) -> str:
        picture = self._session.picture
        return row_name(picture.experiment.source, picture.trace.split, index) if picture else ""

    def job(self) -> Job | None:
        """An export of what is on screen."""
        picture = self._session.picture
        if not picture:
            return None
        experiment = replace(picture.experiment, zoom=self._limits)
        pinned_trace = picture.pinned.trace if picture.pinned else None
        step, lecture = self._session.step, self._session.state.deck.lecture
        return Job(experiment, picture.trace, step, pinned_trace=pinned_trace, lecture=lecture)
