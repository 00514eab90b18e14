"""What an ensemble's lower row can show instead of its curves."""

import numpy as np

from guiapp.figures.diagram import DIAGRAM_KEYS, draw_diagram
from guiapp.figures.frame import Axis, Box, Frame
from guiapp.figures.legend import Key
from guiapp.figures.lettering import width_of
from guiapp.figures.maps import Cloud
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.pen import Pen, packed
from guiapp.figures.regions import draw_tree_regions
from guiapp.figures.theme import Stroke, Theme, faded
from guiapp.models.tree import LEAF
from guiapp.traces.conditions import condition
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import capital, leaves, percent


class _Detail(Panel):
    def __init__(self, trace: EnsembleTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace = trace

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        if moment.step:
            self.draw_member(pen, moment.step)
        else:
            x, y = pen.frame.x.value(0.5), pen.frame.y.value(0.5)
            pen.text(x, y, "No member yet", colour=self.theme.muted, align=0.5)

    def draw_member(self, pen: Pen, step: int) -> None:
        raise NotImplementedError


class Thumbnails(_Detail):
    name = "thumbnails"
    scrubs = False  # the strip moves under the pointer

    def __init__(self, trace: EnsembleTrace, cloud: Cloud) -> None:
        super().__init__(trace, cloud.theme)
        self.plane = cloud.plane

    def title(self, step: int) -> str:
        return "Nearby members"

    def keys(self, step: int) -> list[Key]:
        return [Key("the regions of each" if self.plane.is_exact else "the first split of each")]

    def _cards(self, box: Box, step: int) -> dict[int, Box]:
        fitting = max(1, round(box.width / (1.05 * box.height)))
        count = min(fitting, self.trace.last_step)
        first = min(max(step - count // 2, 1), self.trace.last_step - count + 1)
        return {first + n: box.part(n / fitting, (n + 0.94) / fitting, 0, 1) for n in range(count)}

    def step_at(self, frame: Frame, x: float, y: float, step: int) -> int | None:
        return next((n for n, box in self._cards(frame.box, step).items() if box.holds(x, y)), None)

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        line, theme = pen.small.line, self.theme
        for member, card in self._cards(pen.box, moment.step).items():
            box = card.inset(2 * pen.scale, 2 * pen.scale, 1.2 * line, 2 * pen.scale)
            self._draw_card(pen, box, member)
            current = member == moment.step
            edge = Stroke(theme.accent, 2.5) if current else Stroke(theme.rule, 1)
            pen.rectangle(box.edges, None, edge)
            colour, tree = theme.accent if current else theme.muted, self.trace.tree(member)
            alone = len(set(tree.predictions[tree.left == LEAF].tolist())) == 1
            label, x = str(member) + ": one class" * alone, box.left + box.width / 2
            pen.text(x, card.bottom + line / 2, label, None, colour, 0.5, card.width)

    def _draw_card(self, pen: Pen, box: Box, member: int) -> None:
        trace, extent = self.trace, self.plane.extent
        if patches := trace.rounds[member - 1].patches:
            frame = Frame(box, Axis(*extent[:2]), Axis(*extent[2:]))
            draw_tree_regions(Pen(pen.renderer, pen.look, frame), patches, self.plane.features, 0.4)
            return
        tree = trace.tree(member)
        lines = [leaves(tree.leaf_count)]
        if tree.leaf_count > 1:
            lines[:0] = condition(tree, 0, trace.model.recoder_, trace.split)
        for number, text in enumerate(lines):
            y = box.bottom + box.height / 2 + (len(lines) / 2 - number - 0.5) * pen.small.line
            pen.text(box.left + box.width / 2, y, text, align=0.5, room=box.width - 6 * pen.scale)


class Diagram(_Detail):
    name = "diagram"

    def title(self, step: int) -> str:
        if not step:
            return "The member as a tree"
        return f"{capital(self.trace.step_name)} {step}: {leaves(self.trace.tree(step).leaf_count)}"

    def keys(self, step: int) -> list[Key]:
        return DIAGRAM_KEYS

    def draw_member(self, pen: Pen, step: int) -> None:
        tree = self.trace.tree(step)
        ends = np.flatnonzero(tree.left == LEAF)
        draw_diagram(pen, tree, ends, self.trace.model.recoder_, self.trace.split)


class Importances(_Detail):
    name = "importances"

    def title(self, step: int) -> str:
        return "Feature importances so far"

    def keys(self, step: int) -> list[Key]:
        return [Key("share of the fall in impurity, largest first")]

    def draw_member(self, pen: Pen, step: int) -> None:
        box, font = pen.box, pen.small
        shares, names = self.trace.rounds[step - 1].importances, self.trace.split.dataset.features
        order = np.argsort(-shares, kind="stable")[: max(1, int(box.height / (1.15 * font.line)))]
        pitch = min(box.height / len(order), 2.4 * font.line)
        room = min(max(len(name) for name in names) * 0.68 * font.size, 0.45 * box.width)
        start = box.left + room + font.size / 2
        per_share = (box.right - start - 4 * font.size) / (shares.max() or 1)
        for place, feature in enumerate(order):
            y, end = box.top - (place + 0.5) * pitch, start + shares[feature] * per_share
            pen.text(box.left + room, y, names[feature], align=1, room=room)
            pen.rectangle((start, end, y - 0.36 * pitch, y + 0.36 * pitch), self.theme.muted)
            pen.text(end + font.size / 3, y, percent(shares[feature]), colour=self.theme.muted)


class Confusion(_Detail):
    name = "confusion"

    def title(self, step: int) -> str:
        return f"Confusion matrix, {self.trace.split.scored_name} rows"

    def keys(self, step: int) -> list[Key]:
        return [Key("true class down, predicted class across")]

    def draw_member(self, pen: Pen, step: int) -> None:
        theme, font = self.theme, pen.small
        counts, labels = self.trace.rounds[step - 1].confusion, self.trace.split.dataset.classes
        size = len(labels)
        room = min(max(width_of(label, font) for label in labels), 0.3 * pen.box.width)
        grid = pen.box.inset(left=room + font.size / 2, right=1, top=font.line)
        wide, tall = min(grid.width // size, 12 * font.size) or 1, grid.height // size or 1
        grid = Box(grid.left, grid.top - tall * size, wide * size, tall * size)

        shares = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        colours = np.empty((size, size, 4))
        colours[:] = faded(theme.accent, 0)
        colours[np.diag_indices(size)] = theme.muted
        colours[..., 3] = 0.5 * shares
        pen.within(grid).cells(packed(colours)[::-1].repeat(tall, 0).repeat(wide, 1), 1)
        pen.rectangle(grid.edges, None, Stroke(theme.rule, 1))

        x = grid.left + (np.arange(size) + 0.5) * wide
        y = grid.top - (np.arange(size) + 0.5) * tall
        every = -(-font.size // tall)
        for code in range(0, size, every):
            pen.text(pen.box.left + room, y[code], labels[code], align=1, room=room)
            above = grid.top + font.line / 2
            pen.text(x[code], above, labels[code], align=0.5, room=every * wide - font.size / 3)
        if every == 1 and width_of(str(counts.max()), font) < wide:
            for true, predicted in zip(*np.nonzero(counts + (size <= 4)), strict=True):
                pen.text(x[predicted], y[true], str(counts[true, predicted]), align=0.5)
