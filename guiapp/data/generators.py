"""Making the rows of each example. Their seeds are fixed, so they are the same everywhere."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn import datasets
from sklearn.utils import Bunch

from guiapp.data.dataset import Bools, Dataset, Floats, Ints
from guiapp.data.examples import Example


class Rows(NamedTuple):
    X: Floats
    labels: Ints
    flipped: Bools | bool = False


def _noisy_blobs(samples: int, noise: float) -> Rows:
    """It shuffles as `make_classification` would, so as to know which labels that changed."""
    random = np.random.RandomState(32456)
    X, y = datasets.make_classification(
        samples,
        n_features=2,
        n_informative=2,
        n_redundant=0,
        n_repeated=0,
        n_clusters_per_class=1,
        flip_y=noise,
        shuffle=False,
        random_state=random,
    )
    in_second_blob = np.arange(samples) >= samples / 2
    rows, features = random.permutation(samples), random.permutation(2)
    return Rows(X[np.ix_(rows, features)], y[rows], (y != in_second_blob)[rows])


def _heavy_tails(samples: int, noise: float) -> Rows:
    """`noise` is the share of rows that trail off to one side."""
    random = np.random.default_rng(7)
    y = np.arange(samples) % 3
    bearings = np.exp(2j * np.pi * (y / 3 + 0.25))
    trails = (random.random(samples) < noise) * (1 + 6 * random.power(0.8, samples))
    places = bearings * (1.5 + trails * np.exp(1.25j))
    scatter = 0.45 * random.standard_t(7, (samples, 2))
    return Rows(np.column_stack([places.real, places.imag]) + scatter, y)


def _rings(samples: int, noise: float) -> Rows:
    """`noise` is the share of labels that are flipped."""
    random = np.random.default_rng(1)
    X = random.standard_normal((samples, 2))
    # The median of a chi-square with two degrees of freedom.
    beyond = (X**2).sum(axis=1) > 2 * np.log(2)
    flipped = random.random(samples) < noise
    return Rows(X, (beyond ^ flipped).astype(np.intp), flipped)


def _xor(samples: int, noise: float) -> Rows:
    random = np.random.default_rng(2)
    X = random.uniform(-1, 1, (samples, 2))
    y = (X[:, 0] * X[:, 1] < 0).astype(np.intp)
    return Rows(X + noise * random.standard_normal(X.shape), y)


def _spiral(samples: int, noise: float) -> Rows:
    random = np.random.default_rng(3)
    y = np.arange(samples) % 3
    radius = random.uniform(0.1, 1, samples)
    angle = 5 * radius + y * 2 * np.pi / 3
    X = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return Rows(X + noise * random.standard_normal(X.shape), y)


def _ten_points() -> Bunch:
    """Three boosted stumps get every row right, with errors of 1/5, 3/16 and 5/26.

    In each round one stump alone is the best, whether by error, Gini impurity or entropy.
    """
    X = np.column_stack([np.arange(1, 11), [10, 8, 3, 2, 7, 1, 4, 6, 9, 5]])
    y = np.array([1, 0, 1, 1, 1, 0, 0, 0, 1, 0])
    return Bunch(data=X, target=y, feature_names=["x1", "x2"], target_names=[0, 1])


def _messy_iris() -> Bunch:
    iris = datasets.load_iris()
    for row, feature, factor in (17, 0, 10), (64, 2, 10), (129, 1, 0.1):
        iris.data[row, feature] = round(iris.data[row, feature] * factor, 2)
    iris.target[[6, 57, 95, 109]] = 1, 2, 0, 1
    return iris


_GENERATED: dict[str, Callable[[int, Any], Rows]] = {
    "noisy-blobs": _noisy_blobs,
    "heavy-tails": _heavy_tails,
    "rings": _rings,
    "moons": lambda samples, noise: Rows(
        *datasets.make_moons(samples, noise=noise, random_state=0)
    ),
    "xor": _xor,
    "spiral": _spiral,
    "hastie": lambda samples, _: Rows(*datasets.make_hastie_10_2(samples, random_state=1)),
}
_BUNDLED = {
    "ten-points": _ten_points,
    "iris": datasets.load_iris,
    "messy-iris": _messy_iris,
    "wine": datasets.load_wine,
    "breast-cancer": datasets.load_breast_cancer,
    "digits": datasets.load_digits,
}


def make_example(
    example: Example, samples: int | None = None, noise: float | None = None
) -> Dataset:
    flipped: Bools | bool = False
    if example.samples is None:
        bunch = _BUNDLED[example.name]()
        X, labels, features = bunch.data, bunch.target, bunch.feature_names
        names = bunch.target_names
    else:
        make = _GENERATED[example.name]
        X, labels, flipped = make(
            samples or example.samples, example.noise if noise is None else noise
        )
        features = [f"x{number + 1}" for number in range(X.shape[1])]
        names = np.unique(labels).astype(int)
    return Dataset(
        example.name,
        np.asarray(X, np.float64),
        np.searchsorted(np.unique(labels), labels),
        tuple(map(str, features)),
        "class",
        tuple(map(str, names)),
        np.arange(1, len(X) + 1),
        flipped=np.flatnonzero(flipped) + 1,
    )
