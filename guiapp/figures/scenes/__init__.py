"""One scene for each kind of trace."""

from collections.abc import Callable
from typing import Any

from guiapp.data.projection import Plane
from guiapp.experiment.bagging import BagTrace
from guiapp.experiment.boosting import BoostTrace
from guiapp.experiment.comparison import CompareTrace
from guiapp.experiment.pruning import PruneTrace
from guiapp.experiment.settings import View
from guiapp.experiment.trace import Trace
from guiapp.experiment.tree import TreeTrace
from guiapp.figures.maps import Cloud
from guiapp.figures.scene import Scene
from guiapp.figures.scenes.centroids import centroid_scene
from guiapp.figures.scenes.comparison import comparison_scene
from guiapp.figures.scenes.ensembles import bagging_scene, boosting_scene
from guiapp.figures.scenes.tree import tree_scene
from guiapp.figures.theme import Theme

SCENES: dict[type[Trace], Callable[[Any, Cloud, View], Scene]] = {
    PruneTrace: centroid_scene,
    BoostTrace: boosting_scene,
    BagTrace: bagging_scene,
    TreeTrace: tree_scene,
    CompareTrace: comparison_scene,
}


def make_scene(trace: Trace, plane: Plane, view: View, theme: Theme) -> Scene:
    return SCENES[type(trace)](trace, Cloud(plane, theme, view.show_test), view)
