"""Painted points. Each edit gives a new sketch, so undo is a list of them."""

from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase
from typing import Self

import numpy as np
import pandas as pd

from guiapp.data.dataset import Bools, Dataset, Floats, Ints
from guiapp.data.options import MAX_CLASSES
from guiapp.data.projection import Limits, Plane, extent_of
from guiapp.data.split import Split
from guiapp.data.tables.table import Role, Table
from guiapp.errors import InputError

MAX_POINTS = 100_000
ROLES = Role.FEATURE, Role.FEATURE, Role.CLASS
_NAME = "painted data"


@dataclass(frozen=True, eq=False)
class Sketch:
    points: Floats  # (points, 2)
    y: Ints
    classes: tuple[str, ...]  # some may have no points yet
    columns: tuple[str, str, str]  # the two features, then the class
    extent: Limits  # the canvas, which stays put while the points change
    aspect: float | None
    copied_from: Path | None = None

    def __post_init__(self) -> None:
        if len(self.y) > MAX_POINTS:
            raise InputError(f"Painting is limited to {MAX_POINTS:,} points.")

    @classmethod
    def blank(cls) -> Self:
        nothing = np.empty((0, 2)), np.empty(0, np.intp)
        return cls(*nothing, ("A", "B"), ("x", "y", "class"), Limits(0, 10, 0, 10), 1)

    @classmethod
    def copy_of(cls, plane: Plane, classes: tuple[str, ...], file: Path | None) -> Self:
        """`classes` are those of the plane's rows, and any that have no points."""
        dataset, rows = plane.split.dataset, plane.split.indices
        if len(dataset.features) != 2:
            raise InputError(
                "Only data with two features can be painted on. With more, choose the axes and "
                "tick “Train on these two only”."
            )
        columns = *plane.names, dataset.target
        y = np.array([classes.index(label) for label in dataset.classes])[dataset.y]
        return cls(plane.xy.T[rows], y, classes, columns, plane.extent, plane.aspect, file)

    @classmethod
    def of_table(cls, table: Table, classes: tuple[str, ...]) -> Self:
        """The reverse of `table`, on the blank canvas if the points fit on that."""
        frame, blank = table.frame, cls.blank()
        points, y = frame.iloc[:, :2].to_numpy(np.float64), frame.iloc[:, 2].map(classes.index)
        fits = ((points > -2) & (points < 12)).all()
        canvas = (blank.extent, blank.aspect) if fits else (extent_of(points.T), None)
        first, second, target = frame.columns
        return cls(points, y.to_numpy(np.intp), classes, (first, second, target), *canvas)

    def with_points(self, points: Floats, codes: Ints | int) -> Self:
        y = np.append(self.y, np.broadcast_to(codes, len(points)))
        return replace(self, points=np.concatenate([self.points, points]), y=y)

    def without(self, chosen: Bools) -> Self:
        return (
            replace(self, points=self.points[~chosen], y=self.y[~chosen]) if chosen.any() else self
        )

    def relabelled(self, chosen: Bools, codes: Ints | int) -> Self:
        y = np.where(chosen, codes, self.y)
        return self if np.array_equal(y, self.y) else replace(self, y=y)

    def moved(self, index: int, point: tuple[float, float]) -> Self:
        points = self.points.copy()
        points[index] = point
        return replace(self, points=points)

    def with_label_noise(self, random: np.random.Generator, share: float = 0.05) -> Self:
        """Gives this share of the points, and at least one, another class that is in use."""
        used = np.unique(self.y)
        if len(used) < 2:
            raise InputError("Paint two classes first.")
        count = len(self.y)
        chosen = random.permutation(count) < max(1, round(share * count))
        others = np.searchsorted(used, self.y) + random.integers(1, len(used), count)
        return self.relabelled(chosen, used[others % len(used)])

    def with_outliers(self, random: np.random.Generator, share: float = 0.02) -> Self:
        """Adds points far from their own class: few enough to each that they mask no other."""
        if not len(self.y):
            raise InputError("Paint some points first.")
        used, sizes = np.unique(self.y, return_counts=True)
        codes = used.repeat(np.maximum(1, share * sizes).astype(np.intp))
        corner = np.array([self.extent.left, self.extent.bottom])
        size = np.array([self.extent.width, self.extent.height])
        centres = {code: self.points[self.y == code].mean(axis=0) for code in used}
        tries = random.uniform(0.03, 0.97, (len(codes), 4, 2))
        offsets = tries - ((np.array([centres[code] for code in codes]) - corner) / size)[:, None]
        farthest = tries[np.arange(len(codes)), (offsets**2).sum(axis=2).argmax(axis=1)]
        return self.with_points(corner + farthest * size, codes)

    def with_new_class(self) -> Self:
        if len(self.classes) >= MAX_CLASSES:
            raise InputError(f"The limit is {MAX_CLASSES} classes.")
        names = [*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase)]
        if all(label.lstrip("-").isdecimal() for label in self.classes):
            names = [str(max(map(int, self.classes)) + 1)]
        taken = {label.upper() for label in self.classes}
        name = next(each for each in names if each not in taken)
        return replace(self, classes=(*self.classes, name))

    def table(self) -> Table:
        labels = pd.array(np.array(self.classes, object)[self.y], dtype="str")
        values = dict(zip(self.columns, (*self.points.T, labels), strict=True))
        return Table(_NAME, pd.DataFrame(values))

    def plane(self) -> Plane:
        """For drawing the points when no model can be fitted to them."""
        rows = np.arange(len(self.y))
        names = self.columns[:2]
        dataset = Dataset(
            _NAME, self.points, self.y, names, self.columns[2], self.classes, rows + 1
        )
        split = Split(dataset, rows, len(rows), standardize=False, seed=0)
        return Plane(
            split, self.points.T, names, (0, 1), lambda p, _: p.T, self.extent, self.aspect
        )
