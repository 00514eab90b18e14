"""What the ensembles' wordings share."""

from typing import TypeVar

import numpy as np

from guiapp.data.wording import counted
from guiapp.methods.wording import Wording, class_names
from guiapp.traces.conditions import condition
from guiapp.traces.rounds import EnsembleTrace
from guiapp.traces.trace import Columns
from guiapp.words import brief, capital, class_name, in_prose, leaves, sentences

Ensemble = TypeVar("Ensemble", bound=EnsembleTrace)


class EnsembleWording(Wording[Ensemble]):
    def details(self, step: int) -> list[str]:
        trace = self.trace
        if not step:
            return []
        members = f"{trace.member_name}, after {counted(step, trace.step_name)}"
        return [f"{capital(members)}: {self.both_scores(trace.curves, step - 1)}."]

    def recalls(self, step: int) -> list[str]:
        return super().recalls(step) if step else []

    def member(self, step: int) -> str:
        trace = self.trace
        tree = trace.tree(step)
        if tree.leaf_count == 1:
            return "finds no split"
        feature, test = condition(tree, 0, trace.model.recoder_, trace.split)
        if tree.leaf_count == 2:
            left, right = (class_names(trace.split, [code]) for code in tree.predictions[1:])
            same = f" ({left} on both sides)" if left == right else ""
            return f"splits at {brief(feature)} {test}{same}"
        return f"grows {leaves(tree.leaf_count)}, splitting first at {brief(feature)} {test}"

    def ending(self, step: int) -> str:
        """A caption's last sentences."""
        stopped = self.trace.stopped if step == self.trace.last_step else None
        return sentences(self.missed_classes(step), stopped)

    def votes(self, history: Columns, step: int) -> str:
        labels, counts = np.unique(np.asarray(history["vote"], str)[:step], return_counts=True)
        ranked = [f"{counts[n]:,} for {class_name(labels[n])}" for n in np.argsort(-counts)]
        return f"Members so far: {in_prose(ranked)}."
