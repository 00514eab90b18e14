"""A pruned tree in words."""

import numpy as np

from guiapp.methods.tree.trace import TreeTrace
from guiapp.methods.wording import Wording
from guiapp.traces.trace import Columns
from guiapp.words import class_name, leaves, number, sentences


class TreeWording(Wording[TreeTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        now = {name: values[step] for name, values in trace.curves.items()}
        test = f", test {now['test_score']:.3f}" if trace.split.test_count else ""
        subject = f"At alpha {number(trace.alpha(step))} the tree" if step else "The full tree"
        training = f"training {trace.split.score_name} {now['train_score']:.3f}"
        # At a lone leaf's alpha, the folds' own trees may still have a split.
        folds = ""
        if now["leaves"] > 1:
            spread = f"{now['cv_mean']:.3f} ± {now['cv_std']:.3f}"
            folds = f", {len(trace.scores)}-fold cross-validation {spread}"
        return sentences(
            f"{subject} has {leaves(int(now['leaves']))}: {training}{test}{folds}.",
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

    def story(self, history: Columns, index: int, step: int) -> str:
        return f"This tree predicts {class_name(np.asarray(history['prediction'])[step])}."


WORDING = TreeWording
