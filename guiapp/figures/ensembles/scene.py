"""The figure that the ensembles share."""

from collections.abc import Callable, Sequence

from guiapp.figures.confusion import Confusion
from guiapp.figures.ensembles.charts import Curve, EnsembleScores
from guiapp.figures.ensembles.details import Importances, MemberDiagram, Thumbnails
from guiapp.figures.ensembles.maps import EnsembleMap, MemberMap
from guiapp.figures.ensembles.margins import MarginShares, MarginSpread
from guiapp.figures.legend import Key
from guiapp.figures.panel import Panel
from guiapp.figures.renderer import load_mathtext
from guiapp.figures.scene import MAPS_FROM, Scene, row
from guiapp.figures.theme import DASHED, Stroke

# The window imports this module off its GUI thread.
load_mathtext()


def ensemble_scene(
    member: MemberMap,
    detail: str,
    branch: str | None,
    *,
    name: str,
    caption: Callable[[int], str],
    charts: Sequence[Panel],
    more_scores: Sequence[Curve] = (),
) -> Scene:
    """`charts` are the lower row unless `detail` names another."""
    trace, cloud = member.trace, member.cloud
    theme, split = cloud.theme, trace.split
    scores = [Curve("train_score", "training", Stroke(theme.muted, 1.4, DASHED))]
    if split.test_count:
        scores.append(Curve("test_score", "test", Stroke(theme.ink, 2)))
    score = EnsembleScores(trace, theme, [*scores, *more_scores])
    details: dict[str, tuple[Sequence[Panel], float]] = {
        "members": ([Thumbnails(member.members)], 0.33),
        "diagram": ([MemberDiagram(member.members, branch)], 0.5),
        "scores": ([Importances(trace, theme), Confusion(trace, theme, first_step=1)], 0.5),
    }
    lower, height = details.get(detail, (charts, MAPS_FROM))
    if detail == "margins":
        lower = [MarginSpread(trace, theme), MarginShares(trace, cloud)]
    keys = cloud.keys() + member.marker_keys()
    keys += [Key(f"{name}, on {split.dataset.name}"), *cloud.notes()]
    slots = row([member, EnsembleMap(trace, cloud), score], height, 1) + row(lower, 0, height)
    return Scene(theme, slots, lambda _: keys, caption, trace.last_step, transition=0.3, dwell=0.3)
