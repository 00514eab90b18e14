"""The panel of the Gini gain along each feature's thresholds, at the node that is being split."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats
from guiapp.data.projection import Limits
from guiapp.data.wording import counted
from guiapp.figures.legend import Key
from guiapp.figures.names import elide_apart
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.theme import Mark, Stroke, Theme, faded
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.models.tree_growth import Gains
from guiapp.words import measurement, number

_CARD = 10  # the least width of one feature's plot, in font sizes
_MOST_OTHERS, _MOST_POINTS = 64, 60  # of the features that share the last plot
_GAP = np.full((1, 2), np.nan)


class GainPlots(Panel):
    """Its scales change with every step, so it draws its own. The best features get a plot each."""

    name = "gains"

    def __init__(self, trace: GrowthTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self._gains = trace, lru_cache(maxsize=16)(trace.gains)
        self._star = Mark("*", 11, theme.accent, theme.paper, 0.8)

    def title(self, step: int) -> str:
        if not self.trace.last_step:
            return "No split is possible"
        where = counted(self.trace.choice(step).rows, "row") if step else "the root"
        return f"Gini gain at each threshold, for {where}"

    def keys(self, step: int) -> list[Key]:
        if not self.trace.last_step:
            return []
        choice, judged = self.trace.choice(max(step, 1)), self.trace.rows_judged(max(step, 1))
        keys = [
            Key(
                "winner",
                Mark("*", 8, self.theme.accent),
                f" {number(choice.gain)}" if step else " ?",
            )
        ]
        return [*keys, Key(f"curves from {judged:,} of them")] if judged < choice.rows else keys

    def plot(self, ax: Axes) -> None:
        (width, height), face, theme = self.size, self.face, self.theme
        left = 3.6 * face.size
        count = min(self.trace.split.X.shape[1], max(2, int((width - left) / (_CARD * face.size))))
        pitch = (width - left) / count
        self.cards = [
            Limits(left + n * pitch, left + (n + 1) * pitch - 12, 2.1 * face.line, height - 8)
            for n in range(count if self.trace.last_step else 0)
        ]
        for card in self.cards:
            frame = [card.left, card.left, card.right], [card.top, card.bottom, card.bottom]
            self.line(*frame, Stroke(theme.muted, 1))
            self.line([card.left, card.right], [card.top] * 2, Stroke(theme.rule, 1))
        self._others = self.moving_line(Stroke(faded(theme.muted, 0.45), 0.8))
        self.curves = self.moving_line(Stroke(theme.ink, 1.6))
        self._threshold = self.moving_line(Stroke(theme.accent, 1.2))
        self.winner = self.moving_line(self._star, clip_on=False)
        self._names = self.labels(ha="center")
        self._lows = self.labels(color=theme.muted, zorder=3.1)
        self._highs = self.labels(ha="right", color=theme.muted, zorder=3.2)

    def update(self, moment: Moment) -> None:
        if not self.cards:
            return
        step, face, dataset = max(moment.step, 1), self.face, self.trace.split.dataset
        choice, found = self.trace.choice(step), self._gains(step)
        best = np.nan_to_num(found.gains, nan=-1).max(axis=1)
        top = max(best.max(), choice.gain) or 1
        best[choice.feature] = np.inf  # it wins any tie
        ranked = np.argsort(-best, kind="stable")
        alone = len(self.cards) - (len(ranked) > len(self.cards))
        first = self.cards[0]
        curves, names = [_GAP], []
        lows: list[tuple[float, float, str]] = []
        highs = [
            (first.left - 3, first.top, number(top, 2)),
            (first.left - 3, first.bottom + 4, "0"),
        ]
        shown = tuple(dataset.features[each] for each in np.sort(ranked[:alone]))
        # In the table's order, so that with few features each keeps its place.
        for feature, card in zip(np.sort(ranked[:alone]), self.cards, strict=False):
            low, high = found.values[feature, [0, -1]]
            if feature == choice.feature:
                low, high = min(low, choice.threshold), max(high, choice.threshold)
                x = np.interp(choice.threshold, (low, high), (card.left, card.right))
                y = card.bottom + card.height * choice.gain / top
                self._threshold.set_data([x, x], [card.bottom, y])
                self.winner.set_data([x], [y])
            curves += _placed(_staircase(found, feature), card, low, high, top), _GAP
            room = card.width + 8
            name = face.fit(elide_apart(shown, face, room)[dataset.features[feature]], room)
            names.append((card.left + card.width / 2, 0.5 * face.line, name))
            spread = self.trace.split.spread[feature]
            for labels, end, value in (lows, card.left, low), (highs, card.right, high):
                text = face.fit(measurement(value, spread), card.width / 2 - 2)
                labels.append((end, 1.5 * face.line, text))
        others = [_GAP]
        if len(rest := ranked[alone:]):
            card = self.cards[-1]
            for feature in rest[:_MOST_OTHERS]:
                points = _staircase(found, feature, _MOST_POINTS)
                low, high = found.values[feature, [0, -1]]
                others += _placed(points, card, low, high, top), _GAP
            name = f"{len(rest)} others" if len(rest) <= _MOST_OTHERS else f"next {_MOST_OTHERS}"
            names.append((card.left + card.width / 2, 0.5 * face.line, name))
            lows.append((card.left, 1.5 * face.line, "min"))
            highs.append((card.right, 1.5 * face.line, "max"))
        self.curves.set_data(*np.vstack(curves).T)
        self._others.set_data(*np.vstack(others).T)
        for part in self._threshold, self.winner:
            part.set_visible(moment.step > 0)
        self._names.show(names)
        self._lows.show(lows)
        self._highs.show(highs)


def _staircase(found: Gains, feature: int, most: int | None = None) -> Floats:
    """(points, 2). Any threshold between two neighbouring values has the same gain."""
    values, gains = found.values[feature], found.gains[feature]
    cuts = np.flatnonzero(~np.isnan(gains))
    if most and len(cuts) > most:
        cuts = cuts[np.linspace(0, len(cuts) - 1, most).astype(np.intp)]
    x = np.column_stack([values[cuts], values[cuts + 1]]).ravel()
    return np.column_stack([x, gains[cuts].repeat(2)])


def _placed(points: Floats, card: Limits, low: float, high: float, top: float) -> Floats:
    shares = (points - (low, 0)) / (high - low or 1, top)
    placed: Floats = shares * (card.width, card.height) + (card.left, card.bottom)
    return placed
