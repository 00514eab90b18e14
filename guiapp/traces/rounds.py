"""What the ensembles' traces share: members, and the ensemble's score after each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.models.ensemble import TreeEnsemble
from guiapp.models.patches import Patches
from guiapp.models.tree import Tree
from guiapp.traces.members import TOO_BIG, member_name
from guiapp.traces.scores import Hits, answers, baseline_confusion, exported
from guiapp.traces.stages import Stage, favoured, stages
from guiapp.traces.trace import Columns, Predictions, Reasons, Trace, known


@dataclass(frozen=True, eq=False)
class Round:
    """One member, and the ensemble up to it. Its size does not grow with the number of rows."""

    values: dict[str, float]  # one point of each curve
    confusion: Ints  # (true class, predicted class), on the scored rows
    importances: Floats  # by feature, summing to 1 or 0
    predictions: Ints  # the ensemble's, for the sampled rows
    rows: Ints  # the sampled training rows, then any others that must be seen
    weights: Floats  # of `rows`, as the member was fitted; the mean of all rows is 1
    member_predictions: Ints  # for `rows`
    patches: Patches | None  # with more than two features there are no regions to draw


@dataclass(frozen=True, eq=False)
class EnsembleTrace(Trace):
    model: TreeEnsemble  # while fitting goes on, it may hold more members than `rounds`
    rounds: tuple[Round, ...]
    stopped: str | None

    step_name: ClassVar[str]

    @property
    def last_step(self) -> int:
        return len(self.rounds)

    @property
    def opening_step(self) -> int:
        return 1

    @property
    def member_name(self) -> str:
        return member_name(self.model)

    def tree(self, step: int) -> Tree:
        """The member's tree, or the first of its trees."""
        return self.model.tree_votes(step - 1)[0].tree

    def weights(self, step: int) -> Floats:
        """Those of the sampled training rows come first. The mean of all rows is 1."""
        return self.rounds[step - 1].weights if step else np.ones(len(self.split.sample.train))

    def weight_text(self, weight: float) -> str:
        """As it is written beside a row."""
        return f"×{weight:.3g}"

    def confusion(self, step: int) -> Ints:
        return self.rounds[step - 1].confusion if step else baseline_confusion(self.split)

    @cached_property
    def curves(self) -> dict[str, Floats]:
        """Each value by round."""
        table = np.array([list(each.values.values()) for each in self.rounds])
        return dict(zip(self.rounds[0].values, table.T, strict=True))

    def results(self) -> dict[str, Any]:
        names = exported(list(self.curves))
        rounds = [{name: known(each.values[name]) for name in names} for each in self.rounds]
        return {"members": self.member_name, "rounds": rounds, "stopped": self.stopped}

    def curve_table(self) -> Columns:
        curves = {name: self.curves[name] for name in exported(list(self.curves))}
        return {self.step_name: np.arange(1, self.last_step + 1), **curves}

    def predict(self, X: Floats, step: int) -> Predictions:
        tally = self.model.final_tally(self.split.filled(X.copy()))
        return Predictions(tally.winners(), self.model.probabilities(tally.votes).T)

    def row_results(self, step: int) -> Columns:
        return {"prediction": self.labels(self.model.predict(self.split.X))}

    def reasons(self, index: int, step: int) -> Reasons | None:
        if step == 0:
            return None
        explanation = self.model.explain(self.split.X[index], step)
        (start, parts), scores = explanation, explanation.scores
        best, second = np.argsort(-scores, kind="stable")[:2]
        names = self.split.dataset.classes
        if self.model.scores_are_votes:
            title = f"The share of the vote so far for class {names[best]:.40}, which leads:"
            return Reasons(title, parts[:, best] / scores.sum(), start[best] / scores.sum())
        title = f"The log odds so far of class {names[best]:.40} against {names[second]:.40}:"
        return Reasons(title, parts[:, best] - parts[:, second], start[best] - start[second])

    def member_votes(self, index: int) -> Ints:
        """What each member predicts for one row."""
        row = self.model.recoder_.transform(self.split.X[[index]])
        votes = []
        for trees in map(self.model.tree_votes, range(self.last_step)):
            leaves = [each.tree.leaves_of(row) for each in trees]
            votes.append(favoured(trees, leaves, self.split.class_count))
        return np.concatenate(votes)


class Recorder:
    """Follows an ensemble as it is fitted, and makes a `Round` of each new member."""

    def __init__(self, split: Split, model: TreeEnsemble) -> None:
        self.split, self.model = split, model
        self.rounds: list[Round] = []
        self.stopped: str | None = None
        self._train, self._test = answers(split, split.train), answers(split, split.test)
        self._scored = self._test if split.test_count else self._train
        self._sample = split.sample.both
        self._importances = np.zeros(split.X.shape[1])

    def fit(self) -> Iterator[Stage]:
        for stage in stages(self.model, self.split):
            yield stage
            if stage.too_big:
                self.stopped = TOO_BIG
                return

    def scores(self, rows: str, hits: Hits) -> dict[str, float]:
        return {name: float(value) for name, value in hits.scores(rows, self.split).items()}

    def member_scores(self, stage: Stage) -> dict[str, float]:
        """Those of the member alone, on the scored rows."""
        return self.scores("member", self._scored.hits(stage.member_predictions(self.split.scored)))

    def record(self, stage: Stage, rows: Ints, weights: Floats, **values: float) -> None:
        """`values` are the method's own curves, beside the training and test scores."""
        split, predictions = self.split, stage.predictions
        self._importances += self.model.member_importances(stage.member)
        train = self.scores("train", self._train.hits(predictions[split.train]))
        test = self.scores("test", self._test.hits(predictions[split.test]))
        self.rounds.append(
            Round(
                train | test | values,
                self._scored.confusion(predictions[split.scored]),
                (self._importances / (self._importances.sum() or 1)).astype(np.float32),
                predictions[self._sample].astype(np.uint8),
                rows,
                weights,
                stage.member_predictions(rows).astype(np.uint8),
                self.model.patches(stage.member) if split.X.shape[1] <= 2 else None,
            )
        )

    @property
    def fraction(self) -> float:
        return len(self.rounds) / self.model.n_estimators
