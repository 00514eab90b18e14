"""Which settings can be swept, and over which values. Nothing heavy is imported here."""

import math
import re

from guiapp.errors import InputError
from guiapp.methods.record import Method
from guiapp.methods.settings import DEPTHS
from guiapp.setting import Spec

Value = float | str

AUTO = "auto"
MOST_VALUES = 24
_USUAL: dict[str, tuple[Value, ...]] = {
    "sigma": (1, 1.5, 2, 2.5, 3, 4, 5),
    "rounds": (1, 2, 5, 10, 20, 50, 100, 200),
    "depth": (*DEPTHS, "full"),
    "learning_rate": (0.01, 0.03, 0.1, 0.3, 1, 2),
    "subsample": (0.1, 0.25, 0.5, 0.75, 1),
}


def sweepable(method: Method) -> dict[str, Spec]:
    """Its numeric settings. The folds say how a model is scored, and are no part of it."""
    specs = method.settings.specs()
    return {name: spec for name, spec in specs.items() if spec.limits and name != "folds"}


def find_setting(method: Method, text: str) -> str:
    """The name of the setting that a name, a flag or a label stands for."""
    specs, wanted = sweepable(method), re.split(r"[\s_-]+", text.lower().strip(" -"))
    for name, spec in specs.items():
        label = spec.label.lower().split()
        if wanted in (name.split("_"), label, label[-1:]):
            return name
    names = " or ".join(name.replace("_", "-") for name in specs)
    raise InputError(f"{method.title} can sweep {names}, not {text!r}.")


def written(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def usual_values(name: str, spec: Spec) -> list[Value]:
    """Whatever the data. A setting that lists none gets some on both sides of its default."""
    values = _USUAL.get(name) or spec.usual
    if not values:
        around = [spec.default * factor for factor in (0.25, 0.5, 1, 2, 4)]
        values = tuple(dict.fromkeys(map(round, around) if spec.is_whole else around))
    return [spec.parse(written(value)) for value in values if spec.accepts(value)]


def suited_values(name: str, spec: Spec, rows: int, features: int) -> list[Value]:
    values: list[Value]
    if name == "max_features":
        values = [round(features ** (n / 6)) for n in range(7)]
    elif name == "ccp_alpha":
        # From what a split that sets one row apart gains, to what a good first split does.
        least = min(1.2 / rows, 0.02)
        values = [0.0, *(float(f"{least * (0.1 / least) ** (n / 6):.1g}") for n in range(7))]
    else:
        values = usual_values(name, spec)
    return list(dict.fromkeys(values))


def parse_values(spec: Spec, text: str, features: int) -> list[Value]:
    """Each once, and in rising order, since a curve joins them."""
    values = list(dict.fromkeys(spec.parse(each) for each in text.split(",") if each.strip()))
    if AUTO in values:
        raise InputError(f"Auto is no value of its own. List numbers for {spec.label.lower()}.")
    if not 1 <= len(values) <= MOST_VALUES:
        raise InputError(
            f"A sweep takes 1 to {MOST_VALUES} values with commas between them, not {len(values)}."
        )
    sizes = {"none": 0, "log2": math.log2(features), "sqrt": math.sqrt(features), "full": math.inf}
    return sorted(values, key=lambda value: sizes[value] if isinstance(value, str) else value)
