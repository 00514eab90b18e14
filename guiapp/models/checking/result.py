"""What a check finds. Rows, features and classes are positions in what was checked."""

from dataclasses import dataclass

import numpy as np

from guiapp.data.dataset import Bools, Floats, Ints


@dataclass(frozen=True)
class WrongLabel:
    row: int
    given: int
    suggested: int
    score: float  # the estimated chance that the given label is wrong
    is_misspelt: bool = False  # whether it is the name of the class that tells


@dataclass(frozen=True)
class WrongValue:
    row: int
    feature: int
    value: float
    typical: float  # what the row's class and its other values predict
    score: float  # the estimated chance that the value is wrong
    is_gap_code: bool = False  # such as -999


@dataclass(frozen=True, eq=False)
class Profile:
    """The 5th, 50th and 95th percentiles of each class's rows that are not suspects.

    Each array is (classes, features), in the table's units, and NaN where there is no value.
    """

    low: Floats
    median: Floats
    high: Floats
    spread: Floats  # (features,): a standard deviation within classes, never 0

    def deviations(self, row: Floats, code: int) -> Floats:
        """How many spreads each of a row's values lies above a class's median; NaN for a gap."""
        deviations: Floats = (row - self.median[code]) / self.spread
        return deviations

    def telling_features(self, row: Floats, given: int, suggested: int) -> Ints:
        """All features, from the one that speaks most for `suggested` against `given`."""
        lead = np.abs(self.deviations(row, given)) - np.abs(self.deviations(row, suggested))
        return np.argsort(-lead, kind="stable")


@dataclass(frozen=True, eq=False)
class TableCheck:
    """The suspects, oddest first. A row with wrong values has no wrong label, unless misspelt."""

    labels: tuple[WrongLabel, ...]
    values: tuple[WrongValue, ...]
    probabilities: Floats  # (rows, classes), from models that did not train on the row
    judged: Bools  # (rows,); False where a class has too few rows to say what is usual in it
    profile: Profile
