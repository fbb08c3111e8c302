"""The one error that users are meant to see."""


class TracerError(Exception):
    """Bad usage or input. The message names the cause and is shown as it is."""
