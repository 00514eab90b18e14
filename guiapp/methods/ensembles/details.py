"""What an ensemble's lower row can show instead of its curves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from guiapp.data.projection import Limits
from guiapp.figures.diagram import Diagram
from guiapp.figures.legend import Key
from guiapp.figures.names import elide_apart
from guiapp.figures.panel import Moment, Panel, band_outline
from guiapp.figures.regions import Grid, Regions, leaf_numbers
from guiapp.figures.text import LEADING
from guiapp.figures.theme import Stroke, Theme
from guiapp.methods.ensembles.members import Members
from guiapp.models.tree import LEAF
from guiapp.traces.conditions import condition
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import leaves, percent

_NO_MEMBER = "No member yet"


class Thumbnails(Panel):
    name = "thumbnails"
    scrubs = False  # the strip moves under the pointer

    def __init__(self, members: Members) -> None:
        super().__init__(members.theme)
        self.members, self.trace, self.plane = members, members.trace, members.cloud.plane

    def title(self, step: int) -> str:
        return "Nearby members"

    def keys(self, step: int) -> list[Key]:
        return self.members.thumbnail_keys()

    def plot(self, ax: Axes) -> None:
        (width, height), theme = self.size, self.theme
        fitting = max(1, round(width / (1.05 * height)))
        pitch, bottom = width / fitting, 1.2 * self.face.line
        self._cards = [
            Limits(n * pitch + 2, (n + 0.94) * pitch - 2, bottom, height - 2)
            for n in range(min(fitting, self.trace.last_step))
        ]
        self._regions = [Regions(self) for _ in self._cards]
        for card in self._cards:
            self.line(*card.outline, Stroke(theme.rule, 1))
        self._current = self.moving_line(Stroke(theme.accent, 2.5), solid_capstyle="projecting")
        self._numbers = self.labels(ha="center", color=theme.muted)
        self._splits = self.labels(ha="center", linespacing=LEADING)

    def _members(self, step: int) -> range:
        count = len(self._cards)
        first = min(max(step - count // 2, 1), self.trace.last_step - count + 1)
        return range(first, first + count)

    def step_at(self, x: float, y: float, step: int) -> int | None:
        cards = zip(self._members(step), self._cards, strict=True)
        return next((member for member, card in cards if card.left <= x <= card.right), None)

    def update(self, moment: Moment) -> None:
        trace, face, numbers, splits = self.trace, self.face, [], []
        self._current.set_data([], [])
        for member, card, regions in zip(
            self._members(moment.step), self._cards, self._regions, strict=True
        ):
            if member == moment.step:
                self._current.set_data(*card.outline)
            tree, middle = self.members.tree(member), card.left + card.width / 2
            if self.hides_next and member > moment.step:
                regions.hide()
                numbers.append((middle, face.line / 2, str(member)))
                splits.append((middle, card.bottom + card.height / 2, "?"))
                continue
            label = f"{member}{self.members.remark(member)}"
            numbers.append((middle, face.line / 2, face.fit(label, card.width)))
            if self.plane.is_exact and (bounds := self.members.leaf_bounds(member)) is not None:
                home = self.members.cloud.home
                grid = Grid.through(bounds, home, home, most=100)
                x = np.interp(grid.x, (home.left, home.right), (card.left, card.right))
                y = np.interp(grid.y, (home.bottom, home.top), (card.bottom, card.top))
                self.members.shade(regions, member, Grid(x, y), leaf_numbers(grid, bounds), 0.4)
                continue
            lines = [leaves(tree.leaf_count)]
            if tree.leaf_count > 1:
                lines = [*condition(tree, 0, trace.model.recoder_, trace.split), *lines]
            text = "\n".join(face.fit(line, card.width - 6) for line in lines)
            splits.append((middle, card.bottom + card.height / 2, text))
        self._numbers.show(numbers)
        self._splits.show(splits)


class MemberDiagram(Diagram):
    def __init__(self, members: Members, branch: str | None) -> None:
        super().__init__(members, branch)
        self.members = members

    def title(self, step: int) -> str:
        if not step:
            return "The member as a tree"
        return f"{self.members.name(step)}: {leaves(self.members.tree(step).leaf_count)}"

    def update(self, moment: Moment) -> None:
        if moment.step:
            tree = self.members.tree(moment.step)
            self.show(tree, np.flatnonzero(tree.left == LEAF), moment)
        else:
            self.show_notice(_NO_MEMBER)


class Importances(Panel):
    """The bars change places from step to step, so their names are not ticks."""

    name = "importances"

    def __init__(self, trace: EnsembleTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace = trace

    def title(self, step: int) -> str:
        return "Feature importances so far"

    def keys(self, step: int) -> list[Key]:
        return [Key("share of the fall in impurity, largest first")]

    def plot(self, ax: Axes) -> None:
        muted = self.theme.muted
        self._bars = self.add(PolyCollection([], facecolor=muted, linewidth=0, animated=True))
        self._names, self._shares = self.labels(ha="right"), self.labels(color=muted)
        self._notice = self.labels(ha="center", color=muted)

    def update(self, moment: Moment) -> None:
        (width, height), face = self.size, self.face
        self._notice.show([] if moment.step else [(width / 2, height / 2, _NO_MEMBER)])
        shares = self.trace.importances(moment.step)
        features = self.trace.split.dataset.features
        count = min(len(features), max(1, int(height / (1.15 * face.line))))
        order = np.argsort(-shares, kind="stable")[: count if moment.step else 0]
        pitch = min(height / count, 2.4 * face.line)
        room = min(max(map(len, features)) * 0.68 * face.size, 0.45 * width)
        start = room + face.size / 2
        per_share = (width - start - 4 * face.size) / (shares.max() or 1)
        short = elide_apart(tuple(features[each] for each in np.sort(order)), face, room)
        bars, names, written = [], [], []
        for place, feature in enumerate(order):
            y, end = height - (place + 0.5) * pitch, start + shares[feature] * per_share
            bars.append(band_outline([start, end], y - 0.36 * pitch, y + 0.36 * pitch))
            names.append((room, y, face.fit(short[features[feature]], room)))
            written.append((end + face.size / 3, y, percent(shares[feature])))
        self._bars.set_verts(bars)
        self._names.show(names)
        self._shares.show(written)
