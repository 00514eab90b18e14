"""The Compare figure."""

import numpy as np

from guiapp.data.projection import Limits
from guiapp.data.wording import counted
from guiapp.figures.frame import Axis, Box, span, steps_axis
from guiapp.figures.legend import Key, draw_sample
from guiapp.figures.maps import Cloud
from guiapp.figures.panel import Moment, Panel, StepPlot
from guiapp.figures.pen import Pen
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import DASHED, DOTTED, Mark, Stroke, Theme, faded
from guiapp.methods.compare import CompareView
from guiapp.methods.compare.contenders import ENSEMBLES
from guiapp.methods.compare.trace import CompareTrace, Contender
from guiapp.methods.compare.wording import CompareWording, score_rows, scoring
from guiapp.models.voting import majority_accuracy
from guiapp.words import capital

_SHORT_NAMES = {
    "stump": "stump",
    "full": "full tree",
    "pruned": "pruned tree",
    "centroid": "centroid",
    "pruned_centroid": "pruned centroid",
    "bag": "bagging",
    "forest": "forest",
    "bag_pruned": "pruned",
}


def scene(trace: CompareTrace, cloud: Cloud, view: CompareView) -> Scene:
    theme = cloud.theme
    slots = [
        Slot(SizePlot(trace, theme), 0, 0.53, 0, 1),
        Slot(ScoreTable(trace, theme), 0.53, 1, 0.52, 1),
        Slot(VotingPlot(trace, theme, view.voter_error), 0.53, 1, 0, 0.52),
    ]
    keys = [Key(each.name, _stroke(theme, key)) for key, each in _fitted(trace).items()]
    keys.append(Key(f"on {trace.split.dataset.name}"))
    return Scene(slots, lambda _: keys, CompareWording(trace).caption, trace.last_step, dwell=0.05)


def _stroke(theme: Theme, key: str) -> Stroke:
    # Not the first hues, which mean the two classes in every other tab.
    return Stroke(theme.hues[(4, 6, 2, 5)[ENSEMBLES.index(key)]], 2.2)


def _fitted(trace: CompareTrace) -> dict[str, Contender]:
    return {key: each for key, each in trace.ensembles.items() if not each.failed}


class _BySize(StepPlot):
    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self.first, self.last = trace, 1, trace.last_step
        self.sizes = np.arange(1, self.last + 1)


class SizePlot(_BySize):
    name = "curves"
    right_margin = 9.2  # for the names of the reference lines

    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        super().__init__(trace, theme)
        levels = [(each.mean[0], _SHORT_NAMES[key]) for key, each in trace.baselines.items()]
        self._levels = sorted(
            [*levels, (trace.baselines["stump"].train_mean[0], "stump, training")]
        )
        self._both = trace.is_holdout and trace.split.test_count > 0

    def title(self, step: int) -> str:
        return f"{capital(self.trace.split.score_name)} by size, on {scoring(self.trace)}"

    def keys(self, step: int) -> list[Key]:
        muted, trace = self.theme.muted, self.trace
        keys = [Key("single models", Stroke(muted, 1.2, DOTTED))]
        if self._both:
            keys += Key("test", Stroke(muted)), Key("training", Stroke(muted, 1.4, DASHED))
        if trace.is_holdout:
            return [*keys, Key(f"bars: ± sd of {counted(trace.done, 'repeat')}")]
        return [*keys, Key("± sd over the folds", faded(muted, 0.2))]

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        values = [np.array([level for level, _ in self._levels])]
        for each in _fitted(self.trace).values():
            values += each.mean - each.std, each.mean + each.std
            if self._both:
                values.append(each.train_mean + each.train_std)
        return steps_axis(1, self.last, "members"), span(np.concatenate(values), most=1)

    def draw_axes(self, pen: Pen, cell: Box) -> None:
        super().draw_axes(pen, cell)
        margin, box, font = pen.within(cell), pen.box, pen.small
        wanted = pen.frame.pixels(1, [level for level, _ in self._levels])[:, 1]
        # Names keep their order, and move apart only as far as they must.
        spacing = np.arange(len(wanted)) * 0.9 * font.line
        rows = np.minimum(np.maximum.accumulate(wanted - spacing), box.top - spacing[-1]) + spacing
        for (_, name), level, y in zip(self._levels, wanted, rows, strict=True):
            margin.line(
                [box.right, box.right + 0.8 * font.size], [level, y], Stroke(self.theme.muted, 1)
            )
            margin.text(box.right + font.size, y, name, colour=self.theme.muted)

    def draw_still(self, pen: Pen) -> None:
        for level, _ in self._levels:
            pen.level(level, Stroke(self.theme.muted, 1.2, DOTTED))
        for shift, (key, each) in enumerate(_fitted(self.trace).items()):
            stroke = _stroke(self.theme, key)
            curves = [(each.mean, each.std, stroke)]
            if self._both:
                curves.append((each.train_mean, each.train_std, Stroke(stroke.colour, 1.4, DASHED)))
            for mean, std, line in curves:
                if self.trace.is_holdout:
                    # Staggered, so that the methods' bars do not hide each other.
                    at = slice(shift * self.last // 50, None, max(1, self.last // 10))
                    bars = np.column_stack([mean - std, mean + std, mean * np.nan])[at].ravel()
                    pen.line(self.sizes[at].repeat(3), bars, Stroke(stroke.colour, 1.4))
                else:
                    pen.band(self.sizes, mean - std, mean + std, faded(stroke.colour, 0.15))
                pen.line(self.sizes, mean, line)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        super().draw_step(pen, moment)
        for key, each in _fitted(self.trace).items() if moment.step else ():
            mark = Mark("o", 9, _stroke(self.theme, key).colour, self.theme.paper, 1.5)
            pen.mark(moment.step, each.mean[moment.step - 1], mark)


class ScoreTable(Panel):
    name = "table"

    def __init__(self, trace: CompareTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace = trace

    def title(self, step: int) -> str:
        return f"With {counted(step, 'member')}" if step else "Single models"

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        box, font, theme = pen.box, pen.small, self.theme
        rows, keys = score_rows(self.trace, moment.step), list(self.trace.ensembles)
        pitch = min(box.height / len(rows), 2 * font.line)
        accuracy_from = box.right - 17.2 * font.size
        for number, (name, accuracy, best, time) in enumerate(rows):
            y, colour = box.top - (number + 0.5) * pitch, theme.ink if number else theme.muted
            if 1 <= number <= len(keys):
                draw_sample(
                    pen, box.left, y, Mark("s", 7, _stroke(theme, keys[number - 1]).colour), font
                )
            left = box.left + 1.2 * font.size
            pen.text(left, y, name, room=accuracy_from - left - font.size / 2)
            pen.text(accuracy_from, y, accuracy, colour=colour)
            pen.text(box.right - 4.2 * font.size, y, best, colour=colour, align=1)
            pen.text(box.right - 1, y, time, colour=colour, align=1)
            if number in (0, len(keys)):
                pen.level(y - pitch / 2, Stroke(theme.rule, 1))


class VotingPlot(_BySize):
    name = "voting"

    def __init__(self, trace: CompareTrace, theme: Theme, error: float) -> None:
        super().__init__(trace, theme)
        self._error, self._odd = error, self.sizes[::2]
        self._ideal = majority_accuracy(self._odd, error)
        self._real = {key: each.voting for key, each in trace.ensembles.items() if each.voting}
        # With more classes, the winner needs no majority.
        self._drawn = self._real if trace.split.class_count == 2 else {}
        self._dashed = Stroke(theme.ink, 1.8, DASHED)

    def title(self, step: int) -> str:
        return "Why voting works"

    def keys(self, step: int) -> list[Key]:
        keys = [Key(f"independent voters: error {self._error:g}", self._dashed)]
        for key, voters in self._real.items():
            alike = (
                "" if np.isnan(voters.correlation) else f", correlation {voters.correlation:.2f}"
            )
            stroke = _stroke(self.theme, key) if self._drawn else None
            keys.append(Key(f"{_SHORT_NAMES[key]}: error {voters.error:.2f}{alike}", stroke))
        return keys if self._drawn else [*keys, Key("their curves need two classes")]

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        values = [self._ideal, np.ones(1), *(v.majority for v in self._drawn.values())]
        across = steps_axis(1, self.last, "voters (odd numbers, hard votes)")
        return across, span(np.concatenate(values), "majority right", most=1)

    def draw_still(self, pen: Pen) -> None:
        pen.line(self._odd, self._ideal, self._dashed)
        for key, voters in self._drawn.items():
            pen.line(self._odd, voters.majority, _stroke(self.theme, key))
