"""The map that turns to the two features that show each suspect's fault."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.decisions import SET, apply_edits
from guiapp.data.projection import Limits, extent_of, pair_plane
from guiapp.figures.artists import Group, Points, grouped
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.theme import DASHED, Mark, Stroke
from guiapp.methods.check.trace import CheckTrace, Suspect
from guiapp.models.checking import WrongValue

_LEAST_DRAWN = 50  # rows of each class, however rare it is in large data
_MOST_RINGS = 300


class _Turn(NamedTuple):
    features: tuple[int, ...]
    limits: Limits


class SuspectMap(Map):
    """Each step chooses its own limits, so it does not zoom. Decided rows are as they are now."""

    name = "map"

    def __init__(self, trace: CheckTrace, cloud: Cloud) -> None:
        super().__init__(Cloud(cloud.plane, cloud.theme, show_test=False))
        self.trace, self.aspect, self._whole = trace, None, cloud.plane
        self._ring = Mark("o", 14, None, self.theme.ink, 1.2)
        self._typical = Mark("D", 9, self.theme.paper, self.theme.accent, 2)
        self._turn = _Turn((), cloud.home)
        self._step: int | None = None
        self.turn_to(0)

    def title(self, step: int) -> str:
        if suspect := self.trace.suspect(step):
            return f"Suspect {step:,} of {self.trace.last_step:,}: row {self._number(suspect):,}"
        return "The whole table"

    def _number(self, suspect: Suspect) -> int:
        return int(self.trace.split.row_numbers[suspect.row])

    def legend(self) -> list[Key]:
        trace, keys = self.trace, []
        if trace.found:
            keys.append(Key("undecided suspect", self._ring._replace(size=10)))
        if trace.check.values:
            keys.append(Key("typical value", self._typical._replace(size=7)))
        if trace.verdicts.drops:
            keys.append(Key("dropped", Mark("o", 8, self.theme.grey)))
        if len(self._sample) < len(trace.split.y):
            keys.append(Key(f"markers on {len(self._sample):,} of {len(trace.split.y):,} rows"))
        return keys

    @cached_property
    def _sample(self) -> Ints:
        split = self.trace.split
        each_class = [np.flatnonzero(split.y == k)[:_LEAST_DRAWN] for k in range(split.class_count)]
        return np.unique(np.concatenate([split.sample.train, *each_class]))

    @cached_property
    def _has_wrong_value(self) -> Bools:
        rows = np.zeros(len(self.trace.split.y), bool)
        rows[[each.row for each in self.trace.check.values]] = True
        return rows

    # Turning

    def turn_to(self, step: int) -> bool:
        if step == self._step:
            return False
        suspect, before, self._step = self.trace.suspect(step), self._turn, step
        plane, rows = self._whole, self._sample
        if suspect and not plane.is_exact:
            plane = pair_plane(plane.split, *self._telling_pair(suspect))
        elif not plane.is_exact and plane.split.dataset.categorical[list(plane.features)].any():
            plane = pair_plane(plane.split, *self._separating_pair())
        # A gap has no place on a feature's axis.
        gaps = np.isnan(plane.split.dataset.X[np.ix_(rows, np.array(plane.features, np.intp))])
        rows = rows[~gaps.any(axis=1)]
        self.plane = self.cloud.plane = plane
        self.cloud.shown, self.cloud.is_large = rows, False
        if suspect:
            # The wrong values of other rows would squeeze the rest into a corner.
            rows = np.append(rows[~self._has_wrong_value[rows]], suspect.row)
        else:
            rows = np.append(rows, self.trace.indices[:_MOST_RINGS])
        self._turn = _Turn(
            plane.features, extent_of(plane.xy[:, rows]) if len(rows) else plane.extent
        )
        return self._turn != before

    def _telling_pair(self, suspect: Suspect) -> tuple[int, int]:
        """Measurements come before categories, and features that the row lacks come last."""
        dataset, profile = self.trace.split.dataset, self.trace.check.profile
        row = dataset.X[suspect.row]
        if isinstance(suspect, WrongValue):
            order: Ints = np.argsort(-self._kinship(suspect.feature), kind="stable")
        else:
            order = profile.telling_features(row, suspect.given, suspect.suggested)
        order = order[np.lexsort((dataset.categorical[order], np.isnan(row[order])))]
        if isinstance(suspect, WrongValue):
            return suspect.feature, int(order[order != suspect.feature][0])
        first, second = sorted(order[:2].tolist())
        return first, second

    def _separating_pair(self) -> tuple[int, int]:
        """By the classes' medians, which no wrong value moves. Measurements come first."""
        profile = self.trace.check.profile
        ranges = (np.fmax.reduce(profile.median) - np.fmin.reduce(profile.median)) / profile.spread
        order = np.lexsort((-ranges, self.trace.split.dataset.categorical))
        first, second = sorted(order[:2].tolist())
        return first, second

    def _kinship(self, feature: int) -> Floats:
        """How closely each feature follows this one."""
        scores = self._standard_scores
        kinship: Floats = np.abs(scores[:, feature] @ scores)
        return kinship

    @cached_property
    def _standard_scores(self) -> Floats:
        X = self.trace.split.X[self._sample[~self._has_wrong_value[self._sample]]]
        spread = X.std(axis=0)
        scores: Floats = (X - X.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
        return scores

    @property
    def asked(self) -> Limits:
        return self._turn.limits

    def can_show(self, limits: Limits) -> bool:
        return False

    # Drawing

    @cached_property
    def _edited(self) -> tuple[Ints, Floats, Ints]:
        """The rows that were given new values, with their features and classes as they are now."""
        split, edits = self.trace.split, self.trace.verdicts.edits
        rows = np.flatnonzero(np.isin(split.row_numbers, [each.row for each in edits]))
        X, y = split.X[rows], split.y[rows]
        apply_edits(split.dataset, edits, split.row_numbers[rows], X, y)
        return rows, X, y

    def _places(self, rows: Ints) -> tuple[Floats, Ints]:
        """The (rows, 2) points and the classes, after the user's edits."""
        plane, (edited, X, y) = self.plane, self._edited
        points, codes = plane.xy[:, rows].T, plane.split.y[rows]
        among = np.isin(rows, edited)
        if among.any():
            own = np.searchsorted(edited, rows[among])
            before = plane.place(plane.split.X[rows[among]], codes[among])
            # As a shift, which keeps any spreading of tied rows.
            points[among] += (plane.place(X[own], y[own]) - before).T
            codes[among] = y[own]
        return points, codes

    def _markers(self, rows: Ints, size: float, alpha: float) -> list[Group]:
        theme, split = self.theme, self.trace.split
        points, codes = self._places(rows)
        is_dropped = np.isin(split.row_numbers[rows], list(self.trace.verdicts.drops))

        def mark_of(kind: int) -> Mark:
            mark = theme.mark(kind % split.class_count, size, alpha)
            return mark._replace(face=theme.grey) if kind >= split.class_count else mark

        return grouped(points, codes + is_dropped * split.class_count, mark_of)

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        rows, trace = self.cloud.shown, self.trace
        undecided = trace.indices[np.array(trace.open_steps[:_MOST_RINGS], np.intp) - 1]
        if not self.plane.features or len(rows) == len(self._sample):
            rows = np.union1d(rows, undecided)
        rings = self._places(np.intersect1d(undecided, rows))[0], self._ring
        Points(ax, [*self._markers(rows, self.cloud.size, 0.7), rings])
        self._link = self.moving_line(Stroke(self.theme.accent, 1.5, DASHED), zorder=3)
        self._suspect = Points(ax, animated=True)
        self._suspect.set_zorder(4)

    def update(self, moment: Moment) -> None:
        super().update(moment)
        self._link.set_data([], [])
        self._suspect.groups = []
        if not (suspect := self.trace.suspect(moment.step)):
            return
        theme, row, plane = self.theme, np.array([suspect.row]), self.plane
        now, groups = self._places(row)[0], []
        if isinstance(suspect, WrongValue):
            verdict, was = self.trace.verdict(moment.step), plane.xy[:, row].T
            end = now
            if verdict and verdict.action == SET:
                groups.append((was, Mark("x", 9, None, theme.accent, 2)))
            else:
                end = now.copy()
                end[0, plane.features.index(suspect.feature)] = suspect.typical
                groups.append((end, self._typical))
            self._link.set_data(*np.vstack([was, end]).T)
        halo = [(now, Mark("o", 22, theme.paper, theme.accent, 2.5))]
        self._suspect.groups = [*groups, *halo, *self._markers(row, 10, 1)]
