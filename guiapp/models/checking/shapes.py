"""Classes as bell shapes that share one covariance. Points are columns, (features, points)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.models.checking.rows import FOLDS, Rows
from guiapp.models.whitening import Whitening, fit_whitening, known_means, known_medians
from guiapp.progress import Report

# No value pulls a centre or a prediction harder than one this many scales away.
_REACH = 4
CELLS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class ClassShapes:
    centres: Floats  # (features, classes)
    whitening: Whitening

    def closeness(self, columns: Floats) -> Floats:
        """The log of each class's density, (classes, points), up to a constant for each point."""
        centres = self.whitening.to_whitened(self.centres)
        offsets = columns - self.whitening.origin[:, None]
        slopes = self.whitening.pull_back(centres).T
        closeness: Floats = slopes @ offsets - (centres**2).sum(axis=0)[:, None] / 2
        return closeness

    def lead(self, columns: Floats, first: Ints, second: Ints) -> Floats:
        """The log of how much likelier each point's known values are in one class than another."""
        whiten = self.whitening.whiten_offsets
        near, far = (whiten(columns - self.centres[:, codes]) for codes in (first, second))
        lead: Floats = (far**2 - near**2).sum(axis=0) / 2
        return lead

    def expected(self, columns: Floats, codes: Ints) -> Floats:
        """What each cell's class and the rest of its point predict there."""
        centres = self.centres[:, codes]
        offsets = _drawn_in(columns - centres, self.whitening)
        return centres + self.whitening.predict_offsets(offsets)


def fit_shapes(columns: Floats, codes: Ints, classes: int) -> ClassShapes:
    whitening = fit_whitening(columns, codes)
    centres = np.tile(whitening.origin[:, None], classes)
    for code in np.unique(codes):
        members = columns.compress(codes == code, axis=1)
        medians = known_medians(members, whitening.origin)
        # This mean resists typos as a median does, and it suits 0s and 1s too.
        centres[:, code] = medians + known_means(_drawn_in(members - medians[:, None], whitening))
    return ClassShapes(centres, whitening)


def fit_fold_shapes(columns: Floats, codes: Ints, rows: Rows, report: Report) -> list[ClassShapes]:
    """For each fold, the shapes of the other folds' rows."""
    shapes = []
    for fold, (train, _) in enumerate(rows.splits()):
        report(fold / FOLDS)
        shapes.append(fit_shapes(columns[:, train], codes[train], rows.classes))
    return shapes


def in_batches(
    shapes: list[ClassShapes], folds: Ints, report: Report
) -> Iterator[tuple[ClassShapes, Ints]]:
    """Some positions in `folds` at a time, with the shapes that were fitted without them."""
    size = max(1, CELLS_AT_ONCE // len(shapes[0].centres))
    for fold, shape in enumerate(shapes):
        held_out = np.flatnonzero(folds == fold)
        for start in range(0, len(held_out), size):
            report((fold + start / len(held_out)) / len(shapes))
            yield shape, held_out[start : start + size]


def _drawn_in(offsets: Floats, whitening: Whitening) -> Floats:
    reach = _REACH * whitening.scales[:, None]
    return np.clip(offsets, -reach, reach)
