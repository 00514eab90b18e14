"""The one kind of error that users are meant to see."""


class InputError(ValueError):
    """A problem with the user's data or settings. The message names the cause and the fix."""
