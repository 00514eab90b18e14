"""What a column's name says about it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# A column with one of the first names is the class, whatever it holds. The others are hints.
CERTAIN_CLASS = frozenset({"class", "target", "klasa", "klasse", "classe", "clase"})
LIKELY_CLASS = (
    frozenset({"label", "labels", "classes", "etykieta"}),
    frozenset({"y", "species", "gatunek", "variety", "outcome", "diagnosis", "survived", "churn"}),
    frozenset({"category", "kategoria", "type", "kind", "group", "result", "decision"}),
)
COUNTERS = frozenset({"lp", "l p", "index", "idx", "row", "rownames", "unnamed 0"})


def words(name: str) -> list[str]:
    """["patient", "id"] for PatientID, patient_id and "Patient id"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def key(name: str) -> str:
    return " ".join(words(name))


def is_class_name(name: str) -> bool:
    return key(name) in CERTAIN_CLASS | LIKELY_CLASS[0]


def is_counter_name(name: str) -> bool:
    ending = key(name).rpartition(" ")[2]
    return name == "#" or key(name) in COUNTERS or ending in ("number", "code", "no", "nr")


def folded(name: str) -> str:
    """The same for spellings that differ only in case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_made_up(name: str) -> bool:
    return re.fullmatch(r"Column \d+", name) is not None


def unique_names(written: Iterable[str]) -> list[str]:
    """A blank name becomes "Column 3", and a repeated one "mass (2)"."""
    names = [" ".join(name.split()) or f"Column {i}" for i, name in enumerate(written, 1)]
    taken, seen = set(names), set()
    for position, name in enumerate(names):
        if name in seen:
            copy = 2
            while f"{name} ({copy})" in taken:
                copy += 1
            names[position] = f"{name} ({copy})"
            taken.add(names[position])
        seen.add(name)
    return names


def find_name(names: Sequence[str], wanted: str) -> int | None:
    """The index of a name: as written, else ignoring case, else as a position from 1."""
    if wanted in names:
        return names.index(wanted)
    if folded(wanted) in (loose := [folded(name) for name in names]):
        return loose.index(folded(wanted))
    if re.fullmatch(r"\s*\d{1,9}\s*", wanted) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    return None


def result_columns(names: Sequence[str]) -> list[str]:
    """Those that guiapp added to a table which it exported. They would give the class away."""
    plain = [name.rstrip("_") for name in names]
    for position in reversed(range(1, len(names))):
        if plain[position] != "prediction":
            continue
        if plain[0] == "row" and plain[position - 1] == "split":
            return [names[0], *names[position - 1 :]]
        if "".join(plain[position + 1 : position + 2]).startswith("probability_"):
            return list(names[position:])
    return []
