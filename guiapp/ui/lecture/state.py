"""The window's lecture, with its undo and the slide that it has come to."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from guiapp.experiment.lecture import NO_LECTURE, Lecture, Slide
from guiapp.experiment.lessons import Lesson

_UNDO_DEPTH = 100


class _Version(NamedTuple):
    lecture: Lecture
    current: int | None


@dataclass(frozen=True, eq=False)
class Deck:
    lecture: Lecture = NO_LECTURE
    saved: Lecture = NO_LECTURE  # as last saved or opened
    current: int | None = None  # None until the first slide is shown
    lesson: Lesson | None = None  # if it came from the Examples menu
    earlier: tuple[_Version, ...] = ()
    undone: tuple[_Version, ...] = ()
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
        earlier = self.earlier
        if not typing_in or typing_in != self.typing_in:
            earlier = (*earlier, _Version(self.lecture, self.current))[-_UNDO_DEPTH:]
        return replace(
            self, lecture=lecture, current=current, earlier=earlier, undone=(), typing_in=typing_in
        )

    def undo(self) -> Self:
        *earlier, (lecture, current) = self.earlier
        undone = *self.undone, _Version(self.lecture, self.current)
        return replace(self.edited(lecture, current), earlier=tuple(earlier), undone=undone)

    def redo(self) -> Self:
        *undone, (lecture, current) = self.undone
        return replace(self.edited(lecture, current), undone=tuple(undone))
