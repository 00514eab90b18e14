"""The words in which lessons are written."""

from dataclasses import replace

from guiapp.data.examples import EXAMPLES
from guiapp.data.source import Source
from guiapp.experiment.lecture import THE_END, Slide
from guiapp.experiment.state import Experiment


def on(data, method, only=(), **settings):
    return Experiment(method, Source(EXAMPLES[data], only=only)).changed(**settings)


def show(experiment, title, note, step=None, to=None, **view):
    return Slide(experiment.changed(step=step, **view), title, note, to)


def ask(experiment, title, note, step=0, to=None, **view):
    """Nothing of the later steps is in sight."""
    return show(experiment, title, note, step, to, hide_next=True, **view)


def against(before, beside=True, **changes):
    """With other settings, and the end of the run before them pinned."""
    pinned = before.with_pin(0)
    return pinned.changed(pin=replace(pinned.pin, step=THE_END, beside=beside), **changes)
