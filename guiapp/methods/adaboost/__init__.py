"""AdaBoost, round by round."""

from dataclasses import dataclass

from guiapp.methods.record import Method
from guiapp.methods.settings import (
    EnsembleView,
    MethodSettings,
    depth_setting,
    rounds_setting,
)
from guiapp.setting import setting


@dataclass(frozen=True)
class BoostSettings(MethodSettings):
    rounds: int = rounds_setting(100, "Rounds")
    depth: int | str = depth_setting(1, "Each tree's depth; 1 is a stump.")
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
