"""Where trees vote for which class, on a grid whose lines are the trees' own thresholds.

A leaf is a rectangle. Adding its vote to its four corners and summing along both axes paints it,
so a member costs its number of leaves, and a step back subtracts what a step forward added.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.options import MAX_CLASSES
from guiapp.data.projection import Limits
from guiapp.figures.artists import Cells, packed
from guiapp.figures.legend import Key
from guiapp.figures.panel import Panel
from guiapp.figures.theme import Stroke, Theme
from guiapp.models.patches import Patches

SHADES = 32
FAINTEST, FLAT, DEEPEST = 0.07, 0.16, 0.5
# Votes are whole multiples of this, so their sums do not depend on the order of the steps.
_GRAIN = 2.0**-24
_LARGEST = 1e7  # 5,000 such votes still fit in 64 bits
_EVERYWHERE = np.array([-np.inf, np.inf])


def on_axes(bounds: Floats, features: tuple[int, ...]) -> Floats:
    """(leaves, features, 2) bounds as (leaves, x and y, 2). A strip's leaves span its height."""
    placed = np.tile(_EVERYWHERE, (len(bounds), 2, 1))
    placed[:, : len(features)] = bounds[:, features]
    return placed


class Grid(NamedTuple):
    x: Floats  # rising edges
    y: Floats

    @classmethod
    def through(cls, bounds: Floats, view: Limits, asked: Limits, most: int = 400) -> "Grid":
        """It is exact up to `most` thresholds on an axis, and beyond that has one in each step.

        The steps come from the `asked` limits, so that no panel's size changes what is seen.
        """
        pairs = np.reshape(view, (2, 2)).tolist(), np.reshape(asked, (2, 2)).tolist()
        x, y = (_edges(bounds[:, n, 0], pairs[0][n], pairs[1][n], most) for n in (0, 1))
        return cls(x, y)

    def corners(self, bounds: Floats) -> tuple[Ints, Ints]:
        """The (leaves, 2) edges across and up between which lie the cells' middles."""
        across, up = (
            np.searchsorted(edges[:-1] / 2 + edges[1:] / 2, bounds[:, axis], "right")
            for axis, edges in enumerate(self)
        )
        return across, up


def _edges(thresholds: Floats, view: list[float], asked: list[float], most: int) -> Floats:
    seen = np.unique(thresholds[(view[0] < thresholds) & (thresholds < view[1])])
    steps = np.floor((seen - asked[0]) / (asked[1] - asked[0]) * most)
    beyond = (steps < 0) | (steps >= most)
    is_crowded = len(seen) - np.count_nonzero(beyond) > most
    first_in_step = np.diff(steps, prepend=-np.inf) > 0
    kept = seen[first_in_step] if is_crowded else seen[first_in_step | ~beyond]
    return np.concatenate([view[:1], kept, view[1:]])


class VoteGrid:
    """The summed votes of the first few members. `sizes` counts each one's `leaves`."""

    def __init__(self, leaves: Patches, sizes: Sequence[int], view: Limits, asked: Limits) -> None:
        self._starts = np.cumsum([0, *sizes])
        bounds, self._votes = leaves
        classes = self._votes.shape[1]
        self.grid = Grid.through(bounds, view, asked, 256 if classes <= 4 else 128)
        self._across, self._up = self.grid.corners(bounds)
        self._corners = np.zeros((classes, len(self.grid.y), len(self.grid.x)), np.int64)
        self._count = 0

    def votes(self, count: int) -> Floats:
        """(classes, cells up, cells across)"""
        first, last = self._starts[sorted((self._count, count))]
        amounts = np.rint(self._votes[first:last].clip(-_LARGEST, _LARGEST) / _GRAIN).astype(
            np.int64
        )
        if count < self._count:
            amounts = -amounts
        _add_corners(self._corners, self._across[first:last], self._up[first:last], amounts)
        self._count = count
        return _summed(self._corners) * _GRAIN


def _add_corners(corners: Ints, across: Ints, up: Ints, amounts: Ints) -> None:
    classes, height, width = corners.shape
    seen = (across[:, 0] < across[:, 1]) & (up[:, 0] < up[:, 1])
    places = up[seen, :, None] * width + across[seen, None, :]
    cells = places[..., None] + np.arange(classes) * (height * width)
    signed = amounts[seen, None, None, :] * np.array([[1, -1], [-1, 1]])[..., None]
    np.add.at(corners.reshape(-1), cells.ravel(), signed.ravel())


def _summed(corners: Ints) -> Ints:
    sums = corners.cumsum(axis=2)
    return np.cumsum(sums, axis=1, out=sums)[:, :-1, :-1]


def leaf_numbers(grid: Grid, bounds: Floats) -> Ints:
    """Which of one tree's leaves each cell lies in. Each votes its own number there."""
    corners = np.zeros((1, len(grid.y), len(grid.x)), np.int64)
    _add_corners(corners, *grid.corners(bounds), np.arange(len(bounds))[:, None])
    numbers: Ints = _summed(corners)[0]
    return numbers


def borders(grid: Grid, winners: Ints) -> tuple[Floats, Floats]:
    """The x and y of the lines between classes, with NaN between the pieces."""

    def pieces(differs: Bools, at: Floats, along: Floats) -> tuple[Floats, Floats]:
        padded = np.zeros((len(differs), len(along) + 1), bool)
        padded[:, 1:-1] = differs
        lines, ends = np.nonzero(padded[:, 1:] != padded[:, :-1])
        fixed, running = np.full((2, len(lines) // 2, 3), np.nan)
        fixed[:, :2], running[:, :2] = at[lines + 1].reshape(-1, 2), along[ends].reshape(-1, 2)
        return fixed.ravel(), running.ravel()

    upright_x, upright_y = pieces((winners[:, 1:] != winners[:, :-1]).T, grid.x, grid.y)
    level_y, level_x = pieces(winners[1:] != winners[:-1], grid.y, grid.x)
    return np.append(upright_x, level_x), np.append(upright_y, level_y)


class Regions:
    """Shaded cells and the lines between classes. A region too thin to shade is still a line."""

    def __init__(self, panel: Panel, border: Stroke | None = None) -> None:
        self._theme = theme = panel.theme
        self._cells = Cells(panel.ax, animated=True)
        border = border or Stroke(theme.wash(theme.ink, 0.7), 1.2)
        self._border = panel.moving_line(border, snap=True, solid_capstyle="projecting", zorder=2.1)

    def hide(self) -> None:
        self._cells.set_visible(False)
        self._border.set_data([], [])

    def show_classes(self, grid: Grid, winners: Ints, strength: float = FLAT) -> None:
        self._show(grid, winners, int(SHADES * (strength - FAINTEST) / (DEEPEST - FAINTEST)))

    def show_tree(self, bounds: Floats, classes: Ints, view: Limits, asked: Limits) -> None:
        grid = Grid.through(bounds, view, asked)
        self.show_classes(grid, classes.take(leaf_numbers(grid, bounds)))

    def show_leaves(self, grid: Grid, leaves: Ints, colours: NDArray[np.uint32]) -> None:
        """Each leaf in its own `packed` colour."""
        self._cells.set_data(*grid, colours.take(leaves))
        self._border.set_data(*borders(grid, leaves))

    def show_shares(self, grid: Grid, shares: Floats) -> None:
        """Shaded by how far the largest of the (classes, up, across) shares leads the next."""
        winners = np.zeros(shares.shape[1:], np.intp)
        most, second = shares[0].copy(), np.zeros(winners.shape)
        for code, own in enumerate(shares[1:], start=1):
            np.maximum(second, np.minimum(most, own), out=second)
            winners[own > most] = code
            np.maximum(most, own, out=most)
        # Boosting's margins are small, and the root spreads them over the shades.
        self._show(grid, winners, (np.sqrt(most - second) * (SHADES - 1)).astype(np.intp))

    def _show(self, grid: Grid, winners: Ints, shades: Ints | int) -> None:
        self._cells.set_data(*grid, _palette(self._theme).take(winners * SHADES + shades))
        self._border.set_data(*borders(grid, winners))


def margin_keys(theme: Theme, fullest: str) -> list[Key]:
    """The scale of `show_shares`: the winner's lead. `fullest` names a lead of 100%."""
    strengths = np.linspace(FAINTEST, DEEPEST, 3).tolist()
    shades = (theme.wash(theme.muted, each) for each in strengths)
    return list(map(Key, ("tie", "25% lead", fullest), shades))


@lru_cache(maxsize=8)
def _palette(theme: Theme) -> NDArray[np.uint32]:
    strengths = np.linspace(FAINTEST, DEEPEST, SHADES).tolist()
    colours = map(theme.colour, range(MAX_CLASSES))
    return packed([theme.wash(colour, each) for colour in colours for each in strengths])
