"""Failures as the log may show them."""

import traceback


def without_message(error: BaseException) -> str:
    """Where it happened, and its kind. Its message may quote a user's text."""
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__name__])
