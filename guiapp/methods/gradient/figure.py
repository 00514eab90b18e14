"""The gradient boosting figure."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats
from guiapp.figures.charts import StepChart, training_and_test
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel, band_outline
from guiapp.figures.scales import Scale, span
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.text import Formula
from guiapp.figures.theme import DASHED, DOTTED, Mark, Stroke, Theme, faded
from guiapp.methods.ensembles.charts import rounds_of
from guiapp.methods.ensembles.figure import ensemble_scene
from guiapp.methods.gradient import GradientView
from guiapp.methods.gradient.maps import ResidualMap, ResidualTrees
from guiapp.methods.gradient.trace import GradientTrace
from guiapp.methods.gradient.wording import GradientWording
from guiapp.traces.scores import leads

MAP_PLACES = THIRDS[:2]
_EDGES = np.linspace(-8, 8, 41)  # of the bars, in log odds
_HIGHEST_LOSS = 16


def scene(trace: GradientTrace, cloud: Cloud, view: GradientView) -> Scene:
    tree_number = trace.tree_number(view.tree_of)
    return ensemble_scene(
        ResidualMap(ResidualTrees(trace, cloud, tree_number)),
        view.detail,
        view.branch,
        name=f"Gradient boosting, {trace.member_name}",
        caption=partial(GradientWording(trace).caption, tree_number=tree_number),
        charts=[LossCurves(trace, cloud.theme), LossShapes(trace, cloud)],
    )


class LossCurves(StepChart):
    def __init__(self, trace: GradientTrace, theme: Theme) -> None:
        curves = training_and_test(trace.curves, "loss", trace.split, theme)
        title = "Log loss, classes weighted alike" if trace.split.balance else "Log loss"
        up = span([each.values for each in curves], least=0.05)
        super().__init__(theme, "loss", title, rounds_of(trace), up, curves)
        self._best, self._star = trace.best_round, Mark("*", 9, theme.paper, theme.ink, 1.2)

    def keys(self, step: int) -> list[Key]:
        keys = super().keys(step)
        if self._best and not self.hides_next:
            keys.append(Key("best round", self._star, f" {self._best}"))
        return keys

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        if self._best and not self.hides_next:
            self.line([self._best], self.values_at(self._best)[-1:], self._star)


class LossShapes(Panel):
    """What each loss charges a row, over a histogram of the rows. All are 1 at even odds."""

    name = "losses"

    def __init__(self, trace: GradientTrace, cloud: Cloud) -> None:
        super().__init__(theme := cloud.theme)
        self.trace, self.cloud = trace, cloud
        self._exponential = Stroke(theme.ink, 1.6, DASHED)
        self._log, self._zero_one = Stroke(theme.ink, 2), Stroke(theme.ink, 1.4, DOTTED)
        self._all, self._flipped = faded(theme.muted, 0.3), faded(theme.accent, 0.8)

    def title(self, step: int) -> str:
        return "What a row costs, by its margin"

    def keys(self, step: int) -> list[Key]:
        keys = [
            Key("AdaBoost's", self._exponential),
            Key("log loss", self._log),
            Key("0-1 loss", self._zero_one),
            Key("rows", self._all),
        ]
        return [*keys, Key("flipped", self._flipped)] if self.cloud.flipped.any() else keys

    def scales(self) -> tuple[Scale, Scale]:
        label = "margin m: log odds of a row's class against its rival"
        return Scale(_EDGES[0], _EDGES[-1], label), Scale(-1, _HIGHEST_LOSS, "loss")

    def plot(self, ax: Axes) -> None:
        faces = self._all, self._flipped
        self._bars = [self.band([0], 0, 0, face, animated=True) for face in faces]
        margins = np.linspace(_EDGES[0], _EDGES[-1], 161)
        self.line(margins, np.exp(-margins / 2), self._exponential)
        self.line(margins, np.log2(1 + np.exp(-margins)), self._log)
        self.line([margins[0], 0, 0, margins[-1]], [1, 1, 0, 0], self._zero_one)
        self.text(-4.4, 11, Formula("$e^{-m/2}$"), va="baseline")

    def update(self, moment: Moment) -> None:
        """The bars at the ends also hold the rows beyond them."""
        bins = np.searchsorted(_EDGES[1:-1], self._log_odds(moment.step))
        per_row = 0.95 * _HIGHEST_LOSS / np.bincount(bins).max()
        for bars, own in zip(self._bars, (bins, bins[self.cloud.flipped]), strict=True):
            heights = per_row * np.bincount(own, minlength=len(_EDGES) - 1)
            bars.set_xy(band_outline(_EDGES.repeat(2)[1:-1], 0, heights.repeat(2)))

    def _log_odds(self, step: int) -> Floats:
        if step:
            return self.trace.descents[step - 1].log_odds
        y = self.trace.split.y[self.cloud.train]
        return leads(self.trace.model.start_tally(len(y)).votes, y)
