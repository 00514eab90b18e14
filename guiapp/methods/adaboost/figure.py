"""The AdaBoost figure."""

from functools import partial

from matplotlib.axes import Axes

from guiapp.figures.cloud import Cloud
from guiapp.figures.ensembles.charts import ByRound, Curve, RoundCurves
from guiapp.figures.ensembles.maps import WeightMap
from guiapp.figures.ensembles.members import Members
from guiapp.figures.ensembles.scene import ensemble_scene
from guiapp.figures.legend import Key
from guiapp.figures.panel import Series
from guiapp.figures.scales import Scale, log_span
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.text import Formula
from guiapp.figures.theme import Stroke, Theme, faded
from guiapp.methods.adaboost.trace import BoostTrace
from guiapp.methods.adaboost.wording import BoostWording
from guiapp.methods.settings import EnsembleView
from guiapp.models.tree import Tree
from guiapp.words import number, percent

MAP_PLACES = THIRDS[:2]


def scene(trace: BoostTrace, cloud: Cloud, view: EnsembleView) -> Scene:
    theme, chart = cloud.theme, partial(RoundCurves, trace, cloud.theme)
    ink, chance = Stroke(theme.ink, 1.4), 1 - 1 / trace.split.class_count
    error, alpha = Curve("error", "error ε", ink), Curve("alpha", "alpha", ink)
    return ensemble_scene(
        WeightMap(Learners(trace, cloud), "area = weight"),
        view.detail,
        view.branch,
        name=f"Boosting, {trace.member_name}",
        caption=BoostWording(trace).caption,
        charts=[
            chart("error", "Weighted error", [error], levels={"chance": chance}),
            chart("alpha", "Alpha, the learner's say", [alpha], floor=0, remark=_formula(trace)),
            WeightSpread(trace, theme),
        ],
    )


class Learners(Members):
    size_name = "share of the weight"

    def size(self, tree: Tree, node: int) -> str:
        return percent(tree.weight[node] / tree.weight[0])


def _formula(trace: BoostTrace) -> Formula:
    others, rate = trace.split.class_count - 1, trace.model.learning_rate
    odds = r"(1-\varepsilon)/\varepsilon"
    if others > 1:
        odds = rf"{others}\,{odds}"
    return Formula(rf"$={rate:g}\,\ln({odds})$" if rate != 1 else rf"$=\ln({odds})$")


def _times(weight: float) -> str:
    return f" ×{number(round(weight, 9))}"


class WeightSpread(ByRound):
    name = "weights"

    def __init__(self, trace: BoostTrace, theme: Theme) -> None:
        super().__init__(trace, theme)
        self._spread = trace.weight_spread
        self._heaviest = trace.curves["heaviest_weight"] * trace.split.train_count
        self._line, self._band = Stroke(theme.ink, 1.4), faded(theme.muted, 0.22)

    def title(self, step: int) -> str:
        return "Spread of the weights"

    def keys(self, step: int) -> list[Key]:
        heaviest = _times(self._heaviest[step - 1] if step else 1)
        return [Key("heaviest", self._line, heaviest), Key("middle 50%, 90%", self._band)]

    def scales(self) -> tuple[Scale, Scale]:
        lowest = min(max(self._spread.min(), 1e-4), 0.6)
        return self.across, log_span(lowest, max(self._heaviest.max(), 1.6), "× equal")

    def series(self) -> list[Series]:
        return [Series("heaviest", self.rounds, self._heaviest, self._line, _times)]

    def values_at(self, step: int) -> list[float]:
        return [self._heaviest[step - 1]]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        lowest, low, median, high, highest = self._spread
        self.spread(self.rounds, lowest, highest, self._band)
        self.spread(self.rounds, low, high, self._band)
        self.curve(self.rounds, median, Stroke(self.theme.muted, 1))
        self.curve(self.rounds, self._heaviest, self._line)
