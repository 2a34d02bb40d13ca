"""The menu as a player meets it: how far things are, the ways back, and games that clash."""

from collections import deque
from copy import copy
from itertools import permutations
from statistics import median

import pytest

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.mix import why_unplayable
from tenzi_pi.game.rules import LEVELS, Rules
from tenzi_pi.game.twist import TWISTS, modes
from tenzi_pi.table.commands import Choose, Undo, carry_out
from tenzi_pi.table.menu import Menu
from tenzi_pi.table.menu_tree import Choice, Group
from tenzi_pi.testing import VirtualTable
from tenzi_pi.web.host.warnings import report
from tests.driving import box_of, choose, go_to, scoreboard

MODES = modes()[1:]
REVERSE_WITH_AN_EIGHT = {"modes": ["reverse"], "target_number": 8}
COOP_FOR_ONE = {"modes": ["coop"], "coop_pattern": [5, 5, 0, 0, 0, 0]}


def table_with(state_dir=None, **rules):
    return VirtualTable({"rules": rules}, pictures=False, state_dir=state_dir)


def rules_of(table):
    return box_of(table).state.settings.rules


def shortest_taps(table):
    """The fewest taps that take each choice once the menu is open, by a breadth-first search."""
    found, seen, menus = {}, set(), deque([(Menu(box_of(table).state, 1), ())])
    while menus:
        menu, taps = menus.popleft()
        if (place := tuple(one.at for one in menu.path)) in seen:
            continue
        seen.add(place)
        if isinstance(menu.entry, Choice):
            found[menu.entry.id] = (*taps, "tenzi")
        elif isinstance(menu.entry, Group):
            (opened := copy(menu)).select()
            menus.append((opened, (*taps, "tenzi")))
        menu.next_entry()
        menus.append((menu, (*taps, "roll")))
    return found


def presses(table):
    """The presses for each other level, a surprise, each mode and each challenge, with the hold."""
    state = box_of(table).state
    counts = {id_: 1 + len(taps) for id_, taps in shortest_taps(table).items()}
    levels = [counts["level", level] for level in LEVELS if level != state.rules.level_of(1)]
    switches = [n for (setting, _), n in counts.items() if setting.startswith("mode:")]
    others = [one for one in deck_with().challenges if one.name != state.rules.challenge]
    challenges = [counts[f"family:{one.family}", f"is:{one.name}"] for one in others]
    assert len(switches) == len(MODES)
    return levels, counts["surprise", "any"], switches, challenges


@pytest.mark.parametrize(
    ("games", "level"),
    [
        ((), "Easy"),
        (("Grin", "Sevens", "Target"), "Pick"),
        (("Mega", "Timed", "Night sky"), "Sharp"),
        (("Mega", "Timed", "Bullseye"), "Easy"),
    ],
)
def test_every_everyday_change_is_a_few_presses_away(games, level):
    table = table_with()
    if games:
        table.host.add("Ann", "Bo", "Cy")
        for titles in (*zip(games), ("My name", "Bo"), ("My level", level)):
            choose(table.seat(1), *titles)
        assert len(box_of(table).state.recent_games) == 2
    levels, surprise, switches, challenges = presses(table)
    assert max(*levels, surprise) <= 5
    assert median(switches) <= 8
    assert max(*switches, *challenges) <= 16


def test_the_counted_presses_end_with_the_menu_closed():
    table = table_with()
    taps = shortest_taps(table)["family:Sums", "is:Bullseye"]
    table.seat(1).roll(hold=1.1)
    for button in taps:
        getattr(table.seat(1), button)()
    assert (scoreboard(table).menu, rules_of(table).challenge) == (None, "Bullseye")


def test_a_game_is_taught_before_it_is_chosen_and_looking_changes_nothing():
    table = table_with()
    red = table.seat(1)
    go_to(red, "Grin")
    assert deck_with().find("Grin")[0].lesson in red.text
    go_to(red, "Mega")
    assert "\n".join(TWISTS["mega"].lesson) in red.text
    assert rules_of(table) == Rules()


def test_back_and_a_held_roll_each_go_up_one_list():
    table = table_with()
    red = table.seat(1)
    go_to(red, "Bot speed", "Slow")
    red.roll()
    assert red.text.startswith("Bot speed\nnow\n3/4\nOrdinary")
    red.roll()
    red.tenzi()
    assert red.text.startswith("Bot speed\n2/9\nOrdinary")
    red.roll(hold=3)
    assert red.text.startswith("Players")
    red.roll(hold=1.1)
    assert scoreboard(table).menu is None


@pytest.mark.parametrize(
    ("rules", "game", "replaced", "title"),
    [
        ({"modes": ["stealzi", "timed"]}, "Tower", "Stealzi", "Timed+Tower"),
        ({"modes": ["stealzi"]}, "Sevens", "Stealzi", "Sevens"),
        ({"modes": ["mega", "target"]}, "Grin", "Mega and Target", "Grin"),
        ({"challenge": "Pictures"}, "Mega", "Pictures", "Mega"),
        ({"pattern": [6, 4]}, "Mega", "House", "Mega"),
        (REVERSE_WITH_AN_EIGHT, "Target", "Reverse and the target number", "Target"),
        (COOP_FOR_ONE, "Mega", "your Co-op pattern", "Co-op+Mega"),
    ],
)
def test_a_game_replaces_what_it_clashes_with_and_says_so(rules, game, replaced, title):
    table = table_with(**rules)
    red, blue = table.seat(1), table.seat(2)
    go_to(red, game)
    assert f"It replaces {replaced}." in red.text
    red.tenzi()
    blue.roll()
    told = (red.text, blue.text, scoreboard(table).detail)
    assert all(f"{game} replaces {replaced}." in text for text in told)
    table.wait(4)
    assert ("replaces" in red.text, scoreboard(table).title) == (False, title)


def test_a_mode_that_is_turned_off_takes_with_it_what_needs_it():
    table = table_with(modes=["mega", "timed"], pattern=[12, 8])
    go_to(red := table.seat(1), "Mega")
    assert "This turns off House too.\nROLL next\nTENZI turn off" in red.text
    red.tenzi()
    assert "House and Mega are off.\nThe game is Timed." in red.text


def test_of_any_two_modes_the_first_stays_exactly_if_they_mix():
    state = box_of(table_with()).state
    for pair in permutations(MODES, 2):
        state.choose({"modes": pair[:1]})
        carry_out(state, Choose(f"mode:{pair[1]}", "on"))
        clash = why_unplayable(Rules(modes=pair), (1, 2))
        assert state.settings.rules.modes == (pair[1:] if clash else pair)


@pytest.mark.parametrize(
    ("rules", "game", "title"),
    [
        ({"modes": ["mega"], "pattern": [12, 8], "target_number": 3}, "Back to Classic", "Classic"),
        ({"challenge": "Sevens"}, "Target", "Target"),
        ({"pattern": [6, 4]}, "Mega", "Mega"),
    ],
)
def test_what_replaces_the_configs_game_survives_a_restart(tmp_path, rules, game, title):
    table = table_with(tmp_path, **rules)
    choose(table.seat(1), game)
    table.restart()
    assert scoreboard(table).title == title
    assert (rules_of(table).pattern, rules_of(table).target_number) == (None, None)


def test_the_last_two_games_come_first_and_come_back_whole():
    table = table_with(modes=["target", "timed"], target_number=4)
    red = table.seat(1)
    for game in ("Back to Classic", "Grin", "Sevens", "Games"):
        choose(red, game)
    assert red.text.startswith("Grin\nrecent")
    red.roll()
    red.tenzi()
    assert (scoreboard(table).title, rules_of(table).target_number) == ("Target+Timed", 4)


def test_the_host_is_told_what_was_replaced_and_can_undo_it():
    table = table_with(modes=["stealzi"])
    box, command = box_of(table), Choose("family:Sums", "is:Sevens")
    assert report(box.state, command) == "Sevens replaces Stealzi."
    box.command(command)
    assert scoreboard(table).title == "Sevens"
    box.command(Undo())
    assert rules_of(table) == Rules(modes=("stealzi",))


def test_teams_cannot_be_chosen_in_a_tournament():
    table = table_with()
    table.host.add("Ann", "Bo")
    table.host.tournament(2, 1)
    choose(red := table.seat(1), "Team")
    assert "A tournament cannot be played as Team." in red.text
    assert rules_of(table) == Rules()


def test_the_lobby_says_how_many_a_coop_pattern_is_for():
    red = table_with(modes=["coop"], coop_pattern=[10, 10, 10, 0, 0, 0]).seat(1)
    red.roll()
    assert "Co-op is set up for 3 players." in red.text


def test_the_menu_keeps_its_place_when_the_host_adds_an_entry():
    table = table_with()
    go_to(red := table.seat(1), "Bots", "3")
    table.host.add("Ann")
    red.tenzi()
    assert "Bots: 3" in red.text
