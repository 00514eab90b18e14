"""Two artists for what `scatter` and `imshow` draw too slowly for a frame."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import ArrayLike, NDArray

from guiapp.data.dataset import Floats, Ints
from guiapp.figures.theme import Mark

Group = tuple[Floats, Mark]  # (points, 2) that share a marker


def grouped(points: Floats, kinds: Ints, mark_of: Callable[[int], Mark]) -> list[Group]:
    """Each of the (points, 2) with the marker of its kind, the higher kinds on top."""
    if not len(kinds):
        return []
    order = np.argsort(kinds.astype(np.uint16), kind="stable")  # short integers sort in one pass
    points, kinds = points.take(order, axis=0), kinds[order]
    starts = [0, *(np.flatnonzero(kinds[1:] != kinds[:-1]) + 1).tolist(), len(kinds)]
    return [(points[start:end], mark_of(int(kinds[start]))) for start, end in pairwise(starts)]


class Points(Artist):
    """Markers of many sizes and kinds, with one renderer call for each group."""

    zorder: float = 2

    def __init__(
        self, ax: Axes, groups: Sequence[Group] = (), animated: bool = False, zorder: float = zorder
    ) -> None:
        super().__init__()
        self.groups, self.zorder = groups, zorder
        self.set_animated(animated)
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        if not (self.groups and self.get_visible()):
            return
        context, transform = renderer.new_gc(), self.get_transform()
        is_linear, affine = transform.is_affine, Affine2D(transform.get_affine().get_matrix())
        context.set_clip_rectangle(self.get_clip_box())
        context.set_snap(False)
        point = float(np.asarray(renderer.points_to_pixels(1.0)))
        for points, mark in self.groups:
            context.set_linewidth(mark.width if mark.edge else 0)
            context.set_foreground(mark.edge or mark.face or (0, 0, 0, 0), isRGBA=True)
            shape, sizing = _marker(mark.shape, mark.markersize * point)
            path = Path(points if is_linear else transform.transform_non_affine(points))
            renderer.draw_markers(context, shape, sizing, path, affine, mark.face)
        context.restore()


@lru_cache(maxsize=1024)
def _marker(shape: str, pixels: float) -> tuple[Path, Transform]:
    style = MarkerStyle(shape)
    return style.get_path(), Affine2D(style.get_transform().get_matrix()).scale(pixels)


class Cells(Artist):
    """A grid of coloured rectangles, handed to the renderer as an image of its final size."""

    zorder = 1

    def __init__(self, ax: Axes, animated: bool = False) -> None:
        super().__init__()
        self._ax = ax
        self.set_animated(animated)
        self.set_visible(False)
        ax.add_artist(self)

    def set_data(self, x: Floats, y: Floats, colours: NDArray[np.uint32]) -> None:
        """`packed` colours, (len(y) - 1, len(x) - 1), between these rising edges."""
        self._edges, self._colours = (x, y), colours
        self._made_for: object = None
        self.set_visible(True)

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        detail, ax = renderer.get_image_magnification(), self._ax
        limits, pixels = ax.viewLim.get_points(), ax.bbox.get_points() * detail
        scales = ax.xaxis.get_transform(), ax.yaxis.get_transform()
        if (view := (limits.tobytes(), pixels.tobytes(), scales)) != self._made_for:
            (left, columns), (bottom, rows) = map(
                _cell_of_each_pixel, self._edges, limits.T, pixels.T, scales
            )
            self._image = self._colours.take(columns, axis=1).take(rows, axis=0)
            self._made_for, self._corner = view, (left / detail, bottom / detail)
        if self._image.size:
            context = renderer.new_gc()
            renderer.draw_image(context, *self._corner, self._image[..., None].view(np.uint8))
            context.restore()


def _cell_of_each_pixel(
    edges: Floats, limits: Floats, pixels: Floats, scale: Transform
) -> tuple[int, Ints]:
    """Along one axis: the first pixel that is covered, and the cell at the middle of each."""
    if not scale.is_affine:
        edges, limits = scale.transform(edges), scale.transform(limits)
    (low, high), (start, end) = limits.tolist(), pixels.tolist()
    middles = np.arange(round(start), round(end)) + 0.5
    cells = np.searchsorted(edges, low + (middles - start) * ((high - low) / (end - start))) - 1
    covered = (cells >= 0) & (cells < len(edges) - 1)
    return round(start) + int(covered.argmax()), cells[covered]


def packed(colours: ArrayLike) -> NDArray[np.uint32]:
    """RGBA from 0 to 1, as one number for each colour."""
    numbers: NDArray[np.uint32] = (
        np.rint(np.asarray(colours) * 255).astype(np.uint8).view(np.uint32)[..., 0]
    )
    return numbers
