"""An ensemble's two maps: one member, and all members so far."""

from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes

from guiapp.data.dataset import Floats, Ints
from guiapp.data.wording import counted
from guiapp.figures.artists import Group, Points
from guiapp.figures.cloud import Cloud, boldness
from guiapp.figures.legend import Key
from guiapp.figures.maps import Map
from guiapp.figures.panel import Moment
from guiapp.figures.point_labels import PointLabels
from guiapp.figures.regions import Grid, Regions, VoteGrid, leaf_numbers, margin_keys, on_axes
from guiapp.figures.theme import Mark, Stroke, faded
from guiapp.methods.ensembles.members import Members
from guiapp.models.patches import Patches
from guiapp.traces.rounds import EnsembleTrace

# Marker diameters: a weightless row stays visible, and a heavy one leaves room for the rest.
SMALLEST, LARGEST = 1.5, 34


def in_half_points(diameters: Floats) -> Ints:
    """Rounded, to half points where they are small, so that rows share a few markers."""
    halves = np.where(diameters < 4, np.rint(2 * diameters), 2 * np.rint(diameters))
    return halves.astype(np.intp)


class MemberMap(Map):
    """One member's regions, under the rows as it saw them."""

    name = "member"

    def __init__(self, members: Members) -> None:
        super().__init__(members.cloud)
        self.members, self.trace = members, members.trace

    def rows(self, moment: Moment) -> list[Group]:
        raise NotImplementedError

    def marker_keys(self) -> list[Key]:
        """Those that join the classes in the figure's legend."""
        if self.cloud.flipped_rows():
            return [Key("flipped label", self.cloud.frame._replace(size=9))]
        return []

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        is_stump = self.trace.model.max_depth == 1
        self._regions = Regions(self, Stroke(self.theme.ink, 1.8) if is_stump else None)
        self.plot_unsampled()
        self.points, self._flipped = Points(ax, animated=True), self.cloud.flipped_rows()

    def depends_on(self, moment: Moment) -> Hashable:
        return moment

    def update(self, moment: Moment) -> None:
        super().update(moment)
        self._regions.hide()
        self.points.groups = self.rows(moment) + self._flipped
        if moment.step and (bounds := self.members.leaf_bounds(moment.step)) is not None:
            grid = Grid.through(bounds, self.view, self.asked)
            self.members.shade(self._regions, moment.step, grid, leaf_numbers(grid, bounds))


class WeightMap(MemberMap):
    """A voting member. A marker's area is its row's weight, and mistakes are outlined."""

    has_weights = True

    def __init__(self, members: Members, area: str, hollow: str = "") -> None:
        super().__init__(members)
        theme = self.theme
        self._keys = [Key("wrong", Mark("o", 9, theme.rule, theme.ink, 1.4)), Key(area)]
        if hollow:
            self._keys.insert(0, Key(hollow, Mark("o", 6, None, theme.muted)))

    def title(self, step: int) -> str:
        if not step:
            return "Equal weights"
        total = "" if self.hides_next else f" of {self.trace.last_step}"
        return f"{self.members.name(step)}{total}, alone"

    def keys(self, step: int) -> list[Key]:
        return self._keys

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        self._weights = None
        if self.cloud.labels == "weights":
            self._weights = PointLabels(self, self.plane.xy, self.cloud.train)
        self._labelled: int | None = None

    @property
    def largest_marker(self) -> float:
        return 1.4 * self.cloud.size

    def _label_weights(self, labels: PointLabels, step: int) -> None:
        """The heaviest first."""
        if step == self._labelled:
            return
        self._labelled, sampled = step, len(self.cloud.train)
        weights = self.trace.weights(step)[:sampled]
        diameters = self._diameters(Moment(step)) if step else np.full(sampled, self.cloud.size)
        ranked = labels.outermost()
        chosen = labels.first_of(ranked[np.argsort(-weights[ranked], kind="stable")])
        texts = [self.trace.weight_text(each) for each in weights[chosen]]
        labels.show(chosen, texts, diameters[chosen])

    def update(self, moment: Moment) -> None:
        super().update(moment)
        if self._weights:
            self._label_weights(self._weights, moment.step)

    def rows(self, moment: Moment) -> list[Group]:
        cloud, theme, classes = self.cloud, self.theme, self.trace.split.class_count
        if not moment.step:
            return cloud.by_class(cloud.train)
        now = self.trace.rounds[moment.step - 1]
        codes = self.trace.split.y[now.rows]
        halves = in_half_points(self._diameters(moment))
        halves[now.weights == 0] = 0
        wrong = now.member_predictions != codes
        bold = boldness(wrong, few=120)

        def mark_of(kind: int) -> Mark:
            rest, code = divmod(kind, classes)
            half, is_wrong = divmod(rest, 2)
            mark = theme.mark(code, half / 2, 0.9 if is_wrong else 0.65)
            if not half:
                return Mark(mark.shape, 0.8 * cloud.size, None, faded(theme.colour(code), 0.9))
            outlined = mark._replace(edge=theme.ink, width=bold * min(1.2, half / 10))
            return outlined if is_wrong else mark

        groups = cloud.by_kind(now.rows, (2 * halves + wrong) * classes + codes, mark_of)
        ring = Mark("o", 0.8 * cloud.size + 4, None, theme.ink)
        return groups + cloud.alike(now.rows[wrong & (halves == 0)], ring)

    def _diameters(self, moment: Moment) -> Floats:
        """They grow and shrink from those of the round before."""
        rounds, sampled = self.trace.rounds, len(self.cloud.train)

        def of(weights: Floats) -> Floats:
            unit = min(self.cloud.size, LARGEST / np.sqrt(weights.max()))
            return np.maximum(unit * np.sqrt(weights), SMALLEST)

        sizes = of(rounds[moment.step - 1].weights)
        if moment.progress < 1:
            old = of(rounds[moment.step - 2].weights) if moment.step > 1 else of(np.ones(sampled))
            sizes[:sampled] += (old[:sampled] - sizes[:sampled]) * (1 - moment.phase(0, 1))
        return sizes


class EnsembleMap(Map):
    name = "ensemble"

    def __init__(self, trace: EnsembleTrace, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.trace = trace

    def title(self, step: int) -> str:
        if not step:
            return "No ensemble yet"
        if self.trace.model.scores_are_votes:
            return f"Ensemble of {counted(step, 'member')}"
        shown = "Probabilities" if self.plane.is_exact else "Predictions"
        return f"{shown}, {self.trace.step_name} {step}"

    def keys(self, step: int) -> list[Key]:
        if self.plane.is_exact:
            are_votes = self.trace.model.scores_are_votes
            return margin_keys(self.theme, "unanimous" if are_votes else "certain")
        return [Key("misclassified", self.cloud.cross)]

    def plot(self, ax: Axes) -> None:
        super().plot(ax)
        if self.plane.is_exact:
            self._regions = Regions(self)
            members = [each.patches for each in self.trace.rounds if each.patches]
            bounds, votes = Patches.joined(members)
            self._votes = VoteGrid(
                Patches(on_axes(bounds, self.plane.features), votes),
                [len(each.votes) for each in members],
                self.view,
                self.asked,
            )
        self.plot_sample()
        self._mistakes = Points(ax, animated=True)

    def update(self, moment: Moment) -> None:
        super().update(moment)
        step, model = moment.step, self.trace.model
        if not self.plane.is_exact:
            predictions = self.trace.rounds[step - 1].predictions
            self._mistakes.groups = self.cloud.mistakes(predictions) if step else []
        elif step:
            scores = self._votes.votes(step) + model.start_scores_[:, None, None]
            self._regions.show_shares(self._votes.grid, model.shares(scores))
        else:
            self._regions.hide()
