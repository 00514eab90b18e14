"""Where an experiment's rows come from, and how they become a split."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from guiapp.data.dataset import Dataset
from guiapp.data.decisions import Decisions, corrected
from guiapp.data.examples import Example
from guiapp.data.generators import make_example
from guiapp.data.options import Preparation, ReadOptions
from guiapp.data.split import UNBALANCED, Split, hold_out
from guiapp.data.tables.building import build_dataset
from guiapp.data.tables.table import Role, Table
from guiapp.data.wording import listed
from guiapp.errors import InputError

FOR_TABLES = ("fill", "gap_category", "group_repeats")  # of the preparation's settings
FOR_ROWS = ("samples", "noise", *FOR_TABLES)


@dataclass(frozen=True)
class Source:
    origin: Example | Table
    roles: tuple[Role, ...] = ()  # of a table's columns
    only: tuple[str, ...] = ()  # narrows the features to these
    painted: tuple[str, ...] = ()  # if it is, the painter's classes, with or without points
    painted_from: Path | None = None
    decisions: Decisions = ()  # the user's, on doubtful cells

    @property
    def file(self) -> Path | None:
        """The user's table that it comes from."""
        return (self.origin.path if isinstance(self.origin, Table) else None) or self.painted_from

    @property
    def read_options(self) -> ReadOptions:
        return self.origin.options if isinstance(self.origin, Table) else ReadOptions()

    @property
    def example(self) -> Example:
        """Its defaults; a table has the usual ones."""
        if isinstance(self.origin, Example):
            return self.origin
        usual = Example(self.origin.name, "")
        # With a split, every new point would move others in and out of sight.
        return replace(usual, test_size=0.0) if self.painted else usual

    @property
    def is_real(self) -> bool:
        """Neither generated nor painted, so its features may have any units."""
        return self.example.samples is None and not (self.painted or self.example.is_made_up)

    def dataset(self, preparation: Preparation) -> Dataset:
        as_read = self._as_read(preparation)
        return corrected(as_read, self.decisions) if self.decisions else as_read

    def _as_read(self, preparation: Preparation) -> Dataset:
        whole = _whole_dataset(self.origin, self.roles, _for_rows(self.resolve(preparation)))
        if not self.only:
            return whole
        for name in self.only:
            if name not in whole.features:
                raise InputError(f"No feature {name!r}. There are: {', '.join(whole.features)}.")
        # In the table's order, since a forest's draws depend on it.
        return whole.with_features(sorted(map(whole.features.index, self.only)))

    def frame(self, preparation: Preparation) -> pd.DataFrame:
        """Every original row and column."""
        if isinstance(self.origin, Table):
            return self.origin.frame
        dataset = replace(self, only=())._as_read(preparation)
        frame = pd.DataFrame(dataset.X, columns=list(dataset.features), copy=False)
        frame[dataset.target] = pd.array(dataset.classes, dtype="str").take(dataset.y)
        return frame

    def table(self, preparation: Preparation) -> Table:
        """The user's table, or an example as one."""
        if isinstance(self.origin, Table):
            return self.origin
        return Table(self.origin.name, self.frame(preparation))

    def notes(self, dataset: Dataset) -> tuple[str, ...]:
        """What the user should know about how it was read, and how it became this dataset."""
        notes = (self.origin.notes if isinstance(self.origin, Table) else ()) + dataset.notes
        if self.painted or not dataset.giveaways:
            return notes
        giveaway = (
            f"The class can be read off {listed(dataset.giveaways)} alone. "
            "Leave out what is known only once the class is (--ignore)."
        )
        return giveaway, *notes

    def colour_order(self, dataset: Dataset) -> tuple[str, ...]:
        """A painted class keeps its colour when another one is erased."""
        return tuple(dict.fromkeys([*self.painted, *(dataset.as_read or dataset).classes]))

    def colour_places(self, dataset: Dataset) -> tuple[int, ...]:
        return tuple(map(self.colour_order(dataset).index, dataset.classes))

    def resolve(self, preparation: Preparation) -> Preparation:
        """The settings in force: those left open are filled in, and those it lacks are None."""
        example = self.example

        def chosen(name: str) -> Any:
            own, asked = getattr(example, name), getattr(preparation, name)
            return own if own is None or asked is None else asked

        values: dict[str, Any] = {name: chosen(name) for name in ("samples", "noise", "test_size")}
        if self.painted or not isinstance(self.origin, Table):
            values |= dict.fromkeys(FOR_TABLES)
            return replace(preparation, **values)
        # Whether to fill is left open, since only the table's gaps can tell.
        values["gap_category"] = preparation.gap_category is not False
        values["group_repeats"] = preparation.group_repeats is not False
        return replace(preparation, **values)


def _for_rows(preparation: Preparation) -> Preparation:
    """Only the settings that a dataset depends on."""
    return Preparation(**{name: getattr(preparation, name) for name in FOR_ROWS})


@lru_cache(maxsize=1)
def _whole_dataset(origin: Example | Table, roles: tuple[Role, ...], how: Preparation) -> Dataset:
    if isinstance(origin, Table):
        return build_dataset(
            origin, roles, how.fill, bool(how.gap_category), bool(how.group_repeats)
        )
    dataset = make_example(origin, how.samples, how.noise)
    if len(dataset.classes) < 2:
        raise InputError("With so few samples, all rows are of one class. Use more.")
    return dataset


def check_variation(dataset: Dataset) -> None:
    if not any(np.fmax.reduce(values) > np.fmin.reduce(values) for values in dataset.X.T):
        raise InputError(
            f"No feature varies: every row has the same {listed(dataset.features)}, so the classes "
            "cannot be told apart. Add or choose other columns (--features)."
        )


@lru_cache(maxsize=1)
def make_split(source: Source, preparation: Preparation) -> Split:
    dataset = source.dataset(preparation)
    if not source.painted:
        check_variation(dataset)
    test_size = source.resolve(preparation).test_size or 0
    train, test = hold_out(dataset, test_size, preparation.seed, source.example.stratify)
    order = np.concatenate([train, test])
    score = preparation.score
    if score == "auto":
        sizes = np.bincount((dataset.as_read or dataset).y)
        score = "balanced" if sizes.max() > UNBALANCED * sizes.min() else "accuracy"
    standardize = bool(preparation.standardize)
    return Split(
        dataset, order, len(train), standardize, preparation.seed, score, preparation.balance
    )
