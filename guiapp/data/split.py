"""Which rows train and which test. Whatever is fitted here sees the training rows only."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.utils.class_weight import compute_sample_weight

from guiapp.data.dataset import Bools, Dataset, Floats, Ints
from guiapp.errors import InputError

SAMPLE_ROWS = 3000  # the most rows that are drawn as markers
UNBALANCED = 3  # the ratio of class sizes beyond which plain accuracy misleads


class Sample(NamedTuple):
    """The indices of the rows that get a marker."""

    train: Ints
    test: Ints

    @property
    def both(self) -> Ints:
        return np.append(self.train, self.test)


@dataclass(frozen=True, eq=False)
class Split:
    """A dataset's rows, training rows first. A row's place in this order is its *index*.

    Every class has a training row.
    """

    dataset: Dataset
    order: Ints  # each row's place in the dataset
    train_count: int
    standardize: bool
    seed: int
    score: str = "accuracy"  # or "balanced"
    balance: bool = False  # models weight the rows so that every class counts alike

    @property
    def train(self) -> slice:
        return slice(self.train_count)

    @property
    def test(self) -> slice:
        return slice(self.train_count, None)

    @property
    def test_count(self) -> int:
        return len(self.order) - self.train_count

    @property
    def scored(self) -> slice:
        """The rows that headline scores are measured on: the training rows if none is held out."""
        return self.test if self.test_count else self.train

    @property
    def scored_name(self) -> str:
        return "test" if self.test_count else "training"

    @property
    def score_name(self) -> str:
        return "balanced accuracy" if self.score == "balanced" else "accuracy"

    @property
    def class_weight(self) -> str | None:
        """As scikit-learn's estimators take it."""
        return "balanced" if self.balance else None

    @property
    def train_weights(self) -> Floats:
        """What `class_weight` gives each training row."""
        y = self.y[self.train]
        weights: Floats = compute_sample_weight("balanced", y) if self.balance else np.ones(len(y))
        return weights

    @property
    def class_count(self) -> int:
        return len(self.dataset.classes)

    @cached_property
    def X(self) -> Floats:
        """In the table's units, with gaps filled by the training rows' median."""
        return self.filled(self.dataset.X.take(self.order, axis=0))

    def filled(self, X: Floats) -> Floats:
        """Fills the gaps of any rows, in place, with the training rows' median."""
        for feature in np.flatnonzero(np.isnan(X.sum(axis=0))):
            trained = self.dataset.X[self.order[self.train], feature]
            known = trained[~np.isnan(trained)]
            X[np.isnan(X[:, feature]), feature] = np.median(known) if len(known) else 0
        return X

    @property
    def X_with_gaps(self) -> Floats:
        """For the models that take NaN."""
        has_gaps = np.isnan(self.dataset.X.sum())
        return self.dataset.X.take(self.order, axis=0) if has_gaps else self.X

    @cached_property
    def y(self) -> Ints:
        return self.dataset.y.take(self.order)

    @cached_property
    def sample_flipped(self) -> Bools:
        """Which rows of `sample.both` still have a label that the generator flipped."""
        numbers = self.dataset.row_numbers[self.order[self.sample.both]]
        return np.isin(numbers, self.dataset.flipped) & ~np.isin(numbers, self.dataset.changed)

    @cached_property
    def rare_classes(self) -> Bools:
        """Which classes are far smaller than the largest."""
        sizes = np.bincount(self.y, minlength=self.class_count)
        is_rare: Bools = UNBALANCED * sizes < sizes.max()
        return is_rare

    @cached_property
    def row_numbers(self) -> Ints:
        return self.dataset.row_numbers.take(self.order)

    @cached_property
    def indices(self) -> Ints:
        """The index of each of the dataset's rows."""
        indices = np.empty_like(self.order)
        indices[self.order] = np.arange(len(self.order))
        return indices

    def index_of(self, row_number: int) -> int | None:
        numbers = self.dataset.row_numbers
        place = int(np.searchsorted(numbers, row_number))
        found = place < len(numbers) and numbers[place] == row_number
        return int(self.indices[place]) if found else None

    @cached_property
    def sample(self) -> Sample:
        """Every row or, of large data, a fixed random choice."""

        def pick(count: int) -> Ints:
            if count <= SAMPLE_ROWS:
                return np.arange(count)
            return np.sort(np.random.default_rng(0).choice(count, SAMPLE_ROWS // 3, replace=False))

        return Sample(pick(self.train_count), pick(self.test_count) + self.train_count)

    @cached_property
    def spread(self) -> Floats:
        """Each feature's standard deviation in training; exactly 0 if it is constant."""
        spread: Floats = (self.X[self.train] - self.X[0]).std(axis=0)
        return spread

    @cached_property
    def scaling(self) -> tuple[Floats, Floats]:
        """What standardizing subtracts, and what it divides by."""
        return self.X[self.train].mean(axis=0), np.where(self.spread > 0, self.spread, 1)

    def to_model_units(self, points: Floats) -> Floats:
        if not self.standardize:
            return points
        means, deviations = self.scaling
        return (points - means) / deviations

    def with_copies(self, chosen: Bools) -> Bools:
        """These training rows and their copies, which a model that saw them has also seen."""
        if self.dataset.groups is None:
            return chosen
        groups = self.dataset.groups[self.order[self.train]]
        return np.isin(groups, groups[chosen])

    def uncached(self) -> "Split":
        """The same, but its copy of the rows goes when it does, so that folds do not pile up."""
        return replace(self)

    def folds(self, count: int, *, of_all_rows: bool = False) -> list["Split"]:
        """Stratified folds of the training rows, or of every row."""
        if of_all_rows:
            parts = fold_dataset(self.dataset, count, self.seed)
        else:
            rows = self.order[self.train]
            groups = None if self.dataset.groups is None else self.dataset.groups[rows]
            inner = fold_rows(self.dataset.y[rows], count, self.seed, groups)
            parts = [(rows[train], rows[test]) for train, test in inner]
        return [
            replace(self, order=np.append(train, test), train_count=len(train))
            for train, test in parts
        ]


def hold_out(dataset: Dataset, test_size: float, seed: int, stratify: bool) -> tuple[Ints, Ints]:
    """`split_rows` of the rows as they were read, so that no decision moves a row across."""
    read = dataset.as_read or dataset
    return _carried_over(dataset, *split_rows(read.y, test_size, seed, stratify, read.groups))


def fold_dataset(dataset: Dataset, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Likewise for `fold_rows`."""
    read = dataset.as_read or dataset
    folds = [_carried_over(dataset, *fold) for fold in fold_rows(read.y, count, seed, read.groups)]
    return [(train, test) for train, test in folds if len(test)]


def _carried_over(dataset: Dataset, train: Ints, test: Ints) -> tuple[Ints, Ints]:
    """From places among the rows as they were read, to places among those that are left."""
    if not dataset.as_read:
        return train, test
    is_left = np.isin(dataset.as_read.row_numbers, dataset.row_numbers)
    places = np.cumsum(is_left) - 1
    return _training_every_class(
        dataset.y, places[train[is_left[train]]], places[test[is_left[test]]]
    )


def _training_every_class(y: Ints, train: Ints, test: Ints) -> tuple[Ints, Ints]:
    absent = np.flatnonzero(np.bincount(y[test], minlength=y.max() + 1) == np.bincount(y))
    returning = np.array([np.argmax(y[test] == code) for code in absent], np.intp)
    return np.append(train, test[returning]), np.delete(test, returning)


def split_rows(
    y: Ints, test_size: float, seed: int, stratify: bool = True, groups: Ints | None = None
) -> tuple[Ints, Ints]:
    """Training and test indices, as `train_test_split` gives them wherever it can.

    A class's only row stays in training, and so does one row of a class that would have none.
    Rows with the same number in `groups` have one class, and count as one row.
    """
    if groups is not None:
        firsts = _firsts(groups)
        train, test = split_rows(y[firsts], test_size, seed, stratify)
        return _copies(groups, firsts[train]), _copies(groups, firsts[test])
    free, alone = _free_and_alone(y)
    test_count = int(np.ceil(test_size * len(free)))
    if not 0 < test_count < len(free):
        return np.arange(len(y)), np.empty(0, np.intp)
    class_count = len(np.unique(y[free]))
    stratify = stratify and class_count <= min(test_count, len(free) - test_count)
    train, test = train_test_split(
        free, test_size=test_size, random_state=seed, stratify=y[free] if stratify else None
    )
    return _training_every_class(y, np.append(train, alone), test)


def fold_rows(
    y: Ints, count: int, seed: int, groups: Ints | None = None
) -> list[tuple[Ints, Ints]]:
    """Training and test indices of each fold; fewer than `count` if a class is too small."""
    if groups is not None:
        firsts = _firsts(groups)
        return [
            (_copies(groups, firsts[train]), _copies(groups, firsts[test]))
            for train, test in fold_rows(y[firsts], count, seed)
        ]
    free, alone = _free_and_alone(y)
    if not len(free):
        raise InputError(
            "Cross-validation needs a class with two training rows. Add rows, or hold fewer out."
        )
    sizes = np.bincount(y[free])
    folds = StratifiedKFold(min(count, sizes[sizes > 0].min()), shuffle=True, random_state=seed)
    return [
        (np.concatenate([free[train], alone]), free[test])
        for train, test in folds.split(free, y[free])
    ]


def _free_and_alone(y: Ints) -> tuple[Ints, Ints]:
    alone = (np.bincount(y) == 1)[y]
    return np.flatnonzero(~alone), np.flatnonzero(alone)


def _firsts(groups: Ints) -> Ints:
    return np.unique(groups, return_index=True)[1]


def _copies(groups: Ints, rows: Ints) -> Ints:
    return np.flatnonzero(np.isin(groups, groups[rows]))
