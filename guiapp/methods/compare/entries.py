"""Contenders as text, such as "boost depth=3": what --add and --hide take, and files keep."""

from dataclasses import asdict
from typing import NamedTuple, Self

from guiapp.errors import InputError
from guiapp.methods.record import Method, models
from guiapp.methods.settings import MethodSettings

# The contenders that need no adding, by key, as a sentence names them.
ENSEMBLES = {
    "boost": "boosting",
    "bag": "bagging",
    "forest": "the forest",
    "bag_pruned": "pruned-tree bagging",
}
SINGLE_MODELS = {
    "stump": "the stump",
    "full": "the full tree",
    "pruned": "the pruned tree",
    "centroid": "the centroid",
    "pruned_centroid": "the pruned centroid",
}
USUAL = ENSEMBLES | SINGLE_MODELS
SIZE = "rounds"  # an ensemble's setting that the comparison's step stands in for


class Entry(NamedTuple):
    """One model with settings of its own."""

    method: Method
    settings: MethodSettings

    @classmethod
    def parse(cls, text: str) -> Self:
        command, *pairs = text.split()
        known = models()
        if command not in known:
            raise InputError(f"There is no model {command!r}. There are: {', '.join(known)}.")
        method, values = known[command], {}
        specs = {name: spec for name, spec in method.settings.specs().items() if name != SIZE}
        for pair in pairs:
            name, _, value = pair.partition("=")
            if not (spec := specs.get(name := name.replace("-", "_"))):
                raise InputError(f"A {command} contender takes {', '.join(specs)}, not {name!r}.")
            values[name] = _SWITCH.get(value, value) if spec.is_switch else spec.parse(value)
        return cls(method, method.settings(**values))

    @property
    def _chosen(self) -> dict[str, object]:
        specs, values = self.settings.specs(), asdict(self.settings)
        return {n: v for n, v in values.items() if v != specs[n].default and n != SIZE}

    @property
    def key(self) -> str:
        """The text that parses to it."""
        pairs = [f"{name}={_written(value)}" for name, value in self._chosen.items()]
        return " ".join([self.method.command, *pairs])

    @property
    def name(self) -> str:
        specs = self.settings.specs()
        chosen = ", ".join(specs[name].said(value) for name, value in self._chosen.items())
        return f"{self.method.title} ({chosen or 'defaults'})"


_SWITCH = {"on": True, "off": False}


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def short_name(key: str) -> str:
    """For a legend or a list."""
    if key in USUAL:
        return USUAL[key].removeprefix("the ")
    name = Entry.parse(key).name
    return name[0].lower() + name[1:]
