"""A trace: every step of a method on a split, computed once. Playback only indexes it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from guiapp.data.dataset import Bools, Dataset, Floats, Ints
from guiapp.data.decisions import Decisions
from guiapp.data.options import Preparation
from guiapp.data.source import Source
from guiapp.data.split import Split
from guiapp.data.tables.building import MEDIAN_FILLS
from guiapp.errors import InputError
from guiapp.traces.scores import Hits, baseline_score

Columns = dict[str, ArrayLike]
Chosen = TypeVar("Chosen", covariant=True)


class Recipe(NamedTuple, Generic[Chosen]):
    """All that a trace depends on."""

    source: Source
    preparation: Preparation
    settings: Chosen
    model_settings: Any = None  # of the other method that this one works on, if there is one

    def notes(self, dataset: Dataset) -> tuple[str, ...]:
        """The source's, saying truly what becomes of the gaps."""
        notes = self.source.notes(dataset)
        settings: Any = self.model_settings or self.settings
        if not settings.takes_gaps:
            return notes
        return tuple(each.replace(MEDIAN_FILLS, "The rows' other features fill") for each in notes)


@dataclass(frozen=True)
class Progress:
    fraction: float | None = None  # None: there is no telling
    trace: "Trace | None" = None  # the steps so far


# It is called often, from any thread, and may raise to cancel the work.
OnProgress = Callable[[Progress], None]


@dataclass(frozen=True, eq=False)
class Suspects:
    """Rows that a method finds odd, the oddest first."""

    title: str
    indices: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    measure: str = ""
    values: Floats | Ints = field(default_factory=lambda: np.empty(0))
    step: int | None = None  # the one that they are found at; None for the finished run


class Predictions(NamedTuple):
    codes: Ints
    probabilities: Floats  # (rows, classes)


@dataclass(frozen=True, eq=False)
class Reasons:
    """One row's score, taken apart."""

    title: str  # says what the score is
    parts: Floats  # by feature
    start: float | None = None  # the score before anything is known of the row

    @property
    def total(self) -> float:
        return (self.start or 0) + float(self.parts.sum())


@dataclass(frozen=True, eq=False)
class Trace(ABC):
    split: Split

    steps_align: ClassVar[bool] = True  # whether a step means the same in another run
    settles: ClassVar[bool] = False  # whether it ends because more steps would change nothing
    # Where decisions changed test rows: the result's score on those rows as they were read.
    score_as_read: float | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def last_step(self) -> int: ...

    @property
    def result_step(self) -> int:
        """The step that is the method's answer."""
        return self.last_step

    @property
    def opening_step(self) -> int:
        """The step that the window opens on."""
        return self.result_step

    def as_viewed(self, view: Any) -> "Trace":
        """Where view settings change the steps, the words or the results, with no refit."""
        return self

    @abstractmethod
    def confusion(self, step: int) -> Ints:
        """(true class, predicted class), on the scored rows."""

    def hits(self, step: int) -> Hits:
        return Hits.of(self.confusion(step))

    @cached_property
    def baseline(self) -> float:
        """The score of always answering the commonest training class."""
        return baseline_score(self.split)

    @abstractmethod
    def results(self) -> dict[str, Any]:
        """The method's part of the JSON."""

    @abstractmethod
    def curve_table(self) -> Columns:
        """One value per step."""

    def predict(self, X: Floats, step: int) -> Predictions:
        """For new rows, which may have gaps, by the model that `row_results` uses."""
        raise InputError("Only a single model can predict new rows. Choose one.")

    def row_results(self, step: int) -> Columns:
        """One value for each row of the split."""
        return {}

    def suspects(self, step: int) -> Suspects:
        return Suspects("Suspect rows are listed for centroids and ensembles.")

    @property
    def outliers(self) -> Bools | None:
        """By index, the rows that a cleaned table leaves out. None: the method cleans no table."""
        return None

    @property
    def suggestions(self) -> Decisions:
        """If the user decides on its steps: what it suggests at each, from step 1."""
        return ()

    @property
    def acceptable(self) -> Decisions:
        """The suggestions that accepting all adds to the decisions."""
        return ()

    def with_decisions(self, decisions: Decisions) -> Self:
        """The same steps, showing what the user has decided on them."""
        return self

    def history(self, index: int, report: OnProgress) -> Columns:
        """One row's values by step. The first column holds the steps."""
        return {}

    def reasons(self, index: int, step: int) -> Reasons | None:
        """Why one row has its score at this step."""
        return None

    def to_json(self) -> dict[str, Any]:
        dataset = self.split.dataset
        data = {
            "name": dataset.name,
            "rows": len(dataset.y),
            "dropped_rows": len(dataset.dropped),
            "train_rows": self.split.train_count,
            "test_rows": self.split.test_count,
            "features": dataset.features,
            "target": dataset.target,
            "classes": dataset.classes,
            "score": self.split.score,
            "majority_share": float(np.bincount(dataset.y).max() / len(dataset.y)),
            "baseline": self.baseline,
        }
        if dataset.as_read:
            data |= {"changed_rows": len(dataset.changed), "score_as_read": self.score_as_read}
        return {
            "data": data,
            **self.results(),
            "confusion": self.confusion(self.result_step).tolist(),
            "recall": list(map(known, self.hits(self.result_step).recalls)),
        }

    def labels(self, codes: Ints) -> ArrayLike:
        return named(codes, self.split.dataset.classes)


def named(codes: Ints, names: Sequence[str]) -> ArrayLike:
    """A column of text that costs no more than its codes."""
    return pd.Categorical.from_codes(codes, pd.Index(names))


def known(value: float) -> float | None:
    """JSON has no NaN."""
    if isinstance(value, int):
        return value
    return None if np.isnan(value) else float(value)
