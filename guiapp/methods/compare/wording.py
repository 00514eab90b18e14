"""A comparison in words, and its table."""

from guiapp.data.wording import counted
from guiapp.methods.compare.trace import CompareTrace, Contender
from guiapp.methods.wording import Wording, class_names
from guiapp.traces.scores import never_predicted
from guiapp.words import (
    capital,
    in_prose,
    sentences,
)

_NAMES = {
    "boost": "boosting",
    "bag": "bagging",
    "forest": "the forest",
    "bag_pruned": "bagged pruned trees",
}


class CompareWording(Wording[CompareTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        singles = trace.baselines
        alone = (
            f"A stump scores {singles['stump'].mean[0]:.3f}, a full tree "
            f"{singles['full'].mean[0]:.3f} and a pruned tree {singles['pruned'].mean[0]:.3f}"
        )
        if step == 0:
            return f"Before any ensemble, {trace.split.score_name} on {scoring(trace)}. {alone}."
        scores = [
            f"{_NAMES[key]} {each.mean[step - 1]:.3f}"
            for key, each in trace.ensembles.items()
            if not each.failed
        ]
        failed = "Boosting has no result: stumps are no better than chance here."
        return sentences(
            f"With {counted(step, 'member')}, {trace.split.score_name} on {scoring(trace)}: "
            f"{in_prose(scores, 4)}. {alone}.",
            failed if trace.ensembles["boost"].failed else None,
            self.missed_classes(step),
        )

    def missed_classes(self, step: int) -> str | None:
        trace, missed = self.trace, {}
        for key, each in trace.ensembles.items():
            if not each.failed and len(codes := never_predicted(trace.confusion_of(each, step))):
                missed[_NAMES[key]] = codes.tolist()
        if not missed:
            return None
        first = next(iter(missed.values()))
        alike = all(codes == first for codes in missed.values())
        classes = class_names(trace.split, first) if alike else "some classes"
        verb = "predicts" if len(missed) == 1 else "predict"
        return f"{capital(in_prose(list(missed), 4))} never {verb} {classes}."

    def recall_heading(self, step: int) -> str:
        return f"Recall of the best ({self.trace.leader(step).name})"

    def details(self, step: int) -> list[str]:
        return ["  {:<34}{:<15}{:>10}{:>9}".format(*row) for row in score_rows(self.trace, step)]


WORDING = CompareWording


def scoring(trace: CompareTrace) -> str:
    """What a comparison's numbers are measured on."""
    if trace.is_holdout:
        rows = trace.split.test_count or trace.split.train_count
        return f"{rows:,} {trace.split.scored_name} rows"
    partly = f"{trace.done} of " if trace.done < trace.planned else ""
    return f"{partly}{trace.planned} folds"


def score_rows(
    trace: CompareTrace, step: int, hides_next: bool = False
) -> list[tuple[str, str, str, str]]:
    """The table, with its header first."""

    def accuracy(each: Contender, index: int) -> str:
        if index < 0 or each.failed:
            return "–"
        spread = f" ± {each.std[index]:.3f}" if len(each.fits) > 1 else ""
        return f"{each.mean[index]:.3f}{spread}"

    def time(seconds: float) -> str:
        return f"{seconds:.2f} s" if seconds >= 0.1 else f"{max(1, round(1000 * seconds))} ms"

    rows = [("", f"{trace.split.score} ± sd", "best size", "fit")]
    for each in trace.ensembles.values():
        best = "–" if each.failed else str(each.best_size)
        if hides_next and step < trace.last_step:
            best = "?"
        rows.append((each.name, accuracy(each, step - 1), best, time(each.seconds)))
    rows += [
        (each.name, accuracy(each, 0), "", time(each.seconds)) for each in trace.baselines.values()
    ]
    return rows
