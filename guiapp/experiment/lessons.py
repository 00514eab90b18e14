"""The saved experiments of the Examples menu."""

from importlib.resources import files
from pathlib import Path

from guiapp.experiment.saved import SUFFIX, open_saved
from guiapp.experiment.state import Experiment


def lessons() -> list[Experiment]:
    folder = Path(str(files("guiapp.resources")))
    return [open_saved(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]
