"""Bias and variance after Kohavi and Wolpert, from refits on random halves of the training rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.split import Split, split_rows

REFITS = 20
SEEN = -1  # in place of a prediction for a row that the refit was fitted to


def half_of(split: Split, number: int) -> Split:
    """Half of the training rows, and then the scored rows. Each half has a seed of its own."""
    rows, seed = split.order[split.train], split.seed + number
    groups = None if split.dataset.groups is None else split.dataset.groups[rows]
    half, _ = split_rows(split.y[split.train], 0.5, seed, False, groups)
    order = np.append(rows[half], split.order[split.scored])
    return replace(split, order=order, train_count=len(half), seed=seed)


def seen_rows(half: Split) -> Bools:
    """Which of its scored rows it was fitted to. There are some only if none is held out."""
    seen = np.zeros(len(half.dataset.y), bool)
    seen[half.order[half.train]] = True
    return seen[half.order[half.test]]


class Decomposition(NamedTuple):
    """By value. Bias includes the noise."""

    bias: Floats
    variance: Floats
    error: Floats


class Votes:
    """Counts, for each value and scored row, the refits that are wrong and the pairs that agree."""

    def __init__(self, split: Split, value_count: int) -> None:
        self._y, self._is_balanced = split.y[split.scored], split.score == "balanced"
        self._earlier: list[Ints] = []
        self._counts = np.zeros(len(self._y), np.int16)
        self._wrong, self._pairs = np.zeros((2, value_count, len(self._y)), np.int16)

    def add(self, predictions: Ints) -> None:
        """One refit's (values, rows)."""
        counted = predictions[0] != SEEN
        self._counts += counted
        self._wrong += (predictions != self._y) & counted
        for earlier in self._earlier:
            self._pairs += (predictions == earlier) & counted
        self._earlier.append(predictions)

    def decomposition(self) -> Decomposition:
        judged = self._counts > 0
        y, counts = self._y[judged], self._counts[judged].astype(np.float64)
        weights = 1 / np.bincount(y)[y] if self._is_balanced else np.ones(len(y))
        weights /= weights.sum()
        error = np.array([(wrong[judged] / counts) @ weights for wrong in self._wrong])
        # (1 - |p|²) / 2 is the number of pairs that disagree, over the count squared.
        all_pairs = counts * (counts - 1) / 2
        variance = np.array(
            [((all_pairs - pairs[judged]) / counts**2) @ weights for pairs in self._pairs]
        )
        return Decomposition(error - variance, variance, error)
