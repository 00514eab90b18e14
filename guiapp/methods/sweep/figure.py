"""The Sweep figure, and its charts."""

import numpy as np
from matplotlib.axes import Axes

from guiapp.figures.charts import StepChart, plot_baseline, score_scale
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.panel import Series
from guiapp.figures.scales import Scale, span
from guiapp.figures.scene import Scene, Slot, row
from guiapp.figures.theme import DASHED, Mark, Stroke, Theme, faded
from guiapp.methods.settings import MapView
from guiapp.methods.sweep.maps import RefitMap, ScoredCloud, SmallMaps
from guiapp.methods.sweep.trace import SweepTrace
from guiapp.methods.sweep.wording import SweepWording
from guiapp.words import capital

_MAPS_FROM = 0.63
_BAR = 0.36  # half of a bar's width, in steps


def scene(trace: SweepTrace, cloud: Cloud, view: MapView) -> Scene:
    theme, words = cloud.theme, SweepWording(trace, view.hide_next)
    if not cloud.plane.is_exact:
        cloud = ScoredCloud(cloud.plane, theme, view.point_labels)
    lower = [ValidationCurve(trace, theme), RefitMap(trace, cloud), BiasVariance(trace, theme)]
    slots = [Slot(SmallMaps(trace, cloud), 0, 1, _MAPS_FROM, 1), *row(lower, 0, _MAPS_FROM)]
    keys = [*cloud.keys(), Key(f"{words.model}, on {trace.split.dataset.name}"), *cloud.notes()]
    return Scene(theme, slots, lambda _: keys, words.caption, trace.last_step, dwell=1)


class _ByValue(StepChart):
    """The values stand evenly apart, as their maps do."""

    def __init__(self, trace: SweepTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.words = trace, SweepWording(trace)
        self.first, self.last = 0, trace.last_step
        self.steps = np.arange(self.last + 1)
        names = tuple(map(self.words.value, self.steps.tolist()))
        self.across = Scale(-0.6, self.last + 0.6, self.words.label, whole=True, names=names)


class ValidationCurve(_ByValue):
    name = "validation"

    def __init__(self, trace: SweepTrace, theme: Theme) -> None:
        super().__init__(trace, theme)
        self._mean, std = trace.curves["mean"], trace.curves["std"]
        self._low, self._high = self._mean - std, self._mean + std
        self._held, self._training = Stroke(theme.ink), Stroke(theme.muted, 1.5, DASHED)
        self._best = Mark("o", 13, None, theme.ink, 1.5)

    def title(self, step: int) -> str:
        return f"{capital(self.trace.split.score_name)} on {self.words.folds}"

    def keys(self, step: int) -> list[Key]:
        return [
            Key("held-out ± sd", self._held),
            Key("training", self._training),
            Key("best", self._best._replace(size=10)),
        ]

    def scales(self) -> tuple[Scale, Scale]:
        scores = [self._low, self._high, self.trace.curves["train_mean"]]
        return self.across, score_scale(scores, self.trace.baseline)

    def series(self) -> list[Series]:
        training = Series("training", self.steps, self.trace.curves["train_mean"], self._training)
        return [Series("held", self.steps, self._mean, self._held), training]

    def values_at(self, step: int) -> list[float]:
        return [self._mean[step]]

    def plot(self, ax: Axes) -> None:
        trace, best = self.trace, self.trace.result_step
        plot_baseline(self, trace.baseline)
        super().plot(ax)
        self.spread(self.steps, self._low, self._high, faded(self.theme.muted, 0.22))
        self.curve(self.steps, trace.curves["train_mean"], self._training)
        self.curve(self.steps, self._mean, self._held)
        self.curve(self.steps, self._mean, Mark("o", 4.5, self.theme.ink))
        self.reveal(self.last, self.line([best], [self._mean[best]], self._best))


class BiasVariance(_ByValue):
    name = "bias-variance"

    def __init__(self, trace: SweepTrace, theme: Theme) -> None:
        super().__init__(trace, theme)
        # Not the first hues, which mean the classes.
        self._bias, self._variance = theme.wash(theme.hues[6], 0.9), theme.wash(theme.hues[6], 0.4)

    def title(self, step: int) -> str:
        return f"{capital(self.words.error_name)} of the refits"

    def keys(self, step: int) -> list[Key]:
        return [Key("bias and noise", self._bias), Key("variance", self._variance)]

    def scales(self) -> tuple[Scale, Scale]:
        errors = np.append(self.trace.curves["error"], 0)
        return self.across, span(errors, least=0.05)._replace(low=0)

    def values_at(self, step: int) -> list[float]:
        return [self.trace.curves["error"][step]]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        if parts := self.trace.decomposition:
            for step, (bias, error) in enumerate(zip(parts.bias, parts.error, strict=True)):
                sides = [step - _BAR, step + _BAR]
                self.reveal(step, self.band(sides, 0, bias, self._bias))
                self.reveal(step, self.band(sides, bias, error, self._variance))
