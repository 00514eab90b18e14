"""The lectures of the Examples menu. An index names them, so none is read until it is opened."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from guiapp.experiment.saved import SUFFIX

FOLDER = Path(str(files("guiapp.resources")))
INDEX = FOLDER / "lessons.json"


class Lesson(NamedTuple):
    name: str
    title: str

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}{SUFFIX}"

    def following(self) -> "Lesson | None":
        later = lessons()[lessons().index(self) + 1 :]
        return later[0] if later else None


@cache
def lessons() -> tuple[Lesson, ...]:
    titles = json.loads(INDEX.read_text(encoding="utf-8"))
    return tuple(Lesson(name, title) for name, title in titles.items())
