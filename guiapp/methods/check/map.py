"""The map that turns to the two features that show each suspect's fault."""

from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Bools, Floats, Ints
from guiapp.data.decisions import SET, apply_edits
from guiapp.data.projection import Limits, Plane, extent_of, pair_plane
from guiapp.figures.artists import Group, Points
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.theme import DASHED, Mark, Stroke
from guiapp.methods.check.trace import CheckTrace, Suspect
from guiapp.models.checking import WrongValue

_LEAST_DRAWN = 50  # rows of each class, however rare it is in large data
_MOST_RINGS = 50


class _Turn(NamedTuple):
    features: tuple[int, ...]
    limits: Limits


class SuspectMap(Map):
    """Each step chooses its own limits, so it does not zoom. Decided rows are as they are now."""

    name = "map"

    def __init__(self, trace: CheckTrace, cloud: Cloud) -> None:
        super().__init__(copy(cloud))
        self.cloud.is_large = False  # it draws markers alone
        self._pair_plane = lru_cache(maxsize=8)(partial(pair_plane, cloud.split))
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
        if (count := len(trace.open_steps)) and not self.hides_next:
            label = f"next {_MOST_RINGS} suspects" if count > _MOST_RINGS else "undecided suspect"
            keys.append(Key(label, self._ring._replace(size=10)))
        if trace.check.values:
            keys.append(Key("typical value", self._typical._replace(size=7)))
        if trace.decided.drops:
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

    @cached_property
    def _is_binary(self) -> Bools:
        """A category's value, or a number with at most two values, spreads no rows out."""
        X = self.trace.split.X[self._sample]
        return np.asarray(((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0))

    # Turning

    def turn_to(self, step: int) -> bool:
        if step == self._step:
            return False
        suspect, before, self._step = self.trace.suspect(step), self._turn, step
        self._as_read = self._plane_for(suspect)
        self.plane = self.cloud.plane = plane = self._with_edits(self._as_read)
        rows = np.union1d(self._sample, self._undecided)
        # A gap has no place on a feature's axis.
        cells = plane.split.dataset.X[np.ix_(rows, np.array(plane.features, np.intp))]
        self.cloud.shown = self.cloud.train = rows = rows[~np.isnan(cells).any(axis=1)]
        # The wrong values of other rows would squeeze the rest into a corner.
        left_out = self._has_wrong_value[rows]
        if suspect:
            own = [each.xy[:, [suspect.row]] for each in (plane, self._as_read)]
            points = np.hstack([plane.xy[:, rows[~left_out]], *own])
        else:
            points = plane.xy[:, rows[~(left_out & self._is_dropped[rows])]]
        self._turn = _Turn(plane.features, extent_of(points) if points.size else plane.extent)
        return self._turn != before

    def _plane_for(self, suspect: Suspect | None) -> Plane:
        whole, split = self._whole, self._whole.split
        if whole.is_exact:
            return whole
        if suspect and (isinstance(suspect, WrongValue) or not suspect.is_misspelt):
            return self._pair_plane(*self._telling_pair(suspect))
        if split.dataset.categorical[list(whole.features)].any():
            return self._pair_plane(*self._separating_pair())
        return whole

    def _with_edits(self, plane: Plane) -> Plane:
        """Each edited row is shifted, which keeps any spreading of tied rows."""
        rows, X, y = self._edited
        if not len(rows):
            return plane
        xy, split = plane.xy.copy(), plane.split
        xy[:, rows] += plane.place(X, y[rows]) - plane.place(split.X[rows], split.y[rows])
        return replace(plane, xy=xy)

    def _telling_pair(self, suspect: Suspect) -> tuple[int, int]:
        """Measurements come before flags, and features that the row lacks come last."""
        dataset, profile = self.trace.split.dataset, self.trace.check.profile
        row = dataset.X[suspect.row]
        if isinstance(suspect, WrongValue):
            order: Ints = np.argsort(-self._kinship(suspect.feature), kind="stable")
        else:
            order = profile.telling_features(row, suspect.given, suspect.suggested)
        order = order[np.lexsort((self._is_binary[order], np.isnan(row[order])))]
        if isinstance(suspect, WrongValue):
            return suspect.feature, int(order[order != suspect.feature][0])
        first, second = sorted(order[:2].tolist())
        return first, second

    def _separating_pair(self) -> tuple[int, int]:
        """By the classes' medians, which no wrong value moves. Measurements come first."""
        profile = self.trace.check.profile
        ranges = (np.fmax.reduce(profile.median) - np.fmin.reduce(profile.median)) / profile.spread
        order = np.lexsort((-ranges, self._is_binary))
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
        """The rows that were given new values, their features now, and every row's class now."""
        split, edits = self.trace.split, self.trace.decided.edits
        rows = np.flatnonzero(np.isin(split.row_numbers, [each.row for each in edits]))
        X, own, y = split.X[rows], split.y[rows], split.y.copy()
        apply_edits(split.dataset, edits, split.row_numbers[rows], X, own)
        y[rows] = own
        return rows, X, y

    @cached_property
    def _is_dropped(self) -> Bools:
        return np.isin(self.trace.split.row_numbers, list(self.trace.decided.drops))

    @cached_property
    def _undecided(self) -> Ints:
        return self.trace.indices[np.array(self.trace.open_steps[:_MOST_RINGS], np.intp) - 1]

    def _markers(self, rows: Ints, size: float, alpha: float) -> list[Group]:
        theme, classes, (_, _, y) = self.theme, self.trace.split.class_count, self._edited

        def mark_of(kind: int) -> Mark:
            mark = theme.mark(kind % classes, size, alpha)
            return mark._replace(face=theme.grey) if kind >= classes else mark

        return self.cloud.by_kind(rows, y[rows] + self._is_dropped[rows] * classes, mark_of)

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        cloud = self.cloud
        ringed = np.intersect1d(self._undecided, cloud.shown)
        rings = [] if self.hides_next else cloud.alike(ringed, self._ring)
        Points(ax, self._markers(cloud.shown, cloud.size, 0.7) + rings)
        self._link = self.moving_line(Stroke(self.theme.accent, 1.5, DASHED), zorder=3)
        self._suspect = Points(ax, animated=True, zorder=4)

    def update(self, moment: Moment) -> None:
        super().update(moment)
        self._link.set_data([], [])
        self._suspect.groups = []
        if not (suspect := self.trace.suspect(moment.step)):
            return
        theme, row, plane = self.theme, np.array([suspect.row]), self.plane
        now, groups = plane.xy[:, row].T, []
        if isinstance(suspect, WrongValue):
            decision, was = self.trace.decision(moment.step), self._as_read.xy[:, row].T
            end = now
            if decision and decision.action == SET:
                groups.append((was, Mark("x", 9, None, theme.accent, 2)))
            else:
                end = now.copy()
                end[0, plane.features.index(suspect.feature)] = suspect.typical
                groups.append((end, self._typical))
            self._link.set_data(*np.vstack([was, end]).T)
        halo = [(now, Mark("o", 24, theme.wash(theme.accent, 0.22), theme.accent, 2.5))]
        self._suspect.groups = [*groups, *halo, *self._markers(row, 10, 1)]
