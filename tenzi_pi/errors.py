"""Failures that are told to the user in a sentence, with no traceback."""


class BoxError(Exception):
    """The machine cannot do what was asked."""

    exit_status = 1


class InputError(BoxError, ValueError):
    """A file or an argument is wrong."""

    exit_status = 2
