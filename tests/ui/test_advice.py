"""Advice is never punished."""

from itertools import combinations

import pytest

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.rules import LEVELS, Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.testing import VirtualTable
from tests.helpers import FIVES, only_in_ci, replayed
from tests.ui.obedient import obey

DECK = deck_with()
TWISTS = [{"modes": (mode,)} for mode in modes()] + [{"pattern": (6, 4)}]
CHALLENGES = [{"challenge": one.name} for one in DECK.challenges]


def legal_pairs(twists):
    for one, other in twists:
        rules = one | other | {"modes": (*one.get("modes", ()), *other.get("modes", ()))}
        if "classic" not in rules["modes"] and not DECK.obstacle(Rules(**rules), [1, 2, 3, 4]):
            yield rules


def cases(games, quick):
    """Every game at every level. Outside CI, only one in `quick`, which goes round the levels."""
    every = [game | {"level": level} for game in games for level in LEVELS]
    for index, rules in enumerate(every):
        name = "+".join(str(part) for value in rules.values() for part in _parts(value))
        yield pytest.param(rules, id=name, marks=[only_in_ci] if index % quick else [])


def _parts(value):
    return value if isinstance(value, tuple) else [value]


def assert_obeying_finishes(rules, people, bots):
    # Co-op's own limit is set for quicker hands, and running out of time is no punishment.
    for seat in obey(rules | {"time_limit_s": 600}, people, bots):
        assert (bool(seat.place), seat.false_calls) == (True, 0)


@pytest.mark.parametrize(
    "rules", [*cases(TWISTS, 2), *cases(legal_pairs(combinations(TWISTS, 2)), 13)]
)
def test_an_obedient_player_finishes_every_mix_against_bots(rules):
    assert_obeying_finishes(rules, people=2, bots=2)


@pytest.mark.parametrize("rules", [*cases(CHALLENGES, 7)])
def test_an_obedient_player_finishes_every_challenge(rules):
    assert_obeying_finishes(rules, people=1, bots=0)


@only_in_ci
@pytest.mark.parametrize("twist", TWISTS[1:], ids=str)
def test_an_obedient_player_finishes_every_challenge_with_every_twist(twist):
    pairs = legal_pairs((twist, challenge) for challenge in CHALLENGES)
    for index, rules in enumerate(pair for pair in pairs if "twisted" not in pair["modes"]):
        level, bots = LEVELS[index % 3], int("team" in rules["modes"])
        assert_obeying_finishes(rules | {"level": level}, people=1 + bots, bots=0)


@pytest.mark.parametrize(
    "rules", [{"level": "pick"}, {"level": "sharp"}, {"modes": ["tower"]}, {"modes": ["stealzi"]}]
)
def test_no_button_is_named_in_the_air_where_a_press_could_do_harm(rules):
    (red,) = VirtualTable(pictures=False).start(1, **rules)
    assert "ROLL" not in red.text
    assert "TENZI" not in red.text


@pytest.mark.parametrize("level", ["pick", "sharp"])
def test_picking_is_advised_only_until_the_best_number_is_picked(level):
    table = VirtualTable(pictures=False)
    (red,) = table.start(dice={1: [2] + [3] * 8 + [5]}, level=level)
    table.run_until(0.6)
    assert ("TENZI" in red.text, "ROLL" in red.text) == (True, False)
    red.tenzi()
    assert (len(red.kept), "TENZI" in red.text, "ROLL" in red.text) == (8, False, True)


def test_a_roll_just_after_go_still_gives_a_first_landing(tmp_path):
    table = VirtualTable(pictures=False)
    (red,) = table.start(dice={1: [3] * 8 + [1, 2]}, level="sharp")
    red.roll(at=0.1)
    table.run_until(0.7)
    assert (len(red.kept), "ROLL" in red.text) == (8, True)
    table.finish()
    (tmp_path / "old.toml").write_text(table.export().replace("version = 4", "version = 3"))
    (red,) = table.load(tmp_path / "old.toml")
    table.run_until(0.7)
    assert red.kept == []


def test_sharps_advice_is_the_same_whether_or_not_a_die_matches():
    table = VirtualTable({"seat": [{"name": "A"}, {"name": "B"}]}, pictures=False)
    players = table.start(dice={1: [3] * 9 + [1, 3], 2: [3] * 9 + [1, 2]}, level="sharp")
    for player in players:
        player.roll(at=1)
    for at in (1.2, 1.6, 5):
        table.run_until(at)
        assert players[0].text.removeprefix("A") == players[1].text.removeprefix("B")


@pytest.mark.parametrize("rolls", [1, 2], ids=["the rival", "oneself"])
def test_a_steal_that_has_just_gone_costs_nothing(rolls, tmp_path):
    table = VirtualTable(pictures=False)
    dice = {1: [5] * 9 + [3, 4], 2: [3] * 8 + [1, 1, 1, 2]}
    _, thief = table.start(dice=dice, modes=["stealzi"])
    thief.roll(at=1.2)
    table.seat(rolls).roll(at=2.4)
    thief.tenzi(at=2.7)
    table.run_until(2.8)
    assert "missed" in thief.text
    result = table.finish()
    assert result.seat(2).false_calls == 0
    assert replayed(table, tmp_path) == result
    (tmp_path / "old.toml").write_text(table.export().replace("version = 4", "version = 3"))
    table.load(tmp_path / "old.toml")
    assert table.finish().seat(2).false_calls == 1


def test_a_second_tap_after_a_steal_is_still_a_false_call():
    table = VirtualTable(pictures=False)
    _, thief = table.start(dice={1: [*FIVES[1:], 3], 2: [3] * 8 + [1, 1, 1, 2]}, modes=["stealzi"])
    thief.roll(at=1.2)
    thief.tenzi(at=2)
    thief.tenzi(at=2.2)
    assert table.finish().seat(2).false_calls == 1


def test_a_die_that_a_partner_has_just_stacked_topples_nobody_elses():
    table = VirtualTable(pictures=False)
    rules = {"modes": ["coop", "tower"], "coop_pattern": [2, 18, 0, 0, 0, 0]}
    red, blue = table.start(dice={1: [1, 1] + [5] * 8, 2: [1] + [5] * 9}, **rules)
    red.tenzi(at=1)
    blue.tenzi(at=1.3)
    red.tenzi(at=1.5)
    table.run_until(2)
    assert red.kept == [0]
