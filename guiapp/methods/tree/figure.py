"""The Tree figure."""

from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from guiapp.data.dataset import Floats, Ints
from guiapp.figures.artists import Points
from guiapp.figures.charts import StepChart, plot_baseline, score_scale
from guiapp.figures.cloud import Cloud
from guiapp.figures.confusion import Confusion
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment, Panel, Series
from guiapp.figures.regions import Regions, on_axes
from guiapp.figures.scales import Scale, log_span, steps_scale
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import DASHED, DOTTED, Mark, Stroke, Theme, faded
from guiapp.methods.tree import TreeView
from guiapp.methods.tree.diagrams import GrowingDiagram, PrunedDiagram
from guiapp.methods.tree.gains import GainPlots
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.methods.tree.subtrees import Subtrees
from guiapp.methods.tree.trace import TreeTrace
from guiapp.methods.tree.wording import wording_of
from guiapp.models.patches import node_bounds
from guiapp.words import capital, leaves, number, reading

MAP_PLACES = [(0.6, 1.0, 0.44, 1.0)]
_GAINS_TO = 0.36  # the share of the height under a growing tree
_MOST_ERROR_BARS = 60


def scene(trace: TreeTrace | GrowthTrace, cloud: Cloud, view: TreeView) -> Scene:
    theme = cloud.theme
    chart: Panel
    if isinstance(trace, GrowthTrace):
        chart = GrowthScores(trace, theme)
        slots = [
            Slot(GrowingDiagram(trace, theme, view.branch), 0, 0.6, _GAINS_TO, 1),
            Slot(GainPlots(trace, theme), 0, 0.6, 0, _GAINS_TO),
            Slot(TreeMap(trace, cloud), 0.6, 1, _GAINS_TO, 1),
        ]
    else:
        chart = AlphaPlot(trace, theme)
        slots = [
            Slot(PrunedDiagram(trace, theme, view.branch), 0, 0.6, 0, 1),
            Slot(TreeMap(trace, cloud), *MAP_PLACES[0]),
        ]
    if view.charts == "scores":
        chart = Confusion(trace, theme)
    slots.append(Slot(chart, 0.6, 1, 0, slots[-1].bottom))
    keys = [*cloud.keys(), Key(f"One tree, on {trace.split.dataset.name}"), *cloud.notes()]
    caption = wording_of(trace, view.hide_next).caption
    return Scene(theme, slots, lambda _: keys, caption, trace.last_step)


class TreeMap(Map):
    name = "regions"

    def __init__(self, trace: Subtrees, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.trace = trace

    def title(self, step: int) -> str:
        size = leaves(int(self.trace.curves["leaves"][step]))
        return f"Regions of {size}" if self.plane.is_exact else f"Predictions of {size}"

    def keys(self, step: int) -> list[Key]:
        return [] if self.plane.is_exact else [Key("misclassified", self.cloud.cross)]

    @cached_property
    def _bounds(self) -> Floats:
        path = self.trace.path
        return on_axes(node_bounds(path.tree, path.recoder), self.plane.features)

    @cached_property
    def _full_leaves(self) -> Ints:
        return self.trace.full_leaves(self.cloud.shown)

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        if self.plane.is_exact:
            self._regions = Regions(self)
        self.plot_sample()
        self._mistakes = Points(ax, animated=True)
        self.cut = self.moving_line(Stroke(self.theme.accent, 2.5), zorder=3)

    def update(self, moment: Moment) -> None:
        super().update(moment)
        trace, path = self.trace, self.trace.path
        if self.plane.is_exact:
            ends = path.leaves(trace.alpha(moment.step))
            classes = path.tree.predictions[ends]
            self._regions.show_tree(self._bounds[ends], classes, self.view, self.asked)
            if isinstance(trace, GrowthTrace):
                self._show_cut(trace.choice(moment.step).node if moment.step else None)
        else:
            predictions = trace.predictions(self._full_leaves, moment.step)
            self._mistakes.groups = self.cloud.mistakes(predictions)

    def _show_cut(self, node: int | None) -> None:
        """The newest split, which may leave the same class on both sides."""
        self.cut.set_data([], [])
        if node is not None:
            tree = self.trace.path.tree
            left, right = self._bounds[[tree.left[node], tree.right[node]]]
            shared = np.column_stack([right[:, 0], left[:, 1]])
            view = np.reshape(self.view, (2, 2))
            self.cut.set_data(*shared.clip(view[:, :1] - np.ptp(view), view[:, 1:] + np.ptp(view)))


class GrowthScores(StepChart):
    name = "accuracy"

    def __init__(self, trace: GrowthTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.first, self.last = trace, 0, trace.last_step
        steps, dashed = np.arange(self.last + 1), Stroke(theme.muted, 1.4, DASHED)
        self._series = [Series("training", steps, trace.curves["train_score"], dashed)]
        if trace.split.test_count:
            self._series.append(
                Series("test", steps, trace.curves["test_score"], Stroke(theme.ink))
            )

    def title(self, step: int) -> str:
        return capital(self.trace.split.score_name)

    def keys(self, step: int) -> list[Key]:
        return [Key(each.label, each.stroke, reading(each.y[step])) for each in self._series]

    def series(self) -> list[Series]:
        return self._series

    def values_at(self, step: int) -> list[float]:
        return [each.y[step] for each in self._series]

    def scales(self) -> tuple[Scale, Scale]:
        up = score_scale([each.y for each in self._series], self.trace.baseline)
        return steps_scale(0, self.last, "splits"), up

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        plot_baseline(self, self.trace.baseline)
        for each in self._series:
            self.curve(each.x, each.y, each.stroke)


class AlphaPlot(StepChart):
    name = "validation"

    def __init__(self, trace: TreeTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, alphas = trace, trace.path.alphas
        # A logarithmic axis has no 0, so the full tree stands at its left.
        real = alphas[alphas > 1e-12]
        self._x = np.maximum(alphas, real[0] / 1.6 if len(real) else 0.01)
        self.first, self.last = 0, trace.last_step
        self._mean, std = trace.curves["cv_mean"], trace.curves["cv_std"]
        self._low, self._high = self._mean - std, self._mean + std
        self._chosen, self._preset = (
            Stroke(theme.ink, 1.3, DASHED),
            Stroke(theme.muted, 1.5, DOTTED),
        )

    def title(self, step: int) -> str:
        return f"Cross-validated {self.trace.split.score_name} ± sd"

    def keys(self, step: int) -> list[Key]:
        trace = self.trace
        is_hidden = self.hides_next and step < self.last
        alpha = "?" if is_hidden else number(trace.alpha(trace.chosen_step))
        keys = [Key("chosen", self._chosen, f" {alpha}")]
        if trace.preset_alpha:
            keys.append(Key(f"preset {trace.preset_alpha:g}", self._preset))
        return keys

    def place_of(self, steps: ArrayLike) -> Floats:
        return np.asarray(self._x[np.asarray(steps, np.intp)])

    def values_at(self, step: int) -> list[float]:
        return [self._mean[step]]

    def scales(self) -> tuple[Scale, Scale]:
        across = log_span(self._x[0], self._x[-1], "alpha (the leftmost point is 0)")
        return across, score_scale([self._low, self._high], self.trace.baseline)

    def series(self) -> list[Series]:
        return [Series("mean", self._x, self._mean, Stroke(self.theme.ink, 1.8))]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        steps, theme = np.arange(self.last + 1), self.theme
        plot_baseline(self, self.trace.baseline)
        if len(steps) <= _MOST_ERROR_BARS:
            bars = np.column_stack([self._low, self._high, np.full(len(steps), np.nan)]).ravel()
            self.curve(steps.repeat(3), bars, Stroke(faded(theme.muted, 0.6), 1.2))
            self.curve(steps, self._mean, Mark("o", 4.5, theme.ink))
        else:
            self.spread(steps, self._low, self._high, faded(theme.muted, 0.22))
        self.curve(steps, self._mean, Stroke(theme.ink, 1.8))
        self.reveal(self.last, self.upright(self._x[self.trace.chosen_step], self._chosen))
        if self.trace.preset_alpha:
            self.upright(self.trace.preset_alpha, self._preset)

    def step_at(self, x: float, y: float, step: int) -> int | None:
        return int(np.abs(np.log(self._x / x)).argmin())
