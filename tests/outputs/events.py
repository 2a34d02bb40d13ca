import tomli_w

from tenzi_pi.table.events import Participant, Place
from tenzi_pi.testing import VirtualTable
from tests.driving import box_of
from tests.helpers import ONE_SHORT, THREES

AWKWARD_NAME = '{{ 1 }} "#/+" Zoë'


def place(number):
    return Place(number, (Participant(1, "Red", "#ff5a5a", False),), 10**9, False, 1, "Classic")


def play_a_match(listener):
    """One with every kind of event. Returns them as the harness gives them."""
    config = {"seat": [{"name": AWKWARD_NAME}, {}], "rules": {"rounds_played": 2}}
    table = VirtualTable(config, pictures=False)
    box_of(table).daemon.listeners.append(listener)
    for _ in range(2):
        red, blue = table.start(dice={1: THREES, 2: ONE_SHORT}, finish="first")
        blue.tenzi(at=0.1)
        red.tenzi(at=1.0)
        table.finish()
    kinds = {event["event"] for event in table.events}
    assert kinds == {"go", "false_call", "place", "round_over", "champion"}
    return table.events


def write_box(folder, keys):
    (folder / "box.toml").write_text(tomli_w.dumps({"mqtt": keys}), encoding="utf-8")
    return folder / "box.toml"
