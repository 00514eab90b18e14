"""The ensembles, single trees and centroids on the same folds."""

from dataclasses import dataclass

from guiapp.methods.record import Method
from guiapp.methods.settings import (
    View,
    WhiteningSettings,
    folds_setting,
    rounds_setting,
)
from guiapp.setting import setting


@dataclass(frozen=True)
class CompareSettings(WhiteningSettings):
    rounds: int = rounds_setting(250, "Members")
    mode: str = setting(
        "folds",
        "Scored on",
        "Cross-validation folds of all rows, or the hold-out split with five repeats.",
        words=("folds", "holdout"),
    )
    folds: int = folds_setting()
    pruned_members: bool = setting(
        False, "Bag pruned trees too", "Also show bagging whose members are pruned trees."
    )

    @property
    def hidden(self) -> tuple[str, ...]:
        return ("test_size",) if self.mode == "folds" else ()  # the folds use every row


@dataclass(frozen=True)
class CompareView(View):
    voter_error: float | str = setting(
        "members",
        "Voter error",
        "Independent voters are drawn at each ensemble's own members' error. A number adds "
        "imagined ones who are wrong that often.",
        limits=(0.0, 1.0),
        words=("members",),
        usual=(0.3, 0.4, 0.45, 0.49, 0.55),
    )


METHOD = Method(
    command="compare",
    title="Comparison",
    about="compare the ensembles, single trees and centroids",
    tab="Compare",
    example="hastie",
    package=__name__,
    settings=CompareSettings,
    view=CompareView,
    is_model=False,
    can_paint=False,
)
