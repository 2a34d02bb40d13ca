"""Working a virtual table as its players and its host would."""

import csv
import io
import re

from tenzi_pi.storage.history import History
from tenzi_pi.storage.spreadsheets import write_standings
from tenzi_pi.table.menu_tree import Group
from tenzi_pi.ui.words import worded


def go_to(player, *titles):
    """Press a seat's buttons until its menu shows an entry, opening the menu if need be.

    The entry is given by its English title, after those of any groups that tell it from another.
    """
    lobby = player._box.table.phase
    if not lobby.menu:
        player.roll(hold=1.1)
    menu = lobby.menu
    routes = [route for route in _routes(menu.path[0].entries) if route[-len(titles) :] == titles]
    assert routes, f"the menu has no {titles}"
    while menu.path[1:]:
        player.roll(hold=1.1)
    for depth, title in enumerate(routes[-1]):  # the last, since a recent game has a mode's title
        if depth:
            player.tenzi()
        while worded(menu.entry.title) != title:
            player.roll()


def choose(player, *titles):
    """Go to an entry of the menu and take it."""
    go_to(player, *titles)
    player.tenzi()


def spell(player, name):
    """Spell a name at a seat as the card shows the way, and finish it. Returns the presses."""
    presses = 0

    def take(is_wanted):
        nonlocal presses
        while not is_wanted(re.search(r"\[(.+)\]", player.text)[1]):
            player.roll()
            presses += 1
        player.tenzi()
        presses += 1

    for letter in name.upper().replace(" ", "_"):
        group = letter if "A" <= letter <= "Z" else "-"
        take(lambda marked: group in marked and marked.isupper())  # noqa: B023
        take(letter.__eq__)
    take("Done".__eq__)
    return presses


def _routes(entries, above=()):
    for entry in entries:
        yield (route := (*above, worded(entry.title)))
        yield from _routes(entry.entries, route) if isinstance(entry, Group) else ()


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
                (player.tenzi if player._view.sight.complete else player.roll)()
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
