"""What the classifiers share: scikit-learn's conventions, and fitting step by step."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import get_tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from guiapp.data.dataset import Floats, Ints


class SteppedClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose fit can be watched, or abandoned, between its steps."""

    classes_: NDArray[Any]

    def iter_fit(self, X: ArrayLike, y: ArrayLike) -> Iterator[object]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fits to X of shape (rows, features) and labels y of shape (rows,)."""
        for _ in self.iter_fit(X, y):
            pass
        return self

    def _training_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        """Checks the input, sets `classes_`, and gives each label as an index into it."""
        rows, labels = validate_data(self, X, y, **self._input_checks())
        self.classes_ = np.unique(labels)
        if labels.dtype.kind not in "iub":
            kind = type_of_target(self.classes_[[0, -1]] if labels.dtype == object else labels)
            if kind not in ("binary", "multiclass"):
                raise ValueError(f"Unknown label type: {kind}. A classifier needs classes.")
        return rows, np.searchsorted(self.classes_, labels)

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows: Floats = validate_data(self, X, reset=False, **self._input_checks())
        return rows

    def _input_checks(self) -> dict[str, Any]:
        takes_gaps = get_tags(self).input_tags.allow_nan
        return {"dtype": np.float64, "ensure_all_finite": "allow-nan" if takes_gaps else True}

    def _require(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise ValueError(f"{name} must be {wanted}, not {getattr(self, name)!r}.")

    def _require_positive(self, name: str, *, whole: bool = False) -> None:
        value = getattr(self, name)
        holds = isinstance(value, Integral if whole else Real) and 0 < float(value) < np.inf
        self._require(name, holds, "a positive whole number" if whole else "a positive number")
