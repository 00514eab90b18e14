"""What happened to one row, in words."""

from functools import singledispatch

import numpy as np

from guiapp.data.wording import counted
from guiapp.experiment.bagging import BagTrace
from guiapp.experiment.boosting import BoostTrace
from guiapp.experiment.pruning import PruneTrace
from guiapp.experiment.trace import Columns, Trace
from guiapp.experiment.tree import TreeTrace
from guiapp.figures.captions import growth, limit_name
from guiapp.figures.words import class_name, in_prose, number


@singledispatch
def tell(trace: Trace, story: Columns, position: int, step: int) -> str:
    """`story` is what the trace gave for this position."""
    return ""


@tell.register
def _pruning(trace: PruneTrace, story: Columns, position: int, step: int) -> str:
    def standing(step: int) -> str:
        distance, limit = (np.asarray(story[name])[step] for name in ("distance", "limit"))
        return f"{number(distance)}, against {limit_name(trace.settings.rule)} {number(limit)}"

    now = f"Its distance is now {standing(step)}."
    if position >= trace.split.train_count:
        return f"Held out, so it moves no centroid. {now}"
    removed = int(trace.removed_in[position])
    if not removed:
        return f"Never removed. {now}"
    if removed > step:
        return f"Pass {removed} will remove it. {now}"
    return f"Removed in pass {removed}, at distance {standing(removed - 1)}."


def _votes(story: Columns, step: int) -> str:
    labels, counts = np.unique(np.asarray(story["vote"], str)[:step], return_counts=True)
    ranked = [f"{counts[n]:,} for {class_name(labels[n])}" for n in np.argsort(-counts)]
    return f"Members so far: {in_prose(ranked)}."


@tell.register
def _boosting(trace: BoostTrace, story: Columns, position: int, step: int) -> str:
    if "weight" not in story:
        return f"Held out, so it has no weight. {_votes(story, step) if step else ''}"
    weights = np.asarray(story["weight"])
    if step == 0:
        return f"It starts with the same weight as every row, {number(weights[0])}."
    figures, weight = trace.rounds[step - 1].figures, weights[step - 1]
    error, alpha = figures["error"], figures["alpha"]
    own = trace.split.dataset.classes[trace.split.y[position]]
    wrong = np.asarray(story["vote"])[step - 1] != own
    opening = f"Round {step} gets it {'wrong' if wrong else 'right'}"
    if error == 0:
        return f"{opening}, at weight {number(weight)}."
    # In logarithms, since exp(alpha) can overflow.
    total = float(np.logaddexp(np.log(error) + alpha, np.log1p(-error)))
    after = weights[step] if step < len(weights) else weight * np.exp(alpha * wrong - total)
    factor = f" × {growth(alpha)}" if wrong else ""
    return (
        f"{opening}, so its weight becomes {number(weight)}{factor} ÷ {growth(total)} = "
        f"{number(after)}. The divisor brings the sum of all weights back to 1."
    )


@tell.register
def _bagging(trace: BagTrace, story: Columns, position: int, step: int) -> str:
    if step == 0:
        return "No member has voted yet."
    if "drawn" not in story:
        return f"Held out, so it is never drawn. {_votes(story, step)}"
    drawn = np.asarray(story["drawn"])[:step]
    return (
        f"Member {step} drew it {counted(int(drawn[-1]), 'time')}; it was out of bag for "
        f"{np.count_nonzero(drawn == 0):,} of {counted(step, 'member')}. {_votes(story, step)}"
    )


@tell.register
def _tree(trace: TreeTrace, story: Columns, position: int, step: int) -> str:
    return f"This tree predicts {class_name(np.asarray(story['prediction'])[step])}."
