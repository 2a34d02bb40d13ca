"""A family's box in the harness."""

from tenzi_pi.storage.history import History
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.records import variant_name
from tests.driving import box_of

QUICK_DICE = {"settle_ms": 50}


def family(state_dir=None, *names, **config):
    """A box with three seats, and these regulars at the first of them."""
    config = {"seat": [{}] * 3} | config
    table = VirtualTable(config, pictures=False, state_dir=state_dir)
    for seat, name in enumerate(names, 1):
        table.host.add(name, regular=True)
        table.host.seat(name, seat)
    return table


def race(table, calls, seed=0, rest=4.1, **rules):
    """Play a round with real dice, in which each seat calls at its time. Returns the new events."""
    told = len(table.events)
    players = table.start(list(calls), seed=seed, **QUICK_DICE | rules)
    while rolling := [one for one in players if len(one.kept) < len(one.dice)]:
        for player in rolling:
            player.roll(at=table.now + 0.01, hold=0.03)
        table.wait(0.1)
    for player in players:
        player.tenzi(at=calls[player.seat])
    table.finish()
    table.wait(rest)
    return table.events[told:]


def new_bests(events):
    """Who set a best, and whether it was the box's record."""
    return {one["player"]["name"]: one["record"] for one in events if one["event"] == "best"}


def stored_bests(table):
    """Each regular's best time in each game, in seconds, with its round."""
    return {
        (past.name, variant_name(variant).replace(", throws of 50 ms", "")): (time / 1e9, number)
        for past in History(box_of(table).state_dir).bests()
        for number, _, (variant, time, _) in [past.attempt]
        if time
    }


def names_at(table):
    return [box_of(table).state.name(seat) for seat in box_of(table).config.seats]
