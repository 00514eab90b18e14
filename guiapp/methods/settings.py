"""What the methods' settings share. Nothing heavy is imported here: --help reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from guiapp.data.options import Preparation
from guiapp.errors import InputError
from guiapp.setting import Settings, setting

if TYPE_CHECKING:
    from guiapp.data.dataset import Floats
    from guiapp.data.source import Source
    from guiapp.data.split import Split

DEPTHS = (1, 2, 3, 4, 6, 10)
ALPHAS = (0.001, 0.003, 0.006, 0.012, 0.03)


@dataclass(frozen=True)
class MethodSettings(Settings):
    """One method's own settings. Changing them refits."""

    @property
    def hidden(self) -> tuple[str, ...]:
        """Settings, its own or the preparation's, that have no effect in this mode."""
        return ()

    @property
    def takes_gaps(self) -> bool:
        """Whether its estimator is given NaN for a gap, and not the training median."""
        return False

    def rows_of(self, split: "Split") -> "Floats":
        """As its estimator is given them."""
        return split.X_with_gaps if self.takes_gaps else split.X

    @property
    def varied(self) -> tuple[str, ...]:
        """Of the model that it works on, the settings that it sets itself."""
        return ()

    def resolve(self, source: "Source", preparation: Preparation) -> Self:
        """With those that were left open filled in, as suits the data."""
        return self

    def for_other_data(self) -> Self:
        return self


@dataclass(frozen=True)
class WhiteningSettings(MethodSettings):
    """Those of a method that has centroids."""

    whiten: bool | None = setting(
        None,
        "Whiten",
        "Centroids measure distance in units of the spread within classes. It is on for real "
        "data, unless standardizing is turned on or off.",
        switch=True,
    )

    def resolve(self, source: "Source", preparation: Preparation) -> Self:
        if self.whiten is not None:
            return self
        return replace(self, whiten=source.is_real and preparation.standardize is None)

    def for_other_data(self) -> Self:
        return replace(self, whiten=None)


@dataclass(frozen=True)
class View(Settings):
    """How a trace is shown. Changing it refits nothing."""

    enlarged: str | None = setting(
        None,
        "Enlarged panel",
        "The panel that fills the figure, if the figure has one of this name.",
        in_menu=True,
    )
    hide_next: bool = setting(
        False,
        "Hide what comes next",
        "Draw curves only up to the current step, and say nothing of the later ones.",
        in_menu=True,
    )

    @property
    def title(self) -> str | None:
        """What its steps show, where that is not what the method's title says."""
        return None

    @classmethod
    def from_chosen(cls, values: Mapping[str, Any]) -> Self:
        """Values that it lacks or does not accept were chosen for another method."""
        specs = cls.specs()
        return cls(**{n: v for n, v in values.items() if n in specs and specs[n].accepts(v)})


@dataclass(frozen=True)
class MapView(View):
    """The view of a figure that shows the rows in a plane."""

    x_axis: str | None = setting(None, "X axis", "The feature along the bottom.")
    y_axis: str | None = setting(None, "Y axis", "The feature up the side.")
    components: bool | None = setting(
        None, "Principal components", "Show the first two principal components.", switch=True
    )
    show_test: bool = setting(False, "Show test rows", "Draw the held-out rows as well.")
    point_labels: str = setting(
        "none",
        "Label the points",
        "Write each row's number beside it or, on an ensemble member's map, its weight.",
        words=("none", "rows", "weights"),
        in_menu=True,
    )


@dataclass(frozen=True)
class DiagramView(MapView):
    """The view of a figure that can show a tree."""

    branch: str | None = setting(
        None,
        "Open branch",
        "The branch that a tree's diagram keeps open, as its turns from the root, such as LRL.",
        in_menu=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if set(self.branch or "") - {"L", "R"}:
            raise InputError(f"A branch is a row of L and R, such as LRL, not {self.branch!r}.")


@dataclass(frozen=True)
class EnsembleView(DiagramView):
    detail: str = setting(
        "curves",
        "Lower row",
        "What an ensemble's lower row shows: curves, the training rows' margins, thumbnails of "
        "nearby members, this member as a diagram, or importances and the confusion matrix.",
        words=("curves", "margins", "members", "diagram", "scores"),
    )


def rounds_setting(default: int, label: str) -> Any:
    return setting(default, label, "The most members in an ensemble.", limits=(1, 5000), step=10)


def depth_setting(default: int | str, help: str, words: tuple[str, ...] = ("full",)) -> Any:
    return setting(default, "Depth", help, limits=(1, 100), words=words, usual=DEPTHS)


def folds_setting(seldom: bool = False) -> Any:
    help = "The number of cross-validation folds."
    return setting(5, "Folds", help, limits=(2, 20), seldom=seldom)
