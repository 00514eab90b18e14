"""Faults that many rows can share, and that show in how they are written."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.tables.names import folded
from guiapp.models.checking.result import WrongLabel

_NINES = 10.0 ** np.arange(2, 10) - 1
_LEAST_SHARED = 4  # rarer values are judged like any other
_MOST_SHARE, _MOST_TYPOS = 0.25, 3  # of the rows that are spelled the usual way, and in rows
_LEAST_LETTERS, _LEAST_LIKENESS = 4, 0.8
_CHANCE_IF_CASE, _CHANCE_IF_TYPO = 0.99, 0.9


def gap_codes(X: Floats) -> Bools:
    """The cells that share a value such as -999 or 9999, well beyond the rest of their column."""
    found = np.zeros(X.shape, bool)
    for feature, column in enumerate(X.T):
        for end in np.fmin.reduce(column), np.fmax.reduce(column):
            if abs(end) not in _NINES:
                continue
            shared, rest = column == end, column[(column != end) & ~np.isnan(column)]
            if _LEAST_SHARED <= shared.sum() < len(rest):
                is_apart = end < 0 <= rest.min() or np.abs(rest - end).min() > np.ptp(rest) > 0
                found[:, feature] |= shared & is_apart
    return found


def misspelt_labels(names: Sequence[str], codes: Ints, likeliest: Ints) -> Iterator[WrongLabel]:
    """The rows of a small class that is named nearly as a large one is."""
    sizes = np.bincount(codes, minlength=len(names))
    for given, name in enumerate(names):
        rows = np.flatnonzero(codes == given)
        for meant in np.argsort(-sizes).tolist():
            if sizes[given] > _MOST_SHARE * sizes[meant]:
                break
            if folded(name).rstrip(".") == folded(names[meant]).rstrip("."):
                chance = _CHANCE_IF_CASE
            elif len(rows) <= _MOST_TYPOS and _is_typo(name, names[meant]):
                # Two real classes can be spelled alike, so the rows must look the part too.
                chance = _CHANCE_IF_TYPO if np.isin(likeliest[rows], [given, meant]).all() else 0
            else:
                chance = 0
            if chance:
                yield from (WrongLabel(row, given, meant, chance, True) for row in rows.tolist())
                break


def _is_typo(name: str, meant: str) -> bool:
    """Whether they differ a little in one long word, unlike "grade A" and "grade B"."""
    words, others = (re.findall(r"[^\W\d_]+|\S", folded(each)) for each in (name, meant))
    if len(words) != len(others):
        return False
    changed = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    if len(changed) != 1:
        return False
    word, other = changed[0]
    is_long = min(len(word), len(other)) >= _LEAST_LETTERS and word[0] == other[0]
    return is_long and SequenceMatcher(None, word, other).ratio() >= _LEAST_LIKENESS
