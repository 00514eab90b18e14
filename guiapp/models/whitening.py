"""Whitening: a linear map after which the spread within classes is about 1 in every direction.

Points come as columns, (features, points), with NaN for a gap.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.utils import gen_batches

from guiapp.data.dataset import Bools, Floats, Ints

# Directions with less than this share of the largest variance are rounding, not data.
_FLAT = 1e-12
# Added to every variance, so that no direction is stretched more than sevenfold.
_RIDGE = 0.02
# A row this many scales from its class's median does not shape the covariance.
_FAR = 4
_CELLS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Whitening:
    """Divides each feature by its scale, then by the square root of the covariance.

    The root is the symmetric one, so each whitened coordinate still belongs to one feature.
    It is kept as its principal axes, which are few in a wide table.
    """

    origin: Floats  # (features,)
    scales: Floats  # (features,); infinite for a feature that is ignored
    axes: Floats  # (features, rank)
    deviations: Floats  # (rank,), along the axes
    least_deviation: float  # in every other direction

    def to_whitened(self, columns: Floats) -> Floats:
        return self.whiten_offsets(columns - self.origin[:, None])

    def to_table(self, whitened: Floats) -> Floats:
        return self.origin[:, None] + self.unwhiten_offsets(whitened)

    def whiten_offsets(self, offsets: Floats) -> Floats:
        """Whitens differences between points. A gap takes the value that makes them shortest."""
        return self._stretch(self._fill(offsets / self.scales[:, None]), -1)

    def unwhiten_offsets(self, whitened: Floats) -> Floats:
        """Back to the table's units; 0 on a feature that is ignored."""
        return self._unscale(self._stretch(whitened, 1))

    def predict_offsets(self, offsets: Floats) -> Floats:
        """For each feature of each offset, what the offset's other features predict there."""
        scaled = self._fill(offsets / self.scales[:, None])
        evenly = self.least_deviation**-2
        precisions = self.axes**2 @ (self.deviations**-2 - evenly) + evenly
        return self._unscale(scaled - self._stretch(scaled, -2) / precisions[:, None])

    def pull_back(self, slopes: Floats) -> Floats:
        """Slopes along the whitened coordinates, as slopes along the table's features."""
        return self._stretch(slopes, -1) / self.scales[:, None]

    def _unscale(self, scaled: Floats) -> Floats:
        return scaled * np.nan_to_num(self.scales, posinf=0)[:, None]

    def _stretch(self, scaled: Floats, power: int) -> Floats:
        evenly = self.least_deviation**power
        further = self.axes * (self.deviations**power - evenly)
        features, points = scaled.shape
        stretched: Floats
        if points > features:
            stretched = (further @ self.axes.T + evenly * np.eye(features)) @ scaled
        else:
            stretched = further @ (self.axes.T @ scaled) + evenly * scaled
        return stretched

    @cached_property
    def _precision(self) -> Floats:
        return self._stretch(np.eye(len(self.scales)), -2)

    def _fill(self, scaled: Floats) -> Floats:
        """Puts in each gap what the point's other features predict."""
        gaps = np.isnan(scaled)
        if not gaps.any():
            return scaled
        scaled[gaps] = 0
        slopes, counts = self._stretch(scaled, -2), gaps.sum(axis=0)
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for batch in gen_batches(len(alike), max(1, _CELLS_AT_ONCE // int(count) ** 2)):
                points = alike[batch, None]
                missing = np.nonzero(gaps[:, alike[batch]].T)[1].reshape(-1, count)
                blocks = self._precision[missing[:, :, None], missing[:, None, :]]
                steps = np.linalg.solve(blocks, slopes[missing, points][..., None])
                scaled[missing, points] = -steps[..., 0]
        return scaled


def fit_whitening(columns: Floats, codes: Ints, used: Bools | None = None) -> Whitening:
    """The whitening of the `used` features (all by default), in a way that resists outliers."""
    from sklearn.covariance import ledoit_wolf_shrinkage  # not at launch, which it would slow

    overall = known_medians(columns, np.zeros(len(columns)))
    classes = [columns.compress(codes == code, axis=1) for code in np.unique(codes)]
    residuals = [each - known_medians(each, overall)[:, None] for each in classes]
    scales = residual_scales(np.hstack(residuals))
    # A feature that varies only between classes has no other scale than that.
    steady = np.isinf(scales)
    scales[steady] = residual_scales(columns[steady] - overall[steady, None])
    if used is not None:
        scales[~used] = np.inf

    usual = _usual_rows([each / scales[:, None] for each in residuals])
    varying = usual.any(axis=1)
    if not varying.any():
        return Whitening(overall, scales, np.zeros((len(scales), 0)), np.zeros(0), _RIDGE**0.5)
    usual = usual[varying]
    variances, directions = principal_axes(usual)
    axes = np.zeros((len(scales), len(variances)))
    axes[varying] = directions
    shrinkage = np.clip(ledoit_wolf_shrinkage(usual.T, assume_centered=True), 0, 1)
    least = shrinkage * variances.sum() / len(usual) + _RIDGE
    return Whitening(
        overall, scales, axes, np.sqrt((1 - shrinkage) * variances + least), least**0.5
    )


def principal_axes(offsets: Floats) -> tuple[Floats, Floats]:
    """The variances that are not 0, and their (features, rank) directions."""
    features, points = offsets.shape
    is_wide = features > points
    products = offsets.T @ offsets if is_wide else offsets @ offsets.T
    variances, directions = np.linalg.eigh(products / points)
    real = variances > _FLAT * variances[-1]
    variances, directions = variances[real], directions[:, real]
    if is_wide:
        directions = offsets @ directions / np.sqrt(variances * points)
    return variances, directions


def known_quantiles(columns: Floats, shares: list[float]) -> Floats:
    """(shares, features), over each feature's known values; NaN where it has none.

    It is `nanquantile`, which loops over the features and warns of the empty ones.
    """
    if not columns.size:
        return np.full((len(shares), len(columns)), np.nan)
    ordered = np.sort(columns, axis=1)  # the gaps go last
    places = np.outer(shares, np.count_nonzero(~np.isnan(columns), axis=1) - 1).clip(0)
    features = np.arange(len(columns))
    below = ordered[features, np.floor(places).astype(int)]
    above = ordered[features, np.ceil(places).astype(int)]
    quantiles: Floats = below + (above - below) * (places % 1)
    return quantiles


def known_medians(columns: Floats, otherwise: Floats) -> Floats:
    """Each feature's median over its known values, and `otherwise` where it has none."""
    medians = known_quantiles(columns, [0.5])[0]
    return np.where(np.isnan(medians), otherwise, medians)


def known_means(columns: Floats) -> Floats:
    """Each feature's mean over its known values, and 0 where it has none."""
    known = ~np.isnan(columns)
    means: Floats = columns.sum(axis=1, where=known) / np.maximum(known.sum(axis=1), 1)
    return means


def residual_scales(residuals: Floats) -> Floats:
    """Each feature's standard deviation if it is normal, and infinity if it is constant.

    Zeros do not count, or any change in a nearly constant feature would be enormous.
    """
    sizes = np.abs(residuals)
    sizes[~(sizes > 0)] = np.inf
    sizes.sort(axis=1)
    places = (0.95 * (np.isfinite(sizes).sum(axis=1) - 1)).astype(int)
    scales: Floats = sizes[np.arange(len(sizes)), places] / 1.96
    return scales


def _usual_rows(classes: list[Floats]) -> Floats:
    """Residuals from each class's mean, without the far rows, and with 0 for a gap."""
    extremes = [np.fmax.reduce(np.abs(each), axis=0, initial=0) for each in classes]
    limit = max(_FAR, np.quantile(np.concatenate(extremes), 0.9, method="lower"))
    near = [each.compress(x <= limit, axis=1) for each, x in zip(classes, extremes, strict=True)]
    usual = np.hstack([each - known_means(each)[:, None] for each in near])
    usual[np.isnan(usual)] = 0
    return usual
