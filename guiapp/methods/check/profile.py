"""A suspect row against its class on each feature or, at step 0, the suspects in each column."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats
from guiapp.figures.artists import Points
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.theme import Mark, Stroke, Theme, faded
from guiapp.methods.check.trace import CheckTrace, Suspect
from guiapp.models.checking import WrongValue
from guiapp.words import class_name, exactly, percent, roughly

_BAR, _EDGE = 6.0, 7.0  # in points: a bar's thickness, and the room for a marker at either end
_MOST_COLUMNS = 8

Text = tuple[float, float, str]  # an x, a y and the words


class RowProfile(Panel):
    name = "profile"

    def __init__(self, trace: CheckTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self._dataset = trace, trace.split.dataset
        self._columns, self._categorical = (
            np.array(self._dataset.columns),
            self._dataset.categorical,
        )
        self._dot = Mark("o", 8, theme.accent, theme.paper, 1)

    def _codes(self, suspect: Suspect) -> list[int]:
        if isinstance(suspect, WrongValue):
            return [int(self._dataset.y[suspect.row])]
        return [suspect.suggested] if suspect.is_misspelt else [suspect.given, suspect.suggested]

    def title(self, step: int) -> str:
        if not (suspect := self.trace.suspect(step)):
            return "Suspects in each column"
        names = [class_name(self._dataset.classes[code]) for code in self._codes(suspect)]
        return f"Against {' and '.join(names)}"

    def keys(self, step: int) -> list[Key]:
        if not step:
            return []
        return [
            Key("as read", self._dot),
            Key("middle 90% of a class", faded(self.theme.muted, 0.6)),
        ]

    def plot(self, ax: Axes) -> None:
        least = 2 * self.face.line + 12
        lines = len(set(self._columns)) + 1
        self._pitch = min(max(self.size[1] / lines, least), 1.5 * least)
        self._bars = [self.moving_line(Stroke(self.theme.muted, _BAR)) for _ in range(2)]
        self._dots = Points(ax, animated=True, zorder=3)
        self._names, self._values = self.labels(), self.labels(ha="right")
        self._remarks = self.labels(color=self.theme.muted)

    def update(self, moment: Moment) -> None:
        self._left: list[Text] = []
        self._right: list[Text] = []
        self._muted: list[Text] = []
        self._spans: list[list[tuple[float, float, float]]] = [[], []]  # left, right and height
        self._marks: list[tuple[Floats, Mark]] = []
        colours = [self.theme.muted]
        if suspect := self.trace.suspect(moment.step):
            colours = [faded(self.theme.colour(code), 0.6) for code in self._codes(suspect)]
            self._lay_out_row(suspect)
        else:
            self._lay_out_counts()
        for bars, spans in zip(self._bars, self._spans, strict=True):
            x = [each for left, right, _ in spans for each in (left, max(right, left + 2), np.nan)]
            bars.set_data(x, np.repeat([height for *_, height in spans], 3))
        for bars, colour in zip(self._bars, colours, strict=False):
            bars.set_color(colour)
        self._names.show(self._left)
        self._values.show(self._right)
        self._remarks.show(self._muted)
        self._dots.groups = self._marks

    def _heading(self, line: int, name: str, value: str) -> float:
        """Adds a line's name and value, and gives the height of its first bar."""
        (width, height), face = self.size, self.face
        y, value = height - line * self._pitch - face.line / 2, face.elide(value, 0.55 * width)
        self._left.append((0, y, face.fit(name, width - face.width(value) - 10)))
        self._right.append((width, y, face.fit(value, width)))
        return y - face.line + 1

    def _fitting(self, count: int) -> int:
        """How many of so many lines there is room for. A remark counts the rest."""
        (width, height), face = self.size, self.face
        if count * self._pitch <= height:
            return count
        shown = min(int(max(height - face.line, 0) / self._pitch), _MOST_COLUMNS)
        remark = f"and {count - shown:,} more"
        self._muted.append(
            (0, height - shown * self._pitch - face.line / 2, face.fit(remark, width))
        )
        return shown

    def _lay_out_counts(self) -> None:
        counts = Counter(
            dict.fromkeys([self._dataset.target, *self._columns[~self._categorical]], 0)
        )
        counts.update(each.column for each in self.trace.proposals)
        most = max(*counts.values(), 1)
        for line, (name, count) in enumerate(counts.most_common(self._fitting(len(counts)))):
            y = self._heading(line, name, f"{count:,}")
            if count:
                self._spans[0].append((0, self.size[0] * count / most, y))

    def _lay_out_row(self, suspect: Suspect) -> None:
        row, codes = self._dataset.X[suspect.row], self._codes(suspect)
        order = self.trace.telling_order(suspect)
        for line, feature in enumerate(order[: self._fitting(len(order))].tolist()):
            if self._categorical[feature]:
                self._lay_out_category(line, feature, codes)
            else:
                self._lay_out_measurement(line, feature, float(row[feature]), codes)

    def _lay_out_category(self, line: int, feature: int, codes: list[int]) -> None:
        dataset, origin = self._dataset, self._dataset.origins[feature]
        y = self._heading(line, origin.column, origin.value or "(gap)")
        of_class = self.trace.category_shares[:, feature]
        shares = [f"{percent(of_class[k])} of {class_name(dataset.classes[k])}" for k in codes]
        self._muted.append((0, y - 1, self.face.fit(", ".join(shares), self.size[0])))

    def _lay_out_measurement(self, line: int, feature: int, value: float, codes: list[int]) -> None:
        """Each line has its own scale, whose ends are written beside the bars."""
        profile, face, width = self.trace.check.profile, self.face, self.size[0]
        y = self._heading(
            line, self._columns[feature], "(gap)" if np.isnan(value) else exactly(value)
        )
        lows, highs = profile.low[codes, feature], profile.high[codes, feature]
        if np.isnan(lows).any():
            return
        low, high, spread = lows.min(), highs.max(), profile.spread[feature]
        length = (high - low) or spread

        def across(number: float) -> float:
            return float(width * (0.5 + 0.5 * (number - (low + high) / 2) / length))

        for bar, (start, end) in enumerate(zip(lows, highs, strict=True)):
            self._spans[bar].append((across(start), across(end), y - bar * (_BAR + 1)))
        middle, place = y - (len(codes) - 1) * (_BAR + 1) / 2, across(value)
        inside = min(max(place, _EDGE), width - _EDGE)
        for number, is_low in (low, True), (high, False):
            label = roughly(number, spread)
            size = face.width(label)
            left = across(number) - size - 6 if is_low else across(number) + 6
            is_clear = not left - 4 < inside < left + size + 4
            if is_clear and 0 <= left <= width - size:
                self._muted.append((left, middle - 1, label))
        if not np.isnan(value):
            shape = "o" if place == inside else "<" if place < inside else ">"
            self._marks.append((np.array([[inside, middle]]), self._dot._replace(shape=shape)))
