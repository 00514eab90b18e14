"""The one kind of error that users are meant to see."""

import os
import sys


class InputError(ValueError):
    """A problem with the user's data or settings. The message names the cause and the fix."""


def describe(error: BaseException) -> str:
    """One line for the user, whatever went wrong."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer rows, features or members."
    return f"Unexpected error: {type(error).__name__}: {error}"


def check_display(advice: str = "") -> None:
    """Without a display, Qt would end the whole process."""
    names = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    if sys.platform not in ("win32", "darwin") and not any(map(os.getenv, names)):
        raise InputError(f"there is no display to open the window on.{advice}")
