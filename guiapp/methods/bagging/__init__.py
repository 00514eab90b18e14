"""Bagging and random forests, member by member."""

from dataclasses import dataclass, replace
from typing import Self

from guiapp.data.options import MAX_COLUMNS
from guiapp.methods.record import Method
from guiapp.methods.settings import (
    ALPHAS,
    EnsembleView,
    MethodSettings,
    depth_setting,
    rounds_setting,
)
from guiapp.setting import setting


@dataclass(frozen=True)
class BagSettings(MethodSettings):
    rounds: int = rounds_setting(100, "Members")
    depth: int | str = depth_setting(
        "auto",
        "Each tree's depth. Auto is full with a pruning alpha, 1 when bagging two classes, else 6.",
        words=("auto", "full"),
    )
    ccp_alpha: float | str = setting(
        "none",
        "Pruning alpha",
        "Prunes each tree by cost complexity.",
        limits=(0.0, 1.0),
        words=("none",),
        usual=ALPHAS,
    )
    voting: str = setting(
        "soft",
        "Voting",
        "Soft averages the class probabilities; hard counts the predicted labels.",
        words=("soft", "hard"),
        seldom=True,
    )


@dataclass(frozen=True)
class ForestSettings(BagSettings):
    max_features: int | str = setting(
        "sqrt",
        "Split features",
        "How many features, drawn at random, each split may choose from.",
        limits=(1, MAX_COLUMNS),
        words=("sqrt", "log2"),
        usual=(1, 2, 3, 5),
    )
    splits: str = setting(
        "best",
        "Splits",
        "Best searches every threshold; random draws one for each feature, as extra trees do.",
        words=("best", "random"),
        seldom=True,
    )

    def for_other_data(self) -> Self:
        """It may have fewer features than that."""
        return replace(self, max_features="sqrt") if isinstance(self.max_features, int) else self


BAGGING = Method(
    command="bag",
    title="Bagging",
    about="bag trees fitted to bootstrap draws",
    tab="Ensembles",
    example="rings",
    package=__name__,
    settings=BagSettings,
    view=EnsembleView,
)
FOREST = replace(
    BAGGING,
    command="forest",
    title="Random forest",
    about="grow a random forest",
    settings=ForestSettings,
)
