"""How the maps, the thumbnails and the diagram show an ensemble's members."""

from guiapp.data.dataset import Floats, Ints
from guiapp.figures.cloud import Cloud
from guiapp.figures.diagram import Nodes
from guiapp.figures.legend import Key
from guiapp.figures.regions import FLAT, Grid, Regions, on_axes
from guiapp.models.patches import node_bounds, stump_bounds
from guiapp.models.tree import LEAF, Tree
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import capital


class Members(Nodes):
    """Each is one tree, whose leaves vote for a class. Other kinds of member subclass it."""

    size_name = "draws"

    def __init__(self, trace: EnsembleTrace, cloud: Cloud) -> None:
        super().__init__(trace.split, trace.model.recoder_, cloud.theme)
        self.trace, self.cloud = trace, cloud

    def tree(self, step: int) -> Tree:
        return self.trace.tree(step)

    def name(self, step: int) -> str:
        return f"{capital(self.trace.step_name)} {step}"

    def remark(self, step: int) -> str:
        """What follows its number under a thumbnail."""
        tree = self.tree(step)
        return ": one class" if len(set(tree.predictions[tree.left == LEAF].tolist())) == 1 else ""

    def thumbnail_keys(self) -> list[Key]:
        is_exact = self.cloud.plane.is_exact
        return [Key("the regions of each" if is_exact else "the first split of each")]

    def leaf_bounds(self, step: int) -> Floats | None:
        """(leaves, x and y, low and high), unless a leaf depends on a feature that is not shown."""
        tree, recoder, plane = self.tree(step), self.trace.model.recoder_, self.cloud.plane
        if tree.leaf_count == 2 and tree.feature[0] in plane.features:
            return stump_bounds(tree, recoder, plane.features.index(tree.feature[0]))
        if plane.is_exact:
            return on_axes(node_bounds(tree, recoder)[tree.left == LEAF], plane.features)
        return None

    def shade(
        self, regions: Regions, step: int, grid: Grid, leaves: Ints, strength: float = FLAT
    ) -> None:
        """`leaves` holds each cell's place among the `leaf_bounds`."""
        tree = self.tree(step)
        regions.show_classes(grid, tree.predictions[tree.left == LEAF].take(leaves), strength)
