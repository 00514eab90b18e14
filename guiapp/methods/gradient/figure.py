"""The gradient boosting figure."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats
from guiapp.figures.cloud import Cloud
from guiapp.figures.ensembles.charts import Curve, RoundCurves
from guiapp.figures.ensembles.margins import RowHistogram
from guiapp.figures.ensembles.scene import ensemble_scene
from guiapp.figures.legend import Key
from guiapp.figures.scales import Scale
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.text import Formula
from guiapp.figures.theme import DASHED, DOTTED, Mark, Stroke, Theme
from guiapp.methods.gradient import GradientView
from guiapp.methods.gradient.maps import ResidualMap, ResidualTrees
from guiapp.methods.gradient.trace import GradientTrace
from guiapp.methods.gradient.wording import GradientWording
from guiapp.traces.scores import leads

MAP_PLACES = THIRDS[:2]


def scene(trace: GradientTrace, cloud: Cloud, view: GradientView) -> Scene:
    tree_number = trace.tree_number(view.tree_of)
    return ensemble_scene(
        ResidualMap(ResidualTrees(trace, cloud, tree_number)),
        view.detail,
        name=f"Gradient boosting, {trace.member_name}",
        caption=partial(GradientWording(trace).caption, tree_number=tree_number),
        charts=[LossCurves(trace, cloud.theme), LossShapes(trace, cloud)],
    )


class LossCurves(RoundCurves):
    def __init__(self, trace: GradientTrace, theme: Theme) -> None:
        curves = [Curve("train_loss", "training", Stroke(theme.muted, 1.4, DASHED))]
        if trace.split.test_count:
            curves.append(Curve("test_loss", "test", Stroke(theme.ink, 2)))
        title = "Log loss, classes weighted alike" if trace.split.balance else "Log loss"
        super().__init__(trace, theme, "loss", title, curves, floor=0)
        self._best, self._star = trace.best_round, Mark("*", 9, theme.paper, theme.ink, 1.2)

    def keys(self, step: int) -> list[Key]:
        best = (
            [Key("best round", self._star, f" {self._best}")]
            if self._best and not self.hides_next
            else []
        )
        return super().keys(step) + best

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        if self._best and not self.hides_next:
            self.line([self._best], [self.trace.curves["test_loss"][self._best - 1]], self._star)


class LossShapes(RowHistogram):
    """What each loss charges a row, over where the rows are. All are 1 at even odds."""

    name = "losses"
    reach, height = 8, 16
    trace: GradientTrace

    def __init__(self, trace: GradientTrace, cloud: Cloud) -> None:
        super().__init__(trace, cloud)
        theme = cloud.theme
        self._exponential = Stroke(theme.ink, 1.6, DASHED)
        self._log, self._zero_one = Stroke(theme.ink, 2), Stroke(theme.ink, 1.4, DOTTED)

    def title(self, step: int) -> str:
        return "What a row costs, by its margin"

    def keys(self, step: int) -> list[Key]:
        return [
            Key("AdaBoost's", self._exponential),
            Key("log", self._log),
            Key("0-1", self._zero_one),
            *super().keys(step),
        ]

    def values(self, step: int) -> Floats:
        if step:
            return self.trace.descents[step - 1].log_odds
        y = self.trace.split.y[self.cloud.train]
        return leads(self.trace.model.start_tally(len(y)).votes, y)

    def scales(self) -> tuple[Scale, Scale]:
        label = "margin m: log odds of a row's class against its rival"
        return Scale(-self.reach, self.reach, label), Scale(-1, self.height, "loss")

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        margins = np.linspace(-self.reach, self.reach, 161)
        curves = [
            (margins, np.exp(-margins / 2), self._exponential),
            (margins, np.log2(1 + np.exp(-margins)), self._log),
            (np.array([-self.reach, 0, 0, self.reach]), np.array([1, 1, 0, 0]), self._zero_one),
        ]
        for curve in curves:
            self.line(*curve, zorder=3)
        style = {"color": self.theme.ink, **self.face.style}
        ax.text(-4.4, 11, Formula("$e^{-m/2}$"), **style)
