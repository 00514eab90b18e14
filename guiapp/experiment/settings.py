"""Every setting of an experiment. Nothing heavy is imported here: --help reads it."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from guiapp.data.options import MAX_COLUMNS, MAX_ROWS
from guiapp.setting import Settings, setting


@dataclass(frozen=True)
class Preparation(Settings):
    """From a source to training and test rows. All methods share it."""

    samples: int | None = setting(
        None, "Samples", "How many rows a generated example has.", limits=(10, MAX_ROWS), step=100
    )
    noise: float | None = setting(
        None, "Noise", "How noisy a generated example is.", limits=(0.0, 1.0), step=0.05
    )
    test_size: float | None = setting(
        None,
        "Test size",
        "The share of rows held out for testing; 0 trains on all. Usually 0.3.",
        limits=(0.0, 0.9),
        step=0.05,
    )
    seed: int = setting(42, "Seed", "Drives splits, folds and members.", limits=(0, 2**31 - 1))
    standardize: bool = setting(
        False, "Standardize", "Scale each feature to the training rows' mean 0 and deviation 1."
    )
    fill: bool = setting(
        False, "Fill gaps", "Fill missing values with the training median; do not drop their rows."
    )


@dataclass(frozen=True)
class View(Settings):
    """How a trace is shown. Changing it refits nothing."""

    x_axis: str | None = setting(None, "X axis", "The feature along the bottom.")
    y_axis: str | None = setting(None, "Y axis", "The feature up the side.")
    components: bool | None = setting(
        None, "Principal components", "Show the first two principal components.", switch=True
    )
    show_test: bool = setting(False, "Show test rows", "Draw the held-out rows as well.")
    detail: str = setting(
        "curves",
        "Lower row",
        "What an ensemble's lower row shows: curves, thumbnails of nearby members, this member "
        "as a diagram, or feature importances and the confusion matrix.",
        words=("curves", "members", "diagram", "scores"),
    )
    voter_error: float = setting(
        0.45,
        "Voter error",
        "How often each of the imagined independent voters is wrong.",
        limits=(0.0, 1.0),
        step=0.01,
        slider=(0.3, 0.6),
    )


@dataclass(frozen=True)
class MethodSettings(Settings):
    """One method's own settings, and its place in the window and on the command line."""

    command: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    tab: ClassVar[str]
    example: ClassVar[str]  # shown until the user picks data
    views: ClassVar[tuple[str, ...]]  # the `View` settings that apply to it
    help_topic: ClassVar[str]

    def for_other_data(self) -> Self:
        return self


_MAP = ("x_axis", "y_axis", "components", "show_test")
_DEPTHS = (1, 2, 3, 4, 6, 10)
_ALPHAS = (0.001, 0.003, 0.006, 0.012, 0.03)


def _rounds(default: int, label: str) -> Any:
    return setting(default, label, "The most members in an ensemble.", limits=(1, 5000), step=10)


def _folds() -> Any:
    return setting(5, "Folds", "The number of cross-validation folds.", limits=(2, 20))


@dataclass(frozen=True)
class PruneSettings(MethodSettings):
    command, title, tab, example = "prune", "Nearest centroid", "Centroids", "noisy-blobs"
    about, help_topic = "prune outliers from a nearest-centroid classifier", "centroids"
    views = _MAP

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


@dataclass(frozen=True)
class BoostSettings(MethodSettings):
    command, title, tab, example = "boost", "Boosting", "Ensembles", "rings"
    about, help_topic = "boost trees with AdaBoost", "boosting"
    views = (*_MAP, "detail")

    rounds: int = _rounds(100, "Rounds")
    depth: int | str = setting(
        1,
        "Depth",
        "Each tree's depth; 1 is a stump.",
        limits=(1, 100),
        words=("full",),
        usual=_DEPTHS,
    )
    learning_rate: float = setting(
        1.0, "Learning rate", "Multiplies each round's alpha.", limits=(0.001, 100.0), step=0.1
    )


@dataclass(frozen=True)
class BagSettings(MethodSettings):
    command, title, tab, example = "bag", "Bagging", "Ensembles", "rings"
    about, help_topic = "bag trees fitted to bootstrap draws", "bagging"
    views = (*_MAP, "detail")

    rounds: int = _rounds(100, "Members")
    depth: int | str = setting(
        "auto",
        "Depth",
        "Each tree's depth. Auto is full with a pruning alpha, 1 when bagging two classes, else 6.",
        limits=(1, 100),
        words=("auto", "full"),
        usual=_DEPTHS,
    )
    ccp_alpha: float | str = setting(
        "none",
        "Pruning alpha",
        "Prunes each tree by cost complexity.",
        limits=(0.0, 1.0),
        words=("none",),
        usual=_ALPHAS,
    )
    voting: str = setting(
        "soft",
        "Voting",
        "Soft averages the class probabilities; hard counts the predicted labels.",
        words=("soft", "hard"),
    )


@dataclass(frozen=True)
class ForestSettings(BagSettings):
    command, title, about = "forest", "Random forest", "grow a random forest"

    max_features: int | str = setting(
        "sqrt",
        "Split features",
        "How many features, drawn at random, each split may choose from.",
        limits=(1, MAX_COLUMNS),
        words=("sqrt", "log2"),
        usual=(1, 2, 3, 5),
    )

    def for_other_data(self) -> Self:
        """It may have fewer features than that."""
        return replace(self, max_features="sqrt") if isinstance(self.max_features, int) else self


@dataclass(frozen=True)
class TreeSettings(MethodSettings):
    command, title, tab, example = "tree", "Tree pruning", "Tree", "moons"
    about, help_topic = "prune one tree along its cost-complexity path", "tree"
    views = _MAP

    ccp_alpha: float | str = setting(
        "auto",
        "Pruning alpha",
        "The tree to show. Auto is the smallest within one standard error of the best.",
        limits=(0.0, 1.0),
        words=("auto",),
        usual=_ALPHAS,
    )
    folds: int = _folds()


@dataclass(frozen=True)
class CompareSettings(MethodSettings):
    command, title, tab, example = "compare", "Comparison", "Compare", "hastie"
    about, help_topic = "compare the ensembles, single trees and centroids", "comparison"
    views = ("voter_error",)

    rounds: int = _rounds(250, "Members")
    mode: str = setting(
        "folds",
        "Scored on",
        "Cross-validation folds of all rows, or the hold-out split with five repeats.",
        words=("folds", "holdout"),
    )
    folds: int = _folds()
    pruned_members: bool = setting(
        False, "Bag pruned trees too", "Also show bagging whose members are pruned trees."
    )


METHODS: dict[str, type[MethodSettings]] = {
    method.command: method
    for method in (
        PruneSettings,
        BoostSettings,
        BagSettings,
        ForestSettings,
        TreeSettings,
        CompareSettings,
    )
}
TABS = tuple(dict.fromkeys(method.tab for method in METHODS.values()))
