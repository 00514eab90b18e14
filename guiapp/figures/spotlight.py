"""Lighting one node of a tree on a map: its region, and the rows that reach it."""

from typing import NamedTuple

from matplotlib.collections import PolyCollection

from guiapp.data.projection import Limits
from guiapp.figures.artists import Points
from guiapp.figures.cloud import Cloud
from guiapp.figures.panel import Branch, Panel, band_outline
from guiapp.figures.theme import Stroke, faded

_VEIL, _ZORDER = 0.78, 4.5


class _Range(NamedTuple):
    low: float
    high: float


class Spotlight:
    """All else is veiled. With more than two features a node has no region, but has its rows."""

    def __init__(self, panel: Panel, cloud: Cloud) -> None:
        self._cloud, theme = cloud, panel.theme
        veil = PolyCollection([], facecolor=faded(theme.paper, _VEIL), linewidth=0, zorder=_ZORDER)
        veil.set(antialiased=False, animated=True)
        self._veil = panel.add(veil)
        self.outline = panel.moving_line(Stroke(theme.accent, 2.5), zorder=_ZORDER)
        self.rows = Points(panel.ax, animated=True, zorder=_ZORDER)

    def show(self, branch: Branch | None, view: Limits) -> None:
        self._veil.set_verts([])
        self.outline.set_data([], [])
        self.rows.groups = []
        if not branch:
            return
        cloud, (left, right, bottom, top) = self._cloud, view
        if not cloud.plane.is_exact:
            self._veil.set_verts([band_outline([left, right], bottom, top)])
            leaves = branch.tree.leaves_of(branch.recoder.transform(cloud.split.X[cloud.train]))
            reached = cloud.train[branch.tree.passes(branch.node, leaves)]
            self.rows.groups = cloud.by_class(reached, 1)
            return
        across = _range_of(branch, cloud.plane.features[0], left, right)
        up = _Range(bottom, top)
        if not cloud.plane.is_strip:
            up = _range_of(branch, cloud.plane.features[1], bottom, top)
        self._veil.set_verts(
            [
                band_outline([left, across.low], bottom, top),
                band_outline([across.high, right], bottom, top),
                band_outline(across, bottom, up.low),
                band_outline(across, up.high, top),
            ]
        )
        if across.low < across.high and up.low < up.high:
            self.outline.set_data(*Limits(*across, *up).outline)


def _range_of(branch: Branch, feature: int, low: float, high: float) -> _Range:
    """What the splits above the node leave of this range of a feature."""
    tree, route = branch.tree, branch.tree.path_to(branch.node)
    above = route[:-1]
    cuts = branch.recoder.in_user_units(tree.feature[above], tree.threshold[above]).clip(low, high)
    is_own, goes_left = tree.feature[above] == feature, tree.left[above] == route[1:]
    return _Range(
        cuts[is_own & ~goes_left].max(initial=low), cuts[is_own & goes_left].min(initial=high)
    )
