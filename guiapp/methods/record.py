"""A method as the rest of the program sees it. Its heavy parts load when they are first used."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any, cast

from guiapp.methods.settings import MapView, MethodSettings, View

if TYPE_CHECKING:
    from guiapp.data.split import Split
    from guiapp.methods.wording import Wording
    from guiapp.traces.trace import OnProgress, Recipe, Trace


@dataclass(frozen=True)
class Action:
    """A button that goes to another method, on the same data."""

    label: str
    help: str
    method: str | None  # None: the model that this one works on
    settings: Callable[[Any, int], dict[str, Any]]  # that method's, from this trace and step


@dataclass(frozen=True, kw_only=True)
class Method:
    command: str
    title: str
    about: str
    tab: str
    example: str  # shown until the user picks data
    package: str  # its folder: trace.py, figure.py, wording.py, script.py and help.html
    settings: type[MethodSettings]
    view: type[View] = MapView
    is_model: bool = True  # it is one classifier, and trace.py has `estimator`
    # The user decides on `Trace.suggestions`. It runs on every row as it was read, with no split.
    takes_decisions: bool = False
    resets_step: tuple[str, ...] = ()  # settings that choose a step themselves
    actions: tuple[Action, ...] = ()
    # From all methods' settings: for each list that depends on them, its values and their labels.
    offers: Callable[[Mapping[str, Any]], dict[str, dict[str, str]]] = lambda _: {}
    # If it works on any one model: the setting that holds that model's command. Its setting that
    # is named like its own command is then a flag of every model's command, and leads here.
    model_setting: str | None = None

    @property
    def can_paint(self) -> bool:
        """Then figure.py has `MAP_PLACES`."""
        return self.is_model

    @property
    def can_pin(self) -> bool:
        return self.is_model or bool(self.model_setting)

    def part(self, name: str) -> Any:
        """One of its folder's modules."""
        return import_module(f"{self.package}.{name}")

    def run(self, recipe: Recipe[Any], split: Split, report: OnProgress) -> Trace:
        return cast("Trace", self.part("trace").run(recipe, split, report))

    def estimator(self, settings: MethodSettings, split: Split) -> Any:
        """An unfitted scikit-learn classifier for this split's rows, in the table's units."""
        return self.part("trace").estimator(settings, split)

    def wording(self, trace: Trace, hides_next: bool = False) -> Wording[Any]:
        return cast("Wording[Any]", self.part("wording").WORDING(trace, hides_next))

    def help_page(self) -> str:
        return (files(self.package) / "help.html").read_text(encoding="utf-8")


def models() -> dict[str, Method]:
    """The methods that are one classifier, by command."""
    # The methods that ask are in that list too, so it is complete only by now.
    from guiapp.methods import METHODS

    return {name: method for name, method in METHODS.items() if method.is_model}
