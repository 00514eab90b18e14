"""Gradient boosting in words."""

import numpy as np

from guiapp.data.wording import counted
from guiapp.methods.ensembles.wording import EnsembleWording
from guiapp.methods.gradient.trace import GradientTrace, worked_leaf
from guiapp.methods.wording import class_names
from guiapp.models.gradient import ResidualTree
from guiapp.traces.trace import Columns
from guiapp.words import leaves, number, sentences


class GradientWording(EnsembleWording[GradientTrace]):
    def caption(self, step: int, tree_number: int = 0) -> str:
        split, model = self.trace.split, self.trace.model
        tree = self.trace.tree(max(step, 1), tree_number)
        name = class_names(split, [tree.code])
        if step == 0:
            share = model.shares(model.start_scores_)[tree.code]
            weighted = "weighted " if split.balance else ""
            return (
                f"Before round 1, every row has p = {number(share)} for {name}, its {weighted}"
                f"share of the training rows. The residual y − p is {number(1 - share)} in that "
                f"class and {number(-share)} outside it. Each round fits "
                f"{'a tree' if split.class_count == 2 else 'a tree for each class'} to the "
                "residuals."
            )
        drawn = f", on {100 * model.subsample:g}% of the rows" if model.subsample < 1 else ""
        return sentences(
            f"Round {step} fits {leaves(tree.leaf_count)} to the residuals y − p of {name}{drawn}.",
            self._leaf(tree),
            self.ending(step),
        )

    def _leaf(self, tree: ResidualTree) -> str:
        split, rate, leaf = self.trace.split, self.trace.model.learning_rate, worked_leaf(tree)
        value, count = tree.values[leaf], split.class_count
        if not value:
            return "The leaf with the largest sum takes no step."
        factor = f"{count - 1}/{count} × " if count > 2 else ""
        sums = f"{number(tree.residual_sums[leaf])} / {number(tree.curvature_sums[leaf])}"
        rows = "weighted rows" if split.balance else counted(round(tree.weight[leaf]), "row")
        score = "their log odds" if count == 2 else "their score for that class"
        return (
            f"The leaf with the largest sum, over {rows}, has the value "
            f"{factor}Σ(y − p) / Σp(1 − p) = {factor}{sums} = {number(value)}, which "
            f"{'raises' if value > 0 else 'lowers'} {score} by "
            f"{rate:g} × {number(abs(value))} = {number(rate * abs(value))}."
        )

    def details(self, step: int) -> list[str]:
        if not step:
            return []
        curves, best = self.trace.curves, self.trace.best_round
        line = f"Log loss: training {number(curves['train_loss'][step - 1])}"
        if best:
            test = curves["test_loss"]
            line += f", test {number(test[step - 1])}"
            if not self.hides_next:
                line += f"; the test loss is least in round {best}, at {number(test[best - 1])}"
        return [*super().details(step), f"{line}."]

    def story(self, history: Columns, index: int, step: int) -> str:
        split, model = self.trace.split, self.trace.model
        start = model.shares(model.start_scores_)[split.y[index]]
        own = np.append(start, np.asarray(history["p(own)"]))
        change = f"It starts with p = {number(start)} for its own class."
        if step:
            change = (
                f"Round {step} takes p for its own class from {number(own[step - 1])} to "
                f"{number(own[step])}."
            )
        if index >= split.train_count:
            return f"Held out, so no tree is fitted to it. {change}"
        return f"{change} That leaves the residual 1 − p = {number(1 - own[step])}."


WORDING = GradientWording
