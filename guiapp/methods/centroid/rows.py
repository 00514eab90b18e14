"""The rows of the pruning map: kept, ringed as a pass finds them, and then grey."""

from functools import cached_property, lru_cache

import numpy as np

from guiapp.data.dataset import Ints
from guiapp.data.split import SAMPLE_ROWS
from guiapp.figures.dots import Dots
from guiapp.figures.frame import Frame
from guiapp.figures.maps import Cloud
from guiapp.figures.panel import Moment
from guiapp.figures.pen import Pen, packed
from guiapp.figures.theme import Mark, blend, faded
from guiapp.methods.centroid.charts import FADE
from guiapp.methods.centroid.trace import PruneTrace

_KEPT = 0.7  # opacity


class PrunedRows:
    def __init__(self, trace: PruneTrace, cloud: Cloud) -> None:
        self._trace, self._cloud, self._theme = trace, cloud, cloud.theme
        self._removed = trace.removed  # in the order of their passes
        self._cells = lru_cache(maxsize=1)(self._find_cells)

    def draw(self, pen: Pen, moment: Moment) -> None:
        cloud = self._cloud
        rows = cloud.binned(pen).few if cloud.is_large else cloud.train
        if rows is None:
            self._draw_dots(pen, moment)
            rows = self._removed[: self._removed_by(moment.step)]
            rows = rows if len(self._removed) <= SAMPLE_ROWS // 3 else rows[:0]
        self._draw_markers(pen, rows, moment)

    def _removed_by(self, step: int) -> int:
        return int((self._trace.kept[0] - self._trace.kept[step]).sum())

    def _draw_markers(self, pen: Pen, rows: Ints, moment: Moment) -> None:
        cloud, theme, fade = self._cloud, self._theme, moment.phase(*FADE)
        passes = self._trace.removed_in[rows]
        gone = (passes > 0) & (passes <= moment.step)
        earlier, ringed = rows[gone & (passes < moment.step)], rows[gone & (passes == moment.step)]

        def draw_removed(rows: Ints, greyness: float) -> None:
            def mark_of(code: int) -> Mark:
                face = blend(theme.colour(code), theme.grey, greyness)
                return Mark(theme.mark(code).shape, cloud.size + 1.5, face, theme.paper, 0.8)

            cloud.draw(pen, rows, cloud.split.y[rows], mark_of)

        # Whichever are fewer, the removed rows or the kept, lie on top.
        mostly_gone = 2 * len(earlier) > len(rows)
        draw_removed(earlier[: len(earlier) * mostly_gone], 1)
        cloud.draw_classes(pen, rows[~gone], _KEPT)
        draw_removed(earlier[len(earlier) * mostly_gone :], 1)
        draw_removed(ringed, fade)
        boldness = (2 - fade) * (1 if len(ringed) <= 15 else 0.7)
        ring = Mark("o", cloud.size + 6 * boldness, None, theme.ink, 1.15 * boldness)
        cloud.draw_alike(pen, ringed, ring)

    @cached_property
    def _removed_dots(self) -> Dots:
        earliest_last = self._removed[::-1].copy()
        return Dots(self._cloud.plane.xy.take(earliest_last, axis=1), earliest_last)

    def _find_cells(self, frame: Frame, scale: float) -> tuple[Ints, Ints, Ints]:
        """For each cell: its top row's class and pass, and the first pass of any of its rows."""
        top, removed = (
            each.binned(frame, scale).owners for each in (self._cloud.dots, self._removed_dots)
        )
        codes = np.where(top >= 0, self._trace.split.y.take(top), self._trace.split.class_count)
        passes = self._trace.removed_in
        return codes, passes.take(top) * (top >= 0), passes.take(removed) * (removed >= 0)

    def _draw_dots(self, pen: Pen, moment: Moment) -> None:
        """A cell with a removed row under kept ones is half grey, so neither kind is hidden."""
        theme, step = self._theme, moment.step
        codes, own_pass, first_pass = self._cells(pen.frame, pen.scale)
        colours = [theme.colour(code) for code in range(self._trace.split.class_count)]
        mixed = packed([*(faded(blend(each, theme.grey, 0.4), 0.9) for each in colours), (0,) * 4])
        greys = np.zeros(self._trace.last_step + 1, np.uint32)
        greys[1 : step + 1] = packed(theme.grey)
        if step:
            # Dots are too small for rings, so this pass's stand out by being darker.
            greys[step] = packed(blend(theme.ink, theme.grey, 0.5 * moment.phase(*FADE)))
        cells = self._cloud.dot_colours(pen.frame, pen.scale, _KEPT)
        cells = np.where(greys.take(first_pass), mixed.take(codes), cells)
        grey = greys.take(own_pass)
        pen.cells(np.where(grey, grey, cells), self._cloud.binned(pen).size)
