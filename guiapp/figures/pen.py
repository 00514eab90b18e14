"""Drawing on any matplotlib renderer: Agg for the screen and for images, SVG or PDF for files."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import ArrayLike, NDArray

from guiapp.data.dataset import Floats
from guiapp.figures import lettering
from guiapp.figures.frame import Box, Frame
from guiapp.figures.lettering import Font
from guiapp.figures.theme import SMALL, Colour, Look, Mark, Stroke

_SAME = IdentityTransform()
_FAR = 1e6  # pixels; renderers overflow on coordinates far beyond this


def font_of(look: Look, size: int = SMALL, bold: bool = False) -> Font:
    return Font(max(4, round(size * look.scale)), bold)


class Pen:
    """Draws in a frame's data units, clipped to its box. Sizes are pixels at scale 1."""

    def __init__(self, renderer: RendererBase, look: Look, frame: Frame) -> None:
        self.renderer, self.look, self.frame = renderer, look, frame
        self.theme, self.scale, self.box = look.theme, look.scale, frame.box
        self.small = font_of(look)
        self._is_agg = isinstance(renderer, RendererAgg)

    def within(self, box: Box) -> "Pen":
        """A pen that draws in pixels."""
        return Pen(self.renderer, self.look, Frame.bare(box))

    def _context(
        self, stroke: Stroke | None = None, snap: bool | None = None
    ) -> GraphicsContextBase:
        if self._is_agg:
            return _agg_context(self.box, self.scale, stroke, snap)
        return _set_up(self.renderer.new_gc(), self.box, self.scale, stroke, snap)

    def _draw(self, path: Path, face: Colour | None, stroke: Stroke | None) -> None:
        context = self._context(stroke)
        self.renderer.draw_path(context, path, _SAME, face)
        context.restore()

    def clear(self, colour: Colour) -> None:
        """Fills the whole page."""
        if isinstance(self.renderer, RendererAgg):
            np.asarray(self.renderer.buffer_rgba()).view(np.uint32).fill(packed(colour))
        else:
            self.rectangle(self.box.edges, colour)

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        points = self.frame.pixels(x, y)
        return np.maximum(np.minimum(points, _FAR), -_FAR)

    def line(self, x: ArrayLike, y: ArrayLike, stroke: Stroke) -> None:
        """NaN leaves a gap."""
        self._draw(Path(self.pixels(x, y)), None, stroke)

    def segments(self, ends: Sequence[tuple[float, float]], stroke: Stroke) -> None:
        """Between each pair of pixels, at the cost of one."""
        if ends:
            self._draw(Path(ends, [Path.MOVETO, Path.LINETO] * (len(ends) // 2)), None, stroke)

    def upright(self, x: float, stroke: Stroke) -> None:
        column = self.frame.pixel(x, self.frame.y.low)[0]
        self.segments([(column, self.box.bottom), (column, self.box.top)], stroke)

    def level(self, y: float, stroke: Stroke) -> None:
        row = self.frame.pixel(self.frame.x.low, y)[1]
        self.segments([(self.box.left, row), (self.box.right, row)], stroke)

    def shape(
        self, x: ArrayLike, y: ArrayLike, face: Colour | None, stroke: Stroke | None = None
    ) -> None:
        points = self.pixels(x, y)
        self._draw(Path(np.concatenate([points, points[:1]]), closed=True), face, stroke)

    def outline(self, points: Floats, codes: ArrayLike, face: Colour) -> None:
        """Fills a shape with holes, given as matplotlib's path codes."""
        self._draw(Path(self.pixels(*points.T), codes), face, None)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, face: Colour) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        self.shape(np.append(x, x[::-1]), np.append(low, high[::-1]), face)

    def rectangle(
        self,
        edges: Sequence[float],
        face: Colour | None,
        stroke: Stroke | None = None,
    ) -> None:
        left, right, bottom, top = edges
        self.shape([left, right, right, left], [bottom, bottom, top, top], face, stroke)

    def marks(self, x: ArrayLike, y: ArrayLike, mark: Mark) -> None:
        self.stamp(self.pixels(x, y), mark)

    def mark(self, x: float, y: float, mark: Mark) -> None:
        pixel = self.frame.pixel(x, y)
        if abs(pixel[0]) < _FAR and abs(pixel[1]) < _FAR:
            self.stamp(np.array([pixel]), mark)

    def stamp(self, pixels: Floats, mark: Mark) -> None:
        """`marks`, at (points, 2) that are already in pixels."""
        if not len(pixels):
            return
        context = self._context(Stroke(mark.edge, mark.width) if mark.edge else None, snap=False)
        shape, size = _unit_shape(mark.shape), _scaling(mark.size * self.scale)
        self.renderer.draw_markers(context, shape, size, Path(pixels), _SAME, mark.face)
        context.restore()

    def cells(self, colours: NDArray[np.uint32], size: int) -> None:
        """Covers the box with squares of `size` pixels, given bottom row first as packed RGBA."""
        colours = colours.repeat(size, axis=1)[:, : self.box.width]
        colours = colours.repeat(size, axis=0)[: self.box.height]
        self._image(self.box.left, self.box.bottom, colours[..., None].view(np.uint8))

    def _image(self, left: int, bottom: int, image: NDArray[np.uint8]) -> None:
        context = self._context()
        # Agg takes the bottom row first, and the vector renderers the top row.
        self.renderer.draw_image(context, left, bottom, image if self._is_agg else image[::-1])
        context.restore()

    def text(
        self,
        x: float,
        y: float,
        text: str,
        font: Font | None = None,
        colour: Colour | None = None,
        align: float = 0,
        room: float | None = None,
        upright: bool = False,
    ) -> int:
        """One line, centred on the pixel row `y`. `align` is 0 for left and 1 for right.

        It is shortened to fit any `room`, and its length is returned.
        """
        font, colour = font or self.small, colour or self.theme.ink
        if room is not None:
            text = lettering.elide(text, font, int(room))
        length = lettering.width_of(text, font)
        if upright:
            x, y = round(x + font.line / 2), round(y - align * length)
        else:
            x, y = round(x - align * length), round(y - font.line / 2)
        if text and not self._is_agg:
            self._vector_text(x, y, text, font, colour, upright)
        elif text and upright:
            image = np.rot90(lettering.image_of(text, font, colour), -1)
            self._image(x - font.line, y - font.overhang, np.ascontiguousarray(image))
        elif text:
            self._image(x - font.overhang, y, lettering.image_of(text, font, colour))
        return length

    def _vector_text(
        self, x: float, y: float, text: str, font: Font, colour: Colour, upright: bool
    ) -> None:
        x, y = (x - font.descent, y) if upright else (x, y + font.descent)
        if self.renderer.flipy():
            y = self.renderer.get_canvas_width_height()[1] - y
        context = self._context(Stroke(colour))
        self.renderer.draw_text(context, x, y, *lettering.drawable(text, font), 90 * upright)
        context.restore()


def packed(colours: ArrayLike) -> NDArray[np.uint32]:
    """RGBA from 0 to 1, as one number for each colour."""
    numbers: NDArray[np.uint32] = (
        np.rint(np.asarray(colours) * 255).astype(np.uint8).view(np.uint32)[..., 0]
    )
    return numbers


@cache
def _unit_shape(name: str) -> Path:
    """The marker, with the area of a circle of diameter 1."""
    marker = MarkerStyle(name)
    path = marker.get_path().transformed(marker.get_transform())
    if not marker.is_filled():
        return path
    x, y = np.transpose(path.transformed(Affine2D().scale(100)).to_polygons()[0]) / 100
    area = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2
    return path.transformed(Affine2D().scale(np.sqrt(np.pi / 4 / area)))


def _set_up(
    context: GraphicsContextBase, box: Box, scale: float, stroke: Stroke | None, snap: bool | None
) -> GraphicsContextBase:
    context.set_clip_rectangle(Bbox.from_bounds(*box))
    context.set_snap(snap)
    context.set_linewidth(stroke.width * scale if stroke else 0)
    if stroke:
        context.set_foreground(stroke.colour, isRGBA=True)
        if stroke.dashes:
            context.set_dashes(0, [length * scale for length in stroke.dashes])
    return context


@lru_cache(maxsize=1024)
def _agg_context(
    box: Box, scale: float, stroke: Stroke | None, snap: bool | None
) -> GraphicsContextBase:
    """Agg only reads a context, so one can serve every frame."""
    return _set_up(GraphicsContextBase(), box, scale, stroke, snap)


@lru_cache(maxsize=1024)
def _scaling(size: float) -> Affine2D:
    return Affine2D().scale(size)
