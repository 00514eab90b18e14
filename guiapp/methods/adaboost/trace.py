"""The trace of boosting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.adaboost import BoostSettings
from guiapp.models.boosting import TracedAdaBoost
from guiapp.traces.members import max_depth
from guiapp.traces.rounds import EnsembleTrace, Recorder
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Suspects
from guiapp.words import number

HEAVIEST = 100
QUANTILES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])


@dataclass(frozen=True, eq=False)
class BoostTrace(EnsembleTrace):
    model: TracedAdaBoost
    quantiles: tuple[Floats, ...]  # of the sampled rows' weights, by round

    step_name = "round"

    @cached_property
    def weight_spread(self) -> Floats:
        """(QUANTILES, rounds), as multiples of an equal share."""
        return np.array(self.quantiles).T

    def weights(self, step: int) -> Floats:
        return super().weights(max(step, 1))

    def weight_text(self, weight: float) -> str:
        """As a share of all the weight, which is what one works with by hand."""
        return number(round(weight / self.split.train_count, 12))

    def row_results(self, step: int) -> Columns:
        weights = np.full(len(self.split.y), np.nan)
        weights[self.split.train] = self.model.sample_weights(self.last_step - 1)
        return {**super().row_results(step), "final_weight": weights}

    def suspects(self, step: int) -> Suspects:
        step = max(step, 1)
        now = self.rounds[step - 1]
        order = np.argsort(-now.weights, kind="stable")[:HEAVIEST]
        weights = now.weights[order] / self.split.train_count
        return Suspects(f"Heaviest rows in round {step}", now.rows[order], "weight", weights, step)

    def history(self, index: int, report: OnProgress) -> Columns:
        votes = self.member_votes(index)
        columns: Columns = {"round": np.arange(1, len(votes) + 1), "vote": self.labels(votes)}
        if index < self.split.train_count:
            wrong = votes != self.split.y[index]
            columns["weight"] = self.model.weight_history(index, wrong)
        return columns


def estimator(settings: BoostSettings, split: Split) -> TracedAdaBoost:
    return TracedAdaBoost(
        settings.rounds,
        max_depth=max_depth(settings.depth),
        learning_rate=settings.learning_rate,
        class_weight=split.class_weight,
        random_state=split.seed,
    )


def run(recipe: Recipe[BoostSettings], split: Split, report: OnProgress) -> BoostTrace:
    model = estimator(recipe.settings, split)
    recorder = Recorder(split, model)
    sample = split.sample.train
    ranks = np.rint(QUANTILES * (len(sample) - 1)).astype(np.intp)
    quantiles: list[Floats] = []

    def trace() -> BoostTrace:
        rounds, stopped = tuple(recorder.rounds), recorder.stopped or model.stopped_
        return BoostTrace(split, model, rounds, stopped, recorder.single_trees, tuple(quantiles))

    for stage in recorder.fit():
        weights, rows = stage.fitted, sample
        multiples = weights.take(sample) * len(weights)
        quantiles.append(np.sort(multiples).take(ranks))
        if len(sample) < len(weights):
            rows = np.append(sample, _heaviest_unsampled(weights, sample))
            multiples = weights.take(rows) * len(weights)
        recorder.record(
            stage,
            rows,
            multiples,
            error=model.estimator_errors_[stage.member],
            alpha=model.estimator_weights_[stage.member],
            heaviest_weight=weights[weights.argmax()],
            member=recorder.member_hits(stage),
        )
        report(Progress(recorder.fraction, trace()))
    return trace()


def _heaviest_unsampled(weights: Floats, sample: Ints) -> Ints:
    floor = np.sort(weights[sample])[-HEAVIEST]
    rows = np.flatnonzero(weights > floor)
    if len(rows) > HEAVIEST:
        rows = rows[np.argpartition(weights[rows], -HEAVIEST)[-HEAVIEST:]]
    return np.setdiff1d(rows, sample, assume_unique=True)
