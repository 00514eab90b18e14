"""The Tree figure."""

from functools import cached_property

import numpy as np

from guiapp.data.dataset import Floats, Ints
from guiapp.data.projection import Limits
from guiapp.figures.diagram import DIAGRAM_KEYS, draw_diagram
from guiapp.figures.frame import Axis, Frame, span
from guiapp.figures.legend import Key
from guiapp.figures.maps import Cloud, Map
from guiapp.figures.panel import Moment, Panel, Plot
from guiapp.figures.pen import Pen
from guiapp.figures.regions import draw_tree_regions
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import DASHED, DOTTED, Mark, Stroke, Theme, faded
from guiapp.methods.settings import View
from guiapp.methods.tree.trace import TreeTrace
from guiapp.methods.tree.wording import TreeWording
from guiapp.models.patches import Patches, node_bounds
from guiapp.words import leaves, number

MAP_PLACES = [(0.6, 1.0, 0.44, 1.0)]
_MOST_ERROR_BARS = 60


def scene(trace: TreeTrace, cloud: Cloud, _: View) -> Scene:
    slots = [
        Slot(PrunedDiagram(trace, cloud.theme), 0, 0.6, 0, 1),
        Slot(TreeMap(trace, cloud), *MAP_PLACES[0]),
        Slot(AlphaPlot(trace, cloud.theme), 0.6, 1, 0, 0.44),
    ]
    keys = [*cloud.keys(), Key(f"One tree, on {trace.split.dataset.name}"), *cloud.notes()]
    return Scene(slots, lambda _: keys, TreeWording(trace).caption, trace.last_step)


class PrunedDiagram(Panel):
    name = "diagram"

    def __init__(self, trace: TreeTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace = trace

    def title(self, step: int) -> str:
        size = leaves(int(self.trace.curves["leaves"][step]))
        return f"Alpha {number(self.trace.alpha(step))}: {size}" if step else f"Full tree: {size}"

    def keys(self, step: int) -> list[Key]:
        return DIAGRAM_KEYS

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        path = self.trace.path
        ends = path.leaves(self.trace.alpha(moment.step))
        draw_diagram(pen, path.tree, ends, path.recoder, self.trace.split)


class TreeMap(Map):
    name = "regions"

    def __init__(self, trace: TreeTrace, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.trace = trace

    def title(self, step: int) -> str:
        return "Its regions" if self.plane.is_exact else "Its predictions"

    def keys(self, step: int) -> list[Key]:
        return [] if self.plane.is_exact else [Key("misclassified", self.cloud.cross)]

    @cached_property
    def _bounds(self) -> Floats:
        return node_bounds(self.trace.path.tree, self.trace.path.recoder)

    @cached_property
    def _full_leaves(self) -> Ints:
        return self.trace.full_leaves(self.cloud.marked)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        cloud, path = self.cloud, self.trace.path
        if self.plane.is_exact:
            ends = path.leaves(self.trace.alpha(moment.step))
            patches = Patches(self._bounds[ends], path.tree.shares[ends])
            draw_tree_regions(pen, patches, self.plane.features)
        cloud.draw_unmarked(pen)
        cloud.draw_classes(pen, cloud.train)
        cloud.draw_test(pen)
        if not self.plane.is_exact:
            cloud.draw_predictions(pen, self.trace.predictions(self._full_leaves, moment.step))


class AlphaPlot(Plot):
    name = "validation"

    def __init__(self, trace: TreeTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, alphas = trace, trace.path.alphas
        # A logarithmic axis has no 0, so the full tree stands at its left edge.
        real = alphas[alphas > 1e-12]
        self._x = np.maximum(alphas, real[0] / 1.6 if len(real) else 0.01)
        self._mean, self._std = trace.curves["cv_mean"], trace.curves["cv_std"]
        self._curve, self._chosen = Stroke(theme.ink, 1.8), Stroke(theme.ink, 1.3, DASHED)
        self._preset = Stroke(theme.muted, 1.5, DOTTED)

    def title(self, step: int) -> str:
        return "Cross-validated accuracy ± sd"

    def keys(self, step: int) -> list[Key]:
        trace = self.trace
        keys = [Key(f"chosen {number(trace.alpha(trace.chosen_step))}", self._chosen)]
        if trace.preset_alpha:
            keys.append(Key(f"preset {trace.preset_alpha:g}", self._preset))
        return keys

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        label = "alpha (the leftmost point is 0)"
        across = Axis(self._x[0] / 1.15, self._x[-1] * 1.2, label, log=True)
        return across, span([self._mean - self._std, self._mean + self._std], most=1)

    def draw_still(self, pen: Pen) -> None:
        x, low, high = self._x, self._mean - self._std, self._mean + self._std
        if len(x) <= _MOST_ERROR_BARS:
            bars = np.column_stack([low, high, np.full(len(x), np.nan)]).ravel()
            pen.line(x.repeat(3), bars, Stroke(faded(self.theme.muted, 0.6), 1.2))
            pen.marks(x, self._mean, Mark("o", 4.5, self.theme.ink))
        else:
            pen.band(x, low, high, faded(self.theme.muted, 0.22))
        pen.line(x, self._mean, self._curve)
        pen.upright(x[self.trace.chosen_step], self._chosen)
        if self.trace.preset_alpha:
            pen.upright(self.trace.preset_alpha, self._preset)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        x = self._x[moment.step]
        pen.upright(x, Stroke(faded(self.theme.accent, 0.7), 1.5))
        pen.mark(x, self._mean[moment.step], Mark("o", 9, self.theme.accent))

    def step_at(self, frame: Frame, x: float, y: float, step: int) -> int | None:
        return int(np.abs(np.log(self._x / frame.data(x, y)[0])).argmin())
