"""matplotlib's settings while guiapp draws, whatever the user's own are."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib

_EDITABLE_TEXT = {"svg.fonttype": "none", "pdf.fonttype": 42}
# Those that say where figures are shown, and not how they look.
_LEFT_ALONE = ("backend", "interactive", "toolbar", "webagg", "tk.", "macosx", "timezone")


def house_style() -> AbstractContextManager[None]:
    """The settings are shared by all threads, so a window holds this for as long as it lives."""
    defaults = matplotlib.rcParamsDefault
    usual: Any = {name: defaults[name] for name in defaults if not name.startswith(_LEFT_ALONE)}
    return matplotlib.rc_context(usual | _EDITABLE_TEXT)
