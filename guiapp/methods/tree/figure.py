"""The Tree figure."""

from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats, Ints
from guiapp.figures.artists import Points
from guiapp.figures.charts import (
    Band,
    Curve,
    StepChart,
    Steps,
    score_chart,
    score_scale,
    training_and_test,
)
from guiapp.figures.cloud import Cloud
from guiapp.figures.confusion import Confusion
from guiapp.figures.legend import Key
from guiapp.figures.levels import baseline_level
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.regions import Regions, on_axes
from guiapp.figures.scales import log_span
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import DASHED, DOTTED, Stroke, Theme, faded
from guiapp.methods.tree import TreeView
from guiapp.methods.tree.diagrams import GrowingDiagram, PrunedDiagram
from guiapp.methods.tree.gains import GainPlots
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.methods.tree.subtrees import Subtrees
from guiapp.methods.tree.trace import TreeTrace
from guiapp.methods.tree.wording import wording_of
from guiapp.models.patches import node_bounds
from guiapp.words import capital, leaves, number

MAP_PLACES = [(0.6, 1.0, 0.44, 1.0)]
_GAINS_TO = 0.36  # the share of the height under a growing tree
_MOST_ERROR_BARS = 60


def scene(trace: TreeTrace | GrowthTrace, cloud: Cloud, view: TreeView) -> Scene:
    theme = cloud.theme
    chart: Panel
    if isinstance(trace, GrowthTrace):
        chart = _growth_scores(trace, theme)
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


def _growth_scores(trace: GrowthTrace, theme: Theme) -> StepChart:
    heading, steps = capital(trace.split.score_name), Steps.counted(0, trace.last_step, "splits")
    curves = training_and_test(trace.curves, "score", trace.split, theme)
    return score_chart(theme, "accuracy", heading, steps, curves, trace.baseline)


class AlphaPlot(StepChart):
    def __init__(self, trace: TreeTrace, theme: Theme) -> None:
        self.trace, alphas = trace, trace.path.alphas
        # A logarithmic axis has no 0, so the full tree stands at its left.
        real = alphas[alphas > 1e-12]
        x = np.maximum(alphas, real[0] / 1.6 if len(real) else 0.01)
        mean, std = (trace.curves[name].astype(float) for name in ("cv_mean", "cv_std"))
        self._spread = spread = Band(mean - std, mean + std, faded(theme.muted, 0.22))
        has_bars = len(x) <= _MOST_ERROR_BARS
        super().__init__(
            theme,
            "validation",
            f"Cross-validated {trace.split.score_name} ± sd",
            Steps(0, x, log_span(x[0], x[-1], "alpha (the leftmost point is 0)")),
            score_scale([spread.low, spread.high], trace.baseline),
            curves=[Curve("mean", mean, Stroke(theme.ink, 1.8), dots=4.5 if has_bars else 0)],
            bands=[] if has_bars else [spread],
            levels=[baseline_level(trace.baseline, theme)],
        )
        self._chosen = Stroke(theme.ink, 1.3, DASHED)
        self._preset = Stroke(theme.muted, 1.5, DOTTED)

    def keys(self, step: int) -> list[Key]:
        trace = self.trace
        is_hidden = self.hides_next and step < trace.last_step
        alpha = "?" if is_hidden else number(trace.alpha(trace.chosen_step))
        keys = [Key("chosen", self._chosen, f" {alpha}")]
        if trace.preset_alpha:
            keys.append(Key(f"preset {trace.preset_alpha:g}", self._preset))
        return keys

    def plot_beneath(self) -> None:
        trace, x = self.trace, self.steps.places
        if not self.bands:
            bars = Stroke(faded(self.theme.muted, 0.6), 1.2)
            self.plot_error_bars(x, self._spread.low, self._spread.high, bars)
        self.reveal(trace.last_step, self.upright(x[trace.chosen_step], self._chosen))
        if trace.preset_alpha:
            self.upright(trace.preset_alpha, self._preset)
