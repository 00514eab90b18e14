"""A run's steps as pictures for a web page.

A figure is cut into a tile for each panel, so that a phone can stack them. A step adds a picture
only to the tiles that differ from the first step drawn, and only where they do.
"""

import base64
import io
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import maximum_filter

from guiapp.export.job import Job
from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment
from guiapp.figures.scene import ENLARGED_TYPE
from guiapp.figures.sheet import Page, Sheet

Pixels = NDArray[np.uint8]

_WIDTH, _HEIGHT, _PHONE = 1060, 560, 380  # in points
_PIXELS = 1.3  # to a point
_PATCHED = 0.2  # the share of a tile up to which only what differs is stored, and exactly


class Tile(NamedTuple):
    """Its edges are in percent of the figure, from the top left."""

    picture: str
    title: str
    left: float
    top: float
    width: float
    shown_on: str  # "wide" or "narrow" screens, or "all"


class Frame(NamedTuple):
    step: int
    caption: str
    patches: list[int | None]  # for each tile: which of the pictures lies over it, if any does
    titles: list[str]


class Film:
    def __init__(self, job: Job, pictures: dict[str, int]) -> None:
        """`pictures` numbers those of all the page's films, so that each is stored once."""
        self._job, self._pictures = job, pictures
        scene = job.scene()
        scale = _PIXELS * (ENLARGED_TYPE if scene.enlarged else 1)
        # A phone has to show an enlarged panel whole.
        width = 0.68 * _WIDTH if scene.enlarged else _WIDTH
        self.page = Page(round(width * _PIXELS), round(_HEIGHT * _PIXELS), scale)
        self._figure = Blitter(job.sheet([], page=self.page))
        self._legend = Blitter(Sheet())
        narrow = Page(round(_PHONE * 2), round(_HEIGHT * 2), 2)
        self._legend.sheet.arrange(replace(scene, slots=[]), narrow)
        self._first = [each.copy() for each in self._cut(job.step)]
        self.dwell = max(scene.dwell + scene.transition / 2, 0.15)

    @property
    def _boxes(self) -> list[Bbox]:
        sheet = self._figure.sheet
        panels = [Bbox.union([each.title_area, each.area]) for each in sheet.shown]
        return [sheet.keys_area, *panels]

    def _cut(self, step: int) -> list[Pixels]:
        """The legend for a phone, the usual legend and the panels."""
        legend, figure = (each.render(Moment(step)) for each in (self._legend, self._figure))
        narrow = _within(legend, self._legend.sheet.keys_area)
        return [narrow, *(_within(figure, box) for box in self._boxes)]

    def _titles(self, step: int) -> list[str]:
        return ["Legend", "Legend", *(each.panel.title(step) for each in self._figure.sheet.shown)]

    def tiles(self) -> list[Tile]:
        page, boxes = self.page, self._boxes
        screens = ["narrow", "wide", *["all"] * (len(boxes) - 1)]
        return [
            Tile(
                _as_address(pixels, lossless=True),
                title,
                round(100 * box.x0 / page.width, 3),
                round(100 * (1 - box.y1 / page.height), 3),
                round(100 * box.width / page.width, 3),
                screen,
            )
            for pixels, title, box, screen in zip(
                self._first, self._titles(self._job.step), [boxes[0], *boxes], screens, strict=True
            )
        ]

    def frame(self, step: int) -> Frame:
        patches = list(map(self._patch, self._first, self._cut(step)))
        caption = self._figure.sheet.scene.caption(step) if self._job.options.caption else ""
        return Frame(step, caption, patches, self._titles(step))

    def _patch(self, first: Pixels, now: Pixels) -> int | None:
        differs = now.view(np.uint32)[..., 0] != first.view(np.uint32)[..., 0]
        if not differs.any():
            return None
        # With a rim, or what lies under it would show at its edges once a browser scales it.
        differs = maximum_filter(differs, 7)
        if differs.mean() <= _PATCHED:
            picture = _as_address(now * differs[..., None], lossless=True)
        else:
            picture = _as_address(now, lossless=False)
        return self._pictures.setdefault(picture, len(self._pictures))


def _within(pixels: Pixels, box: Bbox) -> Pixels:
    left, bottom, right, top = map(round, box.extents)
    return pixels[len(pixels) - top : len(pixels) - bottom, left:right]


def _as_address(pixels: Pixels, lossless: bool) -> str:
    file, image = io.BytesIO(), Image.fromarray(pixels)
    if lossless:
        image.save(file, "WEBP", lossless=True, quality=20, method=2)  # here quality is effort
    else:
        image.save(file, "WEBP", quality=56)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
