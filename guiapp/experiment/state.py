"""An experiment: everything that decides what is on screen, frozen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from guiapp.data.decisions import Decisions
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import Preparation
from guiapp.data.projection import Limits, Plane, make_plane
from guiapp.data.source import FOR_TABLES, Source
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.methods import METHODS
from guiapp.methods.record import Method
from guiapp.methods.settings import MapView, MethodSettings, View
from guiapp.traces.trace import Recipe, Trace


@dataclass(frozen=True)
class Pin:
    """A run to compare with. It has no data of its own, so it never shows other data's curves."""

    method: str
    preparation: Preparation
    methods: Mapping[str, MethodSettings]
    step: int = 0  # where it stays, if it cannot keep pace with the run on screen
    beside: bool = False  # whether its map is shown


@dataclass(frozen=True)
class Experiment:
    method: str = next(iter(METHODS))
    picked: Source | None = None  # until the user picks data, each method has its own example
    preparation: Preparation = field(default_factory=Preparation)
    view_values: Mapping[str, Any] = field(default_factory=dict)  # chosen, in any method
    methods: Mapping[str, MethodSettings] = field(
        default_factory=lambda: {name: method.settings() for name, method in METHODS.items()}
    )
    step: int | None = None
    zoom: Limits | None = None
    pin: Pin | None = None

    @property
    def record(self) -> Method:
        return METHODS[self.method]

    @property
    def view(self) -> View:
        return self.record.view.from_chosen(self.view_values)

    @property
    def title(self) -> str:
        return f"{self.view.title or self.record.title} on {self.source.origin.name}"

    @property
    def map_view(self) -> MapView:
        return MapView.from_chosen(self.view_values)

    @property
    def settings(self) -> MethodSettings:
        return self.methods[self.method]

    @property
    def model(self) -> str | None:
        """The other method that this one works on, if there is one."""
        name = self.record.model_setting
        return getattr(self.settings, name) if name else None

    @property
    def source(self) -> Source:
        return self.picked or Source(EXAMPLES[self.record.example])

    @property
    def recipe(self) -> Recipe[MethodSettings]:
        source, preparation = self.source, self.source.resolve(self.preparation)
        if self.record.takes_decisions:
            # So its steps hold still while the user works through them.
            source = replace(source, decisions=())
            preparation = source.resolve(preparation.for_all_rows())
        settings, model_settings = self.settings.resolve(source, preparation), None
        if self.model:
            chosen = self.methods[self.model]
            # What the model's own tab has for these makes no difference here.
            defaults = {name: chosen.specs()[name].default for name in settings.varied}
            model_settings = replace(chosen, **defaults).resolve(source, preparation)
        return Recipe(source, preparation, settings, model_settings)

    @property
    def pinned(self) -> Self | None:
        """The pin's experiment, on this data. A pin waits while another tab is in front."""
        pin = self.pin
        if not pin or METHODS[pin.method].tab != self.record.tab:
            return None
        return replace(
            self,
            method=pin.method,
            picked=self.source,
            preparation=pin.preparation,
            methods=pin.methods,
            pin=None,
        )

    def with_pin(self, step: int) -> Self:
        return replace(self, pin=Pin(self.method, self.preparation, self.methods, step))

    @property
    def rows_identity(self) -> object:
        """Equal for two experiments in which a row number means the same row."""
        preparation = self.recipe.preparation
        return self.source.origin, preparation.samples, preparation.noise

    @property
    def axes(self) -> tuple[str | None, str | None, bool | None]:
        view = self.map_view
        return view.x_axis, view.y_axis, view.components

    def plane(self, split: Split) -> Plane:
        return make_plane(split, *self.axes)

    def viewed(self, trace: Trace) -> Trace:
        """Any trace of its recipe, with its own view and decisions, which need no refit."""
        return trace.as_viewed(self.view).with_decisions(self.source.decisions)

    def changed(self, **values: Any) -> Self:
        """With new values for the preparation, the view, the method or its model."""

        def update(group: Any) -> Any:
            return group.changed(**{n: values.pop(n) for n in group.specs() if n in values})

        methods = {**self.methods, self.method: update(self.settings)}
        if self.model:
            methods[self.model] = update(methods[self.model])
        preparation, view = update(self.preparation), dict(self.view_values)
        for name, spec in (MapView.specs() | self.record.view.specs()).items():
            if name in values:
                view[name] = values.pop(name)
                spec.check(view[name])
        view = without_defaults(view)
        return replace(self, methods=methods, preparation=preparation, view_values=view, **values)

    def with_decisions(self, decisions: Decisions) -> Self:
        return replace(self, picked=replace(self.source, decisions=decisions))

    def asked(self, **values: Any) -> Self:
        """`changed`, but refusing a setting that the chosen data does not have."""
        for name in "samples", "noise":
            if self.picked and name in values and getattr(self.picked.example, name) is None:
                label, data = Preparation.specs()[name].label, self.picked.origin.name
                raise InputError(f"{label} (--{name}) does not apply to {data}.")
            if name in values and self.source.decisions:
                raise InputError(f"The saved decisions do not apply to other rows (--{name}).")
        return self.changed(**values)

    def with_source(self, source: Source) -> Self:
        """On other data, without the settings that made sense only for the old."""
        methods = {name: each.for_other_data() for name, each in self.methods.items()}
        return replace(self, methods=methods).changed(
            picked=source,
            pin=None,
            score="auto",
            standardize=self.preparation.standardize or None,
            **dict.fromkeys(FOR_TABLES),
            **dict.fromkeys(("samples", "noise", "x_axis", "y_axis", "components", "step", "zoom")),
        )


def without_defaults(view_values: Mapping[str, Any]) -> dict[str, Any]:
    """Those that make a difference to some method's view."""
    specs = [each for method in METHODS.values() for each in method.view.specs().items()]
    differing = {name for name, spec in specs if view_values.get(name) != spec.default}
    return {name: value for name, value in view_values.items() if name in differing}
