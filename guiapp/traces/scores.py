"""Every score, from counts of the rows that a model gets right."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.split import Split

# Up to this many classes, a mask for each counts far faster than `np.bincount`.
_FEW_CLASSES = 8
_SIGNS = np.array([-1.0, 1.0])  # by class, of two


class Hits(NamedTuple):
    """Rows that are classified rightly, and all rows, by class. With no rows, scores are NaN."""

    right: Ints  # (classes,), or (steps, classes) for scores by step
    total: Ints  # (classes,), or by step too

    @classmethod
    def of(cls, confusion: Ints) -> "Hits":
        return cls(confusion.diagonal(), confusion.sum(axis=1))

    @property
    def accuracy(self) -> Floats:
        accuracy: Floats = self.right.sum(axis=-1) / _or_nan(self.total.sum(axis=-1))
        return accuracy

    @property
    def recalls(self) -> Floats:
        return self.right / _or_nan(self.total)

    @property
    def balanced(self) -> Floats:
        """The mean recall of the classes that have rows."""
        recalls = self.right / np.maximum(self.total, 1)
        balanced: Floats = recalls.sum(axis=-1) / _or_nan((self.total > 0).sum(axis=-1))
        return balanced

    def score(self, split: Split) -> Floats:
        """The one that the user chose."""
        return self.balanced if split.score == "balanced" else self.accuracy

    def scores(self, rows: str, split: Split) -> dict[str, Floats]:
        """Such as test_accuracy, test_balanced and test_score, which is the chosen one."""
        both = {"accuracy": self.accuracy, "balanced": self.balanced}
        return {f"{rows}_{name}": v for name, v in (both | {"score": both[split.score]}).items()}


def _or_nan(counts: Ints) -> Floats:
    return np.where(counts, counts, np.nan)


class Answers:
    """Some rows' true classes, ready to mark many sets of predictions."""

    def __init__(self, y: Ints, class_count: int) -> None:
        self._y, self._count = y.astype(np.min_scalar_type(class_count)), class_count
        self.total = np.bincount(y, minlength=class_count)
        self._masks = [y == code for code in range(class_count) if class_count <= _FEW_CLASSES]
        self._first_cells = np.multiply(y, class_count, dtype=np.intp)
        self._count_type = np.min_scalar_type(-len(y) - 1)

    def hits(self, predictions: Ints, among: Bools | None = None) -> Hits:
        right = predictions == self._y
        if among is None:
            return Hits(self._by_class(right), self.total)
        return Hits(self._by_class(right & among), self._by_class(among))

    def _by_class(self, rows: Bools) -> Ints:
        if self._masks:
            return np.array([np.count_nonzero(rows & mask) for mask in self._masks])
        return np.bincount(self._y.compress(rows), minlength=self._count)

    def confusion(self, predictions: Ints) -> Ints:
        """(true class, predicted class), in the smallest type that holds the counts."""
        counts = np.bincount(self._first_cells + predictions, minlength=self._count**2)
        return counts.astype(self._count_type).reshape(self._count, -1)


def answers(split: Split, rows: slice | Ints) -> Answers:
    return Answers(split.y[rows], split.class_count)


def leads(scores: Floats, y: Ints) -> Floats:
    """By how much each row's own class leads the best other, in (classes, rows) scores."""
    if len(scores) == 2:
        gaps: Floats = (scores[1] - scores[0]) * _SIGNS.take(y)
        return gaps
    others, own = scores.copy(), (y, np.arange(len(y)))
    others[own] = -np.inf
    rivals: Floats = others.max(axis=0)
    return scores[own] - rivals


def commonest_class(split: Split) -> int:
    return int(np.bincount(split.y[split.train]).argmax())


def baseline_confusion(split: Split) -> Ints:
    """That of always answering the commonest training class, on the scored rows."""
    predictions = np.full(len(split.y[split.scored]), commonest_class(split))
    return answers(split, split.scored).confusion(predictions)


def baseline_score(split: Split) -> float:
    return float(Hits.of(baseline_confusion(split)).score(split))


def never_predicted(confusion: Ints) -> Ints:
    """The classes that have rows, though no row is given to them."""
    return np.flatnonzero(confusion.any(axis=1) & ~confusion.any(axis=0))


def exported(curves: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Of a trace's curves, those for files: each score under its own name, the balanced last."""
    own = [name for name in curves if not name.endswith("_score")]
    return {name: curves[name] for name in sorted(own, key=lambda n: n.endswith("_balanced"))}
