"""Defines the failures that are told to the user in a sentence, with no traceback."""

from tenzi_pi.text import printable


class BoxError(Exception):
    """This error says that the machine cannot do what was asked."""

    exit_status = 1


class InputError(BoxError, ValueError):
    """This error says that a file or an argument is wrong. It cannot steer the terminal."""

    exit_status = 2

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))
