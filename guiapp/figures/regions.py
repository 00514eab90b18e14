"""Where trees vote for which class, on a grid that is fixed for as long as the view is.

A leaf is a rectangle. Adding its vote to its four corners and summing along both axes paints it,
so a member costs its number of leaves, and a step back subtracts what a step forward added.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from guiapp.data.dataset import Floats, Ints
from guiapp.data.options import MAX_CLASSES
from guiapp.figures.dots import cell_size, grid_shape
from guiapp.figures.frame import Frame
from guiapp.figures.pen import Pen, packed
from guiapp.figures.theme import Look
from guiapp.models.patches import Patches

SHADES = 32
FAINTEST, FLAT, DEEPEST = 0.07, 0.16, 0.5
# Votes are whole multiples of this, so their sums do not depend on the order of the steps.
_GRAIN = 2.0**-24


class VoteGrid:
    """The summed votes of the first few members. `features` are those on the axes."""

    def __init__(
        self, members: Sequence[Patches], features: tuple[int, ...], frame: Frame, scale: float
    ) -> None:
        self.frame, self._members, self._features = frame, members, features
        self._size = cell_size(scale)
        height, width = grid_shape(frame, self._size)
        self._corners = np.zeros((members[0].votes.shape[1], height + 1, width + 1), np.int64)
        self._count = 0

    def votes(self, count: int) -> Ints:
        """(classes, cells up, cells across)"""
        first, last = sorted((self._count, count))
        if first < last:
            self._add(self._members[first:last], 1 if count > self._count else -1)
        self._count = count
        votes = self._corners.cumsum(axis=2)
        return np.cumsum(votes, axis=1, out=votes)[:, :-1, :-1]

    def _add(self, members: Sequence[Patches], sign: int) -> None:
        bounds = np.concatenate([each.bounds for each in members])
        classes, height, width = self._corners.shape
        box, x, y = self.frame
        across = self._cells(x.share(bounds[:, self._features[0]]), box.width, width)
        up = np.broadcast_to([0, height - 1], across.shape)
        if len(self._features) == 2:
            up = self._cells(y.share(bounds[:, self._features[1]]), box.height, height)
        seen = (across[:, 0] < across[:, 1]) & (up[:, 0] < up[:, 1])
        votes = np.concatenate([each.votes for each in members])[seen]
        corners = up[seen, :, None] * width + across[seen, None, :]
        cells = corners[..., None] + np.arange(classes) * (height * width)
        signs = sign * np.array([[1, -1], [-1, 1]])[..., None]
        amounts = np.rint(votes / _GRAIN).astype(np.int64)[:, None, None, :] * signs
        np.add.at(self._corners.reshape(-1), cells.ravel(), amounts.ravel())

    def _cells(self, shares: Floats, pixels: int, edges: int) -> NDArray[np.intp]:
        return np.array(np.rint(shares * (pixels / self._size)).clip(0, edges - 1), np.intp)

    def draw(self, pen: Pen, count: int) -> None:
        """Shaded by the vote's margin."""
        votes = self.votes(count)
        winners, lead = _winners_and_lead(votes)
        # Boosting's margins are small, and the root spreads them over the shades.
        margins = np.sqrt(lead / (votes[:, 0, 0].sum() or 1)).clip(0, 1)
        _paint(pen, winners, (margins * (SHADES - 1)).astype(np.intp))


def _winners_and_lead(votes: Ints) -> tuple[Ints, Ints]:
    """The class with the most votes in each cell, and by how many it beats the runner-up."""
    winners, most, second = np.zeros((3, *votes.shape[1:]), np.int64)
    for code, own in enumerate(votes):
        np.maximum(second, np.minimum(most, own), out=second)
        winners[own > most] = code
        np.maximum(most, own, out=most)
    return winners, most - second


def draw_tree_regions(
    pen: Pen, patches: Patches, features: tuple[int, ...], strength: float = FLAT
) -> None:
    # One tree's leaves do not overlap, so each can vote its class's number in a single layer.
    numbered = Patches(patches.bounds, patches.votes.argmax(axis=1)[:, None] * _GRAIN)
    winners = VoteGrid([numbered], features, pen.frame, pen.scale).votes(1)[0]
    _paint(pen, winners, int(SHADES * (strength - FAINTEST) / (DEEPEST - FAINTEST)))


def _paint(pen: Pen, winners: Ints, shades: Ints | int) -> None:
    palette = _palette(replace(pen.look, scale=1))
    colours = palette.take(winners * SHADES + shades)
    colours[1:][winners[1:] != winners[:-1]] = palette[-1]
    colours[:, 1:][winners[:, 1:] != winners[:, :-1]] = palette[-1]
    pen.cells(colours, cell_size(pen.scale))


@lru_cache(maxsize=8)
def _palette(look: Look) -> NDArray[np.uint32]:
    """Each class's shades, then the colour of the edges."""
    strengths = np.linspace(FAINTEST, DEEPEST, SHADES).tolist()
    colours = map(look.theme.colour, range(MAX_CLASSES))
    shades = [look.wash(colour, each) for colour in colours for each in strengths]
    return packed([*shades, look.wash(look.theme.ink, 0.62)])
