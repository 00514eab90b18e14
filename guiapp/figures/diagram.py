"""A tree as boxes and branches. What does not fit is folded into "n leaves"."""

import heapq
from dataclasses import dataclass, field, replace

import numpy as np

from guiapp.data.dataset import Ints
from guiapp.data.split import Split
from guiapp.figures.legend import Key
from guiapp.figures.lettering import elide, width_of
from guiapp.figures.pen import Pen
from guiapp.figures.theme import Stroke, blend
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree
from guiapp.traces.conditions import condition
from guiapp.words import percent

DIAGRAM_KEYS = [Key("yes goes left;"), Key("leaf: class, purity;"), Key("stack: a folded branch")]
_SLOT = 5.6  # the least width of a box, in font sizes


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


def draw_diagram(pen: Pen, tree: Tree, leaves: Ints, recoder: Recoder, split: Split) -> None:
    """The tree that ends at these `leaves`, in depth-first order."""
    box, theme = pen.box, pen.theme
    most_slots = box.width / (_SLOT * pen.small.size)
    most_levels = box.height / (2 * pen.small.line + 8 * pen.scale)
    nodes = _unfold(tree, leaves, max(2, int(most_slots)), max(2, int(most_levels)))
    slots, depth = (len(nodes) + 1) // 2, max(node.depth for node in nodes)
    if min(most_slots / slots, most_levels / (depth + 1)) > 1.8:
        pen = Pen(pen.renderer, replace(pen.look, scale=pen.scale * 4 / 3), pen.frame)
    font = pen.small
    tall = 2 * font.line + 2 * pen.scale
    slot = min(box.width / slots, 16 * font.size)
    drop = min((box.height - tall - 6 * pen.scale) / max(depth, 1), 3.6 * tall)
    left = box.left + (box.width - slot * slots) / 2
    top = box.bottom + (box.height + depth * drop) / 2 + 2 * pen.scale

    def centre(node: _Node) -> tuple[float, float]:
        return left + node.place * slot, top - node.depth * drop

    branches: list[tuple[float, float]] = []
    for node in nodes:
        x, y = centre(node)
        for child_x, child_y in map(centre, node.children):
            branches += (x, y), (child_x, y), (child_x, child_y), (np.nan, np.nan)
    if branches:
        across, up = np.transpose(branches)
        pen.line(across, up, Stroke(theme.muted, 1.2))

    for node in nodes:
        shares = tree.shares[node.index]
        code = int(shares.argmax())
        colour, label = theme.colour(code), split.dataset.classes[code]
        face, edge = blend(theme.paper, colour, 0.12 + 0.3 * shares[code] ** 2), Stroke(colour, 1.2)
        room = slot - 9 * pen.scale
        if node.children:
            lines = condition(tree, node.index, recoder, split)
            face, edge = theme.paper, Stroke(theme.muted, 1.2)
            others = [
                abs(n.place - node.place) for n in nodes if n.depth == node.depth and n is not node
            ]
            room += slot * (min(*others, 2 * node.place, 2 * (slots - node.place), 2) - 1)
        elif len(node.leaves) == 1:
            lines = label, percent(shares[code])
        else:
            lines = f"+{len(node.leaves):,}", "leaves"
            face = blend(theme.paper, colour, 0.08)
        texts = [elide(line, font, int(room)) for line in lines]
        half = max(*(width_of(text, font) for text in texts), 2.6 * font.size) / 2 + 2.5 * pen.scale
        x, y = centre(node)
        edges = np.array([x - half, x + half, y - tall / 2, y + tall / 2])
        if not node.children and len(node.leaves) > 1:
            pen.rectangle(
                tuple(edges + 3 * pen.scale * np.array([1, 1, -1, -1])), theme.paper, edge
            )
        pen.rectangle(tuple(edges), face, edge)
        for text, rise in zip(texts, (0.48, -0.48), strict=True):
            pen.text(x, y + rise * font.line, text, align=0.5)
