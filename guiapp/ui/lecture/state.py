"""The window's lecture, with its undo and the slide that it has come to."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from guiapp.experiment.lecture import NO_LECTURE, Lecture, Slide
from guiapp.experiment.lessons import Lesson
from guiapp.ui.history import History


class _Version(NamedTuple):
    lecture: Lecture
    current: int | None


@dataclass(frozen=True, eq=False)
class Deck:
    lecture: Lecture = NO_LECTURE
    saved: Lecture = NO_LECTURE  # as last saved or opened
    current: int | None = None  # None until the first slide is shown
    lesson: Lesson | None = None  # if it came from the Examples menu
    history: History[_Version] = field(default_factory=History)
    typing_in: str = ""  # the field of the last edit, whose keystrokes are one step of undo

    @property
    def slides(self) -> tuple[Slide, ...]:
        return self.lecture.slides

    @property
    def slide(self) -> Slide | None:
        return None if self.current is None else self.slides[self.current]

    @property
    def unsaved(self) -> bool:
        return bool(self.slides) and self.lecture != self.saved

    @property
    def next_index(self) -> int:
        return 0 if self.current is None else self.current + 1

    @property
    def next_lesson(self) -> Lesson | None:
        """Where Page Down leads from the last slide."""
        if self.lesson and not self.unsaved and self.next_index == len(self.slides):
            return self.lesson.following()
        return None

    def at(self, index: int) -> Self:
        return replace(self, current=index, typing_in="")

    def edited(self, lecture: Lecture, current: int | None, typing_in: str = "") -> Self:
        history = self.history
        if not typing_in or typing_in != self.typing_in:
            history = history.before_edit(self._now)
        return replace(self, lecture=lecture, current=current, history=history, typing_in=typing_in)

    def undo(self) -> Self:
        return self._back_at(*self.history.undo(self._now))

    def redo(self) -> Self:
        return self._back_at(*self.history.redo(self._now))

    @property
    def _now(self) -> _Version:
        return _Version(self.lecture, self.current)

    def _back_at(self, version: _Version, history: History[_Version]) -> Self:
        lecture, current = version
        return replace(self, lecture=lecture, current=current, history=history, typing_in="")
