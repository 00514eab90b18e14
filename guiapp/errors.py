"""The one kind of error that users are meant to see."""


class InputError(ValueError):
    """A problem with the user's data or settings. The message names the cause and the fix."""


def describe(error: BaseException) -> str:
    """One line for the user, whatever went wrong."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer rows, features or members."
    return f"Unexpected error: {type(error).__name__}: {error}"
