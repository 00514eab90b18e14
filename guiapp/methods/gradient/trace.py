"""The trace of gradient boosting."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax
from sklearn.utils.class_weight import compute_sample_weight

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.methods.gradient import GradientSettings
from guiapp.models.gradient import ResidualTree, TracedGradientBoosting
from guiapp.models.tree import LEAF
from guiapp.traces.members import max_depth
from guiapp.traces.rounds import EnsembleTrace, Recorder
from guiapp.traces.scores import leads
from guiapp.traces.trace import Columns, OnProgress, Progress, Recipe, Suspects

WORST = 100


class Descent(NamedTuple):
    """What a round of gradient boosting has beside an ensemble's `Round`."""

    residuals: Floats  # (trees, sampled training rows), that it was fitted to; for drawing only
    log_odds: Floats  # after it, of those rows' own class against its strongest rival
    worst: Ints  # the training rows with the largest loss after it, in no order
    worst_losses: Floats


@dataclass(frozen=True, eq=False)
class GradientTrace(EnsembleTrace):
    model: TracedGradientBoosting
    descents: tuple[Descent, ...]

    step_name = "round"

    def tree_number(self, label: str | None) -> int:
        """The place of this class's tree among a round's, or else the first."""
        classes = self.split.dataset.classes
        return classes.index(label) if len(classes) > 2 and label in classes else 0

    def tree(self, step: int, number: int = 0) -> ResidualTree:
        return self.model.estimators_[step - 1][number]

    @property
    def best_round(self) -> int | None:
        """The one with the least test loss."""
        return int(self.curves["test_loss"].argmin()) + 1 if self.split.test_count else None

    def results(self) -> dict[str, Any]:
        return super().results() | {"best_round": self.best_round}

    def row_results(self, step: int) -> Columns:
        tally = self.model.final_tally(self.split.X)
        losses = row_losses(tally.votes, self.split.y)
        return {"prediction": self.labels(tally.winners()), "log_loss": losses}

    def suspects(self, step: int) -> Suspects:
        step = max(step, 1)
        now = self.descents[step - 1]
        order = np.lexsort((now.worst, -now.worst_losses))
        title = f"Largest losses after round {step}"
        return Suspects(title, now.worst[order], "loss", now.worst_losses[order], step)

    def history(self, index: int, report: OnProgress) -> Columns:
        stages = np.concatenate(list(self.model.staged_predict_proba(self.split.X[[index]])))
        probabilities = stages[: self.last_step]
        return {
            "round": np.arange(1, self.last_step + 1),
            "prediction": self.labels(probabilities.argmax(axis=1)),
            "p(own)": probabilities[:, self.split.y[index]],
        }


def worked_leaf(tree: ResidualTree) -> int:
    """The one that captions work through: its residuals have the largest sum, of either sign."""
    return int(np.where(tree.left == LEAF, np.abs(tree.residual_sums), -1).argmax())


def row_losses(scores: Floats, y: Ints) -> Floats:
    """-ln p of each row's own class, from (classes, rows) scores."""
    if len(scores) == 2:
        return np.logaddexp(0, -leads(scores, y))
    losses: Floats = -log_softmax(scores, axis=0)[y, np.arange(len(y))]
    return losses


def estimator(settings: GradientSettings, split: Split) -> TracedGradientBoosting:
    return TracedGradientBoosting(
        settings.rounds,
        max_depth=max_depth(settings.depth),
        learning_rate=settings.learning_rate,
        subsample=settings.subsample,
        class_weight=split.class_weight,
        random_state=split.seed,
    )


def run(recipe: Recipe[GradientSettings], split: Split, report: OnProgress) -> GradientTrace:
    model = estimator(recipe.settings, split)
    recorder, sample = Recorder(split, model), split.sample.train
    train_shares, test_shares = _row_shares(split, split.train), _row_shares(split, split.test)
    descents: list[Descent] = []

    def trace() -> GradientTrace:
        rounds, stopped = tuple(recorder.rounds), recorder.stopped
        return GradientTrace(split, model, rounds, stopped, recorder.single_trees, tuple(descents))

    for stage in recorder.fit():
        losses = row_losses(stage.votes, split.y)
        train, test = losses[split.train], losses[split.test]
        count = min(WORST, len(train))
        worst = np.argpartition(train, -count)[-count:].copy()
        residuals = stage.fitted[sample].T.astype(np.float16)
        log_odds = leads(stage.votes[:, sample], split.y[sample])
        descents.append(Descent(residuals, log_odds, worst, train[worst]))
        recorder.record(
            stage,
            sample,
            model.sample_mask(stage.member)[sample].astype(np.float32),
            train_loss=float(np.einsum("i,i", train, train_shares)),
            test_loss=float(np.einsum("i,i", test, test_shares)) if len(test) else np.nan,
        )
        report(Progress(recorder.fraction, trace()))
    return trace()


def _row_shares(split: Split, rows: slice) -> Floats:
    """Each row's part in the mean loss, which weights the classes as the model does."""
    y = split.y[rows]
    weights: Floats = compute_sample_weight(split.class_weight, y) if len(y) else np.empty(0)
    return weights / float(weights.sum())
