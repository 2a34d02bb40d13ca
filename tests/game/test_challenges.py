"""The deck, its kinds of goal, and a user's own challenges."""

import json
import random
import tomllib
from collections import Counter

import pytest

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.schema import load_config, read_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.testing import VirtualTable
from tenzi_pi.virtual.simulation import replay_round, simulate_rounds
from tests.driving import choose
from tests.helpers import headless

DECK = deck_with().challenges
OWN = 'name = "Zoë\'s <b>"\nfamily = "Ours"\nlesson = "Get all ones."\n'
ONES = OWN + "goal = { any_of = [1] }\n"


def playing(goal, *dice, **rules):
    table = headless()
    challenge = {"name": "Test", "family": "Tests", "lesson": "Try it.", "goal": goal}
    (red,) = table.start(dice={1: dice}, challenge=challenge, **rules)
    table.run_until(0.5)
    return table, red


def test_the_deck_is_large_and_varied():
    assert len({one.name for one in DECK}) == len(DECK) >= 40
    assert len({one.family for one in DECK}) >= 6
    assert len({(one.goal, one.sides) for one in DECK}) == len(DECK)


HAND = [6, 1, 5, 3, 3, 6, 2, 4, 6, 3]


@pytest.mark.parametrize(
    ("goal", "kept"),
    [
        ({"faces": [6, 6, 1, 1]}, [0, 1, 5]),
        ({"any_of": [1, 3, 5]}, [1, 2, 3, 4, 9]),
        ({"any_of": [[1, 2], [3, 6]]}, [0, 1, 3, 4, 5, 6, 8]),
        ({"groups": [4, 4]}, [0, 3, 4, 5, 8, 9]),
        ({"runs": [5, 5]}, [0, 1, 2, 3, 4, 6, 7]),
        ({"total": 58}, [0, 2, 5, 8]),
        ({"at_least": 55}, [0, 5, 8]),
        ({"at_most": 20}, [1, 6]),
        ({"picture": [[6, 6, 0, 3, 1], [0, 2, 0, 0, 0]]}, [0, 3, 6]),
    ],
    ids=str,
)
def test_each_kind_of_goal_keeps_the_right_dice(goal, kept):
    assert playing(goal, *HAND)[1].kept == kept


def test_a_sum_that_is_on_the_table_is_found_and_spare_dice_do_not_matter():
    table, red = playing({"total": 7, "dice": 2}, 3, 3, 3, 3, 6, 3, 3, 1, 3, 3)
    red.tenzi(at=0.6)
    assert table.finish().places == {1: 1}


@pytest.mark.parametrize(("leave", "second_throw"), [(True, [6, 6] + [2] * 8), (False, [2] * 10)])
def test_roll_begins_the_next_stage_with_the_dice_that_are_left(leave, second_throw):
    goal = [{"faces": [6, 6], "leave": leave}, {"any_of": [2]}]
    table, red = playing(goal, 6, 6, *[1] * 8, *[2] * 10)
    assert (red.kept, "ROLL" in red.text) == ([0, 1], True)
    red.tenzi(at=0.6)
    red.roll(at=0.7)
    red.tenzi(at=1.6)
    seat = table.finish().seat(1)
    assert (seat.dice, seat.place, seat.false_calls) == (second_throw, 1, 1)


@pytest.mark.parametrize(
    ("name", "head_start", "kept", "progress"),
    [
        ("Sevens", 5, 5, "2/5"),
        ("Sevens", 9, 9, "4/5"),
        ("Dozens", 5, 5, "1/3"),
        ("Grin", 4, 2, "2/5"),
    ],
)
def test_a_head_start_is_so_many_tenths_of_a_challenge(
    tenzi_table, name, head_start, kept, progress
):
    (red,) = tenzi_table.start(1, challenge=name, head_start={1: head_start})
    assert (len(red.kept), red._view.progress.text) == (kept, progress)


def meets(stage, faces, times):
    """The goal's meaning, worked out apart from the game's own code."""
    if stage.faces:
        return Counter(faces) == Counter(stage.faces * times)
    if stage.any_of:
        shares = [sum(face in one for face in faces) for one in stage.any_of]
        return shares == [len(faces) // len(shares)] * len(shares)
    if stage.groups:
        return sorted(Counter(faces).values()) == sorted(n * times for n in stage.groups)
    if stage.runs:
        return has_runs(sorted(faces)[::times], stage.runs)
    if stage.picture:
        return sorted(faces) == sorted(filter(None, stage.picture))
    low = stage.total or stage.at_least or 0
    return low * times <= sum(faces) <= (stage.total or stage.at_most or 999) * times


def has_runs(faces, lengths):
    for index, length in enumerate(lengths):
        run = Counter(range(faces[0], faces[0] + length))
        rest = sorted((Counter(faces) - run).elements())
        if run <= Counter(faces) and has_runs(rest, lengths[:index] + lengths[index + 1 :]):
            return True
    return not faces and not lengths


@pytest.mark.parametrize("challenge", DECK, ids=lambda one: one.name)
def test_bots_meet_every_stage_at_any_level_with_any_twist_and_it_replays(challenge):
    chance = random.Random(challenge.name)
    for level, mix in zip(("easy", "pick", "sharp"), ([], ["tower"], ["team"]), strict=True):
        pictured = any(stage.picture for stage in challenge.goal)
        mix += [chance.choice(["timed", "mirror", *([] if pictured else ["mega"])])]
        rules = Rules(modes=tuple(mix), level=level, challenge=challenge, head_start={1: 2})
        over = next(simulate_rounds(rules, ["quick"] * 2, 1, 3))
        winner = min(over.round.places, key=over.round.places.get)
        moments = (moment for strand in over.round.timeline.strands for moment in strand.moments)
        hands = [moment.hands[winner] for moment in moments if winner in moment.hands]
        met = {hand.stages_left: hand for hand in hands if hand.stage_is_met or hand.complete}
        played = challenge.goal[-1 - hands[0].stages_left :]
        for stage, hand in zip(played, met.values(), strict=True):
            dice = hand.kept[hand.gone :][: hand.aim.size]
            assert meets(stage, [hand.faces[die] for die in dice], 1 + ("mega" in mix))
    again = replay_round(parse_round(write_round(over.recorded.record)))
    assert again.round.result == over.round.result


@pytest.mark.parametrize(("wanted", "count"), [("any", len(DECK)), ("sums", 6)])
def test_a_deal_repeats_nothing_until_it_is_used_up(wanted, count):
    deck = deck_with()
    dealt = [deck.deal(Rules(challenge=wanted), [1], seed).challenge for seed in range(2 * count)]
    assert len(set(dealt[:count])) == len(set(dealt[count:])) == count
    assert dealt[:count] != dealt[count:]


def test_a_deal_passes_over_what_the_mix_cannot_play():
    deck, rules = deck_with(), Rules(challenge="any", modes=("mega",))
    assert "Pictures" not in {deck.deal(rules, [1], seed).challenge.family for seed in range(50)}


def test_a_challenge_from_the_menu_is_taught_and_named_in_history(tmp_path, tenzi_pi):
    table = VirtualTable({"table": {"bots": 1}}, pictures=False, state_dir=tmp_path)
    red = table.seat(1)
    choose(red, "Target")
    choose(red, "Sums", "Sevens")
    table.restart()
    red.roll()
    red.tenzi()
    assert "add up to 7" in red.text
    table.finish()
    assert "  Sevens  " in tenzi_pi("history", "--state-dir", tmp_path)[1]


@pytest.fixture(params=["in the config", "in the folder", "alone in a file"])
def config(request, tmp_path):
    (tmp_path / "challenges").mkdir()
    (tmp_path / "box.toml").touch()
    where = "box.toml" if request.param == "in the config" else "challenges/Mine.TOML"
    heading = "" if request.param == "alone in a file" else "[[challenge]]\n"
    (tmp_path / where).write_text(heading + ONES, encoding="utf-8")
    return tmp_path / "box.toml"


def test_an_own_challenge_is_listed_checked_played_and_outlives_its_file(config, tenzi_pi):
    listed = tenzi_pi("challenges", "--json", "--config", config)[1].splitlines()
    assert len(listed) == len(DECK) + 1
    assert json.loads(listed[-1]).items() >= {"name": "Zoë's <b>", "family": "Ours"}.items()
    assert "Ours\n  Zoë's <b>" in tenzi_pi("challenges", "--config", config)[1]
    assert read_config(tomllib.loads(tenzi_pi("check", config)[1])) == load_config(config)
    table = VirtualTable(config, pictures=False)
    table.menu()
    choose(table.seat(1), "Ours", "Zoë's <b>")

    state = ("--state-dir", config.parent / "state")
    played = tenzi_pi("simulate", "--challenge", "zoë’s <B>", "--config", config, *state, "--json")[
        1
    ]
    assert json.loads(played)["seats"][0]["dice"] == [1] * 10
    export = config.parent / "state" / "1.toml"
    export.write_text(tenzi_pi("history", *state, "--export", 1)[1], encoding="utf-8")
    assert tenzi_pi("replay", export, "--json") == (0, played, "")


def test_an_own_challenge_replaces_a_built_in_one_of_its_name():
    own = read_config(tomllib.loads("[[challenge]]\n" + ONES.replace("Zoë's <b>", "ark")))
    assert deck_with(own.challenges).find("Ark") == list(own.challenges)


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("{ faces = [7] }", "has no 7"),
        ("{ groups = [6, 5] }", "takes 11 dice"),
        ("{ groups = [1, 1, 1, 1, 1, 1, 1] }", "7 groups"),
        ("{ runs = [7] }", "none longer"),
        ("{ total = 61 }", "between 10 and 60"),
        ("{ at_most = 2, dice = 3 }", "between 3 and 18"),
        ("{ any_of = [[1, 2], [2, 3]] }", "each face once"),
        ("{ any_of = [[1], [2], [3]] }", "shared equally"),
        ("{ picture = [1, 2] }", "two rows of five"),
        ("{ total = 7, groups = [2] }", "exactly one of"),
        ("[{ groups = [10], leave = true }, { total = 7 }]", "stage 2: no dice are left"),
        ("[]", "from 1 to 12 stages"),
        ("{ totl = 7 }", 'did you mean "total"'),
    ],
)
def test_a_goal_that_cannot_be_reached_is_refused_when_it_is_read(tenzi_pi, tmp_path, goal, words):
    (tmp_path / "challenges").mkdir()
    (tmp_path / "challenges/mine.toml").write_text(f"{OWN}goal = {goal}", encoding="utf-8")
    (tmp_path / "box.toml").touch()
    status, _, error = tenzi_pi("check", tmp_path / "box.toml")
    assert (status, "mine.toml" in error, words in error) == (2, True, True)


def test_a_goal_that_would_take_minutes_gets_a_warning(tenzi_pi, tmp_path):
    goal = "sides = 10\ngoal = [" + "{ groups = [10] }, " * 8 + "]"
    (tmp_path / "box.toml").write_text(f"[[challenge]]\n{OWN}{goal}", encoding="utf-8")
    status, _, error = tenzi_pi("check", tmp_path / "box.toml")
    assert (status, "minutes" in error) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--challenge", "Sevns"], 'did you mean "sevens"'),
        (["--challenge", "Grin", "--mode", "mega"], "a picture needs a hand of 10"),
        (["--challenge", "Ark", "--mode", "splitzi"], "both set the pattern"),
        (["--level", "expert"], "easy, pick, sharp"),
    ],
)
def test_simulate_explains_what_it_cannot_play(tenzi_pi, arguments, words):
    status, _, error = tenzi_pi("simulate", *arguments)
    assert (status, words in error) == (2, True)
