"""Maps: the panels that show rows in the plane. They zoom and pan together."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from guiapp.data.dataset import Bools, Ints
from guiapp.data.projection import Limits, Plane
from guiapp.figures.dots import Binned, Dots, training_dots
from guiapp.figures.frame import Axis, Box, Frame
from guiapp.figures.legend import Key
from guiapp.figures.panel import Plot
from guiapp.figures.pen import Pen, packed
from guiapp.figures.theme import Look, Mark, Theme, faded
from guiapp.words import class_name, without_shared_start

PALE = 0.22  # of dots that lie under markers


def boldness(wrong: Bools, few: int) -> float:
    """Mistakes are marked more finely where they are many, so that the classes show through."""
    return round(min(max(math.pow(few / max(int(wrong.sum()), 1), 0.35), 0.5), 1), 1)


class Cloud:
    """A plane's rows, as all the maps of a scene draw them."""

    def __init__(self, plane: Plane, theme: Theme, show_test: bool) -> None:
        self.plane, self.theme, self.split = plane, theme, plane.split
        self.train, test = self.split.sample
        self.test = test if show_test else test[:0]
        self.marked = np.append(self.train, self.test)
        self.is_large = len(self.train) < self.split.train_count
        self.size = float(np.clip(34 * max(len(self.train), 1) ** -0.28, 3.5, 9))
        self.home = plane.extent  # what the maps show until they are zoomed
        self.dot_colours = lru_cache(maxsize=2)(self._dot_colours)

    @property
    def dots(self) -> Dots:
        return training_dots(self.plane)

    def _dot_colours(self, frame: Frame, scale: float, alpha: float) -> np.ndarray:
        owners = self.dots.binned(frame, scale).owners
        colours = [faded(self.theme.colour(k), alpha) for k in range(self.split.class_count)]
        return packed(colours).take(self.split.y.take(owners)) * (owners >= 0)

    def binned(self, pen: Pen) -> Binned:
        return self.dots.binned(pen.frame, pen.scale)

    def draw(self, pen: Pen, rows: Ints, kinds: Ints, mark_of: Callable[[int], Mark]) -> None:
        """Draws each row with the marker of its kind, the higher kinds on top."""
        if not len(rows):
            return
        order = np.argsort(kinds, kind="stable")
        kinds = kinds[order]
        x, y = self.plane.xy[:, rows[order]]
        pixels = pen.pixels(x, y)
        starts = [0, *(np.flatnonzero(kinds[1:] != kinds[:-1]) + 1).tolist(), len(rows)]
        for start, end in pairwise(starts):
            pen.stamp(pixels[start:end], mark_of(int(kinds[start])))

    def draw_alike(self, pen: Pen, rows: Ints, mark: Mark) -> None:
        if len(rows):
            x, y = self.plane.xy[:, rows]
            pen.marks(x, y, mark)

    def draw_classes(self, pen: Pen, rows: Ints, alpha: float = 0.85) -> None:
        # In turns, so that no class lies wholly on top of another.
        classes = self.split.class_count
        kinds = rows % max(1, 4 // classes) * classes + self.split.y[rows]
        self.draw(pen, rows, kinds, lambda kind: self.theme.mark(kind % classes, self.size, alpha))

    def draw_all(self, pen: Pen, alpha: float = 0.85) -> None:
        """Every training row: as markers if few are in view, else as dots."""
        rows = self.binned(pen).few if self.is_large else self.train
        if rows is None:
            pen.cells(self.dot_colours(pen.frame, pen.scale, alpha), self.binned(pen).size)
        else:
            self.draw_classes(pen, rows, alpha)

    def draw_unmarked(self, pen: Pen) -> None:
        """Large data lies pale under the sample that gets markers."""
        if self.is_large:
            self.draw_all(pen, PALE)

    def draw_test(self, pen: Pen) -> None:
        self.draw(pen, self.test, self.split.y[self.test], self._test_mark)
        self.draw_alike(pen, self.test, Mark("o", 1.8, self.theme.ink))

    def _test_mark(self, code: int) -> Mark:
        shape = self.theme.mark(code).shape
        return Mark(shape, self.size + 0.5, self.theme.paper, self.theme.colour(code), 1.3)

    def draw_predictions(self, pen: Pen, predictions: Ints) -> None:
        """Crosses the marked rows that the model gets wrong. `predictions` cover test rows too."""
        wrong = predictions[: len(self.marked)] != self.split.y[self.marked]
        bold = boldness(wrong, few=30)
        size, width = self.cross.size * (0.6 + 0.4 * bold), self.cross.width * bold
        self.draw_alike(pen, self.marked[wrong], self.cross._replace(size=size, width=width))

    @property
    def cross(self) -> Mark:
        return Mark("x", self.size - 0.5, None, self.theme.ink, 1.1)

    def keys(self, note: Callable[[int], str] = lambda _: "") -> list[Key]:
        """The classes, each with any note, and the test rows."""
        labels = self.split.dataset.classes
        names = map(class_name, labels) if len(labels) <= 6 else without_shared_start(labels)
        keys = [Key(name, self.theme.mark(k, 9, 1), note(k)) for k, name in enumerate(names)]
        if len(self.test):
            sample = f" ({len(self.test):,} of them)" * (len(self.test) < self.split.test_count)
            keys.append(Key(f"test rows{sample}", Mark("o", 8, None, self.theme.muted, 1.3)))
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

    def pick(self, frame: Frame, x: float, y: float, scale: float) -> int | None:
        """The position of the drawn row nearest to a pixel, if any is near."""
        reach, rows = 9 * scale, self.marked
        if self.is_large:
            size, owners, _ = self.dots.binned(frame, scale)
            across, up = int(x - frame.box.left) // size, int(y - frame.box.bottom) // size
            cells = int(reach) // size
            near = owners[
                max(up - cells, 0) : up + cells + 1, max(across - cells, 0) : across + cells + 1
            ]
            rows = np.append(rows, near[near >= 0])
        gaps = np.hypot(*(frame.pixels(*self.plane.xy[:, rows]) - (x, y)).T)
        # A marker wins over the dots around it.
        gaps[len(self.marked) :] += 2 * scale
        return int(rows[gaps.argmin()]) if gaps.min(initial=np.inf) <= reach else None


class Map(Plot):
    gridded = False

    def __init__(self, cloud: Cloud) -> None:
        super().__init__(cloud.theme)
        self.cloud, self.plane = cloud, cloud.plane

    def axes(self, zoom: Limits | None) -> tuple[Axis, Axis]:
        limits, (x_name, y_name) = zoom or self.cloud.home, self.plane.names
        names = self.plane.split.dataset.classes if self.plane.is_strip else ()
        return Axis(*limits[:2], x_name), Axis(*limits[2:], y_name, names=names)

    def frame(self, box: Box, look: Look, zoom: Limits | None) -> Frame:
        frame = super().frame(box, look, zoom)
        return _keep_aspect(frame, self.plane.aspect) if self.plane.aspect else frame

    def can_show(self, limits: Limits) -> bool:
        """Zooming ends where floats run out of digits, and where the data is a speck."""
        finest = 1e-11 * np.abs(limits).reshape(2, 2).max(axis=1)
        lengths, extent = np.array([limits.width, limits.height]), self.plane.extent
        shares = lengths / (extent.width, extent.height)
        return bool((lengths > finest).all() and 1e-14 < shares.min() < 50)

    def draw_selection(self, pen: Pen, position: int) -> None:
        x, y = self.plane.xy[:, position]
        # It may be a row that has no marker of its own here.
        if position not in self.cloud.marked:
            pen.mark(x, y, self.theme.mark(self.plane.split.y[position], 8, 1))
        pen.mark(x, y, Mark("o", 20, None, self.theme.paper, 5))
        pen.mark(x, y, Mark("o", 20, None, self.theme.accent, 2.5))


def _keep_aspect(frame: Frame, aspect: float) -> Frame:
    """Widens one axis, so that what is round to the model is round on screen."""
    box, limits = frame.box, frame.limits
    per_pixel = max(limits.width / box.width, limits.height / aspect / box.height)

    def centred(axis: Axis, length: float) -> Axis:
        middle = axis.value(0.5)
        return axis._replace(low=middle - length / 2, high=middle + length / 2)

    x = centred(frame.x, per_pixel * box.width)
    return Frame(box, x, centred(frame.y, per_pixel * aspect * box.height))
