"""How surely the ensemble classifies its training rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from guiapp.data.dataset import Floats
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel, band_outline
from guiapp.figures.theme import Colour, faded
from guiapp.traces.rounds import EnsembleTrace

_BINS = 40


class RowHistogram(Panel):
    """Of one value for each sampled training row. The bins at the ends hold the rows beyond."""

    reach: float  # of the values, on either side of 0
    height: float  # of the tallest bin

    def __init__(self, trace: EnsembleTrace, cloud: Cloud) -> None:
        super().__init__(cloud.theme)
        self.trace, self.cloud = trace, cloud
        self._face = faded(self.theme.muted, 0.3)

    def values(self, step: int) -> Floats:
        raise NotImplementedError

    def keys(self, step: int) -> list[Key]:
        return [Key("where the rows lie", self._face)]

    def plot(self, ax: Axes) -> None:
        self._all = self._bars(self._face)

    def _bars(self, face: Colour) -> Polygon:
        bars = self.band([0], 0, 0, face)
        bars.set_animated(True)
        return bars

    def update(self, moment: Moment) -> None:
        edges = np.linspace(-self.reach, self.reach, _BINS + 1)
        bins = np.searchsorted(edges[1:-1], self.values(moment.step))
        counts = np.bincount(bins, minlength=_BINS)
        heights = counts * self.height / max(counts.max(), 1)
        self._all.set_xy(band_outline(edges.repeat(2)[1:-1], 0, heights.repeat(2)))
