"""The bagging and forest figure."""

from functools import partial

from guiapp.figures.ensembles.charts import RoundCurves
from guiapp.figures.ensembles.maps import MemberMap, ensemble_scene
from guiapp.figures.maps import Cloud
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.theme import DOTTED, Stroke
from guiapp.methods.bagging.trace import BagTrace
from guiapp.methods.bagging.wording import BagWording
from guiapp.methods.settings import EnsembleView
from guiapp.words import capital

MAP_PLACES = THIRDS[:2]


def scene(trace: BagTrace, cloud: Cloud, view: EnsembleView) -> Scene:
    theme, curves = cloud.theme, partial(RoundCurves, trace, cloud.theme)
    split, ink = trace.split, Stroke(theme.ink, 2)
    whole = "test_score" if split.test_count else "train_score"
    alone = {"member_score": ("member", Stroke(theme.grey, 1.2)), whole: ("ensemble", ink)}
    rows = {
        "oob_rows": ("with an out-of-bag vote", ink),
        "drawn_rows": ("in this draw", Stroke(theme.grey, 1.2)),
    }
    charts = [
        curves(
            "members", f"{capital(split.scored_name)} {split.score_name}, alone and together", alone
        ),
        curves("coverage", "Training rows", rows, from_zero=True),
    ]
    member = MemberMap(trace, cloud, "area = draws", hollow="out of bag")
    out_of_bag = {"oob_score": ("out of bag", Stroke(theme.muted, 1.8, DOTTED))}
    name = f"{trace.title}, {trace.member_name}"
    return ensemble_scene(
        trace, cloud, view.detail, BagWording(trace).caption, name, member, out_of_bag, charts
    )
