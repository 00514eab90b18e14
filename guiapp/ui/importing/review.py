"""What the import dialog works out in the background. Nothing here touches Qt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from guiapp.data.dataset import Ints
from guiapp.data.options import ColumnOptions, Preparation, ReadOptions
from guiapp.data.source import Source, check_variation
from guiapp.data.tables.reading import read_pasted, read_table
from guiapp.data.tables.roles import class_candidates, propose_roles, why_not_a_feature
from guiapp.data.tables.table import Role, Table
from guiapp.data.tables.workbook import sheets_of
from guiapp.data.wording import counted, listed
from guiapp.errors import InputError
from guiapp.progress import Report

Origin = Path | str | Table
Roles = tuple[Role, ...]


@dataclass(frozen=True, eq=False)
class Loaded:
    table: Table
    roles: Roles
    reasons: tuple[str | None, ...]  # why each column would not be a feature by default
    warning: str = ""

    def with_picks(self, picks: Mapping[str, Role]) -> Roles:
        """The roles, changed as the user asked. A new class or label column unseats the old."""
        names = list(self.table.frame.columns)
        taken = {picks.get(name) for name in names} & {Role.CLASS, Role.LABEL}
        roles = []
        for name, role, reason in zip(names, self.roles, self.reasons, strict=True):
            unseated = Role.IGNORED if reason else Role.FEATURE
            roles.append(picks.get(name, unseated if role in taken else role))
        return tuple(roles)


@dataclass(frozen=True)
class Unreadable:
    problem: str
    sheets: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Review:
    """What importing would give, or why it cannot be done."""

    problem: str = ""
    headline: str = ""
    notes: tuple[str, ...] = ()
    dropped: Ints = field(default_factory=lambda: np.empty(0, np.intp))  # row numbers
    filled: bool = False


def load(
    origin: Origin,
    options: ReadOptions,
    columns: ColumnOptions,
    roles: Roles | None,
    report: Report,
) -> Loaded | Unreadable:
    try:
        if isinstance(origin, Table):
            table = origin
        elif isinstance(origin, Path):
            table = read_table(origin, options, report)
        else:
            table = read_pasted(origin, options, report)
    except InputError as error:
        return Unreadable(str(error), sheets_of(origin) if isinstance(origin, Path) else ())

    reasons = []
    for position in range(len(table.columns)):
        report(1)
        reasons.append(why_not_a_feature(table, position))
    if roles is not None and len(roles) == len(reasons):
        return Loaded(table, roles, tuple(reasons))
    try:
        return Loaded(table, propose_roles(table, columns), tuple(reasons))
    except InputError as error:
        return Loaded(table, propose_roles(table), tuple(reasons), str(error))


def judge(source: Source, preparation: Preparation) -> Review:
    if Role.CLASS not in source.roles:
        candidates = class_candidates(source.table(preparation))
        hint = f"Candidates: {listed(candidates)}." if candidates else "None looks like one."
        return Review(f"Which column is the class? {hint} Choose it under “Class column”.")
    try:
        dataset = source.dataset(preparation)
        check_variation(dataset)
    except InputError as error:
        return Review(str(error))
    headline = (
        f"{counted(len(dataset.y), 'row')}, {counted(len(dataset.features), 'feature')}, "
        f"{len(dataset.classes)} classes: {listed(dataset.classes, most=4)}"
    )
    return Review("", headline, source.notes(dataset), dataset.dropped, dataset.filled)
