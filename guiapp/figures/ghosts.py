"""A pinned run in another run's scene: its curves as ghosts, and its map beside the new one."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.projection import Limits
from guiapp.figures.charts import Curve, StepChart
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale
from guiapp.figures.scene import Scene, Slot, row
from guiapp.figures.theme import Mark, Stroke, Theme, faded

_LEAST_MAP = 0.29  # the share of the width that each of two maps gets


class Ghost(NamedTuple):
    scene: Scene
    label: str  # what it has that the run on screen does not, such as "sigma 3"
    beside: bool  # whether its map is shown
    step: int | None  # None keeps pace with the run on screen
    settled_at: int | None = None  # the step at which the run on screen has come to rest

    def step_for(self, step: int) -> int:
        if step == self.settled_at:
            return self.scene.last_step  # an end is compared with an end
        return min(step if self.step is None else self.step, self.scene.last_step)


def with_ghost(scene: Scene, ghost: Ghost) -> Scene:
    slots = [slot._replace(panel=_with_curves(slot.panel, ghost)) for slot in scene.slots]
    key = Key(f"pinned: {ghost.label}", _ghostly(scene.theme, Stroke(scene.theme.ink)))
    has_chart = any(isinstance(slot.panel, ChartWithGhost) for slot in slots)
    if not (has_chart or (ghost.beside and _maps(slots))):
        key = Key(f"{key.label} (no curve here to compare)")
    if ghost.beside:
        slots = _with_map(slots, ghost)
    return replace(scene, slots=slots, legend=lambda step: [*scene.legend(step), key])


def _ghostly(theme: Theme, stroke: Stroke) -> Stroke:
    return Stroke(faded(theme.accent, 0.52), stroke.width + 0.8, stroke.dashes)


def _with_curves(panel: Panel, ghost: Ghost) -> Panel:
    """A chart gets a ghost only from one that measures the same thing."""
    pinned = ghost.scene.panels.get(panel.name)
    if not (isinstance(panel, StepChart) and isinstance(pinned, StepChart)):
        return panel
    # Rounds can be set against members, but named steps only against the same ones.
    same_steps = not panel.steps.scale.names or panel.steps.scale == pinned.steps.scale
    if not (same_steps and panel.heading == pinned.heading):
        return panel
    both = ChartWithGhost(panel, pinned, ghost)
    return both if both.ghosts else panel


class ChartWithGhost(Panel):
    """Its axes always hold the ghost's, so they move only for a curve that would leave them."""

    def __init__(self, chart: StepChart, pinned: StepChart, ghost: Ghost) -> None:
        super().__init__(chart.theme)
        self.name, self.chart, self._pinned, self._ghost = chart.name, chart, pinned, ghost
        self.right_margin = chart.right_margin
        shared = {each.label for each in chart.curves}
        # Ghosts have one colour, so of curves with the same dashes only the boldest can have one.
        boldest: dict[str, Curve] = {}
        for each in sorted(pinned.curves, key=lambda each: -each.stroke.width):
            if each.label in shared:
                boldest.setdefault(each.stroke.dashes, each)
        self.ghosts = list(boldest.values())

    def title(self, step: int) -> str:
        return self.chart.title(step)

    def keys(self, step: int) -> list[Key]:
        main = self.ghosts[0]
        if note := main.note(self._ghost.step_for(step) - self._pinned.steps.first):
            note = f": {main.label}{note}" if len(self.chart.curves) > 1 else f":{note}"
        key = Key(self._ghost.label, _ghostly(self.theme, main.stroke), note)
        return [*self.chart.keys(step), key]

    def scales(self) -> tuple[Scale, Scale]:
        own, pinned = self.chart, self._pinned
        return _widened(own.steps.scale, pinned.steps.scale), _widened(own.up, pinned.up)

    def plot(self, ax: Axes) -> None:
        x = self._pinned.steps.places
        for each in self.ghosts:
            stroke = _ghostly(self.theme, each.stroke)
            self.line(x, each.values, stroke)
            self.line(x[-1:], each.values[-1:], Mark("o", 6, stroke.colour))
        self.chart.ax, self.chart.hides_readings = ax, self.hides_readings
        self.chart.plot(ax)

    def update(self, moment: Moment) -> None:
        self.chart.update(moment)

    def step_at(self, x: float, y: float, step: int) -> int | None:
        return self.chart.step_at(x, y, step)


def _widened(scale: Scale, other: Scale) -> Scale:
    return scale._replace(low=min(scale.low, other.low), high=max(scale.high, other.high))


def _maps(slots: list[Slot]) -> list[tuple[int, Map]]:
    """The last one shows the model."""
    return [(place, slot.panel) for place, slot in enumerate(slots) if isinstance(slot.panel, Map)]


def _with_map(slots: list[Slot], ghost: Ghost) -> list[Slot]:
    """The pinned map stands left of the model's, in place of any other map that is there."""
    own, pinned = _maps(slots), _maps(ghost.scene.slots)
    if not (own and pinned):
        return slots
    place, now = own[-1]
    before = PinnedMap(pinned[-1][1], now, ghost)
    if len(own) > 1:
        taken = own[-2][0]
        return [*slots[:taken], slots[taken]._replace(panel=before), *slots[taken + 1 :]]
    if slots[place].right < 1:
        return _row_with(slots, place, before)
    edge = slots[place].left
    moved = max(min(edge, slots[place].right - 2 * _LEAST_MAP), 0)

    def squeezed(share: float) -> float:
        return float(np.interp(share, [0, edge, 1], [0, moved, 1]))

    slots = [each._replace(left=squeezed(each.left), right=squeezed(each.right)) for each in slots]
    slot, middle = slots[place], (slots[place].left + slots[place].right) / 2
    halves = slot._replace(panel=before, right=middle), slot._replace(left=middle)
    return [*slots[:place], *halves, *slots[place + 1 :]]


def _row_with(slots: list[Slot], place: int, panel: Panel) -> list[Slot]:
    """With a panel before this slot, and their row shared out evenly."""
    bottom, top = slots[place].bottom, slots[place].top
    slots = [*slots[:place], slots[place]._replace(panel=panel), *slots[place:]]
    level = [each for each in slots if each.shares_row(slots[place])]
    others = [each for each in slots if each not in level]
    return others + row([each.panel for each in level], bottom, top)


class PinnedMap(Map):
    name = "pinned"

    def __init__(self, pinned: Map, now: Map, ghost: Ghost) -> None:
        super().__init__(pinned.cloud)
        self.map, self._ghost, self.has_weights = pinned, ghost, pinned.has_weights
        # In another split, the same index is another row.
        self._shares_rows = pinned.plane is now.plane
        self.aspect = pinned.aspect
        if pinned.plane.features == now.plane.features:
            self.aspect = now.aspect
            homes = np.array([pinned.cloud.home, now.cloud.home])
            (left, _, bottom, _), (_, right, _, top) = homes.min(axis=0), homes.max(axis=0)
            pinned.cloud.home = now.cloud.home = Limits(left, right, bottom, top)

    def title(self, step: int) -> str:
        return f"Pinned: {self._ghost.label}"

    def keys(self, step: int) -> list[Key]:
        return [Key(self.map.title(self._ghost.step_for(step)))]

    def plot(self, ax: Axes) -> None:
        self.map.ax, self.map.zoom = ax, self.zoom
        self.map.plot(ax)

    def _own(self, moment: Moment) -> Moment:
        step = self._ghost.step_for(moment.step)
        keeps_pace = self._ghost.step is None and step == moment.step
        selected = moment.selected if self._shares_rows else None
        return Moment(step, moment.progress if keeps_pace else 1, selected)

    def depends_on(self, moment: Moment) -> Hashable:
        return self.map.depends_on(self._own(moment))

    def update(self, moment: Moment) -> None:
        self.map.update(self._own(moment))

    def row_at(self, x: float, y: float) -> int | None:
        return self.map.row_at(x, y) if self._shares_rows else None
