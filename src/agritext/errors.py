"""The error that users can mend themselves."""


class InputError(ValueError):
    """Bad input. The message says what was expected, what was found and what to do."""
