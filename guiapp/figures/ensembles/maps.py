"""The Ensembles figures, and their two maps."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from guiapp.data.dataset import Floats
from guiapp.data.wording import counted
from guiapp.figures.ensembles.charts import RoundCurves
from guiapp.figures.ensembles.details import Confusion, Diagram, Importances, Thumbnails
from guiapp.figures.frame import Frame
from guiapp.figures.legend import Key
from guiapp.figures.maps import Cloud, Map, boldness
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.pen import Pen
from guiapp.figures.regions import FLAT, VoteGrid, draw_tree_regions
from guiapp.figures.scene import MAPS_FROM, Scene, row
from guiapp.figures.theme import DASHED, Mark, Stroke, faded
from guiapp.models.tree import Tree
from guiapp.traces.rounds import EnsembleTrace
from guiapp.words import capital

# Marker diameters: a weightless row stays visible, and a heavy one leaves room for the rest.
SMALLEST, LARGEST = 1.5, 34


def ensemble_scene(
    trace: EnsembleTrace,
    cloud: Cloud,
    detail: str,
    caption: Callable[[int], str],
    name: str,
    member: "MemberMap",
    more_accuracies: dict[str, tuple[str, Stroke]],
    charts: Sequence[Panel],
) -> Scene:
    theme = cloud.theme
    accuracies = {"train_score": ("training", Stroke(theme.muted, 1.4, DASHED))}
    if trace.split.test_count:
        accuracies["test_score"] = "test", Stroke(theme.ink, 2)
    accuracy = RoundCurves(
        trace, theme, "accuracy", capital(trace.split.score_name), accuracies | more_accuracies
    )
    details: dict[str, tuple[Sequence[Panel], float]] = {
        "curves": (charts, MAPS_FROM),
        "members": ([Thumbnails(trace, cloud)], 0.33),
        "diagram": ([Diagram(trace, theme)], 0.5),
        "scores": ([Importances(trace, theme), Confusion(trace, theme)], 0.48),
    }
    lower, height = details[detail]
    keys = [*cloud.keys(), Key(f"{name}, on {trace.split.dataset.name}"), *cloud.notes()]
    slots = row([member, EnsembleMap(trace, cloud), accuracy], height, 1) + row(lower, 0, height)
    last = trace.last_step
    return Scene(slots, lambda _: keys, caption, last, transition=0.3, dwell=0.3)


class MemberMap(Map):
    """One member, and the rows as it saw them."""

    name = "member"
    animated = True

    def __init__(self, trace: EnsembleTrace, cloud: Cloud, area: str, hollow: str = "") -> None:
        super().__init__(cloud)
        self.trace, theme = trace, self.theme
        self._keys = [Key(area), Key("wrong", Mark("o", 9, theme.rule, theme.ink, 1.4))]
        if hollow:
            self._keys.insert(1, Key(hollow, Mark("o", 6, None, theme.muted)))

    def title(self, step: int) -> str:
        if not step:
            return "Equal weights"
        return f"{capital(self.trace.step_name)} {step} of {self.trace.last_step}, alone"

    def keys(self, step: int) -> list[Key]:
        return self._keys

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        cloud, theme, classes = self.cloud, self.theme, self.trace.split.class_count
        if not moment.step:
            cloud.draw_unmarked(pen)
            cloud.draw_classes(pen, cloud.train)
            return
        now = self.trace.rounds[moment.step - 1]
        if (tree := self.trace.tree(moment.step)).leaf_count == 2:
            self._draw_stump(pen, tree)
        elif now.patches:
            draw_tree_regions(pen, now.patches, self.plane.features)
        cloud.draw_unmarked(pen)

        codes = self.trace.split.y[now.rows]
        # Sizes are rounded, to half pixels where they are small, so that rows share a few markers.
        sizes = self._diameters(moment)
        halves = np.where(sizes < 4, np.rint(2 * sizes), 2 * np.rint(sizes)).astype(np.intp)
        halves *= now.weights > 0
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

        cloud.draw(pen, now.rows, (2 * halves + wrong) * classes + codes, mark_of)
        ring = Mark("o", 0.8 * cloud.size + 4, None, theme.ink)
        cloud.draw_alike(pen, now.rows[wrong & (halves == 0)], ring)

    def _diameters(self, moment: Moment) -> Floats:
        """They grow and shrink from those of the round before."""
        rounds, marked = self.trace.rounds, len(self.cloud.train)

        def of(weights: Floats) -> Floats:
            unit = min(self.cloud.size, LARGEST / np.sqrt(weights.max()))
            return np.maximum(unit * np.sqrt(weights), SMALLEST)

        sizes = of(rounds[moment.step - 1].weights)
        if moment.progress < 1:
            old = of(rounds[moment.step - 2].weights) if moment.step > 1 else of(np.ones(marked))
            sizes[:marked] += (old[:marked] - sizes[:marked]) * (1 - moment.phase(0, 1))
        return sizes

    def _draw_stump(self, pen: Pen, tree: Tree) -> None:
        """If it splits on an axis, its regions are true whatever the other features are."""
        if tree.feature[0] not in self.plane.features:
            return
        axis = self.plane.features.index(tree.feature[0])
        threshold = self.trace.model.recoder_.in_user_units(tree.feature, tree.threshold)[0]
        for code, edge in zip(tree.predictions[1:], (2 * axis + 1, 2 * axis), strict=True):
            edges = list(pen.frame.limits)
            edges[edge] = min(max(threshold, edges[2 * axis]), edges[2 * axis + 1])
            pen.rectangle(edges, pen.look.wash(self.theme.colour(code), FLAT))
        (pen.upright, pen.level)[axis](threshold, Stroke(self.theme.ink, 1.8))


class EnsembleMap(Map):
    name = "ensemble"

    def __init__(self, trace: EnsembleTrace, cloud: Cloud) -> None:
        super().__init__(cloud)
        self.trace = trace
        self._grid = lru_cache(maxsize=1)(self._make_grid)

    def _make_grid(self, frame: Frame, scale: float) -> VoteGrid:
        members = [each.patches for each in self.trace.rounds if each.patches]
        return VoteGrid(members, self.plane.features, frame, scale)

    def title(self, step: int) -> str:
        return f"Ensemble of {counted(step, 'member')}" if step else "No ensemble yet"

    def keys(self, step: int) -> list[Key]:
        if self.plane.is_exact:
            return [Key("deeper shade = wider vote margin")]
        return [Key("misclassified", self.cloud.cross)]

    def draw_step(self, pen: Pen, moment: Moment) -> None:
        cloud, step = self.cloud, moment.step
        if step and self.plane.is_exact:
            self._grid(pen.frame, pen.scale).draw(pen, step)
        cloud.draw_unmarked(pen)
        cloud.draw_classes(pen, cloud.train)
        cloud.draw_test(pen)
        if step and not self.plane.is_exact:
            cloud.draw_predictions(pen, self.trace.rounds[step - 1].predictions)
