"""A comparison in words, and its table."""

from typing import NamedTuple

from guiapp.data.wording import counted
from guiapp.methods.compare.entries import USUAL, short_name
from guiapp.methods.compare.trace import CompareTrace, Contender
from guiapp.methods.wording import TextTable, Wording, class_names
from guiapp.traces.scores import never_predicted
from guiapp.words import capital, in_prose, sentences

_TREES = {"stump": "a stump", "full": "a full tree", "pruned": "a pruned tree"}


def _name(key: str) -> str:
    return USUAL.get(key) or short_name(key)


class CompareWording(Wording[CompareTrace]):
    def caption(self, step: int) -> str:
        trace = self.trace
        measure = f"{trace.split.score_name} on {scoring(trace)}"
        if not trace.shown:
            return f"Every contender is hidden. The commonest class scores {trace.baseline:.3f}."
        scores = [
            f"{_name(key)} {each.mean[step - 1]:.3f}"
            for key, each in trace.ensembles.items()
            if step and not each.failed
        ]
        opening = f"Before any ensemble, {measure}." if trace.ensembles else f"{capital(measure)}."
        if scores:
            opening = f"With {counted(step, 'member')}, {measure}: {in_prose(scores, 4)}."
        failed = [_name(key) for key, each in trace.ensembles.items() if step and each.failed]
        verdict = self.verdict() if step == trace.last_step else None
        return sentences(
            opening,
            verdict or self._single_models(),
            *(
                f"{capital(each)} has no result: its members are no better than chance."
                for each in failed
            ),
            self.missed_classes(step) if step else None,
        )

    def _single_models(self) -> str | None:
        """The trees, or else whichever others are in sight."""
        singles = self.trace.single_models
        keys = [key for key in _TREES if key in singles] or list(singles)
        parts: list[str] = []
        for key in keys:
            verb = "" if parts else " scores"
            parts.append(f"{_TREES.get(key) or _name(key)}{verb} {singles[key].mean[0]:.3f}")
        return f"{capital(in_prose(parts, 4))}." if parts else None

    def verdict(self) -> str | None:
        trace, verdict = self.trace, self.trace.verdict
        if not verdict:
            return None
        leaders, second = [*map(_name, (verdict.best, *verdict.level))], _name(verdict.next)
        if not verdict.difference:
            return f"Verdict: {in_prose([*leaders, second])} tie at {verdict.score:.3f}."
        digits = 3 if verdict.difference >= 0.0005 else 5
        best = f"{in_prose(leaders)} {'are' if verdict.level else 'is'}"
        lead = f"Verdict: {best} best at {verdict.score:.3f}, {verdict.difference:.{digits}f}"
        if not verdict.test:
            rows = "one split" if trace.split.test_count else "training rows"
            return f"{lead} above {second}, but {rows} cannot tell them apart."
        margin, p = verdict.test.high - verdict.difference, verdict.test.p_value
        chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        runs = "splits" if trace.is_holdout else "folds"
        can = "can" if verdict.is_clear else "cannot"
        return (
            f"{lead} ± {margin:.{digits}f} (95%) above {second}. "
            f"The {runs} {can} tell them apart ({chance})."
        )

    def missed_classes(self, step: int) -> str | None:
        trace, missed = self.trace, {}
        for key, each in trace.ensembles.items():
            if not each.failed and len(codes := never_predicted(trace.confusion_of(each, step))):
                missed[_name(key)] = codes.tolist()
        if not missed:
            return None
        first = next(iter(missed.values()))
        alike = all(codes == first for codes in missed.values())
        classes = class_names(trace.split, first) if alike else "some classes"
        verb = "predicts" if len(missed) == 1 else "predict"
        return f"{capital(in_prose(list(missed), 4))} never {verb} {classes}."

    def recall_heading(self, step: int) -> str:
        if not (ranking := self.trace.ranking(step)):
            return "Its recall"
        return f"Recall of the best ({self.trace.shown[ranking[0]].name})"

    def tables(self, step: int) -> list[TextTable]:
        header, *rows = score_rows(self.trace, step)
        return [TextTable(f"On {scoring(self.trace)}", header, rows)]

    def details(self, step: int) -> list[str]:
        trace, rows = self.trace, score_rows(self.trace, step)
        width = max(34, *(len(row.name) + 2 for row in rows))
        lines = [
            f"  {row.name:<{width}}{row.score:<15}{row.best_size:>10}{row.time:>9}" for row in rows
        ]
        if step < trace.last_step and (verdict := self.verdict()):
            lines.append(f"At the end, with {counted(trace.last_step, 'member')}. {verdict}")
        return lines


WORDING = CompareWording


def scoring(trace: CompareTrace) -> str:
    """What a comparison's numbers are measured on."""
    if trace.is_one_split:
        rows = trace.split.test_count or trace.split.train_count
        return f"{rows:,} {trace.split.scored_name} rows"
    partly = f"{trace.done} of " if trace.done < trace.planned else ""
    return f"{partly}{trace.planned} {'hold-out splits' if trace.is_holdout else 'folds'}"


class ScoreRow(NamedTuple):
    name: str
    score: str
    best_size: str
    time: str


def score_rows(trace: CompareTrace, step: int, hides_next: bool = False) -> list[ScoreRow]:
    """The table, with its header first."""

    def accuracy(each: Contender, index: int) -> str:
        if index < 0 or each.failed:
            return "–"
        spread = f" ± {each.std[index]:.3f}" if len(each.fits) > 1 else ""
        return f"{each.mean[index]:.3f}{spread}"

    def time(seconds: float) -> str:
        return f"{seconds:.2f} s" if seconds >= 0.1 else f"{max(1, round(1000 * seconds))} ms"

    rows = [ScoreRow("", f"{trace.split.score} ± sd", "best size", "fit")]
    for each in trace.ensembles.values():
        best = "–" if each.failed else str(each.best_size)
        if hides_next and step < trace.last_step:
            best = "?"
        rows.append(ScoreRow(each.name, accuracy(each, step - 1), best, time(each.seconds)))
    rows += [
        ScoreRow(each.name, accuracy(each, 0), "", time(each.seconds))
        for each in trace.single_models.values()
    ]
    return rows
