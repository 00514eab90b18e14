"""What the traces of boosting and bagging share: members, and the ensemble's score after each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.models.ensemble import Tally, TreeEnsemble
from guiapp.models.patches import Patches
from guiapp.models.tree import Tree
from guiapp.traces.members import MAX_TREE_BYTES, TOO_BIG, member_name, size_of
from guiapp.traces.trace import Columns, Trace, known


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
        return self.model.tree_votes(step - 1)[0].tree

    @cached_property
    def curves(self) -> dict[str, Floats]:
        """Each value by round."""
        table = np.array([list(each.values.values()) for each in self.rounds])
        return dict(zip(self.rounds[0].values, table.T, strict=True))

    def results(self) -> dict[str, Any]:
        rounds = [
            {name: v if isinstance(v, int) else known(v) for name, v in each.values.items()}
            for each in self.rounds
        ]
        return {"members": self.member_name, "rounds": rounds, "stopped": self.stopped}

    def curve_table(self) -> Columns:
        return {self.step_name: np.arange(1, self.last_step + 1), **self.curves}

    def row_results(self, step: int) -> Columns:
        return {"prediction": self.labels(self.model.predict(self.split.X))}

    def member_votes(self, index: int) -> Ints:
        """What each member predicts for one row."""
        row = self.model.recoder_.transform(self.split.X[[index]])
        trees = self.model.estimators_[: self.last_step]
        return np.array([tree.shares[tree.leaves_of(row)[0]].argmax() for tree in trees])


class Recorder:
    """Follows an ensemble as it is fitted, and makes a `Round` of each new member."""

    def __init__(self, split: Split, model: TreeEnsemble) -> None:
        self.split, self.model = split, model
        self.rounds: list[Round] = []
        self.stopped: str | None = None
        self._tally = Tally(split.class_count, len(split.y))
        self._sample = split.sample.both
        self._importances = np.zeros(split.X.shape[1])

    @cached_property
    def _recoded(self) -> Floats:
        return self.model.recoder_.transform(self.split.X)

    def fit(self) -> Iterator[tuple[Any, Ints]]:
        """Yields what the model does for each member, and the leaf that each index reaches."""
        split, size = self.split, 0
        for fitted in self.model.iter_fit(split.X[split.train], split.y[split.train]):
            tree = self.model.estimators_[-1]
            yield fitted, tree.leaves_of(self._recoded)
            size += size_of(tree)
            if size > MAX_TREE_BYTES and len(self.rounds) < self.model.n_estimators:
                self.stopped = TOO_BIG
                return

    def record(self, leaves: Ints, rows: Ints, weights: Floats, **values: float) -> None:
        split, member = self.split, len(self.rounds)
        tree, node_votes = self.model.estimators_[member], self.model.node_votes(member)
        self._tally.add(node_votes, leaves)
        # Each member counts for as much as its vote.
        self._importances += tree.importances(len(self._importances)) * node_votes[0].sum()
        predictions = self._tally.winners()
        right = predictions == split.y
        count = split.class_count
        cells = split.y[split.scored] * count + predictions[split.scored]
        self.rounds.append(
            Round(
                {
                    "train_accuracy": share(right[split.train]),
                    "test_accuracy": share(right[split.test]),
                    **values,
                },
                np.bincount(cells, minlength=count**2).reshape(count, count).astype(np.int32),
                (self._importances / (self._importances.sum() or 1)).astype(np.float32),
                predictions[self._sample].astype(np.uint8),
                rows,
                weights,
                tree.predictions[leaves[rows]].astype(np.uint8),
                Patches.of(tree, self.model.recoder_, node_votes)
                if split.X.shape[1] <= 2
                else None,
            )
        )

    @property
    def fraction(self) -> float:
        return len(self.rounds) / self.model.n_estimators


def share(truths: np.ndarray) -> float:
    return int(np.count_nonzero(truths)) / len(truths) if len(truths) else np.nan
