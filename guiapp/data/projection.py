"""The plane that rows are drawn in: a strip, a pair of features, or two principal components."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split

_MANY_FEATURES = 32  # beyond so many measurements, no two of them show much
# Not 0 or 42: a user's own made-up data would share the draws, and the classes would drift apart.
_JITTER_SEED = 7_310_593
_PAIRED, _CATEGORY_LEAD = 40, 1.5


class Limits(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def outline(self) -> tuple[list[float], list[float]]:
        """The x and y of a line round it, which goes on past its start to join that corner too."""
        left, right, bottom, top = self
        return [left, right, right, left, left, right], [bottom, bottom, top, top, bottom, bottom]


@dataclass(frozen=True, eq=False)
class Plane:
    split: Split
    xy: Floats  # (2, indices)
    names: tuple[str, str]
    features: tuple[int, ...]  # those on the axes: none for components, one for a strip
    place: Callable[[Floats, Ints], Floats]  # (points, features) and classes -> (2, points)
    extent: Limits
    aspect: float | None = None  # y units as long as one x unit to the model, if they are alike
    is_jittered: bool = False

    @property
    def is_strip(self) -> bool:
        return len(self.features) == 1

    @property
    def is_exact(self) -> bool:
        """Whether it shows every feature, so that regions and boundaries can be drawn."""
        return len(self.features) == len(self.split.dataset.features)

    @property
    def coordinates(self) -> object:
        """Equal for two planes in which the same limits mean the same."""
        return self.names if self.features else self.split.standardize

    @cached_property
    def train_extent(self) -> Limits:
        return extent_of(self.xy[:, self.split.train]) if self.split.test_count else self.extent

    @cached_property
    def is_stacked(self) -> bool:
        """Whether most rows lie exactly under another."""
        x, y = self.xy[:, self.split.sample.train]
        return 2 * len(np.unique(x + 1j * y)) < len(x)


def make_plane(
    split: Split, x: str | None = None, y: str | None = None, components: bool | None = None
) -> Plane:
    """Axes that are not given, or not in the data, are chosen to show the classes best."""
    names = split.dataset.features
    if len(names) == 1:
        return _strip(split)
    if components is None:
        measured = int(np.count_nonzero(~split.dataset.categorical))
        components = measured > _MANY_FEATURES and x not in names
    if components and len(names) > 2:
        return _components(split)
    wanted = [names.index(name) if name in names else None for name in (x, y)]
    if wanted[0] == wanted[1]:
        wanted[1] = None
    spare = (each for each in best_pair(split) if each not in wanted)
    first, second = (next(spare) if each is None else each for each in wanted)
    return pair_plane(split, first, second)


def pair_plane(split: Split, first: int, second: int) -> Plane:
    names = split.dataset.features

    def place(points: Floats, _: Ints) -> Floats:
        return np.array([points[:, first], points[:, second]])

    xy, pair = place(split.X, split.y), (names[first], names[second])
    plane = _plane(split, xy, pair, (first, second), place)
    return replace(plane, aspect=_aspect(plane)) if plane.is_exact else _without_stacks(plane)


def _aspect(plane: Plane) -> float | None:
    split, extent = plane.split, plane.extent
    spread = split.spread[list(plane.features)] if split.standardize else np.ones(2)
    if not spread.all():
        return None
    aspect = float(spread[1] / spread[0])
    return aspect if 1 / 3 < extent.height / (extent.width * aspect) < 3 else None


def _without_stacks(plane: Plane) -> Plane:
    """Rows on a coarse scale hide each other, so they move by less than half of its step.

    That is safe only in a plane with no boundaries for them to cross.
    """
    if not plane.is_stacked:
        return plane
    steps = [np.diff(np.unique(values)) for values in plane.xy]
    reach = np.array([[0.3 * each.min() if len(each) else 0] for each in steps])
    shifts = np.random.default_rng(_JITTER_SEED).uniform(-1, 1, plane.xy.shape)[
        :, plane.split.order
    ]
    xy = plane.xy + reach * shifts
    return replace(plane, xy=xy, extent=extent_of(xy), is_jittered=True)


def _strip(split: Split) -> Plane:
    def place(points: Floats, classes: Ints) -> Floats:
        return np.array([points[:, 0], classes])

    xy = place(split.X, split.y)
    xy[1] += np.random.default_rng(_JITTER_SEED).uniform(-0.3, 0.3, len(split.y))[split.order]
    return _plane(split, xy, (split.dataset.features[0], split.dataset.target), (0,), place)


def _components(split: Split) -> Plane:
    from sklearn.decomposition import PCA  # not at launch, which it would slow

    rows = split.to_model_units(split.X[split.train])
    # Measured from one row, as the covariance solver loses digits far from 0.
    origin = rows[0]
    with np.errstate(invalid="ignore"):
        pca = PCA(2, random_state=0).fit(rows - origin)

    def place(points: Floats, _: Ints) -> Floats:
        placed: Floats = pca.components_ @ (split.to_model_units(points) - origin - pca.mean_).T
        return placed

    first, second = np.nan_to_num(pca.explained_variance_ratio_)
    names = f"component 1 ({first:.0%} of variance)", f"component 2 ({second:.0%})"
    return _plane(split, place(split.X, split.y), names, (), place)


def _plane(
    split: Split,
    xy: Floats,
    names: tuple[str, str],
    features: tuple[int, ...],
    place: Callable[[Floats, Ints], Floats],
) -> Plane:
    return Plane(split, xy, names, features, place, extent_of(xy))


def extent_of(xy: Floats) -> Limits:
    """Limits that hold the (2, points) with a margin."""
    low, high = xy.min(axis=1), xy.max(axis=1)
    margin = np.where(
        high - low > 1e-12 * np.abs(high), 0.05 * (high - low), 1 + 0.1 * np.abs(high)
    )
    low, high = (low - margin).tolist(), (high + margin).tolist()
    return Limits(low[0], high[0], low[1], high[1])


def best_pair(split: Split) -> tuple[int, int]:
    """The two features that best separate the classes' means, by Pillai's trace.

    Unlike Fisher's ratio, it is not won by setting one class very far from the rest.
    """
    if split.X.shape[1] == 2:
        return 0, 1
    rows = split.sample.train
    X, y = split.X[rows], split.y[rows]
    # One typo would otherwise hide the best of features.
    low, high = np.quantile(X, [0.05, 0.95], axis=0)
    reach = np.where(high > low, (high - low) / 2, np.inf)
    X = X.clip(low - reach, high + reach)
    spread = X.std(axis=0)
    X = (X - X.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    means = np.zeros((split.class_count, X.shape[1]))
    for code in np.unique(y):
        means[code] = X[y == code].mean(axis=0)
    # Only the features that are best alone are paired, so that wide tables stay quick.
    best = np.argsort(-(means[y] ** 2).sum(axis=0), kind="stable")
    pair, separation = _best_among(best[:_PAIRED], X, y, means)
    # A category's value stacks the rows on two lines, so it must be much the better axis.
    measured = best[~split.dataset.categorical[best]]
    if len(measured) >= 2:
        plain_pair, plain_separation = _best_among(measured[:_PAIRED], X, y, means)
        if _CATEGORY_LEAD * plain_separation > separation:
            return plain_pair
    return pair


def _best_among(features: Ints, X: Floats, y: Ints, means: Floats) -> tuple[tuple[int, int], float]:
    centres = means[:, features][y]
    between = centres.T @ centres
    total = X[:, features].T @ X[:, features] + 1e-4 * len(y) * np.eye(len(features))

    # The trace of total⁻¹ between, for every pair at once.
    i, j = np.triu_indices(len(features), 1)
    traces = between[i, i] * total[j, j] + between[j, j] * total[i, i]
    traces -= 2 * between[i, j] * total[i, j]
    traces /= total[i, i] * total[j, j] - total[i, j] ** 2
    winner = np.argmax(traces)
    first, second = sorted(features[[i[winner], j[winner]]].tolist())
    return (first, second), float(traces[winner])
