"""How one column's right values are spread, and how its wrong ones would be."""

from dataclasses import dataclass, replace

import numpy as np

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.models.checking.rows import unskew

# A wrong value is a right one with its decimal point moved by so many places, or else anything.
_SLIPS = np.array([1, -1, 2, -2, 3, -3])
_FAULT_SHARES = np.array([0.2, 0.2, 0.03, 0.03, 0.02, 0.02, 0.5])  # each slip, then anything
# A right value is near what is expected, loosely so, or merely like the rest of its column.
_USUAL_MIX, _USUAL_MIX_ROWS = np.array([0.9, 0.085, 0.015]), 6
_LOOSELY, _ANYWHERE = 2, 5  # in scales, and in spreads
_MOST_DIGITS = 7


@dataclass(frozen=True, eq=False)
class ValueModel:
    values: Floats  # (rows,), with NaN for a gap
    knee: float
    centre: float  # after unskewing, as are the spread and every expected value
    spread: float
    least: float  # in the table's units, as is the most
    most: float
    open_to_doubt: Bools  # (rows,): neither a gap nor a value that many rows have
    places: Ints  # (rows,): each value's row of `digit_odds`
    digit_odds: Floats  # (places, faults): how much better a fault explains where the digits end
    mix: Floats

    def evidence(self, rows: Ints, expected: Floats, scales: Floats) -> Floats:
        """For these rows, the log of how much likelier the value is if wrong than if right."""
        evidence, doubted = np.full(len(rows), -np.inf), self.open_to_doubt[rows]
        rows, expected, scales = rows[doubted], expected[doubted], scales[doubted]
        right = self.mix @ self._densities(self.values[rows], expected, scales)
        evidence[doubted] = np.log(self._if_wrong(rows, expected, scales)) - np.log(right)
        return evidence

    def fitted(self, rows: Ints, expected: Floats, scales: Floats, rate: float) -> "ValueModel":
        """With the mix that suits these rows, of which a share `rate` is taken to be wrong."""
        right = self._densities(self.values[rows], expected, scales)
        wrong, doubted = np.zeros(len(rows)), self.open_to_doubt[rows]
        wrong[doubted] = rate * self._if_wrong(rows[doubted], expected[doubted], scales[doubted])
        mix = self.mix
        for _ in range(8):
            counts = mix * (right @ (1 / (mix @ right + wrong)))
            # One row less, so that no value can vouch for itself.
            counts = np.maximum(counts - 1, 0) + _USUAL_MIX * _USUAL_MIX_ROWS
            mix = counts / counts.sum()
        return replace(self, mix=mix)

    def in_table_units(self, expected: float) -> float:
        """An expected value, kept within the column's range."""
        least, most = unskew(np.array([self.least, self.most]), self.knee)
        return float(np.sinh(np.clip(expected, least, most)) * self.knee)

    def _densities(self, values: Floats, expected: Floats, scales: Floats) -> Floats:
        unskewed = unskew(values, self.knee)
        near = np.exp(-_squares(unskewed - expected, scales) / 2) / (np.sqrt(2 * np.pi) * scales)
        loose = _heavy_tailed(unskewed - expected, _LOOSELY * scales)
        return np.array([near, loose, _heavy_tailed(unskewed - self.centre, self.spread)])

    def _if_wrong(self, rows: Ints, expected: Floats, scales: Floats) -> Floats:
        values, factors = self.values[rows].clip(-1e300, 1e300), 10.0 ** _SLIPS[:, None]
        meant = values / factors
        stretch = np.hypot(values, self.knee) / np.hypot(meant, self.knee) / factors
        slipped = np.tensordot(self.mix, self._densities(meant, expected, scales), 1) * stretch
        slipped *= values != 0
        width = _ANYWHERE * self.spread
        squares = _squares(unskew(values, self.knee) - self.centre, width)
        anything = 1 / (np.pi * width * (1 + squares))
        faults = np.vstack([slipped, anything]) * self.digit_odds[self.places[rows]].T
        density: Floats = _FAULT_SHARES @ faults
        return density


def fit_value_model(values: Floats, knee: float) -> ValueModel:
    known = ~np.isnan(values)
    distinct, which, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    open_to_doubt, places = known.copy(), np.zeros(len(values), np.int16)
    open_to_doubt[known] = counts[which] < max(4, 0.01 * len(which))
    distinct_places, digit_odds = _digit_odds(distinct, counts)
    places[known] = distinct_places[which]

    # Where one value prevails, such as 0 for "none", the others have a spread of their own.
    unskewed, commonest = unskew(distinct, knee), counts.argmax()
    rest = unskewed[which[which != commonest] if counts.max() > len(which) / 3 else which]
    centre = np.sort(rest)[len(rest) // 2]
    offsets = np.sort(np.abs(rest - centre))
    spread = offsets[int(0.9 * (len(rest) - 1))] / 1.7 or abs(centre - unskewed[commonest]) / 4
    return ValueModel(
        values,
        knee,
        centre,
        spread,
        distinct[0],
        distinct[-1],
        open_to_doubt,
        places,
        digit_odds,
        _USUAL_MIX,
    )


def _digit_odds(distinct: Floats, counts: Ints) -> tuple[Ints, Floats]:
    """Among whole numbers 0.4 is odd, and 4 is not: a slip moves the place of the last digit.

    Place 0 is for values whose digits tell nothing.
    """
    sizes = np.abs(distinct).clip(1e-300)
    first = np.floor(np.log10(sizes) + 1e-12)
    shifted = sizes / 10**first
    last = np.full(len(distinct), np.nan)
    for digit in range(_MOST_DIGITS):
        ends = np.isnan(last) & (np.abs(shifted - shifted.round()) < 1e-11 * shifted)
        last[ends] = first[ends] - digit
        shifted = shifted * 10
    is_short = ~np.isnan(last) & (distinct != 0)
    places = np.zeros(len(distinct), np.intp)
    if counts[is_short].sum() <= 0.9 * counts[distinct != 0].sum():
        return places, np.ones((1, len(_FAULT_SHARES)))

    margin = _SLIPS.max() + 1
    places[is_short] = last[is_short] - last[is_short].min() + margin
    seen = np.bincount(places[is_short], counts[is_short], places.max() + margin)
    # One number in ten ends in 0 by chance.
    by_chance = np.zeros(len(seen))
    for place in range(1, len(seen)):
        by_chance[place] = max(seen[place - 1], by_chance[place - 1]) / 10
    meant = np.maximum(seen, by_chance).take(np.arange(len(seen))[:, None] - _SLIPS, mode="clip")
    if_slipped = (meant + 0.5) / (np.maximum(seen - 1, by_chance) + 0.5)[:, None]
    # Of other wrong values, one in ten is taken to have more decimals than its column.
    if_anything = np.maximum(0.1 * seen.sum() / (seen.cumsum() + 0.5), 1)
    odds = np.column_stack([if_slipped, if_anything])
    odds[0] = 1
    return places, odds


def _heavy_tailed(offsets: Floats, scales: Floats | float) -> Floats:
    """Student's t density with 7 degrees of freedom, whose whole power is quick."""
    squared = (1 + _squares(offsets, scales) / 7) ** 2
    density: Floats = 0.38499 / (squared**2 * scales)
    return density


def _squares(offsets: Floats, scales: Floats | float) -> Floats:
    return np.minimum(np.abs(offsets) / scales, 1e30) ** 2
