"""The trace of one tree's growth. Step 0 is the root alone, and each step makes one split."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.methods.tree import TreeView
from guiapp.methods.tree.subtrees import Subtrees
from guiapp.models.tree_growth import Gains, GrowthPath, gini_gains
from guiapp.traces.scores import exported
from guiapp.traces.trace import Columns, OnProgress, Trace, known, named

# Gains are worked out as a step is shown, so a larger node is judged from a sample of its rows.
MOST_CELLS, MOST_ROWS, LEAST_ROWS = 100_000, 5000, 300


class Choice(NamedTuple):
    """One split that was made."""

    node: int
    feature: int
    threshold: float  # in the user's units
    rows: int
    gini: float  # before it
    gain: float


@dataclass(frozen=True, eq=False)
class GrowthTrace(Subtrees):
    path: GrowthPath
    pruning: Subtrees  # of the same tree
    train_leaves: Ints  # in the full tree

    def as_viewed(self, view: TreeView) -> Trace:
        return self if view.mode == "growing" else self.pruning

    @property
    def opening_step(self) -> int:
        return min(1, self.last_step)

    def alpha(self, step: int) -> float:
        return float(self.last_step - step)

    def round_alpha(self, step: int) -> float:
        """No alpha gives a half-grown tree, so it is that of the pruned one."""
        return self.pruning.round_alpha(self.pruning.result_step)

    @cached_property
    def splits(self) -> dict[str, Any]:
        """For each step from 1, what a `Choice` holds."""
        tree, nodes = self.path.tree, self.path.order
        return {
            "node": nodes,
            "feature": tree.feature[nodes],
            "threshold": self.path.recoder.in_user_units(tree.feature, tree.threshold)[nodes],
            "rows": tree.native.n_node_samples[nodes],
            "gini": tree.native.impurity[nodes],
            "gain": (self.path.falls[nodes] / tree.weight[nodes]).clip(0),
        }

    def choice(self, step: int) -> Choice:
        return Choice(**{name: each[step - 1].item() for name, each in self.splits.items()})

    @cached_property
    def _weights(self) -> Floats:
        return self.split.train_weights

    def rows_judged(self, step: int) -> int:
        most = min(max(MOST_CELLS // self.split.X.shape[1], LEAST_ROWS), MOST_ROWS)
        return min(self.choice(step).rows, most)

    def gains(self, step: int) -> Gains:
        """Those that this step's split was chosen from."""
        rows = np.flatnonzero(self.path.tree.passes(self.choice(step).node, self.train_leaves))
        if len(rows) > (count := self.rows_judged(step)):
            rows = np.random.default_rng(0).choice(rows, count, replace=False)
        X = self.split.X[rows]
        return gini_gains(
            X, self.path.recoder.transform(X), self.split.y[rows], self._weights[rows]
        )

    def _split_columns(self) -> dict[str, Any]:
        columns = {name: each for name, each in self.splits.items() if name != "node"}
        return columns | {"feature": named(columns["feature"], self.split.dataset.features)}

    def results(self) -> dict[str, Any]:
        growth = {name: each.tolist() for name, each in self._split_columns().items()}
        for name, curve in exported(self.curves).items():
            growth[name] = list(map(known, curve[1:].tolist()))
        return self.pruning.results() | {"growth": growth}

    def curve_table(self) -> Columns:
        curves = {name: curve[1:] for name, curve in exported(self.curves).items()}
        return {"step": np.arange(1, self.last_step + 1), **self._split_columns(), **curves}

    def history(self, index: int, report: OnProgress) -> Columns:
        return {
            "step": np.arange(self.last_step + 1),
            "prediction": self.labels(self.predictions_by_alpha(index)[::-1]),
        }
