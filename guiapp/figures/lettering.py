"""Text as cached pixel masks. matplotlib takes 2 ms to draw one title, which is half a step.

Words and digits are drawn once each, so a line with new numbers costs next to nothing. Text is
never parsed as mathematics.
"""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
from numpy.typing import NDArray

from guiapp.figures.theme import Colour

_FAMILY = "DejaVu Sans"
_FALLBACKS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Source Han Sans", "WenQuanYi Micro Hei"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "PingFang SC", "Hiragino Sans"),
    *("Arial Unicode MS", "Droid Sans Fallback"),
)
_PIECES = re.compile(r"[0-9 ]|[^0-9 ]+")


class Font(NamedTuple):
    size: int  # pixels
    bold: bool = False

    @property
    def line(self) -> int:
        return round(1.35 * self.size)

    @property
    def descent(self) -> int:
        """From the bottom of a line to its baseline."""
        return round(0.32 * self.size)

    @property
    def overhang(self) -> int:
        """Room at each end of a mask for letters that lean out."""
        return self.size // 4


@cache
def _families() -> list[str]:
    # matplotlib lists the system's fonts only once, and one may have been installed since.
    for path in set(findSystemFonts()) - {each.fname for each in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    installed = {each.name for each in fontManager.ttflist}
    return [_FAMILY, *(name for name in _FALLBACKS if name in installed)]


@cache
def properties(font: Font, plain: bool = False) -> FontProperties:
    """`plain` leaves out the fallback fonts, which are slow to open and to embed."""
    family = [_FAMILY] if plain else _families()
    return FontProperties(family=family, size=font.size, weight="bold" if font.bold else "normal")


@cache
def _covered(plain: bool) -> frozenset[int]:
    families = [_FAMILY] if plain else _families()
    paths = (findfont(FontProperties(family=[family])) for family in families)
    return frozenset(code for path in paths for code in get_font(path).get_charmap())


def drawable(text: str, font: Font) -> tuple[str, FontProperties]:
    """The text on one line, with a box for each letter that no font has, and its fonts."""
    text = re.sub(r"\s", " ", text)
    if all(ord(letter) in _covered(True) for letter in text):
        return text, properties(font, plain=True)
    shown = "".join(letter if ord(letter) in _covered(False) else "□" for letter in text)
    return shown, properties(font)


def _pieces(text: str) -> list[str]:
    if not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text):
        return [text]  # right-to-left words must be ordered together
    return _PIECES.findall(text)


@lru_cache(maxsize=4096)
def _fenced_width(piece: str, font: Font) -> float:
    """Between bars, as spaces and side bearings leave no ink to measure."""
    fenced, fonts = drawable(f"|{piece}|", font)
    return float(RendererAgg(1, 1, 72).get_text_width_height_descent(fenced, fonts, False)[0])


def _advance(piece: str, font: Font) -> int:
    return round(_fenced_width(piece, font) - _fenced_width("", font))


@lru_cache(maxsize=4096)
def _mask(piece: str, font: Font) -> NDArray[np.uint8]:
    renderer = RendererAgg(max(1, _advance(piece, font) + 2 * font.overhang), font.line, 72)
    text, fonts = drawable(piece, font)
    renderer.draw_text(renderer.new_gc(), font.overhang, font.line - font.descent, text, fonts, 0)
    return np.asarray(renderer.buffer_rgba())[::-1, :, 3].copy()


@lru_cache(maxsize=4096)
def width_of(text: str, font: Font) -> int:
    return sum(_advance(piece, font) for piece in _pieces(text))


@lru_cache(maxsize=512)
def image_of(text: str, font: Font, colour: Colour) -> NDArray[np.uint8]:
    """RGBA, bottom row first, one line high and an overhang wider than the text at each end."""
    image = np.empty((font.line, width_of(text, font) + 2 * font.overhang + 1, 4), np.uint8)
    image.view("<u4")[:] = int.from_bytes(bytes(round(255 * c) for c in colour[:3]), "little")
    left = 0
    for piece in _pieces(text):
        mask = _mask(piece, font)
        place = image[:, left : left + mask.shape[1], 3]
        np.maximum(place, mask[:, : place.shape[1]], out=place)
        left += _advance(piece, font)
    return image


@lru_cache(maxsize=4096)
def elide(text: str, font: Font, width: float) -> str:
    """Shortened in the middle to fit, since long names often differ only at one end."""
    keep = min(len(text), int(4 * width / font.size))
    shown = text if keep == len(text) else _shortened(text, keep)
    while keep > 0 and (needed := width_of(shown, font)) > width:
        keep = min(keep - 1, int(keep * width / needed))
        shown = _shortened(text, keep)
    return shown


def _shortened(text: str, keep: int) -> str:
    keep = max(keep, 0)
    tail = keep // 3
    return f"{text[: keep - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


def wrap(text: str, font: Font, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", font) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(elide(word, font, width))
    return lines
