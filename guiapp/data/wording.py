"""Putting users' names and values into one-line messages."""

from collections.abc import Sequence

LONGEST = 40


def quoted(text: str) -> str:
    line = " ".join(text[: 4 * LONGEST].split())
    line = "".join(each if each.isprintable() else "?" for each in line)
    return f"“{line}”" if len(line) <= LONGEST else f"“{line[: LONGEST - 1]}…”"


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(map(quoted, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
