"""The saved experiments of the Examples menu."""

from importlib.resources import files
from pathlib import Path

from guiapp.experiment.lecture import Lecture
from guiapp.experiment.saved import SUFFIX, read_saved


def lessons() -> list[Lecture]:
    folder = Path(str(files("guiapp.resources")))
    return [read_saved(path).lecture for path in sorted(folder.glob(f"*{SUFFIX}"))]
