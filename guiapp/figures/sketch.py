"""Painted points that no model fits yet, in the places where the model's maps will be."""

from matplotlib.axes import Axes

from guiapp.data.sketch import Sketch
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.maps import StillMap
from guiapp.figures.panel import Panel
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import Theme, faded


def sketch_scene(
    sketch: Sketch, places: list[tuple[float, ...]], reason: str, theme: Theme
) -> Scene:
    cloud = Cloud(sketch.plane(), theme, show_test=False)
    cloud.home = sketch.extent
    slots = [Slot(_Canvas(cloud), *place) for place in places]
    for number, slot in enumerate(slots[1:], start=2):
        slot.panel.name += f"-{number}"
    if not slots:
        reason = "Paint in one of the other tabs, and this one follows."
    left, top = (slots[0].left, slots[0].bottom) if slots else (0, 1)
    if top:
        slots.append(Slot(_Waiting(theme), left, 1, 0, top))
    return Scene(theme, slots, lambda _: cloud.keys(), lambda _: reason, 0, can_enlarge=False)


class _Waiting(Panel):
    name = "waiting"

    def title(self, step: int) -> str:
        return ""

    def plot(self, ax: Axes) -> None:
        (width, height), theme = self.size, self.theme
        self.band([0, width], 0, height, faded(theme.rule, 0.25))
        notice = self.face.fit("The charts appear once a model fits", width)
        self.text(width / 2, height / 2, notice, ha="center", color=theme.muted)


class _Canvas(StillMap):
    name = "canvas"

    def title(self, step: int) -> str:
        return "Paint here"

    def keys(self, step: int) -> list[Key]:
        return [Key("drag to brush points")]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self.plot_rows()
