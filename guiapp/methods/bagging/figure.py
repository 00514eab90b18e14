"""The bagging and forest figure."""

from guiapp.figures.cloud import Cloud
from guiapp.figures.ensembles.charts import Curve, RoundCurves, ScoreCurves
from guiapp.figures.ensembles.maps import WeightMap
from guiapp.figures.ensembles.members import Members
from guiapp.figures.ensembles.scene import ensemble_scene
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.theme import DOTTED, Stroke
from guiapp.methods.bagging.trace import BagTrace
from guiapp.methods.bagging.wording import BagWording
from guiapp.methods.settings import EnsembleView
from guiapp.words import capital

MAP_PLACES = THIRDS[:2]


def scene(trace: BagTrace, cloud: Cloud, view: EnsembleView) -> Scene:
    theme, split = cloud.theme, trace.split
    ink, grey = Stroke(theme.ink, 2), Stroke(theme.grey, 1.2)
    whole = "test_score" if split.test_count else "train_score"
    scores = [Curve("member_score", "member", grey), Curve(whole, "ensemble", ink)]
    rows = [
        Curve("oob_rows", "ever out of bag", ink),
        Curve("drawn_rows", "in this member's draw", grey),
    ]
    title = f"{capital(split.scored_name)} {split.score_name}, alone and together"
    return ensemble_scene(
        WeightMap(Members(trace, cloud), "area = draws", hollow="out of bag"),
        view.detail,
        view.branch,
        name=f"{trace.title}, {trace.member_name}",
        caption=BagWording(trace).caption,
        charts=[
            ScoreCurves(trace, theme, "members", title, scores),
            RoundCurves(trace, theme, "coverage", "Training rows", rows, floor=0),
        ],
        more_scores=[Curve("oob_score", "out of bag", Stroke(theme.muted, 1.8, DOTTED))],
    )
