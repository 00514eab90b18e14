"""What a method says of its trace."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from guiapp.data.split import Split
from guiapp.data.wording import counted
from guiapp.traces.trace import Columns, Trace
from guiapp.words import class_name, in_prose

Traced = TypeVar("Traced", bound=Trace)


class Advice(NamedTuple):
    text: str
    button: str
    settings: Mapping[str, Any]  # those that cure it


class Wording(ABC, Generic[Traced]):
    def __init__(self, trace: Traced) -> None:
        self.trace = trace

    @abstractmethod
    def caption(self, step: int) -> str:
        """What the step means, in a sentence or two with its real numbers."""

    def details(self, step: int) -> list[str]:
        """The lines that follow the caption on the command line."""
        return []

    def story(self, history: Columns, index: int, step: int) -> str:
        """What happened to one row, given what `Trace.story` gave for it."""
        return ""

    def advice(self) -> Advice | None:
        return None

    def summary(self, step: int, notes: tuple[str, ...]) -> str:
        """What the command line prints."""
        dataset = self.trace.split.dataset
        lines = [f"{dataset.name}: {data_line(self.trace)} in {dataset.target!r}.", *notes]
        if advice := self.advice():
            lines.append(advice.text)
        return "\n".join([*lines, self.caption(step), *self.details(step)])


def data_line(trace: Trace) -> str:
    dataset = trace.split.dataset
    features = counted(len(dataset.features), "feature")
    return f"{counted(len(dataset.y), 'row')}, {features}, {len(dataset.classes)} classes"


def class_names(split: Split, codes: Iterable[int]) -> str:
    return in_prose([class_name(split.dataset.classes[code]) for code in codes])
