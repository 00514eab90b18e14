"""Why voting works: what independent voters would reach, and how far real members are from it."""

import numpy as np
from scipy.special import bdtr

from guiapp.data.dataset import Bools, Floats, Ints


def majority_accuracy(voters: Ints, error: float) -> Floats:
    """The chance that most of an odd number of independent voters are right."""
    accuracy: Floats = bdtr(voters // 2, voters, error)
    return accuracy


class MistakeCorrelation:
    """The mean correlation of two members' mistakes, without keeping the members' mistakes."""

    def __init__(self, rows: int) -> None:
        self._sum = np.zeros(rows)
        self._members = 0

    def add(self, wrong: Bools) -> None:
        error = np.count_nonzero(wrong) / len(wrong)
        if 0 < error < 1:
            self._sum += (wrong - error) / np.sqrt(error * (1 - error))
            self._members += 1

    @property
    def mean(self) -> float:
        count = self._members
        if count < 2:
            return np.nan
        # The variance of a sum of standardized terms is the sum of all their correlations.
        return float((np.mean(self._sum**2) - count) / (count * (count - 1)))
