"""The Compare figure."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.wording import counted
from guiapp.figures.charts import Band, Curve, StepChart, Steps, score_scale
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.levels import Level, baseline_level
from guiapp.figures.names import elide_apart
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale, span
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import DASHED, DOTTED, SMALL, Mark, Stroke, Theme, faded
from guiapp.methods.compare import CompareView
from guiapp.methods.compare.entries import ENSEMBLES, SINGLE_MODELS, USUAL, short_name
from guiapp.methods.compare.trace import CompareTrace, Contender
from guiapp.methods.compare.wording import CompareWording, score_rows, scoring
from guiapp.models.voting import majority_accuracy
from guiapp.words import capital

# Not the first hues, which mean the two classes in every other tab.
_USUAL_HUES, _ADDED_HUES = (4, 6, 2, 5), (8, 3, 9, 7)


def scene(trace: CompareTrace, cloud: Cloud, view: CompareView) -> Scene:
    theme, voting = cloud.theme, VotingPlot(trace, cloud.theme, view.voter_error)
    # A long table takes room from the chart below it.
    edge = min(0.55, 0.9 - 0.04 * len(trace.shown)) if voting.lines else 0
    slots = [
        Slot(SizePlot(trace, theme), 0, 0.53, 0, 1),
        Slot(ScoreTable(trace, theme), 0.53, 1, edge, 1),
    ]
    if voting.lines:
        slots.append(Slot(voting, 0.53, 1, 0, edge))
    keys = [Key(each.name, _stroke(trace, theme, key)) for key, each in _fitted(trace).items()]
    keys.append(Key(f"on {trace.split.dataset.name}"))
    caption = CompareWording(trace).caption
    return Scene(theme, slots, lambda _: keys, caption, trace.last_step, dwell=0.05)


def _stroke(trace: CompareTrace, theme: Theme, key: str) -> Stroke:
    """A contender keeps its colour whichever others are hidden."""
    hues = dict(zip((*ENSEMBLES, *trace.settings.added), _USUAL_HUES + _ADDED_HUES, strict=False))
    return Stroke(theme.hues[hues[key]], 2.2)


def _fitted(trace: CompareTrace) -> dict[str, Contender]:
    return {key: each for key, each in trace.ensembles.items() if not each.failed}


class SizePlot(StepChart):
    right_margin = 9.8 * SMALL  # for the names of the reference lines

    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        self.trace, self.theme = trace, theme
        self._shows_training = trace.is_holdout and trace.split.test_count > 0
        self._baseline, up = baseline_level(trace.baseline, theme), self._scale()
        fitted = _fitted(trace).items()
        super().__init__(
            theme,
            "curves",
            f"{capital(trace.split.score_name)} by size, on {scoring(trace)}",
            Steps.counted(1, trace.last_step, "members"),
            up,
            curves=[
                Curve(each.name, each.mean, _stroke(trace, theme, key)) for key, each in fitted
            ],
            levels=[self._baseline] if trace.baseline < up.low else [],
        )

    def _levels_of(self, contenders: dict[str, Contender]) -> list[Level]:
        trace, dotted = self.trace, Stroke(self.theme.muted, 1.2, DOTTED)
        levels = []
        for key, each in contenders.items():
            if each.is_ensemble:
                continue
            stroke = dotted
            if key not in USUAL:
                stroke = _stroke(trace, self.theme, key)._replace(dashes=DOTTED)
            levels.append(Level(short_name(key), each.mean[0], stroke))
        if "stump" in contenders:
            levels.append(Level("stump, training", contenders["stump"].train_mean[0], dotted))
        return levels

    def keys(self, step: int) -> list[Key]:
        muted, trace = self.theme.muted, self.trace
        keys = [Key("single models", Stroke(muted, 1.2, DOTTED))]
        if self._shows_training:
            keys += Key("test", Stroke(muted)), Key("training", Stroke(muted, 1.4, DASHED))
        if not trace.ensembles:
            return keys[:1]
        if trace.is_holdout:
            runs = counted(trace.done, "repeat" if trace.is_one_split else "split")
            return [*keys, Key(f"bars: ± sd of {runs}")]
        return [*keys, Key("± sd over the folds", faded(muted, 0.2))]

    def _scale(self) -> Scale:
        # Hidden contenders count too, so the axes hold still while a figure is built up.
        everyone = self.trace.everyone
        values = [np.array([each.score for each in self._levels_of(everyone)])]
        for each in (each for each in everyone.values() if each.is_ensemble and not each.failed):
            values += each.mean - each.std, each.mean + each.std
            if self._shows_training:
                values.append(each.train_mean + each.train_std)
        return score_scale(np.concatenate(values), self.trace.baseline)

    def plot_beneath(self) -> None:
        self._plot_single_models()
        x, last = self.steps.places, self.trace.last_step
        for shift, (key, each) in enumerate(_fitted(self.trace).items()):
            colour = _stroke(self.trace, self.theme, key).colour
            spreads = [(each.mean, each.std)]
            if self._shows_training:
                spreads.append((each.train_mean, each.train_std))
                self.plot_line(x, each.train_mean, Stroke(colour, 1.4, DASHED))
            for mean, std in spreads:
                low, high = mean - std, mean + std
                if self.trace.is_holdout:
                    # Staggered, so that the methods' bars do not hide each other.
                    at = slice(shift * last // 50, None, max(1, last // 10))
                    self.plot_error_bars(x[at], low[at], high[at], Stroke(colour, 1.4))
                else:
                    self.plot_band(Band(low, high, faded(colour, 0.15)))

    def _plot_single_models(self) -> None:
        """Their names keep their order, and move apart only as far as they must."""
        (width, height), low, high, muted = self.size, self.up.low, self.up.high, self.theme.muted
        levels = self._levels_of(self.trace.single_models)
        if not self.levels:
            levels.append(self._baseline)
        if not levels:
            return
        levels.sort(key=lambda each: each.score)
        wanted = (np.array([each.score for each in levels]) - low) / (high - low)
        spacing = np.arange(len(wanted)) * 0.9 * self.face.line / height
        highest = 1 - 0.3 * self.face.line / height - spacing[-1]
        rows = np.minimum(np.maximum.accumulate(wanted - spacing), highest) + spacing
        beside: dict[str, Any] = {"transform": self.ax.transAxes, "clip_on": False}
        room = self.right_margin - 6
        short = elide_apart(tuple(each.name for each in levels), self.face, room)
        for (name, score, stroke), start, end in zip(levels, wanted, rows, strict=True):
            self.level(score, stroke)
            label = self.face.fit(short[name], room)
            self.line([1, 1 + 10 / width], [start, end], Stroke(muted, 1), **beside)
            self.text(1 + 12 / width, end, label, color=muted, **beside)


class ScoreTable(Panel):
    name = "table"

    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace = trace

    def title(self, step: int) -> str:
        return (
            f"With {counted(step, 'member')}" if step and self.trace.ensembles else "Single models"
        )

    def plot(self, ax: Axes) -> None:
        (width, height), face, theme = self.size, self.face, self.theme
        trace = self.trace
        rows, keys = score_rows(trace, 0), list(trace.ensembles)
        pitch = min(height / len(rows), 2 * face.line)
        self._y = height - (np.arange(len(rows)) + 0.5) * pitch
        self._left = width - 17.2 * face.size
        self._right = width - 4.2 * face.size
        room = self._left - 1.7 * face.size
        short = elide_apart(tuple(name for name, *_ in rows), face, room)
        for number, (y, (name, score, best, time)) in enumerate(zip(self._y, rows, strict=True)):
            text = partial(self.text, y=y, color=theme.ink if number else theme.muted)
            text(1.2 * face.size, text=face.fit(short[name], room))
            text(width - 1, text=time, ha="right")
            if number and (key := [*keys, *trace.single_models][number - 1]) not in SINGLE_MODELS:
                self.line([face.size / 2], [y], Mark("s", 7, _stroke(trace, theme, key).colour))
            if not 1 <= number <= len(keys):
                text(self._left, text=score)
                text(self._right, text=best, ha="right")
            if number in (0, len(keys)):
                self.level(y - pitch / 2, Stroke(theme.rule, 1))
        self._scores, self._best = self.labels(zorder=4), self.labels(ha="right", zorder=4)

    def update(self, moment: Moment) -> None:
        rows = score_rows(self.trace, moment.step, self.hides_next)
        ensembles = range(1, len(self.trace.ensembles) + 1)
        self._scores.show((self._left, self._y[n], rows[n].score) for n in ensembles)
        self._best.show((self._right, self._y[n], rows[n].best_size) for n in ensembles)


class VotingPlot(StepChart):
    """Each ensemble's majority, and what independent voters with its members' error would reach."""

    def __init__(self, trace: CompareTrace, theme: Theme, error: float | str) -> None:
        steps = Steps.counted(1, trace.last_step, "voters (odd numbers)")
        odd, keys = np.arange(1, trace.last_step + 1, 2), []
        has_majorities = trace.split.class_count == 2  # with more, the winner needs none
        self.lines = []
        for key, each in trace.ensembles.items():
            if not ((voters := each.voting) and key in USUAL):
                continue
            stroke, note = _stroke(trace, theme, key), f": error {voters.error:.2f}"
            if not np.isnan(voters.correlation):
                note += f", correlation {voters.correlation:.2f}"
            keys.append(Key(short_name(key), stroke, note))
            ideal = majority_accuracy(odd, voters.error)
            self.lines.append((ideal, Stroke(stroke.colour, 1.6, DASHED)))
            if has_majorities:
                self.lines.append((voters.majority, stroke))
        if not isinstance(error, str):
            stroke = Stroke(theme.ink, 1.6, DOTTED)
            keys.append(Key(f"independent at error {error:g}", stroke))
            self.lines.append((majority_accuracy(odd, error), stroke))
        solid = "solid: hard votes" if has_majorities else "real majorities need two classes"
        keys += Key("dashed: if members erred independently"), Key(solid)
        up = span(np.append([values for values, _ in self.lines], 1), "majority right", most=1)
        super().__init__(theme, "voting", "Why voting works", steps, up, more_keys=keys)

    def plot_beneath(self) -> None:
        for values, stroke in self.lines:
            self.plot_line(self.steps.places[::2], values, stroke)
