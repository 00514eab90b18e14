"""Level lines to compare a chart's curves with, each named where that covers the least."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.transforms import Affine2D, Bbox

from guiapp.data.dataset import Floats
from guiapp.figures.panel import Panel
from guiapp.figures.text import literal
from guiapp.figures.theme import DOTTED, Stroke, Theme, faded


class Level(NamedTuple):
    name: str  # empty for one that needs none
    score: float
    stroke: Stroke


def baseline_level(score: float, theme: Theme) -> Level:
    return Level("commonest class", score, Stroke(theme.muted, 1.2, DOTTED))


def plot_levels(
    panel: Panel, levels: Sequence[Level], curves: Sequence[tuple[Floats, Floats]]
) -> None:
    """One that is below the axis has only its name, with an arrow."""
    ax, face, theme, (width, height) = panel.ax, panel.face, panel.theme, panel.size
    levels = sorted((each for each in levels if np.isfinite(each.score)), key=lambda e: e.score)
    low, high = ax.get_ylim()
    heights = [(each.score - low) / (high - low) * height for each in levels]
    to_points = ax.transScale + ax.transLimits + Affine2D().scale(width, height)
    lines = [to_points.transform(np.column_stack(each)) for each in curves]
    lines += [np.array([(0, y), (width, y)]) for y in heights]
    backing = {"facecolor": faded(theme.paper, 0.85), "linewidth": 0, "pad": 0}
    taken: list[Bbox] = []
    for level, y in zip(levels, heights, strict=True):
        if y >= 0:
            panel.level(level.score, level.stroke).set_zorder(1.8)
        if not level.name:
            continue
        label = level.name if panel.hides_readings else f"{level.name} {level.score:.3f}"
        label = face.elide(f"↓ {label}" if y < 0 else label, width - 8)
        if box := _clearest_place(panel, face.width(label), max(y, 0), lines, taken):
            taken.append(box)
            x, y = box.x0 / width, (box.y0 + box.y1) / 2 / height
            # Over the levels, and under the curves.
            text = panel.text(x, y, literal(label), color=theme.muted, zorder=1.9)
            text.set(transform=ax.transAxes, bbox=backing)


def _clearest_place(
    panel: Panel, length: float, y: float, lines: list[Floats], taken: list[Bbox]
) -> Bbox | None:
    """For a label by the level at this height: on no other label, and under the least line."""
    (width, height), tall = panel.size, 1.15 * panel.face.size
    # A cursor at the first or last step stands in the margin.
    margin = min(0.11 * width, (width - length) / 2)
    places = [
        Bbox.from_bounds(left, bottom, length, tall)
        for bottom in ((y + 2, y - tall - 2) if y else (2, tall + 3, 2 * tall + 4))
        for left in (width - length - margin, margin, (width - length) / 2)
        if 0 <= bottom <= height - tall
    ]

    def covered(box: Bbox) -> int:
        across = np.linspace(box.x0, box.x1, 40)
        ups = np.array([np.interp(across, *line.T) for line in lines])
        return int(np.count_nonzero((box.y0 < ups) & (ups < box.y1)))

    free = [box for box in places if not box.padded(6, 0).count_overlaps(taken)]
    return min(free, key=covered, default=None)
