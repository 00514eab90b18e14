"""AdaBoost in words."""

import math

import numpy as np

from guiapp.methods.adaboost.trace import BoostTrace
from guiapp.methods.ensembles.wording import EnsembleWording
from guiapp.traces.trace import Columns
from guiapp.words import number, sentences


class BoostWording(EnsembleWording[BoostTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        split = trace.split
        if step == 0:
            rows = split.train_count
            start = f"each of the {rows:,} training rows weighs 1/{rows:,}"
            if split.balance:
                start = f"each class weighs 1/{split.class_count}, shared among its training rows"
            return (
                f"Before round 1, {start}. Each round fits one of the {trace.member_name} to the "
                "weighted rows, then makes the rows that it gets wrong heavier."
            )
        values = trace.values(step)
        error, alpha = number(values["error"]), values["alpha"]
        opening = f"Round {step} {self.member(step)}"
        if values["error"] == 0:
            infinite = f"With error 0 alpha would be infinite, so it is set to {number(alpha)}."
            return sentences(f"{opening}.", infinite, trace.stopped)
        formula = f"ln((1 − {error}) / {error})"
        if split.class_count > 2:
            formula += f" + ln({split.class_count - 1})"
        if (rate := trace.model.learning_rate) != 1:
            formula = (
                f"{rate:g} × ({formula})" if split.class_count > 2 else f"{rate:g} × {formula}"
            )
        return sentences(
            f"{opening}; the rows it gets wrong weigh {error} in all, which is its error.",
            f"Alpha = {formula} = {number(alpha)}, so their weights grow by "
            f"exp(alpha) = {_exp(alpha)} before all are rescaled.",
            self.ending(step),
        )

    def story(self, history: Columns, index: int, step: int) -> str:
        trace = self.trace
        if "weight" not in history:
            return f"Held out, so it has no weight. {self.votes(history, step) if step else ''}"
        weights = np.asarray(history["weight"])
        if step == 0:
            alike = "row of its class" if trace.split.balance else "row"
            return f"It starts with the same weight as every {alike}, {number(weights[0])}."
        values, weight = trace.values(step), weights[step - 1]
        error, alpha = values["error"], values["alpha"]
        own = trace.split.dataset.classes[trace.split.y[index]]
        wrong = np.asarray(history["vote"])[step - 1] != own
        opening = f"Round {step} gets it {'wrong' if wrong else 'right'}"
        if error == 0:
            return f"{opening}, at weight {number(weight)}."
        # In logarithms, since exp(alpha) can overflow.
        total = float(np.logaddexp(np.log(error) + alpha, np.log1p(-error)))
        after = weights[step] if step < len(weights) else weight * np.exp(alpha * wrong - total)
        factor = f" × {_exp(alpha)}" if wrong else ""
        return (
            f"{opening}, so its weight becomes {number(weight)}{factor} ÷ {_exp(total)} = "
            f"{number(after)}. The divisor brings the sum of all weights back to 1."
        )


WORDING = BoostWording


def _exp(alpha: float) -> str:
    """exp(alpha), even where a float cannot hold it."""
    if alpha < 20:
        return number(math.exp(alpha), 3 if alpha > 0.05 else 5)
    return f"10^{alpha / math.log(10):.1f}"
