"""The AdaBoost figure."""

import numpy as np

from guiapp.figures.charts import Band, Curve, StepChart
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.levels import Level
from guiapp.figures.scales import log_span, span
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.text import Formula
from guiapp.figures.theme import DASHED, Stroke, Theme, faded
from guiapp.methods.adaboost.trace import BoostTrace
from guiapp.methods.adaboost.wording import BoostWording
from guiapp.methods.ensembles.charts import rounds_of
from guiapp.methods.ensembles.figure import ensemble_scene
from guiapp.methods.ensembles.maps import WeightMap
from guiapp.methods.ensembles.members import Members
from guiapp.methods.settings import EnsembleView
from guiapp.models.tree import Tree
from guiapp.words import number, percent

MAP_PLACES = THIRDS[:2]


def scene(trace: BoostTrace, cloud: Cloud, view: EnsembleView) -> Scene:
    return ensemble_scene(
        WeightMap(Learners(trace, cloud), "area = weight"),
        view.detail,
        view.branch,
        name=f"Boosting, {trace.member_name}",
        caption=BoostWording(trace).caption,
        charts=[chart(trace, cloud.theme) for chart in (_errors, _alphas, _weight_spread)],
    )


class Learners(Members):
    size_name = "share of the weight"

    def size(self, tree: Tree, node: int) -> str:
        return percent(tree.weight[node] / tree.weight[0])


def _errors(trace: BoostTrace, theme: Theme) -> StepChart:
    errors, chance = trace.curves["error"], 1 - 1 / trace.split.class_count
    dashed = Stroke(theme.muted, 1.2, DASHED)
    return StepChart(
        theme,
        "error",
        "Weighted error",
        rounds_of(trace),
        span(np.append(errors, chance), least=0.05),
        curves=[Curve("error ε", errors, Stroke(theme.ink, 1.4))],
        levels=[Level("", chance, dashed)],
        more_keys=[Key("chance", dashed)],
    )


def _alphas(trace: BoostTrace, theme: Theme) -> StepChart:
    alphas = trace.curves["alpha"]
    return StepChart(
        theme,
        "alpha",
        "Alpha, the learner's say",
        rounds_of(trace),
        span(np.append(alphas, 0), least=0.05),
        curves=[Curve("alpha", alphas, Stroke(theme.ink, 1.4))],
        more_keys=[Key(_formula(trace))],
    )


def _formula(trace: BoostTrace) -> Formula:
    others, rate = trace.split.class_count - 1, trace.model.learning_rate
    odds = r"(1-\varepsilon)/\varepsilon"
    if others > 1:
        odds = rf"{others}\,{odds}"
    return Formula(rf"$={rate:g}\,\ln({odds})$" if rate != 1 else rf"$=\ln({odds})$")


def _times(weight: float) -> str:
    return f" ×{number(round(weight, 9))}"


def _weight_spread(trace: BoostTrace, theme: Theme) -> StepChart:
    lowest, low, median, high, highest = trace.weight_spread
    heaviest = trace.curves["heaviest_weight"] * trace.split.train_count
    shade = faded(theme.muted, 0.22)
    return StepChart(
        theme,
        "weights",
        "Spread of the weights",
        rounds_of(trace),
        log_span(min(max(lowest.min(), 1e-4), 0.6), max(heaviest.max(), 1.6), "× equal"),
        curves=[Curve("heaviest", heaviest, Stroke(theme.ink, 1.4), _times)],
        bands=[Band(lowest, highest, shade), Band(low, high, shade, median)],
        more_keys=[Key("middle 50%, 90%", shade)],
    )
