"""A tree's pruning and its growth in words."""

from typing import Any, TypeVar

import numpy as np

from guiapp.data.wording import counted
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.methods.tree.subtrees import Subtrees
from guiapp.methods.tree.trace import TreeTrace
from guiapp.methods.wording import Wording
from guiapp.traces.conditions import condition
from guiapp.traces.trace import Columns
from guiapp.words import brief, class_name, leaves, number, sentences

Traced = TypeVar("Traced", bound=Subtrees)


class _SubtreeWording(Wording[Traced]):
    def scores(self, step: int) -> str:
        return self.both_scores(self.trace.curves, step)

    def story(self, history: Columns, index: int, step: int) -> str:
        return f"This tree predicts {class_name(np.asarray(history['prediction'])[step])}."


class TreeWording(_SubtreeWording[TreeTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        now = {name: values[step] for name, values in trace.curves.items()}
        subject = f"At alpha {number(trace.alpha(step))} the tree" if step else "The full tree"
        # At a lone leaf's alpha, the folds' own trees may still have a split.
        folds = ""
        if now["leaves"] > 1:
            spread = f"{now['cv_mean']:.3f} ± {now['cv_std']:.3f}"
            folds = f", {len(trace.scores)}-fold cross-validation {spread}"
        return sentences(
            f"{subject} has {leaves(int(now['leaves']))}: {self.scores(step)}{folds}.",
            self.missed_classes(step),
            self._choice(step),
        )

    def _choice(self, step: int) -> str | None:
        """It rests on every step, so it waits for the last if what comes next is hidden."""
        trace, chosen = self.trace, self.trace.chosen_step
        if self.hides_next and step < trace.last_step:
            return None
        which = "This is the chosen alpha"
        if step != chosen:
            size = leaves(int(trace.curves["leaves"][chosen]))
            which = f"The chosen alpha is {number(trace.alpha(chosen))} ({size})"
        return f"{which}: the largest within one standard error of the best."


class GrowthWording(_SubtreeWording[GrowthTrace]):
    def caption(self, step: int) -> str:
        trace, tree = self.trace, self.trace.path.tree
        if not step:
            rows, gini = counted(trace.split.train_count, "row"), tree.native.impurity[0]
            return sentences(
                f"The root holds all {rows}, with Gini impurity {gini:.3f}: {self.scores(0)}.",
                "The split with the highest gain comes next." if trace.last_step else None,
            )
        choice = trace.choice(step)
        test = " ".join(map(brief, condition(tree, choice.node, trace.path.recoder, trace.split)))
        yes, no = tree.native.n_node_samples[[tree.left[choice.node], tree.right[choice.node]]]
        after, gain = (number(round(each, 12)) for each in (choice.gini - choice.gain, choice.gain))
        rows = counted(choice.rows, "row")
        return sentences(
            f"Split {step:,} asks {rows} whether {test}: {yes:,} yes, {no:,} no.",
            f"Gini impurity falls from {number(choice.gini)} to {after}, a gain of {gain}, "
            "which no other threshold beats.",
            f"With {leaves(step + 1)}: {self.scores(step)}.",
            "No leaf can be split further." if step == trace.last_step else None,
        )


def wording_of(trace: TreeTrace | GrowthTrace, hides_next: bool = False) -> Wording[Any]:
    if isinstance(trace, GrowthTrace):
        return GrowthWording(trace, hides_next)
    return TreeWording(trace, hides_next)


WORDING = wording_of
