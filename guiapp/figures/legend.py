"""Legends that flow above a plot, so they never cover data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from guiapp.figures.frame import Box
from guiapp.figures.lettering import Font, elide, width_of
from guiapp.figures.pen import Pen
from guiapp.figures.theme import Colour, Mark, Stroke


class Key(NamedTuple):
    label: str
    sample: Mark | Stroke | Colour | None = None  # a colour is a shaded area
    note: str = ""  # follows the label, and is never shortened


def _indent(key: Key, font: Font) -> float:
    if key.sample is None:
        return 0
    return font.size * (2 if isinstance(key.sample, Stroke) else 1.35)


def flow(keys: Sequence[Key], font: Font, width: int, most_lines: int) -> list[list[Key]]:
    """The keys in lines. If they need too many, the longest labels are shortened, up to a point."""
    room = float(width - 2 * font.size)
    while True:
        lines: list[list[Key]] = []
        used = float("inf")
        for key in keys:
            # Remarks have no sample, and would be no use cut short.
            limit = room if key.sample else width
            key = key._replace(label=elide(key.label, font, int(limit)))
            length = _indent(key, font) + width_of(key.label + key.note, font)
            if used + length > width:
                lines.append([])
                used = 0
            lines[-1].append(key)
            used += length + font.size
        if len(lines) <= most_lines or room < 3 * font.size:
            return lines
        room = 0.85 * min(room, max(width_of(key.label, font) for key in keys))


def draw_keys(pen: Pen, box: Box, keys: Sequence[Key], font: Font) -> None:
    most = max(1, box.height // font.line)
    lines = flow(keys, font, box.width, most)
    if left_out := sum(map(len, lines[most:])):
        last = lines[most - 1]
        last[-2:] = [Key(f"+{left_out + len(last[-2:])} more")]
    for number, line in enumerate(lines[:most]):
        x, y = float(box.left), box.top - (number + 0.5) * font.line
        for key in line:
            draw_sample(pen, x, y, key.sample, font)
            x += _indent(key, font)
            colour = pen.theme.muted if key.sample is None else pen.theme.ink
            x += pen.text(x, y, key.label + key.note, font, colour) + font.size


def draw_sample(
    pen: Pen, x: float, y: float, sample: Mark | Stroke | Colour | None, font: Font
) -> None:
    """The pen draws in pixels."""
    size = font.size
    if isinstance(sample, Mark):
        pen.stamp(np.array([[x + size / 2, y]]), sample)
    elif isinstance(sample, Stroke):
        pen.segments([(x, y), (x + 1.6 * size, y)], sample)
    elif sample:
        pen.rectangle((x, x + size, y - 0.4 * size, y + 0.4 * size), sample)
