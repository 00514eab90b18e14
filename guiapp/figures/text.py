"""Fitting text into a room. Sizes and widths are in points."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from matplotlib.text import Text

from guiapp.figures.fonts import families, letters_of
from guiapp.figures.renderer import DIGIT_SPACE, Font, line_width

LEADING = 1.35  # the height of a line, in font sizes
_BLANKS = re.compile(rf"[^\S{DIGIT_SPACE}]")


class Formula(str):
    """Our own mathtext. Any other text may be a user's, and is never parsed."""

    __slots__ = ()

    @property
    def outline(self) -> str:
        """Plain text that is about as wide."""
        return re.sub(r"[${}^_]", "", re.sub(r"\\[a-zA-Z]+", "n", self))


class Typeface(NamedTuple):
    """A size of type at a figure's resolution, which decides how wide its hinted letters are."""

    size: float
    dpi: float
    bold: bool = False

    @property
    def line(self) -> float:
        return LEADING * self.size

    @property
    def style(self) -> dict[str, Any]:
        """Keywords for a `Text`."""
        return {"size": self.size, "weight": self.weight, "family": list(families())}

    @property
    def weight(self) -> str:
        return "bold" if self.bold else "normal"

    def widths(self, text: str) -> tuple[float, float]:
        """With hinted letters, as in an image, and with exact ones, as in a vector file."""
        return _widths(self, text.outline if isinstance(text, Formula) else text, families())

    def width(self, text: str) -> float:
        return max(self.widths(text))

    def elide(self, text: str, room: float) -> str:
        """Shortened in the middle to fit, since long names often differ only at one end."""
        if isinstance(text, Formula):
            return text
        keep = min(len(text), int(4 * room / self.size))
        shown = text if keep == len(text) else _shortened(text, keep)
        while keep > 0 and (needed := self.width(shown)) > room:
            keep = min(keep - 1, int(keep * room / needed))
            shown = _shortened(text, keep)
        return shown

    def fit(self, text: str, room: float) -> str:
        """Ready for a `Text`."""
        return literal(self.elide(text, room))

    def wrap(self, words: Iterable[str], room: float, between: str = " ") -> list[str]:
        lines: list[str] = []
        for word in words:
            if lines and self.width(lines[-1] + between + word) <= room:
                lines[-1] += between + word
            else:
                lines.append(self.elide(word, room))
        return lines


@lru_cache(maxsize=4096)
def _widths(face: Typeface, text: str, fonts: tuple[str, ...]) -> tuple[float, float]:
    # Hinting hardly changes very large letters.
    hinted, exact = (
        line_width(_drawable(text, fonts), Font(pixels, face.weight, fonts)) * face.size / pixels
        for pixels in (face.size * face.dpi / 72, 300)
    )
    return hinted, exact


def literal(text: str) -> str:
    """What makes matplotlib show this text as it is, on one line."""
    return text if isinstance(text, Formula) else _drawable(text, families()).replace("$", r"\$")


@lru_cache(maxsize=4096)
def _drawable(text: str, fonts: tuple[str, ...]) -> str:
    letters = letters_of(fonts)
    return "".join(each if each in letters else "□" for each in _BLANKS.sub(" ", text))


def _shortened(text: str, keep: int) -> str:
    keep = max(keep, 0)
    tail = keep // 3
    return f"{text[: keep - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"


class Labels:
    """Texts of one style whose number changes from step to step. Their artists are reused."""

    def __init__(self, add_text: Callable[[float, float, str], Text]) -> None:
        self._add_text = add_text
        self.texts: list[Text] = []

    def show(self, labels: Iterable[tuple[float, float, str]]) -> None:
        """Each is an x, a y and a text that has been made `literal`."""
        count = 0
        for count, (x, y, label) in enumerate(labels, start=1):
            if count > len(self.texts):
                self.texts.append(self._add_text(x, y, label))
            self.texts[count - 1].set_position((x, y))
            self.texts[count - 1].set_text(label)
        for spare in self.texts[count:]:
            spare.set_text("")
