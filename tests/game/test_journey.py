import json
from collections import Counter

import pytest

from benchmarks.stars import mean_throws, out_of_order
from tenzi_pi.config.challenges import deck_with
from tenzi_pi.game.challenge import Challenge, Stage
from tenzi_pi.game.journey import ORDER, next_stop
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.press import Press
from tenzi_pi.game.round import Round
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.stars import stars_for
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import MS, SECOND
from tests.helpers import only_in_ci

SIXES = Challenge(name="Sixes", family="Ours", lesson="Sixes.", goal=(Stage(faces=(6,) * 10),))
OWN = '[[challenge]]\nname = "{}"\nfamily = "{}"\nlesson = "Match."\ngoal = {{ groups = [3] }}\n'


def played(pause, throws=8, *, presses=None, rival_calls=None, extra=(), **rules):
    """Seat 1 gets its last six on throw number `throws`, and presses `pause` ms after a landing.

    It stops after so many `presses`. Seat 2 is dealt a whole hand, and may call it, at some ms.
    """
    dice = {1: [6] * 9 + [1] * (throws - 1) + [6], 2: [6] * 10}
    seats = [1, 2] if rival_calls else [1]
    round_ = Round(plan_round(Rules(**{"challenge": SIXES} | rules), seats, 0, loaded=dice))
    buttons = ["roll"] * (throws - 1) + ["tenzi"]
    taps = [(n * (500 + pause), 1, button) for n, button in enumerate(buttons[:presses], 1)]
    for at, seat, button in [*taps, *extra, *([(rival_calls, 2, "tenzi")] if rival_calls else [])]:
        round_.add(Press(at * MS, seat, button), 0)
    return round_


def stars(*arguments, **keys):
    round_ = played(*arguments, **keys)
    round_.finish()
    return stars_for(round_, 1)


@pytest.mark.parametrize("throws", [2, 8, 50])
@pytest.mark.parametrize(
    ("pause", "at_easy", "at_sharp"),
    [(175, 3, 3), (176, 2, 3), (225, 2, 3), (226, 2, 2), (500, 2, 2), (501, 1, 1), (9000, 1, 1)],
)
def test_stars_go_by_the_pause_however_many_throws_it_took(throws, pause, at_easy, at_sharp):
    assert stars(pause, throws) == stars(pause, throws, level="pick") == at_easy
    assert stars(pause, throws, level="sharp") == at_sharp


@pytest.mark.parametrize(("pause", "earned"), [(100, 3), (300, 2), (2000, 1)])
def test_a_rival_who_ends_the_round_takes_no_stars_away(pause, earned):
    assert stars(pause, 60, rival_calls=9000, finish="first") == earned


def test_a_press_or_two_before_a_rival_wins_earns_one_star_and_none_earns_none():
    assert stars(100, rival_calls=1400, finish="first") == 1
    assert stars(2000, rival_calls=1400, finish="first") == 0


def test_giving_up_earns_no_star():
    assert stars(100, 60, presses=50, rival_calls=1000) == 0


def test_a_round_that_is_stopped_gives_stars_only_to_those_who_had_finished():
    round_ = played(100, 60, rival_calls=600)
    round_.stop(9 * SECOND)
    round_.finish()
    assert (stars_for(round_, 1), stars_for(round_, 2)) == (0, 3)


def test_three_stars_allow_one_slip_in_fifteen_presses():
    false_call = [(100, 1, "tenzi")]
    assert stars(100, 14, extra=false_call) == 2
    assert stars(100, 15, extra=false_call) == 3


def test_throwing_a_match_away_at_sharp_is_a_slip():
    dice = {1: [6] * 9 + [1, 1, 1, 6, 6]}
    round_ = Round(plan_round(Rules(challenge=SIXES, level="sharp"), [1], 0, loaded=dice))
    for n, button in enumerate(["roll"] * 4 + ["tenzi"], 1):
        round_.add(Press(n * 510 * MS, 1, button), 0)
    round_.finish()
    assert round_.places == {1: 1}
    assert stars_for(round_, 1) == 2


def test_only_a_challenge_with_no_mode_earns_stars():
    assert stars(100, challenge=None) == stars(100, modes=("mirror",)) == 0


def test_the_next_stop_is_the_first_that_somebody_has_no_star_for():
    ada, ben = Counter(a=1, b=3, c=1), Counter(a=1, c=2)
    assert next_stop("abcd", [ada], Counter()) == "d"
    assert next_stop("abcd", [ada, ben], Counter(b=5)) == "b"


def test_then_those_with_stars_left_take_turns_with_the_fewest_first():
    own, dealt = Counter(a=2, b=3, c=1), Counter()
    order = []
    for _ in range(4):
        order.append(next_stop("abc", [own], dealt))
        dealt[order[-1]] += 1
    assert order == ["c", "a", "c", "a"]


@pytest.mark.parametrize("earned", [[], [Counter(a=3, b=3, c=3)]])
def test_with_no_regulars_or_no_stars_left_the_journey_goes_round(earned):
    assert next_stop("abc", earned, Counter(a=1)) == "b"
    assert next_stop("abc", earned, Counter(a=1, b=1, c=1)) == "a"


def test_the_journey_has_every_built_in_challenge_once():
    assert sorted(ORDER) == sorted(one.name for one in deck_with().challenges)


@only_in_ci
def test_the_journey_runs_from_easy_to_hard():
    throws = {one.name: mean_throws(one, 300) for one in deck_with().journey}
    assert out_of_order(throws) == []
    assert out_of_order(dict(reversed(throws.items())))


def test_the_list_of_challenges_ends_with_the_journey(tenzi_pi):
    _, order = tenzi_pi("challenges")[1].split("Journey, from easy to hard\n")
    assert order.splitlines() == [f"{n:>4}  {name}" for n, name in enumerate(ORDER, 1)]


def test_simulate_takes_the_journey_in_order(tenzi_pi, tmp_path):
    options = ("--seats", 1, "--rounds", 3, "--state-dir", tmp_path)
    assert tenzi_pi("simulate", "--challenge", "journey", *options)[0] == 0
    listed = tenzi_pi("history", "--state-dir", tmp_path)[1]
    assert {name for name in ORDER if f"  {name}  " in listed} == {*ORDER[:3]}


def first_game(config):
    table = VirtualTable(config, pictures=False)
    table.seat(1).roll()
    table.wait(0.5)
    table.seat(1).tenzi()
    table.wait(10)
    return table.events[0]["title"]


def test_a_config_can_choose_the_journey():
    assert first_game({"rules": {"challenge": "journey"}}) == ORDER[0]


@pytest.mark.parametrize(("name", "family"), [("Journey", "Ours"), ("Trip", "Journey")])
def test_an_own_challenge_or_family_keeps_the_name_journey(name, family, tenzi_pi, tmp_path):
    config = tmp_path / "box.toml"
    config.write_text('[rules]\nchallenge = "journey"\n' + OWN.format(name, family))
    assert first_game(config) == name
    assert "from easy to hard" not in tenzi_pi("challenges", "--config", config)[1]
    listed = tenzi_pi("challenges", "--json", "--config", config)[1].splitlines()
    assert json.loads(listed[-1])["name"] == name
