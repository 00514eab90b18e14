"""The Compare figure."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.wording import counted
from guiapp.figures.charts import Level, StepChart, plot_baseline, score_scale
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.names import elide_apart
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale, span, steps_scale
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
    edge = min(0.55, 0.9 - 0.04 * len(trace.shown)) if voting.curves else 0
    slots = [
        Slot(SizePlot(trace, theme), 0, 0.53, 0, 1),
        Slot(ScoreTable(trace, theme), 0.53, 1, edge, 1),
    ]
    if voting.curves:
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


class _BySize(StepChart):
    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.first, self.last = trace, 1, trace.last_step
        self.sizes = np.arange(1, self.last + 1)


class SizePlot(_BySize):
    name = "curves"
    right_margin = 9.8 * SMALL  # for the names of the reference lines

    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        super().__init__(trace, theme)
        self._shows_training = trace.is_holdout and trace.split.test_count > 0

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

    def title(self, step: int) -> str:
        return f"{capital(self.trace.split.score_name)} by size, on {scoring(self.trace)}"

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

    def scales(self) -> tuple[Scale, Scale]:
        # Hidden contenders count too, so the axes hold still while a figure is built up.
        everyone = self.trace.everyone
        values = [np.array([each.score for each in self._levels_of(everyone)])]
        for each in (each for each in everyone.values() if each.is_ensemble and not each.failed):
            values += each.mean - each.std, each.mean + each.std
            if self._shows_training:
                values.append(each.train_mean + each.train_std)
        up = score_scale(np.concatenate(values), self.trace.baseline)
        return steps_scale(1, self.last, "members"), up

    def values_at(self, step: int) -> list[float]:
        return [each.mean[step - 1] for each in _fitted(self.trace).values()]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self._plot_levels(ax)
        for shift, (key, each) in enumerate(_fitted(self.trace).items()):
            stroke = _stroke(self.trace, self.theme, key)
            curves = [(each.mean, each.std, stroke)]
            if self._shows_training:
                curves.append((each.train_mean, each.train_std, Stroke(stroke.colour, 1.4, DASHED)))
            for mean, std, line in curves:
                if self.trace.is_holdout:
                    # Staggered, so that the methods' bars do not hide each other.
                    at = slice(shift * self.last // 50, None, max(1, self.last // 10))
                    bars = np.column_stack([mean - std, mean + std, mean * np.nan])[at].ravel()
                    self.curve(self.sizes[at].repeat(3), bars, Stroke(stroke.colour, 1.4))
                else:
                    self.spread(self.sizes, mean - std, mean + std, faded(stroke.colour, 0.15))
                self.curve(self.sizes, mean, line)

    def _plot_levels(self, ax: Axes) -> None:
        """Their names keep their order, and move apart only as far as they must."""
        (width, height), (low, high), muted = self.size, ax.get_ylim(), self.theme.muted
        levels, baseline = self._levels_of(self.trace.single_models), self.trace.baseline
        if baseline < low:
            plot_baseline(self, baseline)
        else:
            levels.append(Level("commonest class", baseline, Stroke(muted, 1.2, DOTTED)))
        if not levels:
            return
        levels.sort(key=lambda each: each.score)
        wanted = (np.array([each.score for each in levels]) - low) / (high - low)
        spacing = np.arange(len(wanted)) * 0.9 * self.face.line / height
        highest = 1 - 0.3 * self.face.line / height - spacing[-1]
        rows = np.minimum(np.maximum.accumulate(wanted - spacing), highest) + spacing
        beside: dict[str, Any] = {"transform": ax.transAxes, "clip_on": False}
        room = self.right_margin - 6
        short = elide_apart(tuple(each.name for each in levels), self.face, room)
        for (name, score, stroke), start, end in zip(levels, wanted, rows, strict=True):
            self.level(score, stroke)
            label = self.face.fit(short[name], room)
            self.line([1, 1 + 10 / width], [start, end], Stroke(muted, 1), **beside)
            ax.text(
                1 + 12 / width, end, label, va="center", color=muted, **self.face.style | beside
            )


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
            style: dict[str, Any] = face.style | {
                "va": "center",
                "color": theme.ink if number else theme.muted,
            }
            ax.text(1.2 * face.size, y, face.fit(short[name], room), **style)
            ax.text(width - 1, y, time, ha="right", **style)
            if number and (key := [*keys, *trace.single_models][number - 1]) not in SINGLE_MODELS:
                self.line([face.size / 2], [y], Mark("s", 7, _stroke(trace, theme, key).colour))
            if not 1 <= number <= len(keys):
                ax.text(self._left, y, score, **style)
                ax.text(self._right, y, best, ha="right", **style)
            if number in (0, len(keys)):
                self.level(y - pitch / 2, Stroke(theme.rule, 1))
        self._scores, self._best = self.labels(zorder=4), self.labels(ha="right", zorder=4)

    def update(self, moment: Moment) -> None:
        rows = score_rows(self.trace, moment.step, self.hides_next)
        ensembles = range(1, len(self.trace.ensembles) + 1)
        self._scores.show((self._left, self._y[n], rows[n].score) for n in ensembles)
        self._best.show((self._right, self._y[n], rows[n].best_size) for n in ensembles)


class VotingPlot(_BySize):
    """Each ensemble's majority, and what independent voters with its members' error would reach."""

    name = "voting"

    def __init__(self, trace: CompareTrace, theme: Theme, error: float | str) -> None:
        super().__init__(trace, theme)
        self._odd = self.sizes[::2]
        self._voters = {
            key: each.voting
            for key, each in trace.ensembles.items()
            if each.voting and key in USUAL
        }
        self._has_majorities = trace.split.class_count == 2
        self._imagined = None if isinstance(error, str) else error
        self.curves = []
        for key, voters in self._voters.items():
            stroke = _stroke(trace, theme, key)
            ideal = majority_accuracy(self._odd, voters.error)
            self.curves.append((ideal, Stroke(stroke.colour, 1.6, DASHED)))
            # With more classes, the winner needs no majority.
            if self._has_majorities:
                self.curves.append((voters.majority, stroke))
        if self._imagined is not None:
            ideal = majority_accuracy(self._odd, self._imagined)
            self.curves.append((ideal, Stroke(theme.ink, 1.6, DOTTED)))

    def title(self, step: int) -> str:
        return "Why voting works"

    def keys(self, step: int) -> list[Key]:
        keys = []
        for key, voters in self._voters.items():
            note = f": error {voters.error:.2f}"
            if not np.isnan(voters.correlation):
                note += f", correlation {voters.correlation:.2f}"
            keys.append(Key(short_name(key), _stroke(self.trace, self.theme, key), note))
        if self._imagined is not None:
            stroke = Stroke(self.theme.ink, 1.6, DOTTED)
            keys.append(Key(f"independent at error {self._imagined:g}", stroke))
        keys.append(Key("dashed: if members erred independently"))
        if self._has_majorities:
            return [*keys, Key("solid: hard votes")]
        return [*keys, Key("real majorities need two classes")]

    def scales(self) -> tuple[Scale, Scale]:
        values = np.concatenate([[1], *(values for values, _ in self.curves)])
        across = steps_scale(1, self.last, "voters (odd numbers)")
        return across, span(values, "majority right", most=1)

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        for values, stroke in self.curves:
            self.curve(self._odd, values, stroke)
