"""The bagging and forest figure."""

import numpy as np

from guiapp.figures.charts import Curve, StepChart, score_chart
from guiapp.figures.cloud import Cloud
from guiapp.figures.scales import span
from guiapp.figures.scene import THIRDS, Scene
from guiapp.figures.theme import DOTTED, Stroke
from guiapp.methods.bagging.trace import BagTrace
from guiapp.methods.bagging.wording import BagWording
from guiapp.methods.ensembles.charts import rounds_of
from guiapp.methods.ensembles.figure import ensemble_scene
from guiapp.methods.ensembles.maps import WeightMap
from guiapp.methods.ensembles.members import Members
from guiapp.methods.settings import EnsembleView
from guiapp.words import capital

MAP_PLACES = THIRDS[:2]


def scene(trace: BagTrace, cloud: Cloud, view: EnsembleView) -> Scene:
    theme, split, curves, steps = cloud.theme, trace.split, trace.curves, rounds_of(trace)
    ink, grey = Stroke(theme.ink, 2), Stroke(theme.grey, 1.2)
    whole = curves["test_score" if split.test_count else "train_score"]
    scores = [Curve("member", curves["member_score"], grey), Curve("ensemble", whole, ink)]
    rows = [
        Curve("ever out of bag", curves["oob_rows"], ink),
        Curve("in this member's draw", curves["drawn_rows"], grey),
    ]
    counts = span(np.append([each.values for each in rows], 0))
    title = f"{capital(split.scored_name)} {split.score_name}, alone and together"
    return ensemble_scene(
        WeightMap(Members(trace, cloud), "area = draws", hollow="out of bag"),
        view.detail,
        view.branch,
        name=f"{trace.title}, {trace.member_name}",
        caption=BagWording(trace).caption,
        charts=[
            score_chart(theme, "members", title, steps, scores, trace.baseline),
            StepChart(theme, "coverage", "Training rows", steps, counts, rows),
        ],
        more_scores=[Curve("out of bag", curves["oob_score"], Stroke(theme.muted, 1.8, DOTTED))],
    )
