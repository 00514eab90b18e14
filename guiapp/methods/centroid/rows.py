"""The rows of the pruning map: kept, ringed as a pass finds them, and then grey."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from guiapp.data.dataset import Ints
from guiapp.data.split import SAMPLE_ROWS
from guiapp.figures.artists import Cells, Group, Points, packed
from guiapp.figures.cloud import Cloud
from guiapp.figures.dots import Dots, Raster
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.theme import Mark, blend, faded
from guiapp.methods.centroid.charts import FADE
from guiapp.methods.centroid.trace import PruneTrace

_KEPT = 0.7  # opacity


class PrunedRows:
    def __init__(self, trace: PruneTrace, cloud: Cloud) -> None:
        self._trace, self._cloud, self._theme = trace, cloud, cloud.theme
        self._removed = trace.removed
        self._cells = lru_cache(maxsize=1)(self._find_cells)

    def plot(self, panel: Map) -> None:
        self._panel = panel
        self._image, self._points = Cells(panel.ax, animated=True), Points(panel.ax, animated=True)
        self._image.set_zorder(Points.zorder)

    def update(self, moment: Moment) -> None:
        rows, raster = self._panel.few_rows, self._panel.raster
        if rows is None:
            self._image.set_data(*raster.edges, self._dots(raster, moment))
            so_far = int((self._trace.kept[0] - self._trace.kept[moment.step]).sum())
            rows = self._removed[: so_far if len(self._removed) <= SAMPLE_ROWS // 3 else 0]
        self._points.groups = self._markers(rows, moment)

    def _markers(self, rows: Ints, moment: Moment) -> list[Group]:
        cloud, theme, fade = self._cloud, self._theme, moment.phase(*FADE)
        passes = self._trace.removed_in[rows]
        gone = (passes > 0) & (passes <= moment.step)
        earlier, ringed = rows[gone & (passes < moment.step)], rows[gone & (passes == moment.step)]

        def removed(rows: Ints, greyness: float) -> list[Group]:
            def mark_of(code: int) -> Mark:
                face = blend(theme.colour(code), theme.grey, greyness)
                return Mark(theme.mark(code).shape, cloud.size + 1.5, face, theme.paper, 0.8)

            return cloud.by_kind(rows, cloud.split.y[rows], mark_of)

        # Whichever are fewer, the removed rows or the kept, lie on top.
        kept, grey = cloud.by_class(rows[~gone], _KEPT), removed(earlier, 1)
        groups = grey + kept if 2 * len(earlier) > len(rows) else kept + grey
        boldness = (2 - fade) * (1 if len(ringed) <= 15 else 0.7)
        ring = Mark("o", cloud.size + 6 * boldness, None, theme.ink, 1.15 * boldness)
        return groups + removed(ringed, fade) + cloud.alike(ringed, ring)

    @cached_property
    def _removed_dots(self) -> Dots:
        earliest_last = self._removed[::-1].copy()
        return Dots(self._cloud.plane.xy.take(earliest_last, axis=1), earliest_last)

    def _find_cells(self, raster: Raster) -> tuple[Ints, Ints, Ints]:
        """For each cell: its top row's class and pass, and the first pass of any of its rows."""
        top, removed = (
            each.binned(raster).owners for each in (self._cloud.dots, self._removed_dots)
        )
        codes = np.where(top >= 0, self._trace.split.y.take(top), self._trace.split.class_count)
        passes = self._trace.removed_in
        return codes, passes.take(top) * (top >= 0), passes.take(removed) * (removed >= 0)

    def _dots(self, raster: Raster, moment: Moment) -> NDArray[np.uint32]:
        """A cell with a removed row under kept ones is half grey, so neither kind is hidden."""
        theme, step = self._theme, moment.step
        codes, own_pass, first_pass = self._cells(raster)
        colours = [theme.colour(code) for code in range(self._trace.split.class_count)]
        mixed = packed([*(faded(blend(each, theme.grey, 0.4), 0.9) for each in colours), (0,) * 4])
        greys = np.zeros(self._trace.last_step + 1, np.uint32)
        greys[1 : step + 1] = packed(theme.grey)
        if step:
            # Dots are too small for rings, so this pass's stand out by being darker.
            greys[step] = packed(blend(theme.ink, theme.grey, 0.5 * moment.phase(*FADE)))
        cells = self._cloud.dot_colours(raster, _KEPT)
        cells = np.where(greys.take(first_pass), mixed.take(codes), cells)
        grey = greys.take(own_pass)
        return np.where(grey, grey, cells)
