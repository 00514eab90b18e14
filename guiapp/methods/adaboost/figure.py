"""The AdaBoost figure."""

from functools import partial

from guiapp.data.projection import Limits
from guiapp.figures.ensembles.charts import ByRound, RoundCurves
from guiapp.figures.ensembles.maps import MemberMap, ensemble_scene
from guiapp.figures.frame import Axis
from guiapp.figures.legend import Key
from guiapp.figures.maps import Cloud
from guiapp.figures.panel import Moment
from guiapp.figures.pen import Pen
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.theme import Mark, Stroke, Theme, faded
from guiapp.methods.adaboost.trace import BoostTrace
from guiapp.methods.adaboost.wording import BoostWording
from guiapp.methods.settings import EnsembleView
from guiapp.words import number

MAP_PLACES = THIRDS[:2]


def scene(trace: BoostTrace, cloud: Cloud, view: EnsembleView) -> Scene:
    theme, curves = cloud.theme, partial(RoundCurves, trace, cloud.theme)
    ink, chance = Stroke(theme.ink, 1.4), 1 - 1 / trace.split.class_count
    charts = [
        curves("error", "Weighted error", {"error": ("error", ink)}, level=("chance", chance)),
        curves("alpha", "Alpha, the learner's say", {"alpha": ("alpha", ink)}, from_zero=True),
        WeightSpread(trace, theme),
    ]
    member = MemberMap(trace, cloud, "area = weight")
    return ensemble_scene(
        trace,
        cloud,
        view.detail,
        BoostWording(trace).caption,
        f"Boosting, {trace.member_name}",
        member,
        {},
        charts,
    )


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
        heaviest = number(round(self._heaviest[step - 1], 9) if step else 1)
        return [Key(f"heaviest ×{heaviest}", self._line), Key("middle 50%, 90%", self._band)]

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        low, high = max(self._spread.min(), 1e-4) / 1.5, self._heaviest.max() * 1.5
        return self.across, Axis(min(low, 0.4), max(high, 2.5), "× equal", log=True)

    def draw_still(self, pen: Pen) -> None:
        lowest, low, median, high, highest = self._spread
        pen.band(self.rounds, lowest, highest, self._band)
        pen.band(self.rounds, low, high, self._band)
        pen.line(self.rounds, median, Stroke(self.theme.muted, 1))
        pen.line(self.rounds, self._heaviest, self._line)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        super().draw_step(pen, moment)
        if moment.step:
            pen.mark(moment.step, self._heaviest[moment.step - 1], Mark("o", 7, self.theme.accent))
