"""Agg with a cache of words. It takes 2 ms to draw one title afresh, which is a third of a step.

Words and digits are drawn once each, so a line with new numbers costs next to nothing.
"""

import re
import threading
import unicodedata
from contextlib import nullcontext
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

DIGIT_SPACE = "\N{FIGURE SPACE}"
_PIECES = re.compile(f"[0-9 {DIGIT_SPACE}]|[^0-9 {DIGIT_SPACE}]+")
# matplotlib has one parser of formulas for all threads.
MATHTEXT_LOCK = threading.RLock()


class Font(NamedTuple):
    pixels: float
    weight: str | int
    families: tuple[str, ...]
    is_math: bool = False

    @property
    def margin(self) -> int:
        """Room round a word for descenders, accents and letters that lean out."""
        return round(0.4 * self.pixels)

    @property
    def height(self) -> int:
        return round(0.8 * self.pixels) + 2 * self.margin

    @property
    def properties(self) -> FontProperties:
        # Not the generic family, which is for other programs and takes long to look up.
        named = [family for family in self.families if family != "sans-serif"]
        return FontProperties(family=named or "sans-serif", size=self.pixels, weight=self.weight)


class WordRenderer(RendererAgg):
    def _font(self, prop: FontProperties, ismath: Any) -> Font:
        pixels = prop.get_size_in_points() * self.dpi / 72
        return Font(pixels, prop.get_weight(), tuple(prop.get_family()), bool(ismath))

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        font = self._font(prop, ismath)
        return line_width(s, font), 0.7 * font.pixels, 0

    def _get_font_height_metrics(self, prop: FontProperties) -> tuple[float, float, float]:
        """Our font's ascent, descent and gap. Without this, each `Text` looks the font up."""
        pixels = prop.get_size_in_points() * self.dpi / 72
        return 1556 / 2048 * pixels, 492 / 2048 * pixels, 410 / 2048 * pixels

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if angle not in (0, 90) or prop.get_style() != "normal":
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        font = self._font(prop, ismath)
        image = _line_image(s, font, gc.get_rgb())
        left, bottom = round(x) - font.margin, round(self.height - y) - font.margin
        if angle:
            image = np.ascontiguousarray(np.rot90(image, -1))
            left += 2 * font.margin - font.height
        self.draw_image(gc, left, bottom, image)


def _pieces(text: str, font: Font) -> list[str]:
    if font.is_math:
        return [text]
    if not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text):
        return [text]  # right-to-left words must be ordered together
    return _PIECES.findall(text)


@lru_cache(maxsize=4096)
def line_width(text: str, font: Font) -> int:
    """In pixels."""
    return sum(_advance(piece, font) for piece in _pieces(text, font))


@lru_cache(maxsize=4096)
def _advance(piece: str, font: Font) -> int:
    if font.is_math:
        with MATHTEXT_LOCK:
            return round(_ink_width(piece, font))
    # Between bars, as spaces and side bearings leave no ink to measure.
    return round(_ink_width(f"|{piece}|", font) - _ink_width("||", font))


@lru_cache(maxsize=16)
def _ink_width(text: str, font: Font) -> float:
    measure = RendererAgg(1, 1, 72).get_text_width_height_descent
    return float(measure(text, font.properties, font.is_math)[0])


def load_mathtext() -> None:
    """Its parser and fonts take several frames to load, so a worker thread does that first."""
    line_width(r"$\alpha=\ln(x)$", Font(12, "normal", (), is_math=True))


@lru_cache(maxsize=4096)
def _mask(piece: str, font: Font) -> NDArray[np.uint8]:
    renderer = RendererAgg(max(_advance(piece, font), 0) + 2 * font.margin + 1, font.height, 72)
    baseline = font.height - font.margin
    with MATHTEXT_LOCK if font.is_math else nullcontext():
        context = renderer.new_gc()
        renderer.draw_text(context, font.margin, baseline, piece, font.properties, 0, font.is_math)
    return np.asarray(renderer.buffer_rgba())[::-1, :, 3].copy()


@lru_cache(maxsize=512)
def _line_image(text: str, font: Font, colour: tuple[float, ...]) -> NDArray[np.uint8]:
    """RGBA, bottom row first."""
    alpha = np.zeros((font.height, line_width(text, font) + 2 * font.margin + 1), np.uint8)
    left = 0
    for piece in _pieces(text, font):
        mask = _mask(piece, font)
        place = alpha[:, left : left + mask.shape[1]]
        np.maximum(place, mask[:, : place.shape[1]], out=place)
        left += _advance(piece, font)
    ink = int.from_bytes(bytes(round(255 * part) for part in colour[:3]), "little")
    image = np.full(alpha.shape, ink, "<u4")[..., None].view(np.uint8)
    image[..., 3] = alpha
    return image
