"""AdaBoost, round by round."""

from dataclasses import dataclass

from guiapp.methods.record import Method
from guiapp.methods.settings import (
    DEPTHS,
    EnsembleView,
    MethodSettings,
    rounds_setting,
)
from guiapp.setting import setting


@dataclass(frozen=True)
class BoostSettings(MethodSettings):
    rounds: int = rounds_setting(100, "Rounds")
    depth: int | str = setting(
        1,
        "Depth",
        "Each tree's depth; 1 is a stump.",
        limits=(1, 100),
        words=("full",),
        usual=DEPTHS,
    )
    learning_rate: float = setting(
        1.0, "Learning rate", "Multiplies each round's alpha.", limits=(0.001, 100.0), step=0.1
    )


METHOD = Method(
    command="boost",
    title="Boosting",
    about="boost trees with AdaBoost",
    tab="Ensembles",
    example="rings",
    package=__name__,
    settings=BoostSettings,
    view=EnsembleView,
)
