"""How surely the ensemble classifies its training rows: their margins."""

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats
from guiapp.figures.charts import Band, Curve, StepChart
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.levels import Level
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale
from guiapp.figures.theme import DASHED, DOTTED, Stroke, Theme, faded
from guiapp.methods.ensembles.charts import rounds_of
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import number, percent

_MARGINS = Scale(-1.08, 1.08, "margin")


def margin_spread(trace: EnsembleTrace, theme: Theme) -> StepChart:
    spread = np.array([each.margin_spread for each in trace.rounds]).T
    least, lowest, low, median, high, highest = spread
    shade = faded(theme.muted, 0.22)
    return StepChart(
        theme,
        "margins",
        f"Training margins by {trace.step_name}",
        rounds_of(trace),
        _MARGINS,
        curves=[
            Curve("median", median, Stroke(theme.ink), _written),
            Curve("least", least, Stroke(theme.ink, 1.2, DASHED), _written),
        ],
        bands=[Band(lowest, highest, shade), Band(low, high, shade)],
        levels=[Level("", 0, Stroke(theme.muted, 1.2, DOTTED))],
        more_keys=[Key("middle 50%, 90%", shade)],
    )


def _written(margin: float) -> str:
    return f" {number(round(margin, 6), 2)}"


class MarginShares(Panel):
    """The cumulative distribution at this step: of all rows, and of those with flipped labels."""

    name = "distribution"

    def __init__(self, trace: EnsembleTrace, cloud: Cloud) -> None:
        super().__init__(cloud.theme)
        self.trace = trace
        self._groups = [("all rows", np.arange(len(cloud.train)), Stroke(self.theme.ink, 2))]
        if cloud.flipped.any():
            flipped = np.flatnonzero(cloud.flipped)
            self._groups.append(("flipped", flipped, Stroke(self.theme.accent, 2)))

    def title(self, step: int) -> str:
        return "Share of rows up to each margin"

    def _margins(self, step: int) -> list[Floats]:
        return [self.trace.rounds[step - 1].margins[rows] for _, rows, _ in self._groups]

    def keys(self, step: int) -> list[Key]:
        return [
            Key(label, stroke, f": {percent(float(np.mean(own < 0)))} below 0" if step else "")
            for (label, _, stroke), own in zip(self._groups, self._margins(step), strict=True)
        ]

    def scales(self) -> tuple[Scale, Scale]:
        lead = "votes" if self.trace.model.scores_are_votes else "probability"
        label = f"margin: a row's class's lead in {lead}"
        return _MARGINS._replace(label=label), Scale(-0.06, 1.06)

    def plot(self, ax: Axes) -> None:
        self.upright(0, Stroke(self.theme.muted, 1.2, DOTTED))
        self._lines = [self.moving_line(s, drawstyle="steps-post") for _, _, s in self._groups]

    def update(self, moment: Moment) -> None:
        for line, margins in zip(self._lines, self._margins(moment.step), strict=True):
            shares = np.linspace(0, 1, len(margins) + 1)
            line.set_data(np.concatenate([[-1], np.sort(margins), [1]]), np.append(shares, 1))
            line.set_visible(moment.step > 0)
