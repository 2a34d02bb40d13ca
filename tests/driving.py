"""Working a virtual table as its players and its host would."""

GROUPS = {
    item: group
    for group, items in {
        "Just for you": ["Name", "Level", "Head start", "Leave the table"],
        "Challenges": ["Pictures", "Relays", "Surprise us"],
        "Maths": ["Sums"],
        "Our challenges": ["Ours"],
        "Modes": ["Goal", "Target", "TENZI tap", "Mega", "Team"],
        "Players": ["Bots", "Bot speed", "Clear seats", "All levels"],
        "Match": ["Rounds", "Catch-up", "New match"],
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


def as_host(table, deed, *arguments):
    """What the host's page would have the box do."""
    box = table._box
    deed(box.daemon.table.state, *arguments)
    box.daemon.table.rearrange(box.now, new_game=True)
    box.wake()
    table.wait(0.01)


def play_out(table, players):
    """Roll and call until the round is over."""
    finished = len(table.results)
    while len(table.results) == finished:
        for player in players:
            if player.dice and all(player.dice):
                (player.tenzi if len(player.kept) == len(player.dice) else player.roll)()
        table.wait(0.2)
