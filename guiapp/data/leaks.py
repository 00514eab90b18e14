"""What makes a score look better than it is: repeated rows, and a column that tells the class."""

import numpy as np
import pandas as pd

from guiapp.data.dataset import Dataset, Floats, Ints

RARE = 0.01  # the share of rows that may repeat unheeded
FEWEST_ROWS = 10  # different ones, to tell copies from coincidences
SAMPLE_ROWS = 5_000


def repeat_groups(dataset: Dataset) -> Ints | None:
    """A number for each row, shared by its copies. None if repeats are rare or only natural."""
    X, y = dataset.X, dataset.y
    # Copies agree in any blend of their features, and one mostly shows that next to no row repeats.
    if _repeated_share(np.pi * X[:, 0] + X[:, -1]) <= RARE:
        return None
    hashes = _hashes(X) + y.astype(np.uint64)
    if _repeated_share(hashes) <= RARE:
        return None
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    different = np.column_stack(list(_by_column(dataset, firsts).values()))
    if len(firsts) < FEWEST_ROWS or _chance_of_a_twin(different) > RARE:
        return None
    return pd.factorize(groups)[0]


def _by_column(dataset: Dataset, rows: Ints) -> dict[str, Floats]:
    """These rows, with the one-hot features of a column folded back into one number."""
    X, columns = dataset.X[rows], pd.Series(dataset.columns)
    return {
        str(name): (X[:, features] * np.arange(1, len(features) + 1)).sum(axis=1)
        for name, features in columns.groupby(columns, sort=False).indices.items()
    }


def _hashes(X: Floats) -> Ints:
    hashes = np.zeros(len(X), np.uint64)
    for values in X.T:
        hashes = pd.util.hash_array(hashes ^ (values + 0.0).view(np.uint64))  # -0 is 0
    return hashes


def _repeated_share(values: Floats | Ints) -> float:
    """Every NaN counts as a repeat."""
    ordered = np.sort(values)
    rises = ordered[1:] > ordered[:-1]
    return float(np.count_nonzero(~rises) / max(len(rises), 1))


def _chance_of_a_twin(X: Floats) -> float:
    """Of different rows: how many agree in all but the finest column, times its odds to agree."""
    if X.shape[1] == 1:
        return 1
    odds = [_agreeing_pairs(values) / (len(values) * (len(values) - 1) / 2) for values in X.T]
    finest = int(np.argmin(odds))
    return _agreeing_pairs(_hashes(np.delete(X, finest, axis=1))) * odds[finest] / len(X)


def _agreeing_pairs(values: Floats | Ints) -> float:
    counts = np.unique(values, return_counts=True)[1]
    return float((counts * (counts - 1) / 2).sum())


def giveaways(dataset: Dataset) -> tuple[str, ...]:
    """The columns from which alone the class can be read off."""
    count = len(dataset.y)
    if count < 2 * FEWEST_ROWS or len(set(dataset.columns)) < 2:
        return ()
    rows = np.random.default_rng(0).choice(count, min(count, SAMPLE_ROWS), replace=False)
    columns = _by_column(dataset, rows)
    return tuple(name for name, values in columns.items() if _tells_class(values, dataset.y[rows]))


def _tells_class(values: Floats, y: Ints) -> bool:
    distinct, codes = np.unique(values, return_inverse=True)
    sizes = np.bincount(y)
    counts = np.bincount(codes * len(sizes) + y, minlength=len(distinct) * len(sizes))
    counts = counts.reshape(len(distinct), len(sizes))
    mistakes, by_guessing = len(y) - counts.max(axis=1).sum(), len(y) - sizes.max()
    if by_guessing < FEWEST_ROWS or mistakes > 0.03 * by_guessing:
        return False
    # Values that seldom repeat fit any classes, unless each class has a range of its own.
    ranges = 1 + np.count_nonzero(np.diff(counts.argmax(axis=1)))
    return bool(ranges <= len(sizes) or len(distinct) <= by_guessing / 5)
