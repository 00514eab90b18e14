"""The two ways in which Orange marks the roles of columns in a header."""

import re

from guiapp.data.tables.cells import looks_numeric
from guiapp.data.tables.table import Role

_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time")
_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=\S*")
_PREFIX = re.compile(r"(?:([cmi]|S(?=#))[CDST]?|[CDT])#(\S.*)")
_ROLES = {"c": Role.CLASS, "m": Role.LABEL, "i": Role.IGNORED, "w": Role.IGNORED, "S": Role.LABEL}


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


def flagged_roles(types: list[str], flag_row: list[str]) -> dict[int, Role]:
    strings = {i: Role.LABEL for i, kind in enumerate(types) if kind in ("s", "string", "text")}
    return strings | {
        position: _ROLES[flag[0]]
        for position, cell in enumerate(flag_row)
        for flag in _flags(cell)
        if "=" not in flag
    }


def prefixed_roles(header: list[str]) -> tuple[list[str], dict[int, Role]]:
    """The names and roles in a one-row header such as "C#length, cD#species"."""
    matches = [_PREFIX.fullmatch(name) for name in header]
    names = [match[2] if match else name for match, name in zip(matches, header, strict=True)]
    return names, {i: _ROLES[match[1]] for i, match in enumerate(matches) if match and match[1]}


def _flags(cell: str) -> list[str]:
    return cell.replace("\\ ", "_").split()
