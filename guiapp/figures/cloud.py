"""A plane's rows, as all the maps of a scene draw them."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from guiapp.data.dataset import Bools, Ints
from guiapp.data.projection import Plane
from guiapp.figures.artists import Group, grouped, packed
from guiapp.figures.dots import Dots, Raster, training_dots
from guiapp.figures.legend import Key
from guiapp.figures.theme import Mark, Theme, faded
from guiapp.words import class_names_apart, without_shared_start


def boldness(wrong: Bools, few: int) -> float:
    """Mistakes are marked more finely where they are many, so that the classes show through."""
    return round(min(max(math.pow(few / max(int(wrong.sum()), 1), 0.35), 0.5), 1), 1)


class Cloud:
    def __init__(self, plane: Plane, theme: Theme, show_test: bool, labels: str = "none") -> None:
        """`labels` says what is written beside the rows: "none", "rows" or "weights"."""
        self.labels = labels
        self.plane, self.theme, self.split = plane, theme, plane.split
        self.train, test = self.split.sample
        self.test = test if show_test else test[:0]
        self.shown = np.append(self.train, self.test)  # the rows that get a marker
        self.flipped = self.split.sample_flipped[: len(self.train)]  # of `train`
        self.is_large = len(self.train) < self.split.train_count
        self.size = float(np.clip(34 * max(len(self.train), 1) ** -0.28, 3.5, 12))
        # What the maps show until they are zoomed.
        self.home = plane.extent if show_test else plane.train_extent
        self.dot_colours = lru_cache(maxsize=2)(self._dot_colours)

    @property
    def dots(self) -> Dots:
        return training_dots(self.plane)

    def _dot_colours(self, raster: Raster, alpha: float) -> NDArray[np.uint32]:
        owners = self.dots.binned(raster).owners
        colours = [faded(self.theme.colour(k), alpha) for k in range(self.split.class_count)]
        return packed(colours).take(self.split.y.take(owners)) * (owners >= 0)

    def by_kind(self, rows: Ints, kinds: Ints, mark_of: Callable[[int], Mark]) -> list[Group]:
        """The rows of rare classes lie on top, where the common ones cannot bury them."""
        points = self.plane.xy.take(rows, axis=1).T
        if not self.split.rare_classes.any():
            return grouped(points, kinds, mark_of)
        is_rare = self.split.rare_classes[self.split.y[rows]]
        common = grouped(points[~is_rare], kinds[~is_rare], mark_of)
        return common + grouped(points[is_rare], kinds[is_rare], mark_of)

    def alike(self, rows: Ints, mark: Mark) -> list[Group]:
        return [(self.plane.xy[:, rows].T, mark)] if len(rows) else []

    def by_class(self, rows: Ints, alpha: float = 0.85) -> list[Group]:
        # In turns, so that of like classes none lies wholly on top of another.
        classes = self.split.class_count
        kinds = rows % max(1, 4 // classes) * classes + self.split.y[rows]
        return self.by_kind(rows, kinds, lambda k: self.theme.mark(k % classes, self.size, alpha))

    def test_rows(self) -> list[Group]:
        def mark_of(code: int) -> Mark:
            shape = self.theme.mark(code).shape
            return Mark(shape, self.size + 0.5, self.theme.paper, self.theme.colour(code), 1.3)

        outlines = self.by_kind(self.test, self.split.y[self.test], mark_of)
        return outlines + self.alike(self.test, Mark("o", 1.8, self.theme.ink))

    def mistakes(self, predictions: Ints) -> list[Group]:
        """Crosses on the rows that the model gets wrong. `predictions` are for the whole sample."""
        wrong = predictions[: len(self.shown)] != self.split.y[self.shown]
        bold = boldness(wrong, few=30)
        size, width = self.cross.size * (0.6 + 0.4 * bold), self.cross.width * bold
        return self.alike(self.shown[wrong], self.cross._replace(size=size, width=width))

    def flipped_rows(self) -> list[Group]:
        """A frame around each row whose label the generator flipped."""
        flipped = self.split.sample_flipped[: len(self.shown)]
        bold = boldness(flipped, few=40)
        return self.alike(self.shown[flipped], self.frame._replace(width=bold * self.frame.width))

    @property
    def frame(self) -> Mark:
        return Mark("D", self.size + 5, None, self.theme.accent, 0.9)

    @property
    def cross(self) -> Mark:
        return Mark("x", self.size - 0.5, None, self.theme.ink, 1.1)

    def keys(self, note: Callable[[int], str] = lambda _: "") -> list[Key]:
        """The classes, each with any note, and the test rows."""
        labels = self.split.dataset.classes
        names = class_names_apart(labels) if len(labels) <= 6 else without_shared_start(labels)
        keys = [Key(name, self.theme.mark(k, 9, 1), note(k)) for k, name in enumerate(names)]
        if len(self.test):
            label = "test rows"
            if len(self.test) < self.split.test_count:
                label += f" ({len(self.test):,} of them)"
            keys.append(Key(label, Mark("o", 8, None, self.theme.muted, 1.3)))
        return keys

    def notes(self, marks: str = "markers") -> list[Key]:
        """What the picture leaves out."""
        notes = []
        if self.is_large and marks:
            notes.append(f"{marks} on {len(self.train):,} of {self.split.train_count:,} rows")
        if not self.plane.is_exact:
            notes.append(f"2-D view; the model uses all {self.split.X.shape[1]} features")
        if self.plane.is_jittered:
            notes.append("tied rows are spread out")
        elif self.plane.is_stacked:
            notes.append("most rows lie under equal ones")
        return [Key(note) for note in notes]
