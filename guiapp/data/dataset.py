"""Labelled rows, as every method sees them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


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

    @property
    def labels(self) -> NDArray[np.str_]:
        """Each row's class, as the user wrote it."""
        return np.array(self.classes)[self.y]
