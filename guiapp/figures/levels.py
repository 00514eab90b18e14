"""Level lines to compare a chart's curves with, each named where that covers the least."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from guiapp.figures.panel import Panel
from guiapp.figures.text import literal
from guiapp.figures.theme import DOTTED, Stroke, Theme, faded

_NEXT_TO = 2  # the points between a line and a name beside it


class Level(NamedTuple):
    name: str  # empty for one that needs none
    score: float
    stroke: Stroke


def baseline_level(score: float, theme: Theme) -> Level:
    return Level("commonest class", score, Stroke(theme.muted, 1.2, DOTTED))


def plot_levels(panel: Panel, levels: Sequence[Level]) -> None:
    """After the lines that their names must keep clear of.

    A name that cannot stand next to its line, or whose line is below the axis, has an arrow.
    """
    ax, theme, (low, high) = panel.ax, panel.theme, panel.ax.get_ylim()
    levels = sorted((each for each in levels if np.isfinite(each.score)), key=lambda e: e.score)
    seen = [each for each in levels if each.score >= low]
    for level in seen:
        panel.level(level.score, level.stroke).set_zorder(1.8)
    to_points = ax.transAxes.inverted() + Affine2D().scale(*panel.size)
    lines = [
        (each.get_transform() + to_points).transform_path(each.get_path()) for each in ax.lines
    ]
    backing = {"facecolor": faded(theme.paper, 0.85), "linewidth": 0, "pad": 0}
    taken: list[Bbox] = []
    for name, score, _ in seen + [each for each in levels if each.score < low]:
        label = name if panel.hides_readings else f"{name} {score:.3f}"
        y = (score - low) / (high - low) * panel.size[1]
        if name and (place := _clearest(_places(panel, label, y), lines, taken)):
            taken.append(place.box)
            across, up = place.box.get_points().mean(axis=0) / panel.size
            # Over the levels, and under the curves.
            text = panel.text(across, up, literal(place.label), color=theme.muted, zorder=1.9)
            text.set(ha="center", transform=ax.transAxes, bbox=backing)


class _Place(NamedTuple):
    label: str
    box: Bbox  # in points


def _places(panel: Panel, name: str, y: float) -> Iterator[_Place]:
    """For the name of the level at this height, the nearest first."""
    (width, height), face = panel.size, panel.face
    tall = 1.15 * face.size
    for gap in np.arange(_NEXT_TO, height, tall / 2):
        for bottom, arrow in (max(y, 0) + gap, "↓ "), (y - gap - tall, "↑ "):
            if not 0 <= bottom <= height - tall:
                continue
            label = face.elide(name if gap == _NEXT_TO and y >= 0 else arrow + name, width - 8)
            length = face.width(label)
            # A cursor at the first or last step stands in the margin.
            margin = min(0.11 * width, (width - length) / 2)
            for left in width - length - margin, margin, (width - length) / 2:
                yield _Place(label, Bbox.from_bounds(left, bottom, length, tall))


def _clearest(places: Iterator[_Place], lines: list[Path], taken: list[Bbox]) -> _Place | None:
    """The first that is on no other name, and touches the fewest lines."""
    best, fewest = None, len(lines) + 1
    for place in places:
        if place.box.padded(6, 0).count_overlaps(taken):
            continue
        near = place.box.padded(1.5)
        if (touched := sum(each.intersects_bbox(near, filled=False) for each in lines)) < fewest:
            best, fewest = place, touched
        if not touched:
            break
    return best
