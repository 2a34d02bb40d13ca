"""The lobby's ways in and out."""

import pytest

from tenzi_pi.testing import VirtualTable
from tests.driving import begin, choose, scoreboard
from tests.helpers import FIVES, THREES


@pytest.mark.parametrize(
    ("challenge", "words"),
    [("Night sky", "ones on top"), ("Sums", "Sums:\na new one"), ("any", "Any challenge")],
)
def test_the_lobby_says_which_challenge_is_next(challenge, words):
    red = VirtualTable({"rules": {"challenge": challenge}}).seat(1)
    red.roll()
    assert words in red.text


@pytest.mark.parametrize("people", [1, 3, 5])
def test_a_bot_is_the_missing_partner(people):
    table = VirtualTable({"seat": [{}] * 5, "rules": {"modes": ["team"]}}, pictures=False)
    for seat in range(1, people + 1):
        table.seat(seat).roll()
    assert "A bot fills the gap" in table.seat(1).text
    table.seat(1).tenzi()
    table.wait(8)
    assert [player["bot"] for player in table.events[0]["players"]] == [False] * people + [True]


@pytest.mark.parametrize(("who", "deed"), [(2, "Leave the table"), (1, "Clear seats")])
def test_a_seat_that_joined_by_mistake_can_be_emptied(tenzi_table, who, deed):
    red, blue = tenzi_table.seat(1), tenzi_table.seat(2)
    red.roll()
    blue.roll()
    choose(tenzi_table.seat(who), deed)
    assert "ROLL to join" in blue.text
    red.tenzi()
    assert len(tenzi_table.finish().seats) == 1


def test_the_wait_can_be_skipped_exactly_while_the_rest_are_idle(tenzi_table):
    red, blue = tenzi_table.start(dice={1: THREES, 2: [1, 2] * 20})
    red.tenzi(at=1)
    blue.roll(at=3)
    red.tenzi(at=7.9)
    tenzi_table.run_until(7.99)
    assert ("skip" in red.text, tenzi_table.results) == (False, [])
    tenzi_table.run_until(8)
    assert "TENZI skip the wait" in red.text
    red.tenzi()
    assert tenzi_table.results[0].places == {1: 1}


def test_rivals_are_told_who_won_and_what_is_left(tenzi_table):
    red, blue = tenzi_table.start(dice={1: THREES, 2: [1, 2] * 20})
    red.tenzi(at=1)
    tenzi_table.run_until(1.1)
    assert "Red won! Go for 2nd" in blue.text
    tenzi_table.run_until(3.2)
    assert blue.text.startswith("For 2nd: Red won\n2nd?\nROLL till all match")


def test_a_tap_of_menu_in_a_round_says_how_to_leave(tenzi_table):
    red, _ = tenzi_table.start()
    tenzi_table.menu()
    assert "Hold MENU to leave" in red.text


@pytest.mark.parametrize(
    ("rules", "dice", "advice"),
    [
        ({"modes": ["team"], "teams": [[1, 2], [3, 4]]}, THREES, "Wait for the others"),
        ({"modes": ["coop"], "coop_pattern": [0, 0, 40, 0, 0, 0]}, THREES, "Wait for the others"),
        ({"modes": ["stealzi"]}, [1] * 9 + [3, 3], "TENZI steals!"),
        ({"modes": ["tower"]}, THREES, "TENZI stacks a die"),
        ({"modes": ["reverse"]}, THREES, "ROLL to get these ↑"),
    ],
)
def test_the_pages_get_each_seats_own_advice(tenzi_table, rules, dice, advice):
    red, *_ = tenzi_table.start(4, dice={1: dice, 2: [2] * 9 + [1]}, **rules)
    red.roll(at=1.2 if "stealzi" in rules["modes"] else 9)
    tenzi_table.run_until(1.8)
    assert scoreboard(tenzi_table).advice[1] == advice


def play_match(table, winners, seats=2, **rules):
    for winner in winners:
        players = table.start(dice=dict.fromkeys(range(1, seats + 1), FIVES), **rules)
        for player in players:
            player.tenzi(at=1 if player.seat == winner else 2)
        table.finish()
    table.wait(5)
    return players


def test_a_match_that_nobody_won_has_no_champion():
    rules = {"modes": ["coop"], "rounds_played": 2, "time_limit_s": 0.6}
    table = VirtualTable({"rules": rules})
    assert play_match(table, [1, 1])[0].text.startswith("Final\n2/2\nRed: won 0")
    assert "champion" not in [event["event"] for event in table.events]


def test_the_second_team_is_second_in_the_standings():
    table = VirtualTable({"rules": {"modes": ["team"], "rounds_played": 3}})
    assert "2nd Blue" in play_match(table, [1], seats=4)[1].text


def test_the_champion_has_the_gold_until_the_game_is_changed():
    table = VirtualTable({"rules": {"rounds_played": 3}})
    red, blue = play_match(table, [2, 2, 1])
    snapshot = scoreboard(table)
    assert (snapshot.headline, [lane.gold for lane in snapshot.lanes]) == ("Champion: Blue", [0, 1])
    table.wait(4)
    assert (red.led, blue.led) == (False, True)
    choose(red, "Mega")
    table.wait(4)
    assert "CHAMP" not in blue.text


def test_a_match_can_be_begun_afresh():
    table = VirtualTable({"rules": {"rounds_played": 3}})
    red, _ = play_match(table, [2, 2])
    choose(red, "New match")
    red.tenzi()
    assert "1/3" in red.text


def test_a_champion_who_lost_the_last_round_is_not_called_second():
    table = VirtualTable({"rules": {"rounds_played": 3}}, pictures=False)
    for order in ((1, 2), (1, 2), (2, 1)):
        table.wait(4.1)
        begin(table, *order)
        table.finish()
    assert ("CHAMP" in table.seat(1).text, "2nd" in table.seat(1).text) == (True, False)
