"""The confusion matrix of a step, with each class's recall."""

import numpy as np
from matplotlib.axes import Axes

from guiapp.figures.artists import Cells, packed
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale
from guiapp.figures.theme import SMALL, Theme, faded
from guiapp.traces.scores import Hits
from guiapp.traces.trace import Trace
from guiapp.words import percent

_DEEPEST = 0.5


class Confusion(Panel):
    name = "confusion"
    gridded = False
    right_margin = 3 * SMALL

    def __init__(self, trace: Trace, theme: Theme, first_step: int = 0) -> None:
        super().__init__(theme)
        self._trace, self._first, self._names = trace, first_step, trace.split.dataset.classes

    def title(self, step: int) -> str:
        return f"Confusion matrix, {self._trace.split.scored_name} rows"

    def keys(self, step: int) -> list[Key]:
        right, wrong = (faded(each, _DEEPEST) for each in (self.theme.muted, self.theme.accent))
        return [Key("right", right), Key("wrong", wrong), Key("at the side: recall")]

    def scales(self) -> tuple[Scale, Scale]:
        end = len(self._names) - 0.5
        across = Scale(-0.5, end, "predicted", names=self._names)
        return across, Scale(end, -0.5, "true", names=self._names)

    def plot(self, ax: Axes) -> None:
        self._cells = Cells(ax, animated=True)
        self._counts = self.labels(ha="center")
        self._recalls = self.labels(color=self.theme.muted)

    def update(self, moment: Moment) -> None:
        size, theme, face = len(self._names), self.theme, self.face
        counts = np.zeros((size, size), int)
        if moment.step >= self._first:
            counts = self._trace.confusion(moment.step)
        colours = np.full((size, size, 4), theme.accent)
        colours[np.diag_indices(size)] = theme.muted
        totals = counts.sum(axis=1)
        colours[..., 3] = _DEEPEST * np.sqrt(counts / np.maximum(totals, 1)[:, None])
        edges = np.arange(size + 1) - 0.5
        self._cells.set_data(edges, edges, packed(colours))

        wide, tall = (each / size for each in self.size)
        if tall < 0.8 * face.size or not counts.any():
            self._counts.show([])
            self._recalls.show([])
            return
        written = (counts > 0) | (size <= 4)
        if face.width(str(counts.max())) > wide:
            written[:] = False
        self._counts.show((x, y, str(counts[y, x])) for y, x in np.argwhere(written))
        side, shares = size - 0.5 + 4 / wide, Hits.of(counts).recalls
        self._recalls.show((side, y, percent(shares[y])) for y in np.flatnonzero(totals).tolist())
