"""The Sweep figure, and its charts."""

import numpy as np

from guiapp.figures.charts import Band, Curve, StepChart, Steps, score_scale
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.levels import baseline_level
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


def _values_of(trace: SweepTrace) -> Steps:
    """They stand evenly apart, as their maps do."""
    words, count = SweepWording(trace), len(trace.values)
    names = tuple(map(words.value, range(count)))
    scale = Scale(-0.6, count - 0.4, words.label, whole=True, names=names)
    return Steps(0, np.arange(float(count)), scale)


class ValidationCurve(StepChart):
    def __init__(self, trace: SweepTrace, theme: Theme) -> None:
        mean, std, training = (trace.curves[name] for name in ("mean", "std", "train_mean"))
        self.trace, self._best = trace, Mark("o", 13, None, theme.ink, 1.5)
        super().__init__(
            theme,
            "validation",
            f"{capital(trace.split.score_name)} on {SweepWording(trace).folds}",
            _values_of(trace),
            score_scale([mean - std, mean + std, training], trace.baseline),
            curves=[
                Curve("held-out", mean, Stroke(theme.ink), dots=4.5),
                Curve("training", training, Stroke(theme.muted, 1.5, DASHED)),
            ],
            bands=[Band(mean - std, mean + std, faded(theme.muted, 0.22))],
            levels=[baseline_level(trace.baseline, theme)],
        )

    def keys(self, step: int) -> list[Key]:
        held, training = (each.stroke for each in self.curves)
        best = self._best._replace(size=10)
        return [Key("held-out ± sd", held), Key("training", training), Key("best", best)]

    def plot_beneath(self) -> None:
        best = self.trace.result_step
        self.reveal(self.trace.last_step, self.line([best], self.values_at(best)[:1], self._best))


class BiasVariance(StepChart):
    def __init__(self, trace: SweepTrace, theme: Theme) -> None:
        self.trace = trace
        # Not the first hues, which mean the classes.
        self._bias, self._variance = theme.wash(theme.hues[6], 0.9), theme.wash(theme.hues[6], 0.4)
        super().__init__(
            theme,
            "bias-variance",
            f"{capital(SweepWording(trace).error_name)} of the refits",
            _values_of(trace),
            span(np.append(trace.curves["error"], 0), least=0.05)._replace(low=0),
            more_keys=[Key("bias and noise", self._bias), Key("variance", self._variance)],
        )

    def values_at(self, step: int) -> list[float]:
        return [self.trace.curves["error"][step]]

    def plot_beneath(self) -> None:
        if parts := self.trace.decomposition:
            for step, (bias, error) in enumerate(zip(parts.bias, parts.error, strict=True)):
                sides = [step - _BAR, step + _BAR]
                self.reveal(step, self.band(sides, 0, bias, self._bias))
                self.reveal(step, self.band(sides, bias, error, self._variance))
