"""The pinned run: its trace, and how it differs from the run on screen."""

from dataclasses import asdict

from guiapp.errors import InputError
from guiapp.experiment.running import run
from guiapp.experiment.state import Experiment
from guiapp.traces.trace import OnProgress, Trace


def run_pin(experiment: Experiment, report: OnProgress = lambda _: None) -> Trace | None:
    if not (pinned := experiment.pinned):
        return None
    try:
        return run(pinned, report)
    except InputError as error:
        raise InputError(f"The pinned run cannot be fitted, so unpin it. {error}") from error


def pin_label(experiment: Experiment) -> str:
    """What the pinned run has that the current one does not, such as "sigma 3"."""
    pinned = experiment.pinned
    assert pinned
    before, now = pinned.recipe, experiment.recipe
    parts = [] if pinned.method == experiment.method else [pinned.record.title.lower()]
    idle = before.settings.hidden
    if pinned.record.is_model:
        idle += pinned.record.resets_step  # these only choose one of its steps
    for old, new in (
        (before.settings, now.settings),
        (before.model_settings, now.model_settings),
        (before.preparation, now.preparation),
    ):
        if old is None:
            continue
        # Another method's name already stands for its defaults.
        others = asdict(new) if type(new) is type(old) else asdict(type(old)())
        for name, spec in old.specs().items():
            value, other = getattr(old, name), others[name]
            if spec.is_switch:
                value, other = bool(value), bool(other)
            if value != other and name not in idle:
                parts.append(spec.said(value))
    return ", ".join(parts) or "same settings"
