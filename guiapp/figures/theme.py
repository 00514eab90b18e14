"""Colours, marker shapes and the type scale, shared by figures and widgets."""

import colorsys
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

Colour = tuple[float, float, float, float]

# The type scale, in points.
SMALL, BODY, TITLE = 12, 13, 14


def rgba(code: str, alpha: float = 1) -> Colour:
    red, green, blue = (value / 255 for value in bytes.fromhex(code[1:]))
    return red, green, blue, alpha


def faded(colour: Colour, alpha: float) -> Colour:
    return *colour[:3], alpha


def blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue, alpha = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return red, green, blue, alpha


class Mark(NamedTuple):
    """A marker. Whatever its shape, it has the area of a circle `size` points across."""

    shape: str
    size: float
    face: Colour | None
    edge: Colour | None = None
    width: float = 1

    @property
    def markersize(self) -> float:
        return self.size * _SIZES.get(self.shape, 1)

    @property
    def style(self) -> dict[str, Any]:
        """Keywords for a `Line2D`."""
        return {
            "linestyle": "none",
            "marker": self.shape,
            "markersize": self.markersize,
            "markerfacecolor": self.face or "none",
            "markeredgecolor": self.edge or "none",
            "markeredgewidth": self.width if self.edge else 0,
        }


class Stroke(NamedTuple):
    colour: Colour
    width: float = 2
    dashes: str = "-"

    @property
    def style(self) -> dict[str, Any]:
        """Keywords for a `Line2D`."""
        line = {"color": self.colour, "linewidth": self.width, "linestyle": self.dashes}
        return line | {"solid_capstyle": "butt"}


DASHED, DOTTED = "--", ":"
_SHAPES = "o^sDvP*p<>"
# matplotlib's marker sizes at which these shapes have the area of a circle of size 1.
_SIZES = {"s": 0.886, "D": 0.886, "P": 1.189, "*": 1.673, "p": 1.149} | dict.fromkeys("^v<>", 1.253)


@dataclass(frozen=True)
class Theme:
    paper: Colour
    ink: Colour
    muted: Colour
    rule: Colour
    grey: Colour  # removed rows
    accent: Colour  # cursors and the selection
    hues: tuple[Colour, ...]
    places: tuple[int, ...] = ()  # of the classes among the colours, if not 0, 1, 2 and so on
    transparent: bool = False

    def wash(self, colour: Colour, strength: float) -> Colour:
        """A tint for the bare background: opaque where it can be, which is far faster to paint."""
        return faded(colour, strength) if self.transparent else blend(self.paper, colour, strength)

    def placing(self, places: tuple[int, ...]) -> "Theme":
        return replace(self, places=places)

    def _place(self, code: int) -> int:
        return self.places[code] if code < len(self.places) else code

    def colour(self, code: int) -> Colour:
        return _class_colour(self.hues, self._place(code))

    def mark(self, code: int, size: float = 6, alpha: float = 0.85) -> Mark:
        """A class's marker. Classes that share a hue differ in shape and in shade."""
        place = self._place(code)
        shape = _SHAPES[(place + place // len(self.hues)) % len(_SHAPES)]
        return Mark(shape, size, faded(self.colour(code), alpha))


@cache
def _class_colour(hues: tuple[Colour, ...], code: int) -> Colour:
    tier, index = divmod(code, len(hues))
    hue, light, saturation = colorsys.rgb_to_hls(*hues[index][:3])
    turn, lighten = ((0, 0), (0.03, 0.17), (-0.03, -0.13), (-0.05, 0.1), (0.05, -0.08))[tier % 5]
    light = min(max(light + lighten, 0.2), 0.8)
    return *colorsys.hls_to_rgb((hue + turn) % 1, light, saturation), 1


def _hues(codes: str) -> tuple[Colour, ...]:
    return tuple(map(rgba, codes.split()))


# The first six hues are Okabe and Ito's, which colour-blind readers can tell apart.
LIGHT = Theme(
    paper=rgba("#ffffff"),
    ink=rgba("#1b1f27"),
    muted=rgba("#566070"),
    rule=rgba("#d9dde3"),
    grey=rgba("#85888f"),
    accent=rgba("#b5179e"),
    hues=_hues("#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #5b3fa8 #882255 #999933 #7a4b22"),
)
DARK = Theme(
    paper=rgba("#191c22"),
    ink=rgba("#eceef2"),
    muted=rgba("#a5adba"),
    rule=rgba("#39404b"),
    grey=rgba("#8d9199"),
    accent=rgba("#ff6ad5"),
    hues=_hues("#2f95d6 #f0ab1f #16b88a #d98bb7 #ef7220 #8fd3f7 #9a7fe6 #c9467f #b9b94a #b07a47"),
)
