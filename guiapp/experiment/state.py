"""An experiment: everything that decides what is on screen, frozen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from guiapp.data.examples import EXAMPLES
from guiapp.data.projection import Limits, Plane, make_plane
from guiapp.data.split import Split
from guiapp.errors import InputError
from guiapp.experiment.settings import METHODS, MethodSettings, Preparation, View
from guiapp.experiment.source import Source


@dataclass(frozen=True)
class Experiment:
    method: str = "prune"
    picked: Source | None = None  # until the user picks data, each method has its own example
    preparation: Preparation = field(default_factory=Preparation)
    view: View = field(default_factory=View)
    methods: Mapping[str, MethodSettings] = field(
        default_factory=lambda: {name: method() for name, method in METHODS.items()}
    )
    step: int | None = None
    zoom: Limits | None = None
    title: str = ""
    note: str = ""  # what to watch

    @property
    def settings(self) -> MethodSettings:
        return self.methods[self.method]

    @property
    def source(self) -> Source:
        return self.picked or Source(EXAMPLES[self.settings.example])

    @property
    def recipe(self) -> tuple[Source, Preparation, MethodSettings]:
        """All that its trace depends on."""
        return self.source, self.source.resolve(self.preparation), self.settings

    @property
    def rows_identity(self) -> object:
        """Equal for two experiments in which a row number means the same row."""
        source, preparation, _ = self.recipe
        return source.origin, preparation.samples, preparation.noise

    @property
    def axes(self) -> tuple[str | None, str | None, bool | None]:
        return self.view.x_axis, self.view.y_axis, self.view.components

    def plane(self, split: Split) -> Plane:
        return make_plane(split, *self.axes)

    def changed(self, **values: Any) -> Self:
        """With new values for any settings of the preparation, the view or the current method."""

        def update(group: Any) -> Any:
            return replace(group, **{n: values.pop(n) for n in group.specs() if n in values})

        if values.get("method", self.method) != self.method:
            values = {"title": "", "note": ""} | values  # a lesson is about one method
        methods = {**self.methods, self.method: update(self.settings)}
        preparation, view = update(self.preparation), update(self.view)
        return replace(self, methods=methods, preparation=preparation, view=view, **values)

    def asked(self, **values: Any) -> Self:
        """`changed`, but refusing a setting that the chosen data does not have."""
        for name in "samples", "noise":
            if self.picked and name in values and getattr(self.picked.example, name) is None:
                raise InputError(f"--{name} does not apply to {self.picked.origin.name}.")
        return self.changed(**values)

    def with_source(self, source: Source) -> Self:
        """On other data, without the settings that made sense only for the old."""
        methods = {name: each.for_other_data() for name, each in self.methods.items()}
        return replace(self, methods=methods).changed(
            picked=source,
            **dict.fromkeys(("samples", "noise", "x_axis", "y_axis", "components", "step", "zoom")),
            title="",
            note="",
        )
