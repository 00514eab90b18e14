"""Undo and redo, for the painting, the decisions and the slides alike."""

from dataclasses import dataclass
from typing import Generic, Self, TypeVar

Version = TypeVar("Version")
_DEPTH = 100


@dataclass(frozen=True)
class History(Generic[Version]):
    """The versions on either side of the current one, which its owner keeps and passes as `now`."""

    earlier: tuple[Version, ...] = ()
    undone: tuple[Version, ...] = ()

    def before_edit(self, now: Version) -> Self:
        return type(self)((*self.earlier, now)[-_DEPTH:])

    def undo(self, now: Version) -> tuple[Version, Self]:
        return self.earlier[-1], type(self)(self.earlier[:-1], (*self.undone, now))

    def redo(self, now: Version) -> tuple[Version, Self]:
        return self.undone[-1], type(self)((*self.earlier, now), self.undone[:-1])
