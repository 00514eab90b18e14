"""A round's tree, coloured by its leaves' values, and the residuals that it was fitted to."""

from typing import cast

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats, Ints
from guiapp.data.projection import Limits
from guiapp.figures.artists import Group, packed
from guiapp.figures.cloud import Cloud
from guiapp.figures.diagram import LeafLook
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment
from guiapp.figures.regions import DEEPEST, FLAT, Grid, Regions
from guiapp.figures.theme import Colour, Mark, Stroke
from guiapp.methods.ensembles.maps import SMALLEST, MemberMap, in_half_points
from guiapp.methods.ensembles.members import Members
from guiapp.methods.gradient.trace import GradientTrace, worked_leaf
from guiapp.models.gradient import ResidualTree
from guiapp.models.tree import LEAF, Tree
from guiapp.words import class_name, number

# The value that gets the deepest shade: that of a pure leaf at even odds. Every round shares it.
DEEPEST_VALUE = 2
_SHADES = 16  # of each sign


class ResidualTrees(Members):
    """One class's tree in each round."""

    trace: GradientTrace

    def __init__(self, trace: GradientTrace, cloud: Cloud, tree_number: int) -> None:
        super().__init__(trace, cloud)
        self.number, self.code = tree_number, trace.tree(1, tree_number).code
        self.class_name = class_name(trace.split.dataset.classes[self.code])
        self.size_name = "weight" if trace.split.balance else "rows"
        theme = self.theme
        # With two classes, what one loses the other gains.
        self._against = theme.colour(0) if trace.split.class_count == 2 else theme.muted
        values = np.linspace(-DEEPEST_VALUE, DEEPEST_VALUE, 2 * _SHADES + 1).tolist()
        self._palette = packed([self._wash(value) for value in values])

    def _tint(self, value: float) -> tuple[Colour, float]:
        colour = self.theme.colour(self.code) if value > 0 else self._against
        return colour, DEEPEST * min(abs(value) / DEEPEST_VALUE, 1)

    def _wash(self, value: float) -> Colour:
        return self.theme.wash(*self._tint(value))

    def scale_keys(self) -> list[Key]:
        return [
            Key(f"leaf ≤ −{DEEPEST_VALUE}", self._wash(-DEEPEST_VALUE)),
            Key(f"≥ {DEEPEST_VALUE}", self._wash(DEEPEST_VALUE)),
        ]

    def tree(self, step: int) -> ResidualTree:
        return self.trace.tree(step, self.number)

    def name(self, step: int) -> str:
        return f"Round {step}, {self.class_name}"

    def remark(self, step: int) -> str:
        return ""

    def thumbnail_keys(self) -> list[Key]:
        if self.cloud.plane.is_exact:
            return [*self.scale_keys(), Key(f"the leaves' values for {self.class_name}")]
        return [Key(f"the first split of each tree for {self.class_name}")]

    def diagram_keys(self) -> list[Key]:
        remarks = "yes goes left", f"{self.size_name} above each box"
        return [*self.scale_keys(), *map(Key, remarks)]

    def leaf_look(self, tree: Tree, node: int) -> LeafLook:
        # A folded branch has no value, so it takes the sign of its mean residual.
        is_leaf = tree.left[node] == LEAF
        value = cast("ResidualTree", tree).values[node] if is_leaf else tree.means[node, 0]
        return LeafLook((f"{'+' if value > 0 else ''}{number(value)}",), *self._tint(value))

    def size(self, tree: Tree, node: int) -> str:
        return number(tree.weight[node]) if self.split.balance else super().size(tree, node)

    def class_mix(self, tree: Tree, node: int) -> None:
        """Its nodes hold residuals, and no classes."""

    def shade(
        self, regions: Regions, step: int, grid: Grid, leaves: Ints, strength: float = FLAT
    ) -> None:
        tree = self.tree(step)
        depths = np.clip(tree.values[tree.left == LEAF] / DEEPEST_VALUE, -1, 1)
        shades = np.rint((depths + 1) * _SHADES).astype(np.intp)
        regions.show_leaves(grid, leaves, self._palette.take(shades))


class ResidualMap(MemberMap):
    """A marker's area is its row's residual: filled if that is positive, and hollow if not."""

    members: ResidualTrees
    trace: GradientTrace

    def title(self, step: int) -> str:
        return self.members.name(step) if step else f"Residuals, {self.members.class_name}"

    def keys(self, step: int) -> list[Key]:
        keys = []
        if self.plane.is_exact or (self.plane.features and self.trace.model.max_depth == 1):
            keys += self.members.scale_keys()
        if self.trace.model.subsample < 1:
            keys.append(Key("not drawn", self._undrawn))
        return [*keys, Key("area = residual")]

    def marker_keys(self) -> list[Key]:
        hollow = Key("negative residual", Mark("o", 8, None, self.theme.muted))
        return [hollow, *super().marker_keys()]

    @property
    def largest_marker(self) -> float:
        return 1.6 * self.cloud.size

    @property
    def _undrawn(self) -> Mark:
        return Mark("o", 2.5, self.theme.grey)

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self._worked = self.moving_line(Stroke(self.theme.accent, 2.5), zorder=3)

    def update(self, moment: Moment) -> None:
        """It also outlines the leaf that the caption works through."""
        super().update(moment)
        self._worked.set_data([], [])
        if moment.step and (bounds := self.members.leaf_bounds(moment.step)) is not None:
            tree, view = self.members.tree(moment.step), self.view
            across, up = bounds[np.count_nonzero(tree.left[: worked_leaf(tree)] == LEAF)]
            across, up = across.clip(view.left, view.right), up.clip(view.bottom, view.top)
            if np.ptp(across) and np.ptp(up):
                self._worked.set_data(*Limits(*across, *up).outline)

    def rows(self, moment: Moment) -> list[Group]:
        cloud, theme, classes = self.cloud, self.theme, self.trace.split.class_count
        sizes = self._diameters(moment.step)
        if moment.progress < 1:
            sizes += (self._diameters(moment.step - 1) - sizes) * (1 - moment.phase(0, 1))
        kinds = in_half_points(sizes) * classes + self.trace.split.y[cloud.train]
        drawn = self.trace.rounds[moment.step - 1].weights > 0
        if not moment.step:
            drawn[:] = True

        def mark_of(kind: int) -> Mark:
            half, code = divmod(kind, classes)
            mark = theme.mark(code, half / 2, 0.85)
            # y - p is positive in the tree's own class, and negative in every other.
            if code == self.members.code:
                return mark
            return Mark(mark.shape, mark.size, None, theme.colour(code), min(1.1, half / 5))

        undrawn = cloud.alike(cloud.train[~drawn], self._undrawn)
        return undrawn + cloud.by_kind(cloud.train[drawn], kinds[drawn], mark_of)

    def _diameters(self, step: int) -> Floats:
        residuals = self.trace.descents[max(step, 1) - 1].residuals[self.members.number]
        sizes: Floats = self.largest_marker * np.sqrt(np.abs(residuals), dtype=np.float64)
        return np.maximum(sizes, SMALLEST)
