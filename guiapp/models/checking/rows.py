"""The table as the checks see it, and how rows are held out of the models that judge them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.progress import Report

FOLDS = 5
# More than this teaches a model little more.
MOST_TRAINING_ROWS, _MOST_TRAINING_CELLS = 20_000, 3_000_000
# So many rows of each class are in every sample, however rare the class.
_SURE_ROWS = 40
# Knees to try, as multiples of a feature's usual size: from a straight line to a logarithm.
_KNEES = np.array([1e6, 2, 1, 0.3, 0.1, 0.01])
_BEND_COST = 0.02


@dataclass(frozen=True, eq=False)
class Rows:
    values: Floats  # (features, rows), with NaN for a gap
    knees: Floats  # (features,)
    unskewed: Floats  # `unskew(values, knees)`
    categories: Bools  # (features,)
    codes: Ints  # the given classes
    classes: int
    groups: Ints  # numbered from 0
    folds: Ints
    shuffled: Ints  # the rows in a random order
    always_sampled: Bools

    def sample(self, among: Bools) -> Ints:
        """Enough of the rows `among` these to train on, in a random order."""
        most = min(MOST_TRAINING_ROWS, _MOST_TRAINING_CELLS // len(self.values))
        rows = self.shuffled[among[self.shuffled]]
        sample: Ints = rows[(np.arange(len(rows)) < most) | self.always_sampled[rows]]
        return sample

    def splits(self) -> Iterator[tuple[Ints, Ints]]:
        """For each fold, rows of the other folds to train on, and its own rows."""
        for fold in range(self.folds.max() + 1):
            yield self.sample(self.folds != fold), np.flatnonzero(self.folds == fold)


def prepare_rows(
    X: Floats,
    codes: Ints,
    categories: Bools,
    groups: Ints,
    random: np.random.Generator,
    report: Report,
) -> Rows:
    values, shuffled = np.ascontiguousarray(X.T), random.permutation(len(X))
    knees, unskewed = np.empty(len(values)), np.empty_like(values)
    for feature, column in enumerate(values):
        report(feature / len(values))
        knees[feature] = _best_knee(column[shuffled[:MOST_TRAINING_ROWS]])
        unskewed[feature] = unskew(column, knees[feature])
    # Dealing the groups out class by class gives each fold its share of every class.
    first_rows = np.unique(groups, return_index=True)[1]
    order = np.lexsort((random.random(len(first_rows)), codes[first_rows]))
    folds = (np.argsort(order) % FOLDS)[groups]
    classes, sure = int(codes.max()) + 1, np.zeros(len(X), bool)
    for code in range(classes):
        sure[shuffled[codes[shuffled] == code][:_SURE_ROWS]] = True
    return Rows(values, knees, unskewed, categories, codes, classes, groups, folds, shuffled, sure)


def unskew(values: Floats, knee: Floats | float) -> Floats:
    """Straight below the knee and a logarithm above it, for either sign."""
    with np.errstate(over="ignore"):
        unskewed: Floats = np.arcsinh(np.clip(values / knee, -1e100, 1e100))
    return unskewed


def _best_knee(values: Floats) -> float:
    """The knee that puts the median most nearly midway between the tails, zeros aside."""
    ordered = np.sort(values[np.abs(values) > 0])
    if not len(ordered):
        return 1
    knees = min(np.sort(np.abs(ordered))[len(ordered) // 2], 1e300) * _KNEES
    tail = round(0.03 * len(ordered))
    low, middle, high = unskew(ordered[[tail, len(ordered) // 2, -1 - tail], None], knees)
    if (low == high).any():
        return float(knees[0])
    skews = np.abs(high + low - 2 * middle) / (high - low)
    # A sharper bend must earn its place, since it draws in the very values that are sought.
    return float(knees[np.argmin(skews + _BEND_COST * np.arange(len(knees)))])
