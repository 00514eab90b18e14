"""The trace of a check. Step 0 shows the whole table, and each later step one suspect."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.decisions import DROP, SET, Decided, Decision, Decisions
from guiapp.data.split import Split
from guiapp.data.tables.building import MEDIAN_FILLS
from guiapp.methods.check import CheckSettings
from guiapp.models.checking import TableCheck, WrongLabel, WrongValue, check_table
from guiapp.traces.scores import answers
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Suspects, Trace, known

Suspect = WrongValue | WrongLabel
_SLIP_REACH = 3  # in spreads: how near to the typical value a moved decimal point must land


@dataclass(frozen=True, eq=False)
class CheckTrace(Trace):
    """No row is held out, so a row's index is its place in the dataset."""

    check: TableCheck
    proposals: Decisions  # one for each suspect
    decisions: Decisions = ()

    @cached_property
    def found(self) -> tuple[Suspect, ...]:
        return *self.check.values, *self.check.labels

    @cached_property
    def indices(self) -> Ints:
        return np.array([each.row for each in self.found], np.intp)

    @property
    def last_step(self) -> int:
        return len(self.found)

    @property
    def result_step(self) -> int:
        return 0

    @property
    def opening_step(self) -> int:
        return min(1, self.last_step)

    @property
    def steps_by_kind(self) -> dict[str, range]:
        """The wrong "values" come before the wrong "labels"."""
        first_label = len(self.check.values) + 1
        return {"values": range(1, first_label), "labels": range(first_label, self.last_step + 1)}

    def suspect(self, step: int) -> Suspect | None:
        return self.found[step - 1] if step else None

    @property
    def suggestions(self) -> Decisions:
        return self.proposals

    def with_decisions(self, decisions: Decisions) -> Self:
        return self if decisions == self.decisions else replace(self, decisions=decisions)

    @cached_property
    def decided(self) -> Decided:
        return Decided(self.decisions)

    def decision(self, step: int) -> Decision | None:
        return self.decided.on(self.proposals[step - 1]) if step else None

    @cached_property
    def open_steps(self) -> list[int]:
        return [step for step in range(1, self.last_step + 1) if not self.decision(step)]

    def is_doubtful(self, step: int) -> bool:
        return self.found[step - 1].score < 0.5

    @cached_property
    def acceptable(self) -> Decisions:
        """Changing the doubtful rows too would add more faults than it mends."""
        steps = (step for step in self.open_steps if not self.is_doubtful(step))
        return tuple(self.proposals[step - 1] for step in steps)

    @cached_property
    def category_shares(self) -> Floats:
        """(classes, features): how much of each class has each category's value."""
        dataset = self.split.dataset
        shares = np.zeros((len(dataset.classes), len(dataset.features)))
        for feature in np.flatnonzero(dataset.categorical):
            shares[:, feature] = np.bincount(dataset.y, dataset.X[:, feature] == 1)
        return shares / np.bincount(dataset.y)[:, None]

    def telling_order(self, suspect: Suspect) -> Ints:
        """The row's features, from the one that speaks most against it."""
        dataset = self.split.dataset
        row, categorical = dataset.X[suspect.row], dataset.categorical

        def surprise(code: int) -> Floats:
            """Minus the log likelihood of each value in a class, which suits both kinds."""
            measured = self.check.profile.deviations(row, code) ** 2 / 2
            return np.where(categorical, -np.log(self.category_shares[code] + 0.01), measured)

        telling = surprise(dataset.y[suspect.row])
        if isinstance(suspect, WrongValue):
            telling[categorical] = -1
            telling[suspect.feature] = np.inf
        else:
            telling -= surprise(suspect.suggested)
        order = np.argsort(-telling, kind="stable")
        # Of a text column's features, the row's own value stands for all.
        kept: Ints = order[~categorical[order] | (row[order] == 1)]
        return kept

    def confusion(self, step: int) -> Ints:
        """Each row's label against the likeliest one."""
        return answers(self.split, slice(None)).confusion(self.check.probabilities.argmax(axis=1))

    def results(self) -> dict[str, Any]:
        dataset, numbers = self.split.dataset, self.split.row_numbers.tolist()
        classes, columns = dataset.classes, dataset.columns
        labels = [
            {
                "row": numbers[each.row],
                "given": classes[each.given],
                "suggested": classes[each.suggested],
                "score": each.score,
            }
            for each in self.check.labels
        ]
        values = [
            {
                "row": numbers[each.row],
                "column": columns[each.feature],
                "value": each.value,
                "typical": known(each.typical),
                "score": each.score,
            }
            for each in self.check.values
        ]
        decisions = [each._asdict() for each in self.decisions]
        return {"labels": labels, "values": values, "decisions": decisions}

    def curve_table(self) -> Columns:
        return {
            "step": np.arange(1, self.last_step + 1),
            "row": self.split.row_numbers[self.indices],
            "column": [each.column for each in self.proposals],
            "suggestion": [each.text() or each.action for each in self.proposals],
            "chance_wrong": self._suspects.values,
        }

    def row_results(self, step: int) -> Columns:
        count = len(self.split.y)
        doubts, chances = np.full(count, "", object), np.full(count, np.nan)
        # Backwards, so that a row with several wrong values is left with its oddest.
        for suspect, proposal in zip(self.found[::-1], self.proposals[::-1], strict=True):
            doubts[suspect.row], chances[suspect.row] = proposal.column, suspect.score
        likeliest = self.labels(self.check.probabilities.argmax(axis=1))
        actions = {each.row: each.action for each in (*self.decisions, *self.decided.changes)}
        return {
            "prediction": likeliest,
            "suspect_column": doubts,
            "chance_wrong": chances,
            "decision": [actions.get(row, "") for row in self.split.row_numbers.tolist()],
        }

    @cached_property
    def _suspects(self) -> Suspects:
        scores = np.array([each.score for each in self.found])
        return Suspects("Likely wrong values, then labels", self.indices, "chance_wrong", scores)

    def suspects(self, step: int) -> Suspects:
        return self._suspects

    def history(self, index: int, report: OnProgress) -> Columns:
        places = np.flatnonzero(self.indices == index)
        return {"step": places + 1, "column": [self.proposals[each].column for each in places]}


def without_slip(value: float, typical: float, spread: float, is_whole: bool) -> float | None:
    """The value with its decimal point moved, if that makes it a usual one."""
    with np.errstate(all="ignore"):
        places = np.rint(np.log10(np.divide(typical, value)))
    if not 1 <= abs(places) <= 6:
        return None
    moved = float(Decimal(repr(value)).scaleb(int(places)))
    # In a very wide class, any value lands within reach.
    is_near = abs(moved - typical) <= _SLIP_REACH * spread and 0.5 < moved / typical < 2
    return moved if is_near and (moved.is_integer() or not is_whole) else None


def _proposals(split: Split, check: TableCheck) -> Decisions:
    """A value is never made up: unless a slipped decimal point explains it, its row is dropped."""
    dataset, numbers, proposals = split.dataset, split.row_numbers.tolist(), []
    sample: Floats = dataset.X[split.sample.train]
    columns, is_whole = dataset.columns, (sample % 1 > 0).mean(axis=0) < 0.02
    for each in check.values:
        spread = check.profile.spread[each.feature]
        moved = None
        if not each.is_gap_code:
            moved = without_slip(each.value, each.typical, spread, is_whole[each.feature])
        action = DROP if moved is None else SET
        proposals.append(Decision(numbers[each.row], columns[each.feature], action, moved))
    for label in check.labels:
        suggested = dataset.classes[label.suggested]
        proposals.append(Decision(numbers[label.row], dataset.target, SET, suggested))
    return tuple(proposals)


def run(recipe: Recipe[CheckSettings], split: Split, report: OnProgress) -> CheckTrace:
    dataset = split.dataset
    check = check_table(
        dataset.X,
        dataset.y,
        categories=dataset.categorical,
        groups=dataset.groups,
        names=dataset.classes,
        seed=split.seed,
        report=lambda done: report(Progress(done)),
    )
    # The check takes a gap as it is.
    notes = tuple(note for note in dataset.notes if not note.startswith(MEDIAN_FILLS))
    split = replace(split, dataset=replace(dataset, notes=notes))
    return CheckTrace(split, check, _proposals(split, check))
