"""The check of a whole table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils import check_X_y
from threadpoolctl import threadpool_limits

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.errors import InputError
from guiapp.models.checking.labels import LabelOdds, judge_labels, trust, worth_listing
from guiapp.models.checking.result import Profile, TableCheck, WrongLabel, WrongValue
from guiapp.models.checking.rows import Rows, prepare_rows
from guiapp.models.checking.values import wrong_values
from guiapp.models.checking.written import gap_codes, misspelt_labels
from guiapp.models.whitening import known_quantiles, residual_scales
from guiapp.progress import Report, part

# Rows times the sum of features and classes.
MAX_CELLS = 25_000_000
# A class with fewer different rows than this has no usual row to compare them with.
LEAST_CLASS_ROWS = 4
# A code for a gap that more than this share of the rows have may well be there on purpose.
_FEW_CODES, _CHANCE_IF_FEW, _CHANCE_IF_MANY = 0.05, 0.99, 0.45


def check_table(
    X: ArrayLike,
    codes: ArrayLike,
    *,
    categories: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    names: Sequence[str] = (),
    seed: int = 42,
    report: Report = lambda done: None,
) -> TableCheck:
    """Finds the labels and the values that are likely to be wrong.

    Parameters
    ----------
    X : (rows, features), in the table's units, with NaN for a gap.
    codes : (rows,), each row's class, from 0.
    categories : (features,), True for the one-hot features of text columns.
    groups : (rows,), equal for copies of one row. No model that judges a row has seen its copies.
    names : of the classes, for finding those that are misspelt.
    report : is often given the share of the work that is done, and may raise to cancel it.

    Raises `InputError` past `MAX_CELLS`.
    """
    values, given = check_X_y(X, codes, dtype=np.float64, ensure_all_finite="allow-nan")
    given = given.astype(np.intp)
    _require_within_limit(len(values), values.shape[1], given.max() + 1)
    is_category = np.zeros(values.shape[1], bool) if categories is None else np.asarray(categories)
    copies = np.arange(len(given)) if groups is None else np.asarray(groups)
    copies = np.unique(copies, return_inverse=True)[1]
    random = np.random.default_rng(seed)
    is_code = gap_codes(values)
    measured = np.where(is_code, np.nan, values) if is_code.any() else values
    # Sums that are split among threads round differently for each number of threads.
    with threadpool_limits(1, "blas"):
        rows = prepare_rows(measured, given, is_category, copies, random, part(report, 0, 0.03))
        check = _check_rows(rows, random, part(report, 0.03, 1))
    report(1)
    return _with_misspellings(_with_gap_codes(check, values, given, is_code), names, given)


def _with_gap_codes(check: TableCheck, X: Floats, codes: Ints, is_code: Bools) -> TableCheck:
    chances = np.where(is_code.mean(axis=0) > _FEW_CODES, _CHANCE_IF_MANY, _CHANCE_IF_FEW)
    values = list(check.values)
    for row, feature in np.argwhere(is_code).tolist():
        value, typical = float(X[row, feature]), float(check.profile.median[codes[row], feature])
        values.append(WrongValue(row, feature, value, typical, float(chances[feature]), True))
    values.sort(key=lambda each: -each.score)
    labels = tuple(each for each in check.labels if not is_code[each.row].any())
    return replace(check, labels=labels, values=tuple(values))


def _with_misspellings(check: TableCheck, names: Sequence[str], codes: Ints) -> TableCheck:
    misspelt = list(misspelt_labels(names, codes, check.probabilities.argmax(axis=1)))
    is_misspelt = np.isin(np.arange(len(codes)), [each.row for each in misspelt])
    labels = misspelt + [each for each in check.labels if not is_misspelt[each.row]]
    labels.sort(key=lambda each: -each.score)
    return replace(check, labels=tuple(labels), judged=check.judged | is_misspelt)


def _require_within_limit(rows: int, features: int, classes: int) -> None:
    most = MAX_CELLS // (features + classes)
    if rows > most:
        raise InputError(
            f"With {features:,} features and {classes:,} classes, a check takes at most "
            f"{most:,} rows, and this table has {rows:,}. Choose fewer features or rows."
        )


def _check_rows(rows: Rows, random: np.random.Generator, report: Report) -> TableCheck:
    codes = rows.codes
    # Asking for indices makes NumPy sort, which lets the window run; its hashing does not.
    different = codes[np.unique(rows.groups * rows.classes + codes, return_index=True)[1]]
    judged = np.bincount(different)[codes] >= LEAST_CLASS_ROWS
    if judged.any() and np.ptp(codes[judged]) > 0:
        odds = judge_labels(rows, judged, random, part(report, 0, 0.65))
    else:
        odds = LabelOdds(np.eye(rows.classes)[codes], codes, np.full(len(codes), -np.inf))
    likely = np.where(odds.log_odds > 0, odds.suggested, codes)
    values = wrong_values(rows, likely, judged, part(report, 0.65, 0.95)) if judged.any() else []

    is_suspect = np.zeros(len(codes), bool)
    is_suspect[[value.row for value in values]] = True
    listed = worth_listing(np.where(is_suspect, -np.inf, odds.log_odds))
    is_suspect[listed] = True
    chances = expit(odds.log_odds[listed]) * trust(odds, codes)[codes[listed]]
    fields = listed, codes[listed], odds.suggested[listed], chances
    labels = tuple(map(WrongLabel, *(field.tolist() for field in fields)))
    profile = _profile(rows, ~is_suspect, part(report, 0.95, 1))
    return TableCheck(labels, tuple(values), odds.probabilities, judged, profile)


def _profile(rows: Rows, usual: Bools, report: Report) -> Profile:
    percentiles = np.empty((3, rows.classes, len(rows.values)))
    for code in range(rows.classes):
        report(code / rows.classes)
        members = rows.values[:, rows.sample(usual & (rows.codes == code))]
        percentiles[:, code] = known_quantiles(members, [0.05, 0.5, 0.95])
    low, median, high = percentiles
    sample = rows.sample(usual)
    spread = residual_scales(rows.values[:, sample] - median[rows.codes[sample]].T)
    # A feature that is constant within each class may still differ between them.
    between = np.nan_to_num(np.fmax.reduce(median) - np.fmin.reduce(median)) / 4
    return Profile(
        low, median, high, np.where(np.isinf(spread), np.where(between > 0, between, 1), spread)
    )
