"""The figure on screen, and the mouse on it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QSinglePointEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from guiapp.data.projection import Limits
from guiapp.figures.blitter import Blitter
from guiapp.figures.frame import Frame
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.scene import Scene
from guiapp.figures.sheet import Placed, Sheet
from guiapp.figures.theme import Look, Theme
from guiapp.ui.widgets import as_typed

_DRAG = 4  # pixels that the mouse moves before a click becomes a drag


class Touch(NamedTuple):
    """The mouse on a map, in the figure's pixels."""

    frame: Frame
    x: float
    y: float
    scale: float


class Tool(Protocol):
    """Takes over the left button on the maps."""

    def press(self, touch: Touch) -> None: ...
    def drag(self, touch: Touch) -> None: ...
    def release(self) -> None: ...


class _Gesture(NamedTuple):
    placed: Placed
    x: float
    y: float
    tool: Tool | None


class Canvas(QWidget):
    """Drawing waits for Qt's next paint, so many changes in a row cost one frame."""

    step_asked = Signal(int)
    zoom_asked = Signal(object)
    picked = Signal(object)  # a position, or None

    def __init__(self, theme: Theme) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        # Low, since the window's least height does not allow for messages that wrap.
        self.setMinimumSize(400, 80)
        self.setAccessibleName("Figure")
        self.scene: Scene | None = None
        self.theme, self.text_scale = theme, 1.0
        self.zoom: Limits | None = None
        self.moment = Moment(0)
        self.selected: int | None = None
        self.tool: Tool | None = None
        self.name_of: Callable[[int], str] = str
        self._blitter: Blitter | None = None
        self._layout_key: object = None
        self._gesture: _Gesture | None = None
        self._dragging = False

    @property
    def scale(self) -> float:
        """Type grows with the window, and is never so large that the panels vanish."""
        roomy = min(self.width() / 1030, self.height() / 560)
        return min(self.text_scale * max(roomy, 0.85) ** 0.6, 1.35 * roomy)

    @property
    def blitter(self) -> Blitter | None:
        ratio = self.devicePixelRatioF()
        size = round(self.width() * ratio), round(self.height() * ratio)
        look = Look(self.theme, self.scale * ratio)
        if (key := (self.scene, size, look, self.zoom)) != self._layout_key:
            self._layout_key, self._blitter = key, None
            if self.scene:
                self._blitter = Blitter(Sheet(self.scene, size, look, self.zoom))
        return self._blitter

    def show_moment(self, moment: Moment) -> None:
        self.moment, ratio = moment, self.devicePixelRatioF()
        if not (self._blitter and self._blitter.sheet.scene is self.scene):
            self.update()
            return
        for left, bottom, width, height in self._blitter.stale(moment, self.selected):
            top = self.height() - (bottom + height) / ratio
            area = QRectF(left / ratio, top, width / ratio, height / ratio)
            self.update(area.toAlignedRect().adjusted(-1, -1, 1, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            # At a ratio such as 1.5, the image can end half a pixel short of the edge.
            if not (blitter := self.blitter) or self.devicePixelRatioF() % 1:
                painter.fillRect(event.rect(), self.palette().base())
            if not blitter:
                return
            pixels = blitter.render(self.moment, self.selected)
            image = QImage(
                pixels.data, *blitter.sheet.size, QImage.Format.Format_RGBA8888_Premultiplied
            )
            image.setDevicePixelRatio(self.devicePixelRatioF())
            painter.drawImage(QPointF(), image)

    def _pixel(self, event: QSinglePointEvent) -> tuple[float, float]:
        ratio, place = self.devicePixelRatioF(), event.position()
        return place.x() * ratio, (self.height() - place.y()) * ratio

    def _under(self, event: QSinglePointEvent) -> Placed | None:
        return self.blitter.sheet.at(*self._pixel(event)) if self.blitter else None

    def _touch(self, placed: Placed, event: QSinglePointEvent) -> Touch:
        return Touch(placed.frame, *self._pixel(event), self.scale * self.devicePixelRatioF())

    def _row_under(self, event: QSinglePointEvent) -> int | None:
        placed = self._under(event)
        if not (placed and isinstance(placed.panel, Map)):
            return None
        return placed.panel.cloud.pick(*self._touch(placed, event))

    def _step_under(self, placed: Placed, event: QMouseEvent) -> int | None:
        return placed.panel.step_at(placed.frame, *self._pixel(event), self.moment.step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture or not (placed := self._under(event)):
            return
        paints = isinstance(placed.panel, Map) and event.button() == Qt.MouseButton.LeftButton
        tool = self.tool if paints else None
        self._gesture, self._dragging = _Gesture(placed, *self._pixel(event), tool), False
        if tool:
            tool.press(self._touch(placed, event))
        elif (step := self._step_under(placed, event)) is not None:
            self.step_asked.emit(step)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (gesture := self._gesture):
            self._hover(event)
            return
        placed, (x, y) = gesture.placed, self._pixel(event)
        self._dragging |= abs(x - gesture.x) + abs(y - gesture.y) > _DRAG
        if gesture.tool:
            gesture.tool.drag(self._touch(placed, event))
        elif self._dragging and isinstance(placed.panel, Map):
            self.zoom_asked.emit(placed.frame.panned(x - gesture.x, y - gesture.y))
        elif placed.panel.scrubs and (step := self._step_under(placed, event)) is not None:
            self.step_asked.emit(step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture and gesture.tool:
            gesture.tool.release()
        elif gesture and not self._dragging and isinstance(gesture.placed.panel, Map):
            self.picked.emit(self._row_under(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        placed = self._under(event)
        if placed and isinstance(placed.panel, Map) and not self.tool:
            self.zoom_asked.emit(None)
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        placed = self._under(event)
        if placed and isinstance(placed.panel, Map) and not self._gesture:
            factor = 0.8 ** (event.angleDelta().y() / 120)
            limits = placed.frame.zoomed(*self._pixel(event), factor)
            if placed.panel.can_show(limits):
                self.zoom_asked.emit(limits)

    def _hover(self, event: QMouseEvent) -> None:
        placed, cursor = self._under(event), Qt.CursorShape.ArrowCursor
        row = None if self.tool else self._row_under(event)
        if row is None:
            QToolTip.hideText()
        else:
            QToolTip.showText(event.globalPosition().toPoint(), as_typed(self.name_of(row)), self)
        if row is not None or (placed and self._step_under(placed, event) is not None):
            cursor = Qt.CursorShape.PointingHandCursor
        elif placed and self.tool and isinstance(placed.panel, Map):
            cursor = Qt.CursorShape.CrossCursor
        self.setCursor(cursor)

    def leaveEvent(self, event: QEvent) -> None:
        QToolTip.hideText()
