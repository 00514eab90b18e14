"""How surely the ensemble classifies its training rows: their margins."""

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats
from guiapp.figures.cloud import Cloud
from guiapp.figures.ensembles.charts import ByRound
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel, Series
from guiapp.figures.scales import Scale
from guiapp.figures.theme import DASHED, DOTTED, Stroke, Theme, faded
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import number, percent

_MARGINS = Scale(-1.08, 1.08, "margin")


class MarginSpread(ByRound):
    name = "margins"

    def __init__(self, trace: EnsembleTrace, theme: Theme) -> None:
        super().__init__(trace, theme)
        self._spread = np.array([each.margin_spread for each in trace.rounds]).T
        self._least, self._median = self._spread[0], self._spread[3]
        self._solid, self._dashed = Stroke(theme.ink, 2), Stroke(theme.ink, 1.2, DASHED)
        self._band = faded(theme.muted, 0.22)

    def title(self, step: int) -> str:
        return f"Training margins by {self.trace.step_name}"

    def keys(self, step: int) -> list[Key]:
        notes = [f" {number(each, 2)}" for each in self.values_at(step)] if step else ["", ""]
        lines = Key("median", self._solid, notes[0]), Key("least", self._dashed, notes[1])
        return [*lines, Key("middle 50%, 90%", self._band)]

    def scales(self) -> tuple[Scale, Scale]:
        return self.across, _MARGINS

    def series(self) -> list[Series]:
        return [Series("median", self.rounds, self._median, self._solid)]

    def values_at(self, step: int) -> list[float]:
        return [round(float(each[step - 1]), 6) for each in (self._median, self._least)]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        _, lowest, low, _, high, highest = self._spread
        self.level(0, Stroke(self.theme.muted, 1.2, DOTTED))
        self.spread(self.rounds, lowest, highest, self._band)
        self.spread(self.rounds, low, high, self._band)
        self.curve(self.rounds, self._least, self._dashed)
        self.curve(self.rounds, self._median, self._solid)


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
