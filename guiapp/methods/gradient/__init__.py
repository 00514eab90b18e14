"""Gradient boosting, round by round."""

from dataclasses import dataclass

from guiapp.methods.record import Method
from guiapp.methods.settings import EnsembleView, MethodSettings, depth_setting, rounds_setting
from guiapp.setting import setting


@dataclass(frozen=True)
class GradientSettings(MethodSettings):
    rounds: int = rounds_setting(100, "Rounds")
    depth: int | str = depth_setting(
        3, "The depth of the trees that are fitted to the residuals; 1 is a stump."
    )
    learning_rate: float = setting(
        0.1, "Learning rate", "Multiplies each leaf's value.", limits=(0.001, 10.0), step=0.05
    )
    subsample: float = setting(
        1.0,
        "Subsample",
        "The share of the training rows that each round draws, without replacement.",
        limits=(0.01, 1.0),
        step=0.1,
        seldom=True,
    )


@dataclass(frozen=True)
class GradientView(EnsembleView):
    tree_of: str | None = setting(
        None,
        "Tree of",
        "With three or more classes a round has a tree for each. This class's is shown; by "
        "default, the first's.",
        names_class=True,
    )


METHOD = Method(
    command="gradient",
    title="Gradient boosting",
    about="boost trees that are fitted to the residuals",
    tab="Ensembles",
    example="rings",
    package=__name__,
    settings=GradientSettings,
    view=GradientView,
)
