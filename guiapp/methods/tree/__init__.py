"""One tree, along its cost-complexity path."""

from dataclasses import dataclass

from guiapp.methods.record import Action, Method
from guiapp.methods.settings import (
    ALPHAS,
    DiagramView,
    MethodSettings,
    folds_setting,
)
from guiapp.setting import setting


@dataclass(frozen=True)
class TreeSettings(MethodSettings):
    ccp_alpha: float | str = setting(
        "auto",
        "Pruning alpha",
        "The tree to show. Auto is the smallest within one standard error of the best.",
        limits=(0.0, 1.0),
        words=("auto",),
        usual=ALPHAS,
    )
    folds: int = folds_setting()


@dataclass(frozen=True)
class TreeView(DiagramView):
    mode: str = setting(
        "pruning",
        "Steps",
        "Prune the full tree branch by branch, or grow it split by split.",
        words=("pruning", "growing"),
    )
    charts: str = setting(
        "curves",
        "Lower chart",
        "What is under the map: the curve of scores, or the confusion matrix.",
        words=("curves", "scores"),
    )

    @property
    def title(self) -> str | None:
        return "Tree growing" if self.mode == "growing" else None


_BAG = Action(
    "Bag this tree",
    "Use trees pruned at this alpha for bagging.",
    "bag",
    lambda trace, step: {"ccp_alpha": trace.round_alpha(step), "depth": "auto"},
)

METHOD = Method(
    command="tree",
    title="Tree pruning",
    about="prune one tree along its cost-complexity path",
    tab="Tree",
    example="moons",
    package=__name__,
    settings=TreeSettings,
    view=TreeView,
    resets_step=("ccp_alpha", "mode"),
    actions=(_BAG,),
)
