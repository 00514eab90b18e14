"""Whether the best contender's lead over the next is more than the luck of the folds."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from guiapp.data.dataset import Floats

LEVEL = 0.05


class PairedTest(NamedTuple):
    p_value: float  # two-sided
    low: float  # of the 95% interval of the mean difference
    high: float


def corrected_t_test(differences: Floats, train_rows: float, test_rows: float) -> PairedTest:
    """Nadeau and Bengio's. Folds share training rows, so the plain t-test is too sure."""
    count, mean = len(differences), float(differences.mean().round(12))
    variance = float(differences.var(ddof=1))
    if variance < 1e-20:
        # Few folds can agree by chance. No such lead varies less than a share of the rows does.
        variance = abs(mean) * (1 - abs(mean)) / test_rows
    error = float(np.sqrt(variance * (1 / count + test_rows / train_rows)))
    if not error:
        return PairedTest(float(mean == 0), mean, mean)
    margin = float(stdtrit(count - 1, 1 - LEVEL / 2)) * error
    return PairedTest(2 * float(stdtr(count - 1, -abs(mean) / error)), mean - margin, mean + margin)


class Verdict(NamedTuple):
    best: str  # the contenders' keys
    next: str
    level: tuple[str, ...]  # those between the two, which score as the best does in every fold
    score: float  # of the best
    difference: float
    test: PairedTest | None  # None: all scores come from the same rows

    @property
    def is_clear(self) -> bool:
        return self.test is not None and self.test.p_value < LEVEL

    def to_json(self) -> dict[str, object]:
        test = self.test
        return {
            "best": self.best,
            "next": self.next,
            "level": list(self.level),
            "score": self.score,
            "difference": self.difference,
            "interval": [test.low, test.high] if test else None,
            "p_value": test.p_value if test else None,
            "distinguishable": self.is_clear,
        }
