"""Declaring a setting once, for the form, the flag and the saved file."""

from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from guiapp.errors import InputError

REMARK = ""  # among a list's offers, the key of a line that only explains


@dataclass(frozen=True)
class Spec:
    """What a setting is called and which values it takes.

    A number's kind follows its limits: whole if they are whole. `words` are allowed beside the
    numbers or, with no limits, instead of them. A default of None means "as suits the data".
    """

    default: Any
    label: str
    help: str
    limits: tuple[float, float] | None = None
    words: tuple[str, ...] = ()
    step: float = 1
    slider: tuple[float, float] | None = None
    usual: tuple[float, ...] = ()  # the numbers offered in a list beside the words
    switch: bool = False  # on or off, though its default is None
    names_class: bool = False  # its text is a class's label, which matters with three or more
    typed: bool = False  # any text, beside whatever its list offers
    wide: bool = False  # its entries name themselves, and need the room of its label
    flag_help: str = ""  # if the flag takes more than the control does
    several: bool = False  # a list as A,B, whose choices the method's record offers
    seldom: bool = False  # the window folds it away under "More" while it has its default
    in_menu: bool = False  # the window has it in the View menu or the figure, not the sidebar

    @property
    def is_switch(self) -> bool:
        return self.switch or isinstance(self.default, bool)

    @property
    def is_whole(self) -> bool:
        return self.limits is not None and isinstance(self.limits[0], int)

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        options = list(self.words)
        if self.limits:
            low, high = self.limits
            kind = "a whole number" if self.is_whole else "a number"
            options.insert(0, f"{kind} from {low:,.10g} to {high:,.10g}")
        return " or ".join(options) or ("on or off" if self.is_switch else "text")

    def said(self, value: object) -> str:
        """The setting at this value, such as "sigma 3"."""
        if self.is_switch:
            value = "on" if value else "off"
        return f"{self.label.lower()} {f'{value:g}' if isinstance(value, float) else value}"

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.default is None
        if self.is_switch or isinstance(value, bool):
            return self.is_switch and isinstance(value, bool)
        if isinstance(value, str):
            return value in self.words or not (self.words or self.limits)
        if self.limits and isinstance(value, int if self.is_whole else int | float):
            return self.limits[0] <= value <= self.limits[1]
        return False

    def check(self, value: object) -> None:
        if not self.accepts(value):
            raise InputError(f"{self.label} must be {self.allowed}, not {value!r}.")

    def parse(self, text: str) -> Any:
        """The value that typed text stands for."""
        value: object = text.strip().lower() if self.words else text
        if self.limits:
            with suppress(ValueError):
                value = int(text) if self.is_whole else float(text)
        self.check(value)
        return value


def items(several: str | None) -> list[str]:
    """Those of a setting that is a list."""
    return [each.strip() for each in (several or "").split(",") if each.strip()]


def setting(default: Any, label: str, help: str, **details: Any) -> Any:
    """A field of a `Settings` class; `details` are the other fields of `Spec`."""
    return field(default=default, metadata={"spec": Spec(default, label, help, **details)})


@dataclass(frozen=True)
class Settings:
    """A frozen group of settings, each checked against its declaration."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            spec.check(getattr(self, name))

    def changed(self, **values: Any) -> Self:
        """With these values, and any others that must follow them."""
        return replace(self, **values)

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    @classmethod
    def take(cls, values: dict[str, Any]) -> Self:
        """Made from its own settings, which are removed from `values`."""
        return cls(**{name: values.pop(name) for name in cls.specs() if name in values})
