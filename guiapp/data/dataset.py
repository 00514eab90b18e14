"""Labelled rows, as every method sees them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

GAP = ""  # as the value of a category


class Feature(NamedTuple):
    """Where a feature comes from: a column of numbers, or one value of a column of categories."""

    column: str
    value: str | None = None

    @property
    def name(self) -> str:
        return self.column if self.value is None else f"{self.column}={self.value or '(gap)'}"


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    X: Floats  # (rows, features), float64; NaN marks a gap to fill with the training median
    y: Ints  # (rows,), indices into `classes`
    features: tuple[str, ...]
    target: str
    classes: tuple[str, ...]
    row_numbers: Ints  # (rows,), rising: each row's place among the table's data rows, from 1
    dropped: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # row numbers
    notes: tuple[str, ...] = ()  # what the user should know about how the table was understood
    encoding: tuple[Feature, ...] = ()  # one for each feature, or none if each is its own column
    groups: Ints | None = None  # (rows,); rows with one number are copies, and are never parted
    filled: bool = False  # whether any gap was kept, as NaN
    giveaways: tuple[str, ...] = ()  # the columns that alone give the class away
    as_read: "Dataset | None" = None  # the rows before the user's decisions, if those changed any
    changed: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # those rows' numbers
    # The numbers of the rows whose labels a generator made wrong on purpose.
    flipped: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    @property
    def fingerprint(self) -> str:
        """It differs if any value, class or row number does."""
        digest = hashlib.sha256(repr(self.classes).encode())
        for values in self.X, self.y, self.row_numbers:
            digest.update(np.ascontiguousarray(values, "<f8").data)
        return digest.hexdigest()[:16]

    @property
    def labels(self) -> NDArray[np.str_]:
        """Each row's class, as the user wrote it."""
        return np.array(self.classes)[self.y]

    @property
    def origins(self) -> tuple[Feature, ...]:
        return self.encoding or tuple(map(Feature, self.features))

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's column that each feature came from."""
        return tuple(each.column for each in self.origins)

    @property
    def categorical(self) -> Bools:
        """Which features are 1 for one value of a category, and otherwise 0."""
        return np.array([each.value is not None for each in self.origins], bool)

    @cached_property
    def gaps(self) -> Bools:
        """(rows, features): where the table's cell was a gap, in a number or in a category."""
        gaps, columns = np.isnan(self.X), np.array(self.columns)
        for feature, origin in enumerate(self.origins):
            if origin.value == GAP:
                gaps[np.ix_(self.X[:, feature] == 1, columns == origin.column)] = True
        return gaps

    def with_features(self, features: Sequence[int]) -> Self:
        origins = tuple(self.origins[each] for each in features)
        columns = {each.column for each in origins}
        return replace(
            self,
            X=self.X[:, list(features)],
            features=tuple(self.features[each] for each in features),
            encoding=origins,
            giveaways=tuple(name for name in self.giveaways if name in columns),
        )
