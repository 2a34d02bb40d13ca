"""Working a virtual table as its players and its host would."""

import csv
import io

from tenzi_pi.storage.history import History
from tenzi_pi.storage.spreadsheets import write_standings

GROUPS = {
    item: group
    for group, items in {
        "Just for you": ["Name", "Level", "Head start", "Leave the table"],
        "Challenges": ["Pictures", "Relays", "Surprise us"],
        "Maths": ["Sums"],
        "Our challenges": ["Ours"],
        "Modes": ["Goal", "Target", "TENZI tap", "Mega", "Team"],
        "Players": ["Bots", "Bot speed", "Clear seats", "All levels"],
        "Match": ["Rounds", "Catch-up", "New match", "End tournament"],
        "Box": ["Sound", "Self-test", "Power off"],
        "Party": ["Phones", "Guests", "Host"],
    }.items()
    for item in items
}


def go_to(player, title):
    for _ in range(12):
        if player.text.split("\n")[0] == title:
            return True
        player.roll()
    return False


def choose(player, item, value=None):
    """In an open menu, go to an entry of any group, and change it until it reads `value`."""
    while not go_to(player, item):
        if go_to(player, "Back"):
            player.tenzi()
        else:
            assert go_to(player, GROUPS[item]), f"the menu has no {item}"
            player.tenzi()
    for _ in range(20):
        if value is None or value in player.text.split("\n")[3:]:
            return
        player.tenzi()
    raise AssertionError(f"the menu has no {item} of {value}")


def box_of(table):
    """The box behind the harness, for a test of something that only a part of it shows."""
    return table._box


def scoreboard(table):
    daemon = box_of(table).daemon
    return daemon.presenter.snapshot(daemon.looks)


def download(table):
    """The rows of the host's spreadsheet."""
    write_standings(box_of(table).state.party, sheet := io.StringIO())
    return list(csv.reader(io.StringIO(sheet.getvalue())))


def invite(table, invitation):
    """Give the table the invitation that a web server would."""
    box_of(table).state.invitation = invitation
    box_of(table).wake()
    table.wait(0.01)


def play_out(table, players):
    """Roll and call until the round is over."""
    finished = len(table.results)
    while len(table.results) == finished:
        for player in players:
            if player.dice and all(player.dice):
                (player.tenzi if len(player.kept) == len(player.dice) else player.roll)()
        table.wait(0.2)


def begin(table, *order):
    """Skip to Go, with every hand complete, and line up the calls of these names or seats.

    The seats are those of the called heat, or else those in `order`. It is theirs by default.
    """
    seats = {name: seat for seat, name in table.host.called.items()}
    order = [seats.get(who, who) for who in order or seats]
    table.start(dice={seat: [3] * 10 for seat in sorted(seats.values() or order)})
    for place, seat in enumerate(order, 1):
        table.seat(seat).tenzi(at=place)


def play(table, *order):
    begin(table, *order)
    table.finish()
    table.wait(4.1)


def history(table):
    return History(box_of(table).state_dir).rounds()
