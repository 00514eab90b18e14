"""What each step means, in a sentence or two with its real numbers."""

import math
from collections.abc import Iterable
from functools import singledispatch

import numpy as np

from guiapp.data.split import Split
from guiapp.data.wording import counted
from guiapp.experiment.bagging import BagTrace
from guiapp.experiment.boosting import BoostTrace
from guiapp.experiment.comparison import CompareTrace
from guiapp.experiment.pruning import PruneTrace
from guiapp.experiment.rounds import EnsembleTrace
from guiapp.experiment.trace import Trace
from guiapp.experiment.tree import TreeTrace
from guiapp.figures.words import brief, capital, class_name, in_prose, measurement, number, percent
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree

TRIMMING = 0.2  # the share of a class beyond which pruning is no longer about outliers


@singledispatch
def caption(trace: Trace, step: int) -> str:
    raise NotImplementedError


def _sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def _names(split: Split, codes: Iterable[int]) -> str:
    return in_prose([class_name(split.dataset.classes[code]) for code in codes])


def limit_name(rule: str) -> str:
    return {"radius": "radius", "box": "limit", "ellipse": "Mahalanobis distance"}[rule]


@caption.register
def _pruning(trace: PruneTrace, step: int) -> str:
    split = trace.split

    def score(step: int) -> str:
        return f"{trace.accuracies[step]:.3f} ({trace.steps[step].right:,}/{trace.scored_count:,})"

    accuracy = f"{capital(split.scored_name)} accuracy is {score(step)}"
    if not trace.settings.optimize:
        return f"Pruning is off, so each centroid is the mean of its whole class. {accuracy}."
    if trace.last_step == 0:
        return f"{_why_nothing_goes(trace)} {accuracy}."
    if step == 0:
        going = counted(int((trace.kept[0] - trace.kept[1]).sum()), "row")
        return (
            f"Each centroid starts as the mean of its class. {accuracy}; "
            f"pass 1 will remove the {going} outside the boundaries."
        )
    if step < trace.last_step:
        return _sentences(f"{_removal(trace, step)}. {accuracy}.", _trimming(trace, step))
    doubt = "; one split cannot show which is better" if split.test_count else ""
    emptied = _would_empty(trace)
    return _sentences(
        f"{_removal(trace, step)}{'' if emptied else ', and none is left outside'}.",
        f"{accuracy} pruned and {score(0)} plain{doubt}.",
        emptied,
        _trimming(trace, step),
    )


def _removal(trace: PruneTrace, step: int) -> str:
    removed = trace.kept[step - 1] - trace.kept[step]
    codes, rule = np.flatnonzero(removed).tolist(), trace.settings.rule
    limits = list(dict.fromkeys(number(trace.boundary(step - 1, code).limit) for code in codes))
    rows = f"{counted(int(removed.sum()), 'row')} of {len(codes)} classes"
    if len(codes) <= 3:
        counts = [counted(removed[codes[0]], "row"), *(f"{removed[k]:,}" for k in codes[1:])]
        names = (_names(trace.split, [code]) for code in codes)
        rows = in_prose([f"{count} of {name}" for count, name in zip(counts, names, strict=True)])
    if rule == "box":
        where = f"over {limits[0]} deviations out"
    elif len(limits) <= 3:
        name = "radii" if rule == "radius" and len(limits) > 1 else limit_name(rule)
        where = f"beyond {name} {in_prose(limits)}"
    else:
        where = "beyond their boundaries"
    return f"Pass {step} removed {rows}{',' * (len(codes) > 1)} {where}"


def _trimming(trace: PruneTrace, step: int) -> str | None:
    lost = 1 - trace.kept[step] / trace.kept[0]
    if lost.max() <= TRIMMING:
        return None
    worst = _names(trace.split, lost.argmax(keepdims=True))
    return f"With {percent(lost.max())} of {worst} gone, this trims the class, not just outliers."


def _would_empty(trace: PruneTrace) -> str | None:
    codes = np.flatnonzero([state.would_empty for state in trace.steps[-1].states])
    if not len(codes):
        return None
    return f"The next pass would empty {_names(trace.split, codes)}, so it is not applied."


def _why_nothing_goes(trace: PruneTrace) -> str:
    if emptied := _would_empty(trace):
        return f"{emptied} Try a higher sigma."
    settings, states = trace.settings, trace.steps[0].states
    is_ellipse = settings.rule == "ellipse"
    needed = np.array(
        [(s.boundary.limit if is_ellipse else settings.sigma) ** 2 + 1 for s in states]
    )
    small = np.flatnonzero(trace.kept[0] <= needed)
    if len(small):
        formula = "the quantile + 1" if is_ellipse else "sigma² + 1"
        return (
            f"Nothing is removed. To lose a row, a class needs more than {formula} = "
            f"{needed[small[0]]:.4g} rows, and {_names(trace.split, small[:1])} has "
            f"{trace.kept[0, small[0]]}; try a lower sigma."
        )
    # These two rules' limits are proportional to sigma.
    sigma = 0 if is_ellipse else math.ceil(10 * settings.sigma * trace.farthest - 1e-6) / 10 - 0.1
    first = f" (the first row goes at {sigma:.1f})" if sigma > 0.05 else ""
    other = ", or the box or ellipse rule" if settings.rule == "radius" else ""
    return (
        f"Nothing is removed: at sigma {settings.sigma:g} every row lies within its class's "
        f"boundary. Try a lower sigma{first}{other}."
    )


def condition(tree: Tree, node: int, recoder: Recoder, split: Split) -> tuple[str, str]:
    """A split's feature, and its test in the user's units."""
    feature = tree.feature[node]
    threshold = recoder.in_user_units(tree.feature[[node]], tree.threshold[[node]])[0]
    # A recoded column's values are close enough together to need nearly every digit.
    spread = abs(threshold) * 1e-9 if feature in recoder.cuts else split.spread[feature]
    return split.dataset.features[feature], f"≤ {measurement(threshold, spread)}"


def leaves(amount: int) -> str:
    return counted(amount, "leaf", "leaves")


def _member(trace: EnsembleTrace, step: int) -> str:
    tree = trace.tree(step)
    if tree.leaf_count == 1:
        return "finds no split"
    feature, test = condition(tree, 0, trace.model.recoder_, trace.split)
    if tree.leaf_count == 2:
        left, right = (_names(trace.split, [code]) for code in tree.predictions[1:])
        return f"splits at {brief(feature)} {test}" + f" ({left} on both sides)" * (left == right)
    return f"grows {leaves(tree.leaf_count)}, splitting first at {brief(feature)} {test}"


def _ending(trace: EnsembleTrace, step: int) -> str | None:
    return trace.stopped if step == trace.last_step else None


def growth(alpha: float) -> str:
    """exp(alpha), even where a float cannot hold it."""
    if alpha < 20:
        return number(math.exp(alpha), 3 if alpha > 0.05 else 5)
    return f"10^{alpha / math.log(10):.1f}"


@caption.register
def _boosting(trace: BoostTrace, step: int) -> str:
    split = trace.split
    if step == 0:
        return (
            f"Before round 1, each of the {split.train_count:,} training rows weighs "
            f"1/{split.train_count:,}. Each round fits one of the {trace.member_name} to the "
            "weighted rows, then makes the rows that it gets wrong heavier."
        )
    figures = trace.rounds[step - 1].figures
    error, alpha = number(figures["error"]), figures["alpha"]
    opening = f"Round {step} {_member(trace, step)}"
    if figures["error"] == 0:
        infinite = f"With error 0 alpha would be infinite, so it is set to {number(alpha)}."
        return _sentences(f"{opening}.", infinite, trace.stopped)
    formula = f"ln((1 − {error}) / {error})"
    if split.class_count > 2:
        formula += f" + ln({split.class_count - 1})"
    if (rate := trace.model.learning_rate) != 1:
        formula = f"{rate:g} × ({formula})" if split.class_count > 2 else f"{rate:g} × {formula}"
    return _sentences(
        f"{opening}; the rows it gets wrong weigh {error} in all, which is its error.",
        f"Alpha = {formula} = {number(alpha)}, so their weights grow by "
        f"exp(alpha) = {growth(alpha)} before all are rescaled.",
        _ending(trace, step),
    )


@caption.register
def _bagging(trace: BagTrace, step: int) -> str:
    split, rows = trace.split, trace.split.train_count
    if step == 0:
        return (
            f"Each of the {trace.member_name} will be fitted to its own {rows:,} rows, drawn with "
            f"replacement from the {rows:,} training rows. About 37% are left out of each draw."
        )
    figures = trace.rounds[step - 1].figures
    together = figures["test_accuracy" if split.test_count else "train_accuracy"]
    out_of_bag = "no row is out of bag yet"
    if figures["oob_rows"]:
        covered = counted(int(figures["oob_rows"]), "row")
        out_of_bag = f"out of bag it is {figures['oob_accuracy']:.3f} on {covered}"
    return _sentences(
        f"Member {step} draws {figures['drawn_rows']:,} of the {rows:,} rows and "
        f"{_member(trace, step)}.",
        f"Its {split.scored_name} accuracy is {figures['member_accuracy']:.3f} and the "
        f"ensemble's {together:.3f}; {out_of_bag}.",
        _ending(trace, step),
    )


@caption.register
def _tree(trace: TreeTrace, step: int) -> str:
    now = {name: values[step] for name, values in trace.figures.items()}
    test = f", test {now['test_accuracy']:.3f}" if trace.split.test_count else ""
    chosen = trace.chosen_step
    which = "This is the chosen alpha"
    if step != chosen:
        size = leaves(int(trace.figures["leaves"][chosen]))
        which = f"The chosen alpha is {number(trace.alpha(chosen))} ({size})"
    subject = f"At alpha {number(trace.alpha(step))} the tree" if step else "The full tree"
    return (
        f"{subject} has {leaves(int(now['leaves']))}: training accuracy "
        f"{now['train_accuracy']:.3f}{test}, {len(trace.scores)}-fold cross-validation "
        f"{now['cv_mean']:.3f} ± {now['cv_std']:.3f}. "
        f"{which}: the largest within one standard error of the best."
    )


def scoring(trace: CompareTrace) -> str:
    """What a comparison's numbers are measured on."""
    if trace.is_holdout:
        rows = trace.split.test_count or trace.split.train_count
        return f"{rows:,} {trace.split.scored_name} rows"
    partly = f"{trace.done} of " * (trace.done < trace.planned)
    return f"{partly}{trace.planned} folds"


@caption.register
def _comparison(trace: CompareTrace, step: int) -> str:
    singles = trace.baselines
    alone = (
        f"A stump scores {singles['stump'].mean[0]:.3f}, a full tree "
        f"{singles['full'].mean[0]:.3f} and a pruned tree {singles['pruned'].mean[0]:.3f}"
    )
    if step == 0:
        return f"Before any ensemble, the single models on {scoring(trace)}. {alone}."
    words = {"boost": "boosting", "bag": "bagging", "forest": "the forest"}
    scores = [
        f"{words.get(key, 'bagged pruned trees')} {each.mean[step - 1]:.3f}"
        for key, each in trace.ensembles.items()
        if not each.failed
    ]
    failed = "Boosting has no result: stumps are no better than chance here."
    return _sentences(
        f"With {counted(step, 'member')}, on {scoring(trace)}: {in_prose(scores, 4)}. {alone}.",
        failed if trace.ensembles["boost"].failed else None,
    )
