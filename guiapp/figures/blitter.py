"""A sheet's frames as pixels, by drawing only the artists that differ from the last frame's.

It never calls `Figure.draw`, whose lock all figures share, so no export can hold up the window.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from guiapp.figures.artists import packed
from guiapp.figures.legend import KeyStrip
from guiapp.figures.panel import Moment
from guiapp.figures.panel_axes import Axis, PanelAxes
from guiapp.figures.renderer import WordRenderer
from guiapp.figures.sheet import Sheet

_KEPT_AXES = 24


@dataclass
class _Drawn:
    plotted: object
    background: NDArray[np.uint32]
    updated_for: Hashable


class _AxisLook(NamedTuple):
    """Equal for two panels whose axes have the same pixels."""

    axis: Axis | None
    shape: tuple[int, ...]  # of the panel's area
    inset: bytes  # of the Axes within that


class Blitter:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.renderer = WordRenderer(1, 1, 72)
        self._layout: object = None
        self._axes: dict[_AxisLook, NDArray[np.uint32]] = {}  # the last used comes last

    def render(self, moment: Moment) -> NDArray[np.uint8]:
        """(height, width, RGBA), valid until the next call."""
        sheet = self.sheet
        sheet.update(moment)
        if sheet.layout != self._layout:
            self._start_afresh()
        self._draw_keys(sheet.keys, sheet.keys_area)
        self._draw_text(sheet.caption, sheet.caption_area)
        for each in sheet.shown:
            self._draw_text(each.title, each.title_area)
            self._draw_keys(each.keys, each.keys_area)
            self._draw_panel(each)
        return np.asarray(self.renderer.buffer_rgba())

    def _start_afresh(self) -> None:
        page, figure, renderer = self.sheet.page, self.sheet.figure, self.renderer
        if (renderer.width, renderer.height, renderer.dpi) != (page.width, page.height, figure.dpi):
            self.renderer = WordRenderer(page.width, page.height, figure.dpi)
        self._pixels = np.asarray(self.renderer.buffer_rgba()).view(np.uint32)[..., 0]
        self._paper = packed(figure.get_facecolor())
        self._pixels.fill(self._paper)
        self._layout = self.sheet.layout
        self._axes.clear()
        self._panels: dict[PanelAxes, _Drawn] = {}
        self._packings: dict[KeyStrip, object] = {}
        self._texts: dict[Text, str] = {}
        self._extents: dict[Text, Bbox] = {}

    def _area(self, box: Bbox) -> NDArray[np.uint32]:
        left, bottom, right, top = (
            max(round(edge), 0) for edge in box.get_points().ravel().tolist()
        )
        height = len(self._pixels)
        return self._pixels[max(height - top, 0) : max(height - bottom, 0), left:right]

    def _draw_text(self, text: Text, box: Bbox) -> None:
        if text.get_text() != self._texts.get(text):
            self._texts[text] = text.get_text()
            self._area(box).fill(self._paper)
            text.draw(self.renderer)

    def _draw_keys(self, strip: KeyStrip, box: Bbox) -> None:
        texts = strip.legend.get_texts() if strip.legend else []
        if strip.packing == self._packings.get(strip):
            # Packing a legend takes longer than drawing it, and the labels are as wide as before.
            for text in texts:
                if text.get_text() != self._texts[text]:
                    if text not in self._extents:
                        self._extents[text] = text.get_window_extent(self.renderer).padded(1)
                    self._draw_text(text, self._extents[text])
            return
        self._packings[strip] = strip.packing
        self._area(box).fill(self._paper)
        if strip.legend:
            strip.legend.draw(self.renderer)
        strip.remarks.draw(self.renderer)
        self._extents.clear()
        # Those of legends that are gone would pile up.
        self._texts = {text: shown for text, shown in self._texts.items() if text.figure}
        self._texts |= {text: text.get_text() for text in texts}

    def _draw_panel(self, each: PanelAxes) -> None:
        drawn = self._panels.get(each)
        if drawn and (drawn.plotted, drawn.updated_for) == (each.plotted, each.updated_for):
            return
        area, artists = self._area(each.area), each.artists
        # Whatever lies on top of an animated artist must be drawn after it again.
        still = list(takewhile(lambda artist: not artist.get_animated(), artists))
        if drawn and drawn.plotted is each.plotted:
            area[:], drawn.updated_for = drawn.background, each.updated_for
        else:
            self._draw_axis(each, area)
            for artist in still:
                artist.draw(self.renderer)
            self._panels[each] = _Drawn(each.plotted, area.copy(), each.updated_for)
        for artist in artists[len(still) :]:
            artist.draw(self.renderer)

    def _draw_axis(self, each: PanelAxes, area: NDArray[np.uint32]) -> None:
        """Ticks are the slowest thing to draw, so equal axes are drawn once."""
        ax = each.ax
        inset = (ax.bbox.get_points() - each.area.get_points()).round()
        look = _AxisLook(each.axis, area.shape, inset.tobytes())
        if look in self._axes:
            self._axes[look] = self._axes.pop(look)
            area[:] = self._axes[look]
            return
        area.fill(self._paper)
        if each.axis:
            for artist in ax.xaxis, ax.yaxis, *ax.spines.values():
                artist.draw(self.renderer)
            self._axes[look] = area.copy()
            if len(self._axes) > _KEPT_AXES:
                del self._axes[next(iter(self._axes))]
