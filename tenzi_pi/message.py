"""What the party and the table have to say, as an id and its values. `ui.words` words it."""

from typing import Any, NamedTuple


class Message(NamedTuple):
    """A sentence that has not been worded yet."""

    id: str
    values: dict[str, Any]


class Phrase(NamedTuple):
    """English that a twist or a challenge brings with it. It is translated if it is known."""

    english: str
    values: dict[str, Any]


Wording = Message | Phrase | str  # a plain string is shown as it is


def message(id_: str, /, **values: Any) -> Message:
    return Message(id_, values)


def phrase(english: str, /, **values: Any) -> Phrase:
    return Phrase(english, values)


class Refusal(Exception):
    """A command that cannot be carried out, with the reason. Nothing has been changed."""

    def __init__(self, id_: str, /, **values: Any) -> None:
        super().__init__(id_)
        self.message = Message(id_, values)
