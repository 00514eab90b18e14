"""A tree as boxes and branches. What does not fit is folded into "n leaves"."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from matplotlib.collections import PolyCollection

from guiapp.data.dataset import Ints
from guiapp.data.split import Split
from guiapp.figures.legend import Key
from guiapp.figures.panel import Panel
from guiapp.figures.text import LEADING, Typeface, literal
from guiapp.figures.theme import Colour, Stroke, Theme, blend
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree
from guiapp.traces.conditions import condition
from guiapp.words import percent

DIAGRAM_KEYS = [Key("yes goes left"), Key("leaf: class, purity"), Key("stack: a folded branch")]
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_SLOT = 5.6  # the least width of a box, in font sizes


class LeafLook(NamedTuple):
    """What a node's box shows where the tree ends there."""

    lines: tuple[str, str]
    colour: Colour
    strength: float  # of the colour in its fill


def voting_leaf(tree: Tree, node: int, split: Split, theme: Theme) -> LeafLook:
    code, purity = int(tree.predictions[node]), float(tree.shares[node].max())
    lines = split.dataset.classes[code], percent(purity)
    return LeafLook(lines, theme.colour(code), 0.12 + 0.3 * purity**2)


@dataclass
class _Node:
    index: int
    depth: int
    leaves: range  # which of the tree's leaves lie below it
    children: list["_Node"] = field(default_factory=list)
    place: float = 0  # in slots from the left


def _unfold(tree: Tree, leaves: Ints, slots: int, levels: int) -> list[_Node]:
    """The nodes to show, the root first. Those that most rows reach are opened first."""
    nodes = [_Node(0, 0, range(len(leaves)))]
    waiting = [(0.0, 0)]
    while waiting and (len(nodes) + 1) // 2 < slots:
        node = nodes[heapq.heappop(waiting)[1]]
        if len(node.leaves) == 1 or node.depth + 1 >= levels:
            continue
        middle = int(np.searchsorted(leaves, tree.right[node.index]))
        halves = range(node.leaves.start, middle), range(middle, node.leaves.stop)
        for child, below in zip((tree.left, tree.right), halves, strict=True):
            node.children.append(_Node(child[node.index], node.depth + 1, below))
            heapq.heappush(waiting, (-tree.weight[child[node.index]], len(nodes)))
            nodes.append(node.children[-1])

    ends = sorted((node for node in nodes if not node.children), key=lambda node: node.index)
    for place, node in enumerate(ends):
        node.place = place + 0.5
    for node in reversed(nodes):
        if node.children:
            node.place = (node.children[0].place + node.children[1].place) / 2
    return nodes


class Diagram:
    """Its artists, on a panel that has no axes."""

    def __init__(
        self,
        panel: Panel,
        recoder: Recoder,
        split: Split,
        leaf_look: Callable[[Tree, int], LeafLook] | None = None,
    ) -> None:
        self._look = leaf_look or (lambda tree, node: voting_leaf(tree, node, split, panel.theme))
        self._panel, self._recoder, self._split = panel, recoder, split
        self._branches = panel.moving_line(Stroke(panel.theme.muted, 1.2), snap=True)
        self._boxes = PolyCollection([], linewidths=1.2, zorder=2.5, animated=True)
        panel.ax.add_collection(self._boxes, autolim=False)
        self._labels = panel.labels(ha="center", linespacing=0.96 * LEADING)

    def hide(self) -> None:
        self._branches.set_data([], [])
        self._boxes.set_verts([])
        self._labels.show([])

    def show(self, tree: Tree, leaves: Ints) -> None:
        """The tree that ends at these `leaves`, in depth-first order."""
        (width, height), face = self._panel.size, self._panel.face
        most_slots, most_levels = width / (_SLOT * face.size), height / (2 * face.line + 8)
        nodes = _unfold(tree, leaves, max(2, int(most_slots)), max(2, int(most_levels)))
        slots, depth = (len(nodes) + 1) // 2, max(node.depth for node in nodes)
        if min(most_slots / slots, most_levels / (depth + 1)) > 1.8:
            face = face._replace(size=face.size * 4 / 3)
        tall = 2 * face.line + 2
        slot = min(width / slots, 16 * face.size)
        drop = min((height - tall - 6) / max(depth, 1), 3.6 * tall)
        left, top = (width - slot * slots) / 2, (height + depth * drop) / 2 + 2

        def centre(node: _Node) -> tuple[float, float]:
            return left + node.place * slot, top - node.depth * drop

        branches: list[tuple[float, float]] = []
        boxes, fills, edges, labels = [], [], [], []
        for node in nodes:
            x, y = centre(node)
            for child_x, child_y in map(centre, node.children):
                branches += (x, y), (child_x, y), (child_x, child_y), (np.nan, np.nan)
            lines = self._lines(tree, node, face, _room(node, nodes, slots) * slot - 9)
            half = max(*map(face.width, lines), 2.6 * face.size) / 2 + 2.5
            fill, edge = self._colours(tree, node)
            box = _CORNERS * (half, tall / 2) + (x, y)
            if not node.children and len(node.leaves) > 1:
                boxes.append(box + np.array([3, -3]))
                fills.append(self._panel.theme.paper)
                edges.append(edge)
            boxes.append(box)
            fills.append(fill)
            edges.append(edge)
            labels.append((x, y, "\n".join(map(literal, lines))))
        self._branches.set_data(*np.reshape(branches, (-1, 2)).T)
        self._boxes.set(verts=np.array(boxes), facecolor=fills, edgecolor=edges)
        self._labels.show(labels)
        for text in self._labels.texts:
            text.set_fontsize(face.size)

    def _lines(self, tree: Tree, node: _Node, face: Typeface, room: float) -> list[str]:
        if node.children:
            lines = condition(tree, node.index, self._recoder, self._split)
        elif len(node.leaves) == 1:
            lines = self._look(tree, node.index).lines
        else:
            lines = f"+{len(node.leaves):,}", "leaves"
        return [face.elide(line, room) for line in lines]

    def _colours(self, tree: Tree, node: _Node) -> tuple[Colour, Colour]:
        theme = self._panel.theme
        if node.children:
            return theme.paper, theme.muted
        look = self._look(tree, node.index)
        strength = look.strength if len(node.leaves) == 1 else 0.08
        return blend(theme.paper, look.colour, strength), look.colour


def _room(node: _Node, nodes: list[_Node], slots: int) -> float:
    """How many slots wide its box may be."""
    if not node.children:
        return 1
    others = [abs(n.place - node.place) for n in nodes if n.depth == node.depth and n is not node]
    return min(*others, 2 * node.place, 2 * (slots - node.place), 2)
