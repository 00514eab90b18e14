"""How likely each value is to be wrong, given its row's class and other values."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.utils import gen_batches

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.boundary import varied_features
from guiapp.models.checking.result import WrongValue
from guiapp.models.checking.rows import Rows
from guiapp.models.checking.shapes import CELLS_AT_ONCE, ClassShapes, fit_fold_shapes, in_batches
from guiapp.models.checking.value_model import ValueModel, fit_value_model
from guiapp.progress import Report, part

# What is believed of the share of rows with a wrong value, and for how many rows.
_USUAL_RATE, _USUAL_RATE_ROWS, _MOST_RATE = 0.02, 100, 0.3
# A class's scale leans on its column's by so many rows, and a row's on 1 by so many features.
_CLASS_ROWS, _ROW_FEATURES = 10, 6
_MOST_IN_A_ROW = 3
_LEAST_CHANCE = 0.4


@dataclass(frozen=True, eq=False)
class _Judge:
    """The models of right values. Cells come as (features, some rows), unskewed."""

    rows: Rows
    shapes: list[ClassShapes]  # for each fold, fitted to the others
    features: Ints  # those that are judged
    columns: list[ValueModel]  # for each of those
    class_scales: Floats  # (those, classes): how far right values are from what is expected

    def evidence(self, some: Ints, cells: Floats, codes: Ints, expected: Floats) -> Floats:
        """`ValueModel.evidence` for each judged feature of some rows."""
        expected = expected[self.features]
        scales = _widened(self.class_scales[:, codes], cells[self.features] - expected)
        each = zip(self.columns, expected, scales, strict=True)
        return np.array([column.evidence(some, *arrays) for column, *arrays in each])


def wrong_values(rows: Rows, likely: Ints, judged: Bools, report: Report) -> list[WrongValue]:
    """The suspects, oddest first. `likely` is each row's class once wrong labels are put right."""
    features = np.flatnonzero(varied_features(rows.unskewed) & ~rows.categories)
    if not len(features):
        return []
    shapes = fit_fold_shapes(rows.unskewed, likely, rows, part(report, 0, 0.2))
    every = np.arange(len(likely))
    expected = _expected(shapes, rows.folds, rows.unskewed, likely, part(report, 0.2, 0.3))
    judge = _fit_judge(rows, shapes, features, likely, expected, judged, part(report, 0.3, 0.6))

    evidence = np.empty((len(features), len(every)))
    for batch in gen_batches(len(every), max(1000, CELLS_AT_ONCE // len(features))):
        report(0.6 + 0.3 * batch.start / len(every))
        cells = rows.unskewed[:, batch]
        evidence[:, batch] = judge.evidence(every[batch], cells, likely[batch], expected[:, batch])
    evidence[:, ~judged] = -np.inf
    prior = _prior_log_odds(evidence[:, rows.sample(judged)])
    suspects = np.flatnonzero(expit(evidence.max(axis=0) + prior) > _LEAST_CHANCE)
    if not len(suspects):
        return []
    return _guilty_cells(judge, suspects, evidence[:, suspects], prior, part(report, 0.9, 1))


def _guilty_cells(
    judge: _Judge, suspects: Ints, evidence: Floats, prior: float, report: Report
) -> list[WrongValue]:
    """Hides each row's oddest value and looks again, as one wrong value makes others look odd.

    The given class counts here, since a wrong value also casts doubt on a right label.
    """
    rows, each = judge.rows, np.arange(len(suspects))
    cells, codes, folds = rows.unskewed[:, suspects], rows.codes[suspects], rows.folds[suspects]
    hidden = np.zeros(evidence.shape, bool)
    for number in range(_MOST_IN_A_ROW):
        left = np.where(hidden, -np.inf, evidence)
        oddest, is_odd = left.argmax(axis=0), expit(left.max(axis=0) + prior) > _LEAST_CHANCE
        if not is_odd.any():
            break
        hidden[oddest[is_odd], each[is_odd]] = True
        cells[judge.features[oddest[is_odd]], each[is_odd]] = np.nan
        this_look = part(report, number / _MOST_IN_A_ROW, (number + 1) / _MOST_IN_A_ROW)
        expected = _expected(judge.shapes, folds, cells, codes, this_look)
        evidence = judge.evidence(suspects, cells, codes, expected)

    found = []
    guilty = np.argwhere(hidden & (expit(evidence + prior) > _LEAST_CHANCE))
    for column, suspect in guilty[np.argsort(-evidence[*guilty.T], kind="stable")]:
        row, feature = int(suspects[suspect]), int(judge.features[column])
        typical = judge.columns[column].in_table_units(expected[feature, suspect])
        chance = float(expit(evidence[column, suspect] + prior))
        found.append(WrongValue(row, feature, float(rows.values[feature, row]), typical, chance))
    return found


def _expected(
    shapes: list[ClassShapes], folds: Ints, cells: Floats, codes: Ints, report: Report
) -> Floats:
    expected = np.empty_like(cells)
    for shape, batch in in_batches(shapes, folds, report):
        expected[:, batch] = shape.expected(cells[:, batch], codes[batch])
    return expected


def _fit_judge(
    rows: Rows,
    shapes: list[ClassShapes],
    features: Ints,
    codes: Ints,
    expected: Floats,
    judged: Bools,
    report: Report,
) -> _Judge:
    sample = rows.sample(judged)
    cells = np.ix_(features, sample)
    codes, expected = codes[sample], expected[cells]
    residuals = rows.unskewed[cells] - expected
    columns, class_scales = [], np.empty((len(features), rows.classes))
    for index, feature in enumerate(features):
        report(0.5 * index / len(features))
        columns.append(fit_value_model(rows.values[feature], rows.knees[feature]))
        least = columns[index].spread / 100
        class_scales[index] = _class_scales(residuals[index], codes, rows.classes, least)
    scales, rate = _widened(class_scales[:, codes], residuals), _USUAL_RATE / len(features)
    for index, known in enumerate(~np.isnan(residuals)):
        report(0.5 + 0.5 * index / len(features))
        arrays = sample[known], expected[index, known], scales[index, known]
        columns[index] = columns[index].fitted(*arrays, rate)
    return _Judge(rows, shapes, features, columns, class_scales)


def _class_scales(residuals: Floats, codes: Ints, classes: int, least: float) -> Floats:
    known = ~np.isnan(residuals)
    sizes, codes = np.abs(residuals[known]), codes[known]
    overall = max(np.sort(sizes)[int(0.8 * len(sizes))] / 1.4 if len(sizes) else 0, least)
    squares = np.bincount(codes, np.minimum(sizes / overall, 4) ** 2, classes) + _CLASS_ROWS
    counts = np.bincount(codes, minlength=classes) + _CLASS_ROWS
    scales: Floats = overall * np.sqrt(squares / counts)
    return scales


def _widened(scales: Floats, residuals: Floats) -> Floats:
    """A row that is unusual on its other features has more room on this one too."""
    squares = np.minimum(np.abs(residuals) / scales, 3) ** 2
    squares[np.isnan(squares)] = 1
    others = squares.sum(axis=0) - squares
    widened: Floats = scales * np.sqrt((_ROW_FEATURES + others) / (_ROW_FEATURES + len(scales) - 1))
    return widened


def _prior_log_odds(evidence: Floats) -> float:
    """The log odds that any one cell is wrong, as the table as a whole suggests."""
    features, rows = evidence.shape
    telling, rate = evidence[evidence > -5], _USUAL_RATE
    for _ in range(20):
        wrong = expit(telling + logit(rate / features)).sum() + _USUAL_RATE * _USUAL_RATE_ROWS
        rate = min(wrong / (rows + _USUAL_RATE_ROWS), _MOST_RATE)
    return float(logit(rate / features))
