"""The figure that the ensembles share."""

from collections.abc import Callable, Sequence

from guiapp.figures.charts import Curve
from guiapp.figures.confusion import Confusion
from guiapp.figures.legend import Key
from guiapp.figures.panel import Panel
from guiapp.figures.renderer import load_mathtext
from guiapp.figures.scene import MAPS_FROM, Scene, row
from guiapp.methods.ensembles.charts import ensemble_scores
from guiapp.methods.ensembles.details import Importances, MemberDiagram, Thumbnails
from guiapp.methods.ensembles.maps import EnsembleMap, MemberMap
from guiapp.methods.ensembles.margins import MarginShares, margin_spread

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
    lower, height = charts, MAPS_FROM
    match detail:
        case "members":
            lower, height = [Thumbnails(member.members)], 0.33
        case "diagram":
            lower, height = [MemberDiagram(member.members, branch)], 0.5
        case "scores":
            lower, height = [Importances(trace, theme), Confusion(trace, theme, first_step=1)], 0.5
        case "margins":
            lower = [margin_spread(trace, theme), MarginShares(trace, cloud)]
    keys = cloud.keys() + member.marker_keys()
    keys += [Key(f"{name}, on {split.dataset.name}"), *cloud.notes()]
    upper = [member, EnsembleMap(trace, cloud), ensemble_scores(trace, theme, more_scores)]
    slots = row(upper, height, 1) + row(lower, 0, height)
    return Scene(theme, slots, lambda _: keys, caption, trace.last_step, transition=0.3, dwell=0.3)
