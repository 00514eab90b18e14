"""What one column holds: measurements, categories or free text."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.options import MAX_CLASSES
from guiapp.data.tables.cells import (
    any_missing,
    is_code,
    is_missing,
    looks_numeric,
    number,
    number_text,
)
from guiapp.data.tables.parsing import Words

# Looking at this many rows first spares most columns of a large table a full count.
GLANCE = 2_000


class Column:
    def __init__(
        self, name: str, cells: "pd.Series", decimal: str, words: Words | None = None
    ) -> None:
        self.name = name
        self.decimal = decimal
        self._words = words
        self.cells = np.asarray(cells.array)
        self.is_declared = cells.dtype == "category"  # then no value is a number or a gap
        self.is_text = self.is_declared or self.cells.dtype.kind == "O"

    @cached_property
    def _distinct(self) -> tuple[Ints, np.ndarray]:
        """The table keeps a word such as NA as written, but here it is a gap."""
        cells = self.cells
        if cells.dtype.kind == "f":
            cells = np.where(np.isinf(cells), np.nan, cells)
        if self._words:
            codes, distinct = pd.factorize(np.array(self._words.distinct, object))
            codes = codes.take(self._words.codes)
        elif _are_different_words(cells):
            codes, distinct = np.arange(len(cells)), cells
        else:
            codes, distinct = pd.factorize(cells, size_hint=GLANCE if self._repeats else None)
        if self.is_declared or not self.is_text or not any_missing(distinct.tolist()):
            return codes, distinct
        real = np.array([not is_missing(each) for each in distinct], bool)
        return np.append(np.where(real, np.cumsum(real) - 1, -1), -1)[codes], distinct[real]

    @property
    def codes(self) -> Ints:
        """Each row's index into `values`, or -1 for a gap."""
        return self._distinct[0]

    @cached_property
    def values(self) -> list[str]:
        """The distinct values, as the user wrote them."""
        distinct: list[str] = self._distinct[1].tolist()
        return distinct if self.is_text else list(map(number_text, self._distinct[1].tolist()))

    @property
    def distinct(self) -> int:
        return len(self._distinct[1])

    @cached_property
    def _repeats(self) -> bool:
        return len(pd.unique(self.cells[:GLANCE])) <= GLANCE // 10

    @property
    def has_few_values(self) -> bool:
        return self._repeats and self.distinct <= MAX_CLASSES

    @cached_property
    def gaps(self) -> Bools:
        """The rows that are missing or infinite."""
        if not self.is_text:
            return np.asarray(~np.isfinite(self.cells))
        return (self.codes < 0) | (np.isinf(self.numbers) if self.is_numeric else False)

    @cached_property
    def magnitude(self) -> float:
        """The size of its largest number; not finite if there is a gap or a word."""
        return float(np.maximum(self.numbers.max(initial=0), -self.numbers.min(initial=0)))

    @property
    def largest(self) -> float:
        """As `magnitude`, but passing over gaps and words."""
        if np.isfinite(self.magnitude):
            return self.magnitude
        return float(np.abs(self.numbers).max(initial=0, where=np.isfinite(self.numbers)))

    @cached_property
    def filled(self) -> int:
        if not self.is_text and np.isfinite(self.magnitude):
            return len(self.cells)
        return len(self.cells) - int(np.count_nonzero(self.gaps))

    @property
    def has_gaps(self) -> bool:
        return self.filled < len(self.cells)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, even if a few stray words got in."""
        if self.is_declared or not self.is_text:
            return not self.is_text
        sample = self.codes[:: 1 + len(self.codes) // GLANCE]
        codes, counts = np.unique(sample[sample >= 0], return_counts=True)
        words = counts[[not looks_numeric(self.values[code]) for code in codes]]
        share = words.sum() / max(counts.sum(), 1)
        return bool(share <= 0.05 or (share <= 0.5 and len(words) <= 5))

    @cached_property
    def numbers(self) -> Floats:
        """Each row's value; NaN for a gap or a word."""
        if not self.is_text:
            return self.cells.astype(np.float64, copy=False)
        parsed = [number(value, self.decimal) for value in self.values]
        return np.array([*parsed, None], np.float64)[self.codes]

    @cached_property
    def is_whole(self) -> bool:
        if not self.is_numeric:
            return False
        parts = self.numbers[:GLANCE], self.numbers
        return self.cells.dtype.kind == "i" or not any((np.floor(x) < x).any() for x in parts)

    @cached_property
    def holds_codes(self) -> bool:
        """Whether it holds digits that name things, as postcodes do."""
        if not (self.is_text and self.is_numeric):
            return False
        return any(len(value) > 2 and is_code(value) for value in self.values) and self.is_whole

    @cached_property
    def holds_units(self) -> bool:
        """Whether it holds measurements such as "210 mm", which are no categories."""
        if self.is_declared or self.is_numeric or self.distinct < 10:
            return False
        return all(re.fullmatch(r"-?[\d.,]+ ?[^\d\s]+", value) for value in self.values[:GLANCE])


def _are_different_words(cells: np.ndarray) -> bool:
    """Whether their hashes show that none repeats, which is far quicker than factorizing."""
    for part in cells[:GLANCE], cells:
        if not len(part) or pd.api.types.infer_dtype(part, skipna=False) != "string":
            return False
        # A stretch at a time, so that the window's thread gets its turns.
        stretches = (part[start : start + GLANCE] for start in range(0, len(part), GLANCE))
        hashes = np.concatenate([np.fromiter(map(hash, each), np.int64) for each in stretches])
        hashes.sort()
        if (hashes[1:] == hashes[:-1]).any():
            return False
    return True
