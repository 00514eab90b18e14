"""An ensemble's curves, round by round."""

import numpy as np

from guiapp.data.projection import Limits
from guiapp.figures.frame import Axis, span, steps_axis
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, StepPlot
from guiapp.figures.pen import Pen
from guiapp.figures.theme import DASHED, Mark, Stroke, Theme
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import number


class ByRound(StepPlot):
    def __init__(self, trace: EnsembleTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.first, self.last = trace, 1, trace.last_step
        self.rounds = np.arange(1, self.last + 1)

    @property
    def across(self) -> Axis:
        return steps_axis(1, self.last, self.trace.step_name)


class RoundCurves(ByRound):
    """`curves` gives each figure to draw its label and its stroke."""

    def __init__(
        self,
        trace: EnsembleTrace,
        theme: Theme,
        name: str,
        title: str,
        curves: dict[str, tuple[str, Stroke]],
        level: tuple[str, float] | None = None,
        from_zero: bool = False,
    ) -> None:
        super().__init__(trace, theme)
        self.name, self._title, self._curves = name, title, curves
        self._level, self._from_zero = level, from_zero
        self._dashed = Stroke(theme.muted, 1.2, DASHED)

    def title(self, step: int) -> str:
        return self._title

    def keys(self, step: int) -> list[Key]:
        figures = self.trace.rounds[step - 1].values if step else {}
        keys = [
            Key(label + _written(figures.get(figure, np.nan)), stroke)
            for figure, (label, stroke) in self._curves.items()
        ]
        return [*keys, Key(self._level[0], self._dashed)] if self._level else keys

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        values = [self.trace.curves[figure] for figure in self._curves]
        values += [np.zeros(int(self._from_zero)), np.array(self._level[1:] if self._level else [])]
        most = np.inf if self._from_zero else 1
        return self.across, span(np.concatenate(values), least=0.05, most=most)

    def draw_still(self, pen: Pen) -> None:
        if self._level:
            pen.level(self._level[1], self._dashed)
        for figure, (_, stroke) in self._curves.items():
            pen.line(self.rounds, self.trace.curves[figure], stroke)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        super().draw_step(pen, moment)
        if moment.step:
            for figure in self._curves:
                value = self.trace.rounds[moment.step - 1].values[figure]
                pen.mark(moment.step, value, Mark("o", 7, self.theme.accent))


def _written(value: float) -> str:
    if isinstance(value, int):
        return f" {value:,}"
    if np.isnan(value):
        return ""
    return f" {value:.3f}" if value == 0 or 0.01 <= value < 100 else f" {number(value)}"
