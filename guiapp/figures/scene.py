"""A scene: the panels and the legend that show one trace, before they have a size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from guiapp.errors import InputError
from guiapp.figures.legend import Key
from guiapp.figures.panel import Panel
from guiapp.figures.theme import Theme

MAPS_FROM = 0.37  # the share of the height that the charts below the maps get
ENLARGED_TYPE = 1.3  # how much larger the text and markers of a panel on its own are
THIRDS = [(n / 3, (n + 1) / 3, MAPS_FROM, 1.0) for n in range(3)]


class Slot(NamedTuple):
    """A panel, and its edges as shares of the figure."""

    panel: Panel
    left: float
    right: float
    bottom: float
    top: float

    def shares_row(self, other: "Slot") -> bool:
        return (self.bottom, self.top) == (other.bottom, other.top)


def row(panels: Sequence[Panel], bottom: float, top: float) -> list[Slot]:
    """The panels side by side, equally wide."""
    count = len(panels)
    return [Slot(each, n / count, (n + 1) / count, bottom, top) for n, each in enumerate(panels)]


@dataclass(frozen=True, eq=False)
class Scene:
    theme: Theme
    slots: list[Slot]
    legend: Callable[[int], list[Key]]
    caption: Callable[[int], str]
    last_step: int
    transition: float = 0  # seconds into each step, at normal speed
    dwell: float = 0.5  # seconds on it while playing
    can_enlarge: bool = True
    whole: "Scene | None" = None  # that which this one shows a single panel of

    @property
    def panels(self) -> dict[str, Panel]:
        """By name, with those that an enlarged one has put out of sight."""
        return {slot.panel.name: slot.panel for slot in (self.whole or self).slots}

    @property
    def enlarged(self) -> str | None:
        return self.slots[0].panel.name if self.whole else None

    def panel(self, name: str) -> Panel:
        if name not in self.panels:
            names = ", ".join(self.panels)
            raise InputError(f"This figure has no panel {name!r}. It has: {names}.")
        return self.panels[name]

    def alone(self, name: str) -> Self:
        """With this panel filling the figure."""
        return replace(self, slots=[Slot(self.panel(name), 0, 1, 0, 1)], whole=self.whole or self)

    def main_row(self) -> Self:
        """With the panels that lie just above the middle taking the whole height."""
        kept = (slot for slot in self.slots if slot.bottom < 0.6 <= slot.top)
        return replace(self, slots=[slot._replace(bottom=0, top=1) for slot in kept])
