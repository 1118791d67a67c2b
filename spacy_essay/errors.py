"""Errors whose message is meant for the user, and is shown without a traceback."""


class EssayError(ValueError):
    """Input, a corpus or a saved pipeline cannot be used. The message says why and what to do."""
