"""The tree's diagram, as it is pruned and as it grows."""

from guiapp.figures.diagram import Diagram, Nodes, outline_key
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment
from guiapp.figures.theme import Theme
from guiapp.methods.tree.growth import GrowthTrace
from guiapp.methods.tree.subtrees import Subtrees
from guiapp.methods.tree.trace import TreeTrace
from guiapp.models.tree import Tree
from guiapp.words import leaves, number


class _CountedNodes(Nodes):
    def size(self, tree: Tree, node: int) -> str:
        """Rows, even where the classes are weighted."""
        return f"{tree.native.n_node_samples[node]:,}"


class _SubtreeDiagram(Diagram):
    def __init__(self, trace: Subtrees, theme: Theme, branch: str | None) -> None:
        super().__init__(_CountedNodes(trace.split, trace.path.recoder, theme), branch)
        self.trace = trace

    def outlined(self, step: int) -> list[int]:
        raise NotImplementedError

    def update(self, moment: Moment) -> None:
        path, step = self.trace.path, moment.step
        self.show(path.tree, path.leaves(self.trace.alpha(step)), moment, self.outlined(step))


class PrunedDiagram(_SubtreeDiagram):
    trace: TreeTrace

    def title(self, step: int) -> str:
        size = leaves(int(self.trace.curves["leaves"][step]))
        return f"Alpha {number(self.trace.alpha(step))}: {size}" if step else f"Full tree: {size}"

    def outlined(self, step: int) -> list[int]:
        return [] if self.hides_next else self.trace.pruned_next(step).tolist()

    def keys(self, step: int) -> list[Key]:
        keys, count = super().keys(step), len(self.outlined(step))
        note = f" ({count:,} tie)" if count > 1 else ""
        return [outline_key("pruned next" + note, self.theme), *keys] if count else keys


class GrowingDiagram(_SubtreeDiagram):
    trace: GrowthTrace

    def title(self, step: int) -> str:
        total = "" if self.hides_next else f" of {self.trace.last_step:,}"
        return f"Split {step:,}{total}: {leaves(step + 1)}" if step else "The root alone"

    def outlined(self, step: int) -> list[int]:
        return [self.trace.choice(step).node] if step else []

    def keys(self, step: int) -> list[Key]:
        return [outline_key("new", self.theme), *super().keys(step)]
