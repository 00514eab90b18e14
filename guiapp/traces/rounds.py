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
from guiapp.traces.scores import Hits, answers, baseline_confusion, exported, leads
from guiapp.traces.single_trees import SingleTrees, fit_single_trees, known_single_trees
from guiapp.traces.stages import EnsembleStage, favoured, stages
from guiapp.traces.trace import Columns, Predictions, Reasons, Trace, known

# A point of one curve or, under a name such as "test", the counts that give those rows' scores.
Measures = dict[str, float | Hits]
_MARGIN_QUANTILES = np.array([0, 0.05, 0.25, 0.5, 0.75, 0.95])


@dataclass(frozen=True, eq=False)
class Round:
    """One member, and the ensemble up to it. Its size does not grow with the number of rows."""

    measures: Measures
    confusion: Ints  # (true class, predicted class), on the scored rows
    importances: Floats  # by feature, not yet scaled to sum to 1
    predictions: Ints  # the ensemble's, for the sampled rows
    margins: Floats  # the ensemble's, from -1 to 1, for the sampled training rows
    rows: Ints  # the sampled training rows, then any others that must be seen
    weights: Floats  # of `rows`, as the member was fitted; the mean of all rows is 1
    member_predictions: Ints  # for `rows`
    patches: Patches | None  # with more than two features there are no regions to draw

    @cached_property
    def margin_spread(self) -> Floats:
        """The least margin, and those below which lie 5, 25, 50, 75 and 95% of the rows."""
        ranks = np.rint(_MARGIN_QUANTILES * (len(self.margins) - 1)).astype(np.intp)
        spread: Floats = np.sort(self.margins)[ranks]
        return spread


@dataclass(frozen=True, eq=False)
class EnsembleTrace(Trace):
    model: TreeEnsemble  # while fitting goes on, it may hold more members than `rounds`
    rounds: tuple[Round, ...]
    stopped: str | None
    single_trees: SingleTrees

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
        """Each value by round. Scoring all rounds at once is far quicker than each as it comes."""
        curves: dict[str, Floats] = {}
        for name, first in self.rounds[0].measures.items():
            by_round: list[Any] = [each.measures[name] for each in self.rounds]
            if isinstance(first, Hits):
                hits = Hits(*map(np.array, zip(*by_round, strict=True)))
                curves |= hits.scores(name, self.split)
            else:
                curves[name] = np.array(by_round)
        return curves

    def values(self, step: int) -> dict[str, float]:
        """One point of each curve."""
        return {name: curve.item(step - 1) for name, curve in self.curves.items()}

    def importances(self, step: int) -> Floats:
        """By feature, summing to 1 or 0."""
        totals = self.rounds[step - 1].importances
        return totals / (float(totals.sum()) or 1)

    def results(self) -> dict[str, Any]:
        curves = exported(self.curves)
        columns = (map(known, curve.tolist()) for curve in curves.values())
        rounds = [dict(zip(curves, values, strict=True)) for values in zip(*columns, strict=True)]
        return {"members": self.member_name, "rounds": rounds, "stopped": self.stopped}

    def curve_table(self) -> Columns:
        return {self.step_name: np.arange(1, self.last_step + 1), **exported(self.curves)}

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
        self.single_trees = known_single_trees(split)
        self._train, self._scored = answers(split, split.train), answers(split, split.scored)
        self._no_rows = Hits(*np.zeros((2, split.class_count), np.intp))
        self._sample, self._sampled_y = split.sample.both, split.y[split.sample.train]
        self._importances = np.zeros(split.X.shape[1])

    def fit(self) -> Iterator[EnsembleStage]:
        """The single trees come last, so that no member waits for them."""
        for stage in stages(self.model, self.split):
            yield stage
            if stage.too_big:
                self.stopped = TOO_BIG
                break
        self.single_trees = fit_single_trees(self.split, self.model.recoder_)

    def member_hits(self, stage: EnsembleStage) -> Hits:
        """Those of the member alone, on the scored rows."""
        return self._scored.hits(stage.member_predictions(self.split.scored))

    def record(
        self, stage: EnsembleStage, rows: Ints, weights: Floats, **measures: float | Hits
    ) -> None:
        """`measures` give the method's own curves, beside the training and test scores."""
        split, model, predictions = self.split, self.model, stage.predictions
        self._importances += model.member_importances(stage.member)
        confusion = self._scored.confusion(predictions[split.scored])
        scored = Hits(confusion.diagonal(), self._scored.total)
        both: Measures = {"train": scored, "test": self._no_rows}
        if split.test_count:
            both = {"train": self._train.hits(predictions[split.train]), "test": scored}
        self.rounds.append(
            Round(
                both | measures,
                confusion,
                self._importances.copy(),
                predictions.take(self._sample).astype(np.uint8),
                self._margins(stage.votes),
                rows,
                weights,
                stage.member_predictions(rows).astype(np.uint8),
                model.patches(stage.trees) if split.X.shape[1] <= 2 else None,
            )
        )

    def _margins(self, scores: Floats) -> Floats:
        scores = scores.take(self.split.sample.train, axis=1)
        if not self.model.scores_are_votes:
            return leads(self.model.shares(scores), self._sampled_y).astype(np.float32)
        # Every row has as many votes, and one division is quicker than a share for each class.
        total = sum(scores[:, 0].tolist())
        margins: Floats = (leads(scores, self._sampled_y) / total).astype(np.float32)
        return margins

    @property
    def fraction(self) -> float:
        return len(self.rounds) / self.model.n_estimators
