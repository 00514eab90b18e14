"""One setting of any one model, value by value."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from guiapp.data.options import Preparation
from guiapp.errors import InputError
from guiapp.methods.record import Action, Method, models
from guiapp.methods.settings import MethodSettings, folds_setting
from guiapp.methods.sweep.values import AUTO, find_setting, sweepable, usual_values, written
from guiapp.setting import setting

if TYPE_CHECKING:
    from guiapp.data.source import Source


@dataclass(frozen=True)
class SweepSettings(MethodSettings):
    model: str = setting(
        "tree", "Model", "The model to try. Its other settings are those of its own tab.", wide=True
    )
    sweep: str | None = setting(
        None,
        "Setting",
        "The numeric setting to vary, and score by cross-validation.",
        flag_help="Score each value of a numeric setting, as in depth=1,2,4. The name alone, "
        "such as depth, tries values that suit the data.",
    )
    values: str = setting(
        AUTO,
        "Values",
        "The values to try, with commas between them. Auto picks some that suit the data.",
        typed=True,
    )
    folds: int = folds_setting(seldom=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sweep not in (None, *sweepable(self.method)):
            raise InputError(f"{self.method.title} has no numeric setting {self.sweep!r}.")

    @property
    def method(self) -> Method:
        if self.model not in models():
            raise InputError(f"Model must be {' or '.join(models())}, not {self.model!r}.")
        return models()[self.model]

    @property
    def name(self) -> str:
        """Of the setting that is swept."""
        return self.sweep or next(iter(sweepable(self.method)))

    @property
    def varied(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def offers(self) -> dict[str, dict[str, str]]:
        specs = sweepable(self.method)
        usual = ", ".join(map(written, usual_values(self.name, specs[self.name])))
        return {
            "model": {name: method.title for name, method in models().items()},
            "sweep": {name: spec.label for name, spec in specs.items()},
            "values": {AUTO: AUTO, usual: usual},
        }

    def changed(self, **values: Any) -> Self:
        """`sweep` may carry its values, as in depth=1,2,4. Old ones go with their setting."""
        asked = values.pop("sweep", None)
        self.specs()["sweep"].check(asked)
        new = replace(self, sweep=None, **values)
        if asked is not None:
            name, has_values, listed = asked.partition("=")
            new = replace(new, sweep=find_setting(new.method, name))
            if has_values:
                return replace(new, values=listed)
        elif self.sweep in sweepable(new.method):
            new = replace(new, sweep=self.sweep)
        is_stale = new.name != self.name and "values" not in values
        return replace(new, values=AUTO) if is_stale else new

    def resolve(self, source: "Source", preparation: Preparation) -> Self:
        return replace(self, sweep=self.name)

    def for_other_data(self) -> Self:
        """It may have fewer features than were listed."""
        return replace(self, values=AUTO) if self.name == "max_features" else self


_ADOPT = Action(
    "Use this value",
    "Give the model the value that is shown, and go to its tab.",
    None,
    lambda trace, step: {trace.name: trace.values[step]},
)

METHOD = Method(
    command="sweep",
    title="Sweep",
    about="score each value of one setting, with its bias and variance",
    tab="Sweep",
    example="moons",
    package=__name__,
    settings=SweepSettings,
    is_model=False,
    resets_step=("model", "sweep", "values"),
    actions=(_ADOPT,),
    offers=lambda chosen: chosen["sweep"].offers,
    model_setting="model",
)
