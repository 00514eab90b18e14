"""The two ways in which Orange marks the roles of columns in a header."""

import re

from guiapp.data.tables.cells import looks_numeric
from guiapp.data.tables.table import Kind, Role

GAPS = frozenset({"", "?", ".", "~", "NA", "nan"})

_KINDS = {
    **dict.fromkeys(["c", "n", "continuous", "numeric"], Kind.NUMBER),
    **dict.fromkeys(["d", "discrete", "categorical"], Kind.CATEGORY),
    **dict.fromkeys(["s", "string", "text"], Kind.TEXT),
}
_TYPE = re.compile("|".join(["", "t", "time", *_KINDS]))
_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=\S*")
_PREFIX = re.compile(r"(?!#)([cmi]?)([CDST]?)#(\S.*)")
_ROLES = {"c": Role.CLASS, "m": Role.LABEL, "i": Role.IGNORED, "w": Role.IGNORED}


def has_three_header_rows(rows: list[list[str]]) -> bool:
    """Whether the rows start with names, then types, then flags."""
    if len(rows) < 3 or not any(rows[0]):
        return False
    types, flags = rows[1], [flag for cell in rows[2] for flag in _flags(cell)]
    # A discrete column may list its values in place of a type.
    if not all(_TYPE.fullmatch(cell) or " " in cell for cell in types):
        return False
    if not all(map(_FLAG.fullmatch, flags)):
        return False
    typed = any(cell and _TYPE.fullmatch(cell) for cell in types)
    return "class" in flags or (typed and not any(map(looks_numeric, types)))


def declared(types: list[str], flags: list[str]) -> tuple[dict[int, Role], dict[int, Kind]]:
    kinds = {i: Kind.CATEGORY if " " in cell else _KINDS.get(cell) for i, cell in enumerate(types)}
    roles = {
        position: _ROLES[flag[0]]
        for position, cell in enumerate(flags)
        for flag in _flags(cell)
        if "=" not in flag
    }
    return roles, {position: kind for position, kind in kinds.items() if kind}


def prefixed(header: list[str]) -> tuple[list[str], dict[int, Role], dict[int, Kind]]:
    """The names, roles and kinds in a one-row header such as "C#length, cD#species"."""
    matches = (_PREFIX.fullmatch(name) for name in header)
    parts = [m.groups() if m else ("", "", name) for m, name in zip(matches, header, strict=True)]
    flags, types, names = zip(*parts, strict=True)
    return list(names), *declared([each.lower() for each in types], list(flags))


def _flags(cell: str) -> list[str]:
    return cell.replace("\\ ", "_").split()
