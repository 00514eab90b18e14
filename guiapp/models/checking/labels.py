"""How likely each row's label is to be wrong, if some share of labels were changed at random."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.checking import classifiers
from guiapp.models.checking.rows import Rows
from guiapp.models.checking.shapes import fit_fold_shapes, in_batches
from guiapp.progress import Report, part

# What is believed of the share of wrong labels before the table is seen, and for how many rows.
_USUAL_RATE, _USUAL_RATE_ROWS, _MOST_RATE = 0.03, 30, 0.3
# Likewise each classifier's weight, and how firmly it and the classes' biases are held.
_USUAL_WEIGHT, _WEIGHT_PENALTY, _BIAS_PENALTY = 0.7, 2, 0.25
# How many times better a row must fit the suggested class than the given one. Where the models
# do not know the given class, the row must also be more like the suggested class than most rows.
_LEAST_LEAD, _LEAST_LEAD_IF_UNKNOWN, _LEAST_LIFT_IF_UNKNOWN = 2, 20, 1.25
_LEAST_CHANCE = 0.2
# The shares of rows that the models expect to get wrong, of the table and of one class, between
# which their word goes from counting in full to counting for `_LEAST_TRUST`.
_TABLE_OVERLAPS, _CLASS_OVERLAPS, _LEAST_TRUST = (0.05, 0.15), (0.2, 0.4), 0.45
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class LabelOdds:
    probabilities: Floats  # (rows, classes), of the true class, from the features alone
    suggested: Ints  # the likeliest class other than the given one
    log_odds: Floats  # that the given label is wrong; minus infinity if it is above suspicion


def judge_labels(
    rows: Rows, judged: Bools, random: np.random.Generator, report: Report
) -> LabelOdds:
    codes, with_gaps = rows.codes, classifiers.standardized(rows, part(report, 0, 0.03))
    X = classifiers.filled(with_gaps, rows, part(report, 0.03, 0.06))
    shapes = fit_fold_shapes(X.T, codes, rows, part(report, 0.06, 0.14))
    scores = np.empty((3, len(X), rows.classes))
    scores[0] = classifiers.discriminant_scores(X, rows, shapes, part(report, 0.14, 0.16))
    scores[1] = classifiers.kernel_scores(X, rows, part(report, 0.16, 0.4))
    scores[2] = classifiers.forest_scores(X, rows, random, part(report, 0.4, 0.9))
    sample = rows.sample(judged)
    blend, rate = _fit_blend_and_rate(scores[:, sample], codes[sample], part(report, 0.9, 0.98))
    probabilities = _blended(scores, blend)

    others = probabilities.copy()
    others[np.arange(len(X)), codes] = -1
    suggested = others.argmax(axis=1)
    log_odds = _log_odds(probabilities, codes, rate)
    log_odds[~(judged & _features_object(probabilities, codes, suggested))] = -np.inf

    # What was filled in is no evidence, so the known values must speak against the label too.
    gappy = np.flatnonzero(np.isfinite(log_odds) & np.isnan(with_gaps).any(axis=1))
    for shape, batch in in_batches(shapes, rows.folds[gappy], part(report, 0.98, 1)):
        some = gappy[batch]
        lead = shape.lead(with_gaps[some].T, suggested[some], codes[some])
        log_odds[some[lead < np.log(_LEAST_LEAD)]] = -np.inf
    return LabelOdds(probabilities, suggested, log_odds)


def worth_listing(log_odds: Floats) -> Ints:
    """The rows to list, oddest first: as many as give the best expected F1."""
    order = np.argsort(-log_odds, kind="stable")
    chances = expit(log_odds[order])
    expected_f1 = 2 * chances.cumsum() / (np.arange(1, len(order) + 1) + chances.sum())
    return order[: min(expected_f1.argmax() + 1, np.count_nonzero(chances > _LEAST_CHANCE))]


def trust(odds: LabelOdds, codes: Ints) -> Floats:
    """For each class, the part of its suspects' chances that stands.

    Where classes overlap, right labels on unusual rows pass for wrong ones, and Bayes' rule takes
    them at face value. With faults planted in such tables, it claims about twice what is found.
    """
    probabilities, classes = odds.probabilities, odds.probabilities.shape[1]
    found = np.bincount(probabilities.argmax(axis=1), probabilities.max(axis=1), classes)
    in_table = 1 - found.sum() / len(probabilities)
    in_class = 1 - found / (probabilities.sum(axis=0) + _TINY)
    # A class with many suspects has more of them than its unusual rows can explain.
    in_class -= np.bincount(codes, expit(odds.log_odds)) / np.maximum(np.bincount(codes), 1)
    trusts: Floats = np.minimum(
        np.interp(in_table, _TABLE_OVERLAPS, (1, _LEAST_TRUST)),
        np.interp(in_class, _CLASS_OVERLAPS, (1, _LEAST_TRUST)),
    )
    return trusts


def _features_object(probabilities: Floats, codes: Ints, suggested: Ints) -> Bools:
    """Where the row itself speaks against its label, and not just the rarity of its class."""
    every, classes = np.arange(len(codes)), probabilities.shape[1]
    # How many times likelier each class is for this row than for any row.
    lifts = probabilities / (probabilities.mean(axis=0) + _TINY)
    for_given, for_suggested = lifts[every, codes], lifts[every, suggested]
    is_predicted = probabilities.argmax(axis=1) == codes
    # Models that do not know a class when they see it need far more to say who is not in it.
    hits = np.bincount(codes[is_predicted], minlength=classes)
    is_known = hits >= np.maximum(2, 0.05 * np.bincount(codes))
    least = np.where(
        is_known[codes],
        _LEAST_LEAD * for_given,
        np.maximum(_LEAST_LEAD_IF_UNKNOWN * for_given, _LEAST_LIFT_IF_UNKNOWN),
    )
    objects: Bools = ~is_predicted & (for_suggested > least)
    return objects


def _log_odds(probabilities: Floats, codes: Ints, rate: float) -> Floats:
    given = probabilities[np.arange(len(codes)), codes]
    as_wrong = rate * (1 - given) / (probabilities.shape[1] - 1)
    log_odds: Floats = np.log(as_wrong + _TINY) - np.log((1 - rate) * given + _TINY)
    return log_odds


def _fit_blend_and_rate(scores: Floats, codes: Ints, report: Report) -> tuple[Floats, float]:
    """The parameters of `_blended`, and the share of labels that are wrong.

    Overlapping classes look much like wrong labels, so one fit cannot find both. The rows that
    the models are surest of overlap least, and so they put a ceiling on the share.
    """
    probabilities = _blended(scores, _fit_blend(scores, codes, _USUAL_RATE, part(report, 0, 0.5)))
    enough = max(len(codes) // 4, min(len(codes) // 2, 300))
    surest = np.argsort(-probabilities.max(axis=1), kind="stable")[:enough]
    ceiling = min(_share(probabilities[surest].argmax(axis=1) != codes[surest]), _MOST_RATE)
    blend = _fit_blend(scores, codes, ceiling, part(report, 0.5, 1))
    probabilities, rate = _blended(scores, blend), ceiling
    for _ in range(10):
        rate = _share(expit(_log_odds(probabilities, codes, rate)))
    return blend, min(rate, _MOST_RATE)


def _share(wrong: Floats | Bools) -> float:
    return float(wrong.sum() + _USUAL_RATE * _USUAL_RATE_ROWS) / (len(wrong) + _USUAL_RATE_ROWS)


def _blended(scores: Floats, blend: Floats) -> Floats:
    """Probabilities. The blend is a weight for each classifier, then a bias for each class."""
    weights, biases = np.split(blend, [len(scores)])
    probabilities: Floats = softmax(np.tensordot(weights, scores, 1) + biases, axis=1)
    return probabilities


def _fit_blend(scores: Floats, codes: Ints, rate: float, report: Report) -> Floats:
    """The likeliest blend, if a share `rate` of the labels is wrong."""
    models, count, classes = scores.shape
    every, stray = np.arange(count), rate / (classes - 1)
    usual = np.repeat([_USUAL_WEIGHT, 0], [models, classes])
    penalties = np.repeat([_WEIGHT_PENALTY, _BIAS_PENALTY], [models, classes])

    def loss_and_slopes(blend: Floats) -> tuple[float, Floats]:
        report(0)
        errors = _blended(scores, blend)
        gain = (1 - rate - stray) * errors[every, codes]
        errors[every, codes] -= 1
        errors *= (gain / (stray + gain))[:, None]
        loss = penalties @ (blend - usual) ** 2 / 2 - np.log(stray + gain).sum()
        slopes = np.append(np.tensordot(scores, errors, 2), errors.sum(axis=0))
        return loss / count, (slopes + penalties * (blend - usual)) / count

    bounds = [(0, None)] * models + [(None, None)] * classes
    best: Floats = minimize(
        loss_and_slopes, usual, jac=True, bounds=bounds, options={"maxiter": 100}
    ).x
    return best
