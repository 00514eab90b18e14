"""Which nodes of a tree a diagram has room for, and their places."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from guiapp.data.dataset import Ints
from guiapp.models.tree import Tree

_SPARE_SLOTS = 3  # kept for what lies under the branch in focus


class Room(NamedTuple):
    slots: int
    levels: int


@dataclass
class Node:
    index: int
    depth: int  # in the diagram
    leaves: range  # which of the tree's leaves lie below it
    skipped: list[int]  # the splits between it and the node that it hangs from
    children: list["Node"] = field(default_factory=list)
    place: float = 0  # in slots from the left

    @property
    def is_folded(self) -> bool:
        return not self.children and len(self.leaves) > 1


def unfold(
    tree: Tree, leaves: Ints, room: Room, wanted: Sequence[int], focus: int | None
) -> list[Node]:
    """The nodes to show, the root first, of the tree that ends at these `leaves`.

    The `wanted` splits are open, the first ones if not all fit. The rest of the room goes to the
    branch in `focus`, and then to the nodes that most rows reach.
    """
    opened, skipped = _routes(tree, room, wanted, has_focus=focus is not None)
    nodes = [Node(0, 0, range(len(leaves)), [])]
    waiting = [(False, False, 0.0, 0)]
    while waiting and (len(nodes) + 1) // 2 < room.slots:
        _, is_outside, _, number = heapq.heappop(waiting)
        node = nodes[number]
        if len(node.leaves) == 1 or node.depth + 1 >= room.levels:
            continue
        is_outside = (is_outside or not number) and node.index != focus
        for side in tree.left, tree.right:
            child, passed = int(side[node.index]), []
            while child in skipped:
                passed.append(child)
                child = skipped[child]
            below = _leaves_below(tree, leaves, child)
            node.children.append(Node(child, node.depth + 1, below, passed))
            turn = child not in opened, is_outside, -tree.weight[child], len(nodes)
            heapq.heappush(waiting, turn)
            nodes.append(node.children[-1])

    ends = sorted((node for node in nodes if not node.children), key=lambda node: node.index)
    for place, node in enumerate(ends):
        node.place = place + 0.5
    for node in reversed(nodes):
        if node.children:
            node.place = (node.children[0].place + node.children[1].place) / 2
    return nodes


def _leaves_below(tree: Tree, leaves: Ints, node: int) -> range:
    branch = tree.branch(node)
    return range(*np.searchsorted(leaves, [branch.start, branch.stop]).tolist())


def _routes(
    tree: Tree, room: Room, wanted: Sequence[int], has_focus: bool
) -> tuple[set[int], dict[int, int]]:
    """The splits that are open on the way to those wanted, and where each skipped one leads."""
    routes: list[list[int]] = []
    for node in wanted[: room.slots]:
        more = [*routes, tree.path_to(node).tolist()]
        if _fits(_landmarks(more), more, room):
            routes = more
    kept, opened = _landmarks(routes), {node for route in routes for node in route}
    if has_focus:
        room = room._replace(slots=room.slots - _SPARE_SLOTS)
    skipped = {}
    while not _fits(opened, routes, room) and opened - kept:
        # The longest route loses the split that is furthest from its end.
        route = max(
            (route for route in routes if (opened - kept).intersection(route)),
            key=lambda route: len(opened.intersection(route)),
        )
        place = next(place for place, node in enumerate(route) if node in opened - kept)
        opened.remove(route[place])
        skipped[route[place]] = route[place + 1]
    return opened, skipped


def _landmarks(routes: list[list[int]]) -> set[int]:
    """The splits that cannot be skipped: the root, the routes' ends, and where two part."""
    forks = {max(set(one) & set(other)) for one in routes for other in routes}
    return forks | {0}


def _fits(opened: set[int], routes: list[list[int]], room: Room) -> bool:
    depth = max((len(opened.intersection(route)) for route in routes), default=0)
    return len(opened) < room.slots and depth < room.levels
