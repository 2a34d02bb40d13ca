"""What the party and the table have to say, as an id and its values. `ui.words` words it."""

from typing import Any, NamedTuple


class Message(NamedTuple):
    """A sentence that has not been worded yet."""

    id: str
    values: dict[str, Any]


# A plain string is shown as it is: a name, a number, or a twist's own words.
Wording = Message | str


def message(id_: str, /, **values: Any) -> Message:
    return Message(id_, values)


class Refusal(Exception):
    """A command that cannot be carried out, with the reason. Nothing has been changed."""

    def __init__(self, id_: str, /, **values: Any) -> None:
        super().__init__(id_)
        self.message = Message(id_, values)
