"""The trace of boosting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.experiment.members import make_boosting
from guiapp.experiment.rounds import EnsembleTrace, Recorder
from guiapp.experiment.settings import BoostSettings
from guiapp.experiment.source import Source
from guiapp.experiment.trace import Columns, Progress, Report, Suspects
from guiapp.models.boosting import TracedAdaBoost

HEAVIEST = 100
QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


@dataclass(frozen=True, eq=False)
class BoostTrace(EnsembleTrace):
    model: TracedAdaBoost
    quantiles: tuple[Floats, ...]  # of the marked rows' weights, by round

    step_name = "round"

    @cached_property
    def weight_spread(self) -> Floats:
        """(QUANTILES, rounds), as multiples of an equal share."""
        return np.array(self.quantiles).T

    def row_results(self, step: int) -> Columns:
        weights = np.full(len(self.split.y), np.nan)
        weights[self.split.train] = self.model.sample_weights(self.last_step - 1)
        return {**super().row_results(step), "final_weight": weights}

    def suspects(self, step: int) -> Suspects:
        step = max(step, 1)
        now = self.rounds[step - 1]
        order = np.argsort(-now.weights, kind="stable")[:HEAVIEST]
        weights = now.weights[order] / self.split.train_count
        return Suspects(f"Heaviest rows in round {step}", now.rows[order], "weight", weights)

    def story(self, position: int, report: Report) -> Columns:
        votes = self.member_votes(position)
        columns: Columns = {"round": np.arange(1, len(votes) + 1), "vote": self.labels(votes)}
        if position < self.split.train_count:
            wrong = votes != self.split.y[position]
            columns["weight"] = self.model.weight_history(position, wrong)
        return columns


def run_boosting(_: Source, split: Split, settings: BoostSettings, report: Report) -> BoostTrace:
    model = make_boosting(settings, split)
    recorder = Recorder(split, model)
    marked = split.marked[0]
    ranks = np.rint(QUANTILES * (len(marked) - 1)).astype(np.intp)
    quantiles: list[Floats] = []

    def trace() -> BoostTrace:
        stopped = recorder.stopped or model.stopped_
        return BoostTrace(split, model, tuple(recorder.rounds), stopped, tuple(quantiles))

    for weights, leaves in recorder.fit():
        ordered = np.sort(weights[marked])
        quantiles.append(ordered[ranks] * len(weights))
        rows = marked
        if len(marked) < len(weights):
            rows = np.append(marked, _heaviest_unmarked(weights, marked, ordered[-HEAVIEST]))
        recorder.record(
            leaves,
            rows,
            weights[rows] * len(weights),
            error=model.estimator_errors_[-1],
            alpha=model.estimator_weights_[-1],
            heaviest_weight=weights.max(),
        )
        report(Progress(recorder.fraction, trace()))
    return trace()


def _heaviest_unmarked(weights: Floats, marked: Ints, floor: float) -> Ints:
    rows = np.flatnonzero(weights > floor)
    if len(rows) > HEAVIEST:
        rows = rows[np.argpartition(weights[rows], -HEAVIEST)[-HEAVIEST:]]
    return np.setdiff1d(rows, marked, assume_unique=True)
