"""A player who sees only the panel, and does what it says a reaction's time later."""

import random
import re

from tenzi_pi.testing import VirtualTable

GLANCE = 0.05


def wanted_press(player):
    """The button that the panel names. Where it names both, the faces decide."""
    text = player.text
    if not player.dice:
        return "roll" if "at Go" in text else None
    buttons = {word.lower() for word in re.findall("ROLL|TENZI", text)}
    if len(buttons) == 2:
        return "tenzi" if sees_a_match(player) else "roll"
    return next(iter(buttons), None)


def sees_a_match(player):
    """Whether a loose die shows a face that the advice names, or that an open outline wants."""
    view = player._view
    away = {*player.kept, *view.sight.toppled}
    loose = {die: face for die, face in enumerate(player.dice) if die not in away}
    if named := re.search(r"(\d+)(?:-(\d+))?\?", view.alert or view.advice):
        return any(int(named[1]) <= face <= int(named[2] or named[1]) for face in loose.values())
    outlines = [outline for group in view.goal.groups for outline in group]
    if view.goal.is_picture:
        return any(face in outlines[die].faces for die, face in loose.items())
    return any(f in one.faces for one in outlines if one.have < one.of for f in loose.values())


def obey(rules, people=1, bots=0, seed=0, language="en", watch=lambda player: None):
    """Play a round from the lobby, and return the people's results. `watch` sees every glance."""
    config = {"rules": rules, "table": {"bots": bots, "language": language}}
    table = VirtualTable(config, seed=seed, pictures=False)
    players, chance = [table.seat(n + 1) for n in range(people)], random.Random(seed)
    for player in players:
        player.roll()
    players[0].tenzi()
    waits = dict.fromkeys(players, 0.0)
    while not table.results:
        step = max(GLANCE, min(waits.values()))
        table.wait(step)
        for player in players:
            watch(player)
            waits[player] -= step
            if waits[player] <= 1e-6 and (button := wanted_press(player)):
                reaction = chance.uniform(0.25, 0.7)
                getattr(player, button)(at=table.now + reaction)
                waits[player] = reaction + GLANCE
    return table.results[0].seats[:people]
