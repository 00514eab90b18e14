"""The nearest centroid, with outliers pruned pass by pass."""

from dataclasses import dataclass

from guiapp.methods.record import Method
from guiapp.methods.settings import MapView, WhiteningSettings
from guiapp.setting import setting


@dataclass(frozen=True)
class PruneSettings(WhiteningSettings):
    sigma: float = setting(
        3.0,
        "Sigma",
        "How many standard deviations from the centroid the boundary lies.",
        limits=(0.1, 10.0),
        step=0.1,
        slider=(0.5, 5.0),
    )
    rule: str = setting(
        "radius",
        "Rule",
        "The boundary: one radius, a box with a side for each feature, or an ellipse.",
        words=("radius", "box", "ellipse"),
    )
    metric: str = setting(
        "euclidean",
        "Metric",
        "How distance to a centroid is measured.",
        words=("euclidean", "manhattan", "chebyshev"),
    )
    optimize: bool = setting(True, "Prune outliers", "Off gives the plain classifier.")

    @property
    def takes_gaps(self) -> bool:
        return bool(self.whiten)  # so that a filled gap makes no outlier

    @property
    def hidden(self) -> tuple[str, ...]:
        return ("balance",)  # each class has one centroid, however many rows it has


@dataclass(frozen=True)
class PruneView(MapView):
    charts: str = setting(
        "curves",
        "Lower row",
        "What is under the maps: curves, the score and the confusion matrix, or nothing.",
        words=("curves", "scores", "none"),
    )


METHOD = Method(
    command="prune",
    title="Nearest centroid",
    about="prune outliers from a nearest-centroid classifier",
    tab="Centroids",
    example="noisy-blobs",
    package=__name__,
    settings=PruneSettings,
    view=PruneView,
)
