"""What a method says of its trace."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from guiapp.data.split import Split
from guiapp.data.wording import counted
from guiapp.traces.scores import commonest_class, never_predicted
from guiapp.traces.trace import Columns, Trace
from guiapp.words import capital, class_name, in_prose, sentences

Traced = TypeVar("Traced", bound=Trace)


class Advice(NamedTuple):
    text: str
    button: str
    settings: Mapping[str, Any]  # those that cure it


class TextTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Wording(ABC, Generic[Traced]):
    def __init__(self, trace: Traced, hides_next: bool = False) -> None:
        self.trace = trace
        self.hides_next = hides_next  # whether it must say nothing of the later steps

    @abstractmethod
    def caption(self, step: int) -> str:
        """What the step means, in a sentence or two with its real numbers."""

    def details(self, step: int) -> list[str]:
        """The lines that follow the caption on the command line."""
        return []

    def tables(self, step: int) -> list[TextTable]:
        """What a report has in place of the details."""
        return []

    def story(self, history: Columns, index: int, step: int) -> str:
        """What happened to one row, given what `Trace.history` gave for it."""
        return ""

    def advice(self) -> Advice | None:
        return None

    def both_scores(self, curves: Mapping[str, np.ndarray], index: int) -> str:
        """Such as "training accuracy 0.950, test 0.910"."""
        split = self.trace.split
        test = f", test {curves['test_score'][index]:.3f}" if split.test_count else ""
        return f"training {split.score_name} {curves['train_score'][index]:.3f}{test}"

    def missed_classes(self, step: int) -> str | None:
        """For a caption, if the model never predicts some class."""
        split, missed = self.trace.split, never_predicted(self.trace.confusion(step))
        if not len(missed):
            return None
        names = class_names(split, missed)
        return f"The model never predicts {names} on the {split.scored_name} rows."

    def measured_against(self, step: int) -> str | None:
        """Correcting the rows that a score is measured on raises it, though no model is better."""
        trace, dataset = self.trace, self.trace.split.dataset
        if not dataset.as_read:
            return None
        rows = counted(len(dataset.changed), "row")
        text = f"Scores are on your corrected table ({rows} changed or dropped)"
        if trace.score_as_read is None or step != trace.result_step:
            return f"{text}, so a rise need not mean a better model."
        return f"{text}; on the test rows as they were read, it scores {trace.score_as_read:.3f}."

    def recalls(self, step: int) -> list[str]:
        """The summary's last lines: the baseline, and each class's recall."""
        split, hits = self.trace.split, self.trace.hits(step)
        recalls = [
            f"{class_name(split.dataset.classes[code])} {hits.recalls[code]:.3f} "
            f"({hits.right[code]:,}/{hits.total[code]:,})"
            for code in np.flatnonzero(hits.total)
        ]
        commonest = class_names(split, [commonest_class(split)])
        return [
            f"Baseline: always answering {commonest} has {split.score_name} "
            f"{self.trace.baseline:.3f}.",
            f"{self.recall_heading(step)}: {', '.join(recalls)}.",
        ]

    def recall_heading(self, step: int) -> str:
        return f"{capital(self.trace.split.scored_name)} recall"

    def summary(self, step: int, notes: tuple[str, ...]) -> str:
        """What the command line prints."""
        dataset = self.trace.split.dataset
        lines = [f"{dataset.name}: {data_line(self.trace)} in {dataset.target!r}.", *notes]
        if advice := self.advice():
            lines.append(advice.text)
        caption = sentences(self.caption(step), self.measured_against(step))
        return "\n".join([*lines, caption, *self.details(step), *self.recalls(step)])


def data_line(trace: Trace) -> str:
    dataset = trace.split.dataset
    features = counted(len(dataset.features), "feature")
    return f"{counted(len(dataset.y), 'row')}, {features}, {len(dataset.classes)} classes"


def class_names(split: Split, codes: Iterable[int]) -> str:
    return in_prose([class_name(split.dataset.classes[code]) for code in codes])
