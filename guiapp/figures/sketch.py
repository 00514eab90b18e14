"""Painted points that no model fits yet, in the places where the model's maps will be."""

from guiapp.data.sketch import Sketch
from guiapp.figures.legend import Key
from guiapp.figures.maps import Cloud, Map
from guiapp.figures.panel import Panel
from guiapp.figures.pen import Pen
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import Theme, faded


def sketch_scene(
    sketch: Sketch, places: list[tuple[float, ...]], reason: str, theme: Theme
) -> Scene:
    cloud = Cloud(sketch.plane(), theme, show_test=False)
    slots = [Slot(_Canvas(cloud), *place) for place in places]
    if not slots:
        reason = "Paint in one of the other tabs, and the comparison follows."
    left, top = (slots[0].left, slots[0].bottom) if slots else (0, 1)
    slots.append(Slot(_Waiting(theme), left, 1, 0, top))
    return Scene(slots, lambda _: cloud.keys(), lambda _: reason, last_step=0)


class _Waiting(Panel):
    name = "waiting"

    def title(self, step: int) -> str:
        return ""

    def draw_still(self, pen: Pen) -> None:
        box, theme = pen.box, self.theme
        pen.rectangle(box.edges, faded(theme.rule, 0.25))
        x, y = pen.frame.x.value(0.5), pen.frame.y.value(0.5)
        pen.text(x, y, "The charts appear once a model fits", colour=theme.muted, align=0.5)


class _Canvas(Map):
    name = "canvas"

    def title(self, step: int) -> str:
        return "Paint here"

    def keys(self, step: int) -> list[Key]:
        return [Key("drag to brush points")]

    def draw_still(self, pen: Pen) -> None:
        self.cloud.draw_all(pen)
