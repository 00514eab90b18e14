"""The figure on screen, and the mouse on it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, cast

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, Transform
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from guiapp.data.projection import Limits
from guiapp.figures.blitter import Blitter
from guiapp.figures.maps import Map
from guiapp.figures.panel import Branch, Moment, Panel, Spot
from guiapp.figures.renderer import WordRenderer
from guiapp.figures.scene import ENLARGED_TYPE, Scene
from guiapp.figures.sheet import LEAST_SCALE, Page, Sheet
from guiapp.figures.theme import LIGHT, Theme
from guiapp.ui.appearance import qt_colour
from guiapp.ui.widgets import as_typed

_DRAG = 4  # pixels that the mouse moves before a click becomes a drag
_LARGE_TYPE = 1.3  # a text scale; presenting alone stays under it


class Touch(NamedTuple):
    """The mouse on a panel, in the figure's pixels."""

    x: float
    y: float
    box: Bbox  # of the Axes
    to_pixels: Transform
    scale: float  # pixels to a point

    def data(self, pixels: np.ndarray | None = None) -> np.ndarray:
        """Where these pixels are in the data, or else the mouse."""
        return self.to_pixels.inverted().transform((self.x, self.y) if pixels is None else pixels)

    def limits(self, corners: np.ndarray) -> Limits:
        """Those of the data between a bottom left and a top right pixel."""
        return Limits(*self.data(corners).T.ravel().tolist())


class Tool(Protocol):
    """Takes over the left button on the maps."""

    def press(self, touch: Touch) -> None: ...
    def drag(self, touch: Touch) -> None: ...
    def release(self) -> None: ...


class _Gesture(NamedTuple):
    panel: Panel
    start: Touch
    tool: Tool | None


class Canvas(FigureCanvasQTAgg):
    """Drawing waits for Qt's next paint, so many changes in a row cost one frame."""

    step_asked = Signal(int)
    zoom_asked = Signal(object)
    title_clicked = Signal(str)  # the panel's name
    view_asked = Signal(object)  # new values of view settings
    picked = Signal(object)  # a row's index, or None

    def __init__(self) -> None:
        super().__init__(Figure())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Low, since the window's least height does not allow for messages that wrap.
        self.setMinimumSize(self.sizeHint())
        self.setAccessibleName("Figure")
        self.scene: Scene | None = None
        self.theme, self._text_scale = LIGHT, 1.0
        self.zoom: Limits | None = None
        self.moment = Moment(0)
        self.tool: Tool | None = None
        self.name_of: Callable[[int], str] = str
        self._blitter = Blitter(Sheet(self.figure))
        self._arranged: object = None
        self._gesture: _Gesture | None = None
        self._dragging = False

    def show_scene(self, scene: Scene | None, theme: Theme, text_scale: float) -> None:
        self.scene, self.theme, self._text_scale = scene, theme, text_scale
        self.update()

    def show_zoom(self, limits: Limits | None) -> None:
        self.zoom = limits
        self.update()

    def show_moment(self, moment: Moment) -> None:
        self.moment = moment._replace(selected=self.moment.selected)
        self.update()

    def show_selection(self, index: int | None) -> None:
        self.moment = self.moment._replace(selected=index)
        self.update()

    @property
    def scale(self) -> float:
        """Type grows with the window, and is never so large that the panels vanish."""
        roomy = min(self.width() / 1030, self.height() / 560)
        scale, most = self._text_scale * max(roomy, 0.85) ** 0.6, 1.35 * roomy
        if self._text_scale >= _LARGE_TYPE:
            most = 1.8 * roomy  # the lower row of panels makes way
        if self.scene and self.scene.enlarged:
            scale, most = ENLARGED_TYPE**0.5 * scale, 1.9 * roomy
        return float(min(scale, max(most, LEAST_SCALE)))

    @property
    def sheet(self) -> Sheet | None:
        """The scene, laid out for the canvas as it is now."""
        if not self.scene:
            return None
        ratio = self.devicePixelRatioF()
        width, height = round(self.width() * ratio), round(self.height() * ratio)
        is_large = self._text_scale >= _LARGE_TYPE
        page = Page(width, height, self.scale * ratio, is_clickable=True, has_large_type=is_large)
        if (self.scene, page, self.zoom) != self._arranged:
            self._arranged = self.scene, page, self.zoom
            self._blitter.sheet.arrange(self.scene, page, self.zoom)
        return self._blitter.sheet

    # In place of matplotlib's drawing of the whole figure, and of its own events

    def get_renderer(self) -> WordRenderer:
        return self._blitter.renderer

    def draw(self) -> None:
        self.update()

    def draw_idle(self) -> None:
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(400, 80)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            # At a ratio such as 1.5, the image can end half a pixel short of the edge.
            if not (sheet := self.sheet) or self.devicePixelRatioF() % 1:
                painter.fillRect(event.rect(), qt_colour(self.theme.paper))
            if sheet:
                pixels, page = self._blitter.render(self.moment), sheet.page
                image = QImage(pixels.data, page.width, page.height, QImage.Format.Format_RGBX8888)
                image.setDevicePixelRatio(self.devicePixelRatioF())
                painter.drawImage(QPointF(), image)

    def _pass_on(self, event: QEvent) -> None:
        event.ignore()

    keyPressEvent = keyReleaseEvent = enterEvent = resizeEvent = _pass_on

    # The mouse

    def _pixel(self, event: QSinglePointEvent) -> tuple[float, float]:
        ratio, place = self.devicePixelRatioF(), event.position()
        return place.x() * ratio, (self.height() - place.y()) * ratio

    def _under(self, event: QSinglePointEvent) -> Panel | None:
        return sheet.at(*self._pixel(event)) if (sheet := self.sheet) else None

    def _title_under(self, event: QSinglePointEvent) -> Panel | None:
        return sheet.titled_at(*self._pixel(event)) if (sheet := self.sheet) else None

    def _touch(self, panel: Panel, event: QSinglePointEvent) -> Touch:
        to_pixels = cast("Transform", panel.ax.transData.frozen())
        return Touch(*self._pixel(event), panel.ax.bbox.frozen(), to_pixels, self.figure.dpi / 72)

    def _row_under(self, event: QSinglePointEvent) -> int | None:
        panel = self._under(event)
        return panel.row_at(*self._pixel(event)) if isinstance(panel, Map) else None

    def _spot_under(self, event: QSinglePointEvent) -> Spot | None:
        if not (sheet := self.sheet) or not (panel := self._under(event)):
            return None
        sheet.update(self.moment)  # the paint that it waits for may not have come
        return panel.spot_at(*self._touch(panel, event).data().tolist())

    def _point_at(self, branch: Branch | None) -> None:
        if branch != self.moment.pointed:
            self.moment = self.moment._replace(pointed=branch)
            self.update()

    def _step_at(self, panel: Panel, touch: Touch) -> int | None:
        x, y = touch.data().tolist()
        return panel.step_at(x, y, self.moment.step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._gesture and (titled := self._title_under(event)):
            self.title_clicked.emit(titled.name)
            return
        if self._gesture or not (panel := self._under(event)):
            return
        if spot := self._spot_under(event):
            # After the first click of two, another node is under the mouse.
            if spot.click and event.type() != QEvent.Type.MouseButtonDblClick:
                self.view_asked.emit(spot.click)
            return
        paints = isinstance(panel, Map) and event.button() == Qt.MouseButton.LeftButton
        tool, touch = self.tool if paints else None, self._touch(panel, event)
        self._gesture, self._dragging = _Gesture(panel, touch, tool), False
        if tool:
            tool.press(touch)
        elif (step := self._step_at(panel, touch)) is not None:
            self.step_asked.emit(step)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._gesture:
            self._hover(event)
            return
        (panel, start, tool), (x, y) = self._gesture, self._pixel(event)
        touch, moved = start._replace(x=x, y=y), np.array([x - start.x, y - start.y])
        self._dragging |= bool(abs(moved).sum() > _DRAG)
        if tool:
            tool.drag(touch)
        elif self._dragging and isinstance(panel, Map):
            self.zoom_asked.emit(start.limits(start.box.get_points() - moved))
        elif panel.scrubs and (step := self._step_at(panel, touch)) is not None:
            self.step_asked.emit(step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture and gesture.tool:
            gesture.tool.release()
        elif gesture and not self._dragging and isinstance(gesture.panel, Map):
            self.picked.emit(self._row_under(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if isinstance(self._under(event), Map) and not self.tool:
            self.zoom_asked.emit(None)
        elif not self._title_under(event):  # its first click has enlarged the panel
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        panel = self._under(event)
        if isinstance(panel, Map) and not self._gesture:
            touch, factor = self._touch(panel, event), 0.8 ** (event.angleDelta().y() / 120)
            fixed = np.array([touch.x, touch.y])
            limits = touch.limits(fixed + (touch.box.get_points() - fixed) * factor)
            if panel.can_show(limits):
                self.zoom_asked.emit(limits)

    def _hover(self, event: QMouseEvent) -> None:
        spot = self._spot_under(event)
        self._point_at(spot.branch if spot else None)
        if spot:
            QToolTip.showText(event.globalPosition().toPoint(), as_typed(spot.tip), self)
            shapes = Qt.CursorShape
            self.setCursor(shapes.PointingHandCursor if spot.click else shapes.ArrowCursor)
            return
        if self.scene and self._title_under(event):
            tip = "Back to all panels (Esc)" if self.scene.enlarged else "Enlarge this panel"
            QToolTip.showText(event.globalPosition().toPoint(), tip, self)
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            return
        panel, cursor = self._under(event), Qt.CursorShape.ArrowCursor
        row = None if self.tool else self._row_under(event)
        if row is None:
            QToolTip.hideText()
        else:
            QToolTip.showText(event.globalPosition().toPoint(), as_typed(self.name_of(row)), self)
        step = panel and self._step_at(panel, self._touch(panel, event))
        if row is not None or step is not None:
            cursor = Qt.CursorShape.PointingHandCursor
        elif self.tool and isinstance(panel, Map):
            cursor = Qt.CursorShape.CrossCursor
        self.setCursor(cursor)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)
        QToolTip.hideText()
