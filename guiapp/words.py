"""Numbers and lists as a reader would write them."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile


def _typeset(text: str) -> str:
    return text.replace("-", "−")


def number(value: float, digits: int = 3) -> str:
    """To this many significant digits, or to the unit if that is finer."""
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}".replace("inf", "∞")
    power = math.floor(math.log10(abs(value)))
    if not -5 <= power < 15:
        return _typeset(f"{value:.{digits}g}")
    return _typeset(f"{value:,.{max(0, digits - 1 - power)}f}")


def measurement(value: float, spread: float) -> str:
    """With four digits, or as many more as it takes to place it within a feature's spread."""
    digits = 4
    if value and spread:
        digits = min(max(4, math.ceil(math.log10(abs(value) / spread)) + 3), 15)
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def exactly(value: float) -> str:
    """A cell's number, with the digits that it was typed with."""
    if float(f"{value:.10g}") != value:  # it was computed, not typed
        return number(value, 4)
    may_be_a_year = 1900 <= value < 2100
    return _typeset(format(value + 0.0, ".10g" if may_be_a_year else ",.10g"))


def roughly(value: float, spread: float) -> str:
    """An estimate, without the digits that are far finer than its spread."""
    digits = -math.floor(math.log10(spread / 2))
    if value:
        digits = max(digits, 1 - math.floor(math.log10(max(abs(value), spread / 10))))
    return exactly(round(float(value), digits))


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.995 < share < 1 else f"{share:.0%}"


def in_prose(items: Sequence[str], most: int = 3) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def brief(name: str, most: int = 40) -> str:
    return name if len(name) <= most else f"{name[: most - 11]}…{name[-10:]}"


def class_name(label: str) -> str:
    """A bare number or letter would not read as a name."""
    return f"class {label}" if len(label) == 1 or label.lstrip("-").isdecimal() else brief(label)


def class_names_apart(labels: Sequence[str]) -> list[str]:
    """Whole, if two would otherwise be cut to the same."""
    names = list(map(class_name, labels))
    return names if len(set(names)) == len(names) else list(labels)


def shared_length(names: Sequence[str]) -> int:
    """How many letters they all begin with."""
    return sum(1 for _ in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False)))


def shared_words(start: str) -> str:
    """Of a start that names share, the whole words."""
    return re.sub(r"[^\W_]*$", "", start)


def without_shared_start(names: Sequence[str]) -> list[str]:
    """The first name whole, and of the others the words that differ from it."""
    shared = shared_words(names[0][: shared_length(names)])
    if len(shared) < 5:
        return list(names)
    return [names[0], *(f"…{name.removeprefix(shared)}" for name in names[1:])]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def without_flags(text: str) -> str:
    """A message names a flag only in a parenthesis, which means nothing off the command line."""
    return re.sub(r" \(--[a-z][^()]*\)", "", text)


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def leaves(count: int) -> str:
    return "1 leaf" if count == 1 else f"{count:,} leaves"


def reading(value: float) -> str:
    """A curve's value, to follow its label in a legend."""
    if isinstance(value, int):
        return f" {value:,}"
    if math.isnan(value):
        return ""
    return f" {value:.3f}" if value == 0 or 0.01 <= value < 100 else f" {number(value)}"
