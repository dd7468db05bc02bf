"""The error that the front ends report in one line."""


class UsageError(Exception):
    """The flags, the configuration or the baseline ask for something that cannot be done."""
