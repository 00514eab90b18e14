"""A trace in plain text: what the command line prints, and the comparison's table."""

import numpy as np

from guiapp.data.wording import counted
from guiapp.experiment.comparison import CompareTrace, Contender
from guiapp.experiment.pruning import PruneTrace
from guiapp.experiment.rounds import EnsembleTrace
from guiapp.experiment.trace import Trace
from guiapp.figures.captions import caption
from guiapp.figures.words import brief, capital, class_name, number, percent

_UNEVEN = 10  # features whose spreads differ this many times over are worth standardizing


def data_line(trace: Trace) -> str:
    dataset = trace.split.dataset
    features = counted(len(dataset.features), "feature")
    return f"{counted(len(dataset.y), 'row')}, {features}, {len(dataset.classes)} classes"


def uneven_spreads(trace: Trace) -> str | None:
    """Advice to standardize, where distances are measured and one feature would rule them."""
    split = trace.split
    if split.standardize or not isinstance(trace, PruneTrace):
        return None
    widest, varying = int(split.spread.argmax()), split.spread[split.spread > 0]
    if not len(varying):
        return None
    # Against a middling feature: one that hardly varies does no harm.
    ratio = split.spread[widest] / np.sort(varying)[(len(varying) - 1) // 2]
    if ratio < _UNEVEN:
        return None
    name = brief(split.dataset.features[widest])
    return (
        f"The spread of {name} is {number(ratio, 2)} times a typical feature's, "
        "so it rules every distance. Try standardizing."
    )


def summary(trace: Trace, step: int, notes: tuple[str, ...]) -> str:
    split, dataset = trace.split, trace.split.dataset
    lines = [f"{dataset.name}: {data_line(trace)} in {dataset.target!r}.", *notes]
    lines += filter(None, [uneven_spreads(trace), caption(trace, step)])
    if isinstance(trace, PruneTrace) and step:
        for label, before, now in zip(dataset.classes, *trace.kept[[0, step]], strict=True):
            share = percent(1 - now / before)
            lines.append(f"  {class_name(label)}: {before - now:,} of {before:,} removed ({share})")
    if isinstance(trace, EnsembleTrace) and step:
        figures = trace.rounds[step - 1].figures
        test = f", test {figures['test_accuracy']:.3f}" if split.test_count else ""
        members = f"{trace.member_name}, after {counted(step, trace.step_name)}"
        lines.append(
            f"{capital(members)}: training accuracy {figures['train_accuracy']:.3f}{test}."
        )
    if isinstance(trace, CompareTrace):
        lines += ["  {:<34}{:<15}{:>10}{:>9}".format(*row) for row in score_rows(trace, step)]
    return "\n".join(lines)


def score_rows(trace: CompareTrace, step: int) -> list[tuple[str, str, str, str]]:
    """The table, with its header first."""

    def accuracy(each: Contender, index: int) -> str:
        if index < 0 or each.failed:
            return "–"
        spread = f" ± {each.std[index]:.3f}" if len(each.runs) > 1 else ""
        return f"{each.mean[index]:.3f}{spread}"

    def time(seconds: float) -> str:
        return f"{seconds:.2f} s" if seconds >= 0.1 else f"{max(1, round(1000 * seconds))} ms"

    rows = [("", "accuracy ± sd", "best size", "fit")]
    for each in trace.ensembles.values():
        best = "–" if each.failed else str(each.best_size)
        rows.append((each.name, accuracy(each, step - 1), best, time(each.seconds)))
    rows += [
        (each.name, accuracy(each, 0), "", time(each.seconds)) for each in trace.baselines.values()
    ]
    return rows
