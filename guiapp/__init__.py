"""Watch classifiers learn, step by step."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from guiapp.experiment.opening import load
    from guiapp.models.bagging import TracedBagging
    from guiapp.models.boosting import TracedAdaBoost
    from guiapp.models.centroid import OptimizedNearestCentroid
    from guiapp.models.gradient import TracedGradientBoosting
    from guiapp.result import run

__version__ = "2.0.1"
__all__ = [
    "OptimizedNearestCentroid",
    "TracedAdaBoost",
    "TracedBagging",
    "TracedGradientBoosting",
    "load",
    "run",
]

# Imported on first use, so that the window and --help do not wait for scikit-learn.
_MODULES = {
    "OptimizedNearestCentroid": "guiapp.models.centroid",
    "TracedAdaBoost": "guiapp.models.boosting",
    "TracedBagging": "guiapp.models.bagging",
    "TracedGradientBoosting": "guiapp.models.gradient",
    "run": "guiapp.result",
    "load": "guiapp.experiment.opening",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'guiapp' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
