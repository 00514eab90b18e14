"""Why voting works: what independent voters would reach, and how far real members are from it."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from guiapp.data.dataset import Bools, Floats, Ints


def majority_accuracy(voters: Ints, error: float) -> Floats:
    """The chance that most of an odd number of independent voters are right."""
    accuracy: Floats = bdtr(voters // 2, voters, error)
    return accuracy


class Voting(NamedTuple):
    majority: Floats  # the share of rows that most of the first 1, 3, 5, ... members get right
    error: float  # a member's, on average
    correlation: float  # of two members' mistakes, on average


class Voters:
    """Follows which rows each member gets wrong, without keeping the members' mistakes."""

    def __init__(self, rows: int) -> None:
        self._wrong_votes, self._standardized = np.zeros((2, rows))
        self._errors: list[float] = []
        self._majority: list[float] = []

    def add(self, wrong: Bools) -> None:
        self._errors.append(error := int(np.count_nonzero(wrong)) / len(wrong))
        self._wrong_votes += wrong
        if 0 < error < 1:
            self._standardized += (wrong - error) / (error * (1 - error)) ** 0.5
        if len(self._errors) % 2:
            right = np.count_nonzero(self._wrong_votes < len(self._errors) / 2)
            self._majority.append(int(right) / len(wrong))

    def summary(self) -> Voting:
        count = sum(0 < error < 1 for error in self._errors)
        # The variance of a sum of standardized terms is the sum of all their correlations.
        pairs = (np.mean(self._standardized**2) - count) / (count * (count - 1) or np.nan)
        return Voting(np.array(self._majority), float(np.mean(self._errors)), float(pairs))
