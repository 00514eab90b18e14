"""Trees compare float32 values. A column which that would ruin is replaced by its ranks."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from guiapp.data.dataset import Bools, Floats, Ints


def can_cut(ordered: Floats) -> Bools:
    """Between which neighbours of rising float32 values scikit-learn's trees would cut."""
    return ordered[..., 1:] > ordered[..., :-1] + np.float32(1e-7)


class Recoder(BaseEstimator):
    """Turns rows into what the trees see, and the trees' thresholds back into the user's units."""

    def fit(self, X: Floats, y: object = None) -> Self:
        self.cuts: dict[int, Floats] = {}
        for feature, column in enumerate(X.T):
            ordered = np.sort(column)
            # 0.1 + 0.2 and 0.3 are the same measurement.
            distinct = np.diff(ordered) > 4 * np.spacing(np.abs(ordered[1:]))
            if _is_ruined(ordered, int(np.count_nonzero(distinct))):
                self.cuts[feature] = ordered[:-1][distinct] / 2 + ordered[1:][distinct] / 2
        return self

    def transform(self, X: Floats) -> Floats:
        """Float32, (rows, features), with each feature contiguous."""
        with np.errstate(over="ignore"):
            recoded = X.astype(np.float32, order="F")
        for feature, cuts in self.cuts.items():
            recoded[:, feature] = np.searchsorted(cuts, X[:, feature])
        return recoded

    def in_user_units(self, features: Ints, thresholds: Floats) -> Floats:
        converted = thresholds.copy()
        for feature, cuts in self.cuts.items():
            here = features == feature
            converted[here] = cuts[thresholds[here].astype(np.intp)]
        return converted


def _is_ruined(ordered: Floats, gaps: int) -> bool:
    if max(-ordered[0], ordered[-1]) > np.finfo(np.float32).max / 2:
        return True
    lost = gaps - int(np.count_nonzero(can_cut(ordered.astype(np.float32))))
    # Ordinary data loses a few gaps by chance, and more the more crowded it is.
    return lost > gaps * min(0.5, 0.01 + gaps * 1e-6)
