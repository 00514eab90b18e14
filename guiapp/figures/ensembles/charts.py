"""An ensemble's curves, round by round."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from guiapp.figures.charts import Level, StepChart, plot_baseline, score_scale
from guiapp.figures.legend import Key
from guiapp.figures.panel import Series
from guiapp.figures.scales import Scale, span, steps_scale
from guiapp.figures.theme import DASHED, Stroke, Theme, faded
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import capital, reading


class Curve(NamedTuple):
    key: str  # among the trace's curves
    label: str
    stroke: Stroke


class ByRound(StepChart):
    def __init__(self, trace: EnsembleTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.first, self.last = trace, 1, trace.last_step
        self.rounds = np.arange(1, self.last + 1)

    @property
    def across(self) -> Scale:
        """It holds still while rounds stream in."""
        trace = self.trace
        planned = self.last if trace.stopped else trace.model.n_estimators
        return steps_scale(1, planned, trace.step_name)


class RoundCurves(ByRound):
    """`levels` are labelled lines to compare with. The scale reaches `floor` if there is one."""

    def __init__(
        self,
        trace: EnsembleTrace,
        theme: Theme,
        name: str,
        title: str,
        curves: Sequence[Curve],
        *,
        levels: Mapping[str, float] | None = None,
        floor: float = np.nan,
        remark: str = "",
    ) -> None:
        super().__init__(trace, theme)
        self.name, self._title, self._curves = name, title, curves
        self._levels, self._floor, self._remark = levels or {}, floor, remark
        self._dashed = Stroke(theme.muted, 1.2, DASHED)

    def title(self, step: int) -> str:
        return self._title

    def keys(self, step: int) -> list[Key]:
        values = self.trace.values(step) if step else {}
        keys = [Key(c.label, c.stroke, reading(values.get(c.key, np.nan))) for c in self._curves]
        keys += [Key(label, self._dashed) for label in self._levels]
        return [*keys, Key(self._remark)] if self._remark else keys

    @property
    def _values(self) -> np.ndarray:
        curves = [self.trace.curves[curve.key] for curve in self._curves]
        return np.concatenate([*curves, [self._floor, *self._levels.values()]])

    def scales(self) -> tuple[Scale, Scale]:
        return self.across, span(self._values, least=0.05)

    def series(self) -> list[Series]:
        curves = self.trace.curves
        return [Series(c.label, self.rounds, curves[c.key], c.stroke) for c in self._curves]

    @property
    def measure(self) -> Hashable:
        """One ensemble's rounds are another's members."""
        return self.name, self._title

    def values_at(self, step: int) -> list[float]:
        return [self.trace.curves[curve.key][step - 1] for curve in self._curves]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        for level in self._levels.values():
            self.level(level, self._dashed)
        for curve in self._curves:
            self.curve(self.rounds, self.trace.curves[curve.key], curve.stroke)


class ScoreCurves(RoundCurves):
    rivals: Sequence[Level] = ()

    def scales(self) -> tuple[Scale, Scale]:
        return self.across, score_scale(self._values, self.trace.baseline)

    def plot(self, ax: Axes) -> None:
        plot_baseline(self, self.trace.baseline, self.rivals)
        super().plot(ax)


class EnsembleScores(ScoreCurves):
    """With the scores of a single stump and a full tree, on the scored rows."""

    def __init__(self, trace: EnsembleTrace, theme: Theme, curves: Sequence[Curve]) -> None:
        super().__init__(trace, theme, "accuracy", capital(trace.split.score_name), curves)
        stump, full = trace.single_trees
        self.rivals = [
            Level("one stump", stump, Stroke(theme.grey, 1.2, "-.")),
            Level("full tree", full, Stroke(faded(theme.grey, 0.55), 3)),
        ]

    def scales(self) -> tuple[Scale, Scale]:
        """A stump that is far below would flatten the curves, and then has only its label."""
        stump, full = self.trace.single_trees
        scores = np.append(self._values, full)
        if stump >= score_scale(scores, stump).low:
            scores = np.append(scores, stump)
        return self.across, score_scale(scores, self.trace.baseline)
