"""A tree as boxes and branches, to point at and click. What does not fit is folded."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from guiapp.data.dataset import Floats, Ints
from guiapp.data.split import Split
from guiapp.data.wording import counted
from guiapp.figures.folding import Node, Room, unfold
from guiapp.figures.legend import Key
from guiapp.figures.names import elide_apart
from guiapp.figures.panel import Branch, Moment, Panel, Spot
from guiapp.figures.text import LEADING, Typeface, literal
from guiapp.figures.theme import DASHED, DOTTED, Colour, Stroke, Theme, blend
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree
from guiapp.traces.conditions import condition
from guiapp.words import class_names_apart, percent

_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_SLOT = 5.6  # the least width of a box, in font sizes
_BAR = 5  # the height of the class mix, in points
_BEHIND = np.array([3, -3])  # a stack's second card
_GAP = np.nan, np.nan


class LeafLook(NamedTuple):
    """What a node's box shows where the tree ends there."""

    lines: tuple[str, ...]
    colour: Colour
    strength: float  # of the colour in its fill


class Nodes:
    """What the boxes show: here, of a tree whose leaves vote. Other kinds of tree subclass it."""

    size_name = "rows"

    def __init__(self, split: Split, recoder: Recoder, theme: Theme) -> None:
        self.split, self.recoder, self.theme = split, recoder, theme
        self.class_names = tuple(class_names_apart(split.dataset.classes))

    def diagram_keys(self) -> list[Key]:
        remarks = "yes goes left", f"{self.size_name} above each box, class shares below"
        return list(map(Key, remarks))

    def leaf_look(self, tree: Tree, node: int) -> LeafLook:
        code, purity = int(tree.predictions[node]), float(tree.shares[node].max())
        lines = self.class_names[code], percent(purity)
        return LeafLook(lines, self.theme.colour(code), 0.12 + 0.3 * purity**2)

    def size(self, tree: Tree, node: int) -> str:
        return f"{tree.weight[node]:,.0f}"

    def class_mix(self, tree: Tree, node: int) -> Floats | None:
        mix: Floats = tree.shares[node]
        return mix


def outline_key(label: str, theme: Theme) -> Key:
    return Key(label, Stroke(theme.accent, 2, DASHED))


class _Box(NamedTuple):
    x: float  # of its middle
    y: float
    half_width: float
    half_height: float

    def corners(self, margin: float = 0) -> Floats:
        sizes = self.half_width + margin, self.half_height + margin
        corners: Floats = _CORNERS * sizes + (self.x, self.y)
        return corners

    def outline(self, margin: float) -> list[tuple[float, float]]:
        corners = self.corners(margin).tolist()
        return [*corners, corners[0], _GAP]

    def holds(self, x: float, y: float) -> bool:
        return abs(x - self.x) <= self.half_width + 2 and abs(y - self.y) <= self.half_height + 2


class Diagram(Panel):
    """A subclass's `update` calls `show`. `branch` is the route to the one that is open."""

    name = "diagram"

    def __init__(self, looks: Nodes, branch: str | None) -> None:
        super().__init__(looks.theme)
        self._looks, self._branch = looks, branch

    def keys(self, step: int) -> list[Key]:
        return self._looks.diagram_keys()

    def depends_on(self, moment: Moment) -> Hashable:
        return moment.step, moment.selected, moment.pointed

    def plot(self, ax: Axes) -> None:
        theme = self.theme
        self._edges = self.moving_line(Stroke(theme.muted, 1.2), snap=True)
        self._skips = self.moving_line(Stroke(theme.muted, 1.6, DOTTED))
        self.route = self.moving_line(Stroke(theme.accent, 3.5))
        self._shapes = self.add(PolyCollection([], zorder=2.5, animated=True))
        self._outlines = self.moving_line(Stroke(theme.accent, 2, DASHED), zorder=2.6)
        self._labels = self.labels(ha="center", linespacing=0.96 * LEADING)
        self._sizes = self.labels(ha="center", color=theme.muted, zorder=3.1)
        self.show_notice("")

    def show_notice(self, notice: str) -> None:
        """In place of a tree."""
        self.nodes: list[Node] = []
        self.boxes: dict[int, _Box] = {}
        self._skip_boxes: dict[int, _Box] = {}
        for line in self._edges, self._skips, self.route, self._outlines:
            line.set_data([], [])
        self._shapes.set_verts([])
        self._labels.show([])
        self._sizes.show([(self.size[0] / 2, self.size[1] / 2, notice)])

    def show(self, tree: Tree, leaves: Ints, moment: Moment, outlined: Sequence[int] = ()) -> None:
        """The tree that ends at these `leaves`, in depth-first order, with some splits outlined."""
        self._tree = tree
        self._focus = _follow(tree, leaves, self._branch or "")
        route = self._route_of(moment.selected, leaves)
        focus = [] if self._focus is None else [self._focus]
        face = self._lay_out(leaves, [*outlined[:1], *focus, *route[-2:-1], *outlined[1:3]])
        self._draw_boxes(face, route, moment.pointed.node if moment.pointed else None)
        self._draw_edges(face, route)
        outlines = [point for node in outlined for point in self._around(node)]
        self._outlines.set_data(*np.reshape(outlines, (-1, 2)).T)

    def _route_of(self, index: int | None, leaves: Ints) -> list[int]:
        if index is None:
            return []
        looks = self._looks
        (leaf,) = self._tree.leaves_of(looks.recoder.transform(looks.split.X[[index]]))
        end = leaves[np.searchsorted(leaves, leaf, "right") - 1]
        return list(self._tree.path_to(end).tolist())

    def _lay_out(self, leaves: Ints, wanted: list[int]) -> Typeface:
        """Gives each node that fits its box and its text, and returns the size of type."""
        (width, height), face = self.size, self.face
        across, down = width / (_SLOT * face.size), height / (2.8 * face.line + _BAR + 2)
        room = Room(max(2, int(across)), max(2, int(down)))
        self.nodes = nodes = unfold(self._tree, leaves, room, wanted, self._focus)
        slots, depth = (len(nodes) + 1) // 2, max(node.depth for node in nodes)
        if min(across / slots, down / (depth + 1)) > 1.8:
            face = face._replace(size=face.size * 4 / 3)
        tall, above = 2 * face.line + _BAR, 0.8 * face.line
        slot = min((width - 8) / slots, 16 * face.size)
        drop = min((height - tall - above - 7) / max(depth, 1), 3.2 * tall)
        left, top = (width - slot * slots) / 2, (height - above + depth * drop) / 2 + 3
        self.boxes, self._texts = {}, {}
        whole = {node.index: self._lines(node) for node in nodes}
        tested = tuple(sorted({whole[node.index][0] for node in nodes if node.children}))
        for node in nodes:
            most = _slots_for(node, nodes, slots) * slot - 11
            lines = [face.elide(line, most) for line in whole[node.index]]
            if lines[0] != (name := whole[node.index][0]):
                rivals = tested if node.children else self._looks.class_names
                lines[0] = elide_apart(rivals, face, most).get(name, lines[0])
            half = max(*map(face.width, lines), 2.6 * face.size) / 2 + 2.5
            x, y = left + node.place * slot, top - node.depth * drop
            self.boxes[node.index] = _Box(x, y, half, tall / 2)
            self._texts[node.index] = "\n".join(map(literal, lines))
        return face

    def _lines(self, node: Node) -> tuple[str, ...]:
        if node.children:
            return condition(self._tree, node.index, self._looks.recoder, self._looks.split)
        if node.is_folded:
            return f"+{len(node.leaves):,}", "leaves"
        return self._looks.leaf_look(self._tree, node.index).lines

    def _draw_boxes(self, face: Typeface, route: list[int], pointed: int | None) -> None:
        theme, shapes, labels = self.theme, [], []
        for node in self.nodes:
            box, fill, edge = self.boxes[node.index], theme.paper, theme.muted
            if not node.children:
                look = self._looks.leaf_look(self._tree, node.index)
                fill = blend(theme.paper, look.colour, 0.08 if node.is_folded else look.strength)
                edge = look.colour
            if node.is_folded:
                shapes.append((box.corners() + _BEHIND, theme.paper, edge, 1.2))
            shapes.append((box.corners(), fill, edge, 1.2))
            mix = self._looks.class_mix(self._tree, node.index)
            if mix is not None:
                shapes += [(bar, colour, colour, 0) for bar, colour in _bars(box, mix, theme)]
            if node.index == pointed or node.index in route:
                shapes.append((box.corners(1), (0, 0, 0, 0), theme.accent, 2.5))
            labels.append(
                (box.x, box.y + (0 if mix is None else _BAR / 2), self._texts[node.index])
            )
        verts, fills, edges, widths = zip(*shapes, strict=True)
        self._shapes.set(verts=np.array(verts), facecolor=fills, edgecolor=edges, linewidth=widths)
        self._labels.show(labels)
        for text in self._labels.texts:
            text.set_fontsize(face.size)

    def _draw_edges(self, face: Typeface, route: list[int]) -> None:
        """With each node's size beside the edge that leads to it."""
        small, root = self.face, self.boxes[0]
        rise = root.half_height + 0.42 * face.line + 2
        sizes = [(root.x, root.y + rise, self._looks.size(self._tree, 0))]
        edges: list[tuple[float, float]] = []
        skips: list[tuple[float, float]] = []
        lit: list[tuple[float, float]] = []
        self._skip_boxes = {}
        for node in self.nodes:
            parent = self.boxes[node.index]
            for side, child in zip((-1, 1), node.children, strict=False):
                box, size = self.boxes[child.index], self._looks.size(self._tree, child.index)
                edge = (parent.x, parent.y), (box.x, parent.y), (box.x, box.y), _GAP
                (skips if child.skipped else edges).extend(edge)
                if child.index in route:
                    lit += edge
                sizes.append((box.x + side * (4 + small.width(size) / 2), box.y + rise, size))
                if child.skipped:
                    text = f"via {counted(len(child.skipped), 'split')}"
                    if small.width(text) > abs(parent.x - box.x) - 6:
                        text = f"via {len(child.skipped)}"
                    half = small.width(text) / 2
                    label = _Box(box.x - side * (4 + half), box.y + rise, half, small.size / 2)
                    self._skip_boxes[child.skipped[0]] = label
                    sizes.append((label.x, label.y, text))
        for line, points in (self._edges, edges), (self._skips, skips), (self.route, lit):
            line.set_data(*np.reshape(points, (-1, 2)).T)
        self._sizes.show(sizes)

    def _around(self, split: int) -> list[tuple[float, float]]:
        """The outline of its box, or of the stack that holds it."""
        for node in self.nodes:
            if node.index == split or (node.is_folded and split in self._tree.branch(node.index)):
                return self.boxes[node.index].outline(1.5)
        return []

    def spot_at(self, x: float, y: float) -> Spot | None:
        for split, label in self._skip_boxes.items():
            if label.holds(x, y):
                tip = "Splits are left out here. Click to open the first."
                return Spot(tip, None, {"branch": _route_to(self._tree, split)})
        node = next((each for each in self.nodes if self.boxes[each.index].holds(x, y)), None)
        if not node:
            return None
        tree, looks = self._tree, self._looks
        lines = [f"{looks.size_name.capitalize()}: {looks.size(tree, node.index)}."]
        if node.children:
            lines.insert(0, f"{' '.join(self._lines(node))}?")
        if (mix := looks.class_mix(tree, node.index)) is not None:
            most = [code for code in np.argsort(-mix, kind="stable")[:4] if mix[code]]
            lines.append(", ".join(f"{looks.class_names[k]} {percent(mix[k])}" for k in most) + ".")
        click: dict[str, object] = {}
        if node.index == self._focus:
            click["branch"] = None
            lines.append("Click to fold it again.")
        elif node.is_folded:
            click["branch"] = _route_to(tree, node.index)
            lines.append(f"Click to open its {len(node.leaves):,} leaves.")
        return Spot(" ".join(lines), Branch(tree, looks.recoder, node.index), click)


def _bars(box: _Box, mix: Floats, theme: Theme) -> list[tuple[Floats, Colour]]:
    ends = box.x + box.half_width * (2 * np.cumsum(mix) - 1)
    halves, y = box.half_width * mix, box.y - box.half_height + _BAR / 2
    return [
        (_Box(ends[code] - halves[code], y, halves[code], _BAR / 2).corners(), theme.colour(code))
        for code in np.flatnonzero(mix).tolist()
    ]


def _route_to(tree: Tree, node: int) -> str:
    """Such as "LLR". Unlike a node's number, it means something in the next step's tree."""
    route = tree.path_to(node)
    return "".join(np.where(tree.left[route[:-1]] == route[1:], "L", "R"))


def _follow(tree: Tree, leaves: Ints, route: str) -> int | None:
    """The split at the end of a route, if this tree has one there."""
    node = 0
    for turn in route:
        if node in leaves:
            return None
        node = int((tree.left if turn == "L" else tree.right)[node])
    return node if node and node not in leaves else None


def _slots_for(node: Node, nodes: list[Node], slots: int) -> float:
    """How many slots wide its box may be."""
    if not node.children:
        return 1
    others = [abs(n.place - node.place) for n in nodes if n.depth == node.depth and n is not node]
    return min(*others, 2 * node.place, 2 * (slots - node.place), 2)
