"""A goal is taught, and then drawn for the whole round."""

import pytest

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens.bitmap import at, block
from tenzi_pi.ui.screens.render import render
from tenzi_pi.ui.view import Card
from tests.driving import scoreboard
from tests.helpers import headless
from tests.ui.obedient import obey

GOAL_ROW = at(block(122, 16), 0, 0)


def outlines(goal):
    """Each group as text, with a star after a die that is filled."""
    die = "{}{}".format
    return [
        "".join(die(*one.faces or "?", "*" * one.have) for one in group) for group in goal.groups
    ]


def landed(faces, **rules):
    table = headless()
    (red,) = table.start(dice={1: faces}, **rules)
    table.run_until(0.6)
    return table, red


def lesson_of(people=1, **rules):
    table = VirtualTable({"rules": rules}, pictures=False)
    for seat in range(people):
        table.seat(seat + 1).roll()
    table.seat(1).tenzi()
    return table, table.seat(1)


@pytest.mark.parametrize(
    ("rules", "faces", "shown"),
    [
        (
            {"challenge": "Hopscotch"},
            [1, 2, 3, 3, 4, 4, 5, 6, 6, 6],
            ["3*4*5*6*", "1*2*3*", "4*56*"],
        ),
        ({"challenge": "Big dipper"}, [2, 2, 2, 9, 9, 1, 3, 4, 5, 6], ["2*2*2*2222", "9*9*"]),
        ({"modes": ["reverse"], "sides": 4}, [1, 1, 3, 3], ["1*23*4"]),
        ({"challenge": "Sevens"}, [3] * 10, ["3*?"]),
        (
            {"modes": ["mega", "target"], "target_number": 1},
            [1] * 3 + [2] * 17,
            ["1**1*" + "1" * 8],
        ),
    ],
)
def test_wanted_dice_are_outlines_that_fill(rules, faces, shown):
    assert outlines(landed(faces, **rules)[1]._view.goal) == shown


def test_a_sum_is_a_number_to_reach():
    _, red = landed([6, 6] + [1] * 8, challenge="Elephant")
    assert "12 → 57 or more" in red.text


def test_the_goal_stays_in_view_through_a_false_call_a_prompt_and_a_rivals_win():
    table = headless()
    red, blue = table.start(dice={1: [1] * 10, 2: [4] * 10}, modes=["target"], target_number=4)
    red.tenzi(at=1)
    blue.tenzi(at=5)
    rows, alerts = set(), set()
    for time in (0.7, 1.1, 4, 5.2):
        table.run_until(time)
        rows.add(render(red._view) & GOAL_ROW)
        alerts.add(red._view.alert)
    assert (len(rows), len(alerts), 0 in rows) == (1, 4, False)


def test_the_pages_counter_is_the_panels_at_every_stage():
    table, red = landed([1, 2, 3, 4, 5] * 2, challenge="Beanstalk")
    counts = set()
    while not red._view.sight.complete:
        (lane,) = scoreboard(table).lanes
        assert lane.progress.text == red.text.split("\n")[-1]
        counts.add(lane.progress.text)
        red.roll(hold=0.6)
    assert counts == {"0/4", "1/4", "2/4", "3/4"}


def test_a_lost_coop_says_how_much_the_table_filled():
    table = headless()
    rules = {"modes": ["coop"], "coop_pattern": [20, 0, 0, 0, 0, 0], "time_limit_s": 2}
    red, _ = table.start(dice={1: [1] * 10, 2: [1] * 3 + [2] * 7}, **rules)
    table.finish()
    assert "13 of 20" in red.text


@pytest.mark.parametrize("challenge", deck_with().challenges, ids=lambda one: one.name)
def test_a_lesson_shows_each_stage_finished_within_its_four_seconds(challenge):
    table, red = lesson_of(challenge=challenge.name)
    examples = set()
    for _ in range(8):
        assert challenge.lesson in red.text
        examples.add(red._view.example)
        table.wait(0.5)
    assert (len(examples), "Get ready" in red.text) == (len(set(challenge.goal)), True)
    assert all(one.have == one.of for e in examples for group in e.groups for one in group)


@pytest.mark.parametrize(("hold", "lasts"), [(0.1, 4), (9, 10), (500, 60)])
def test_a_held_button_keeps_a_lesson_up_but_not_for_ever(hold, lasts):
    table, red = lesson_of(people=2, challenge="Ark")
    began = table.now - 0.05
    table.seat(2).roll(at=began + 1, hold=hold)
    table.run_until(began + lasts - 0.1)
    assert "Ark" in red.text
    table.wait(0.2)
    assert "Get ready" in red.text


def test_pick_is_taught_once_to_each_person():
    table, red = lesson_of(level="pick")
    for newcomer, title in ((None, "Pick: Red"), (None, "Red"), (2, "Pick: Blue")):
        if table.results or title != "Pick: Red":
            for seat in filter(None, (1, newcomer)):
                table.seat(seat).roll()
            red.tenzi()
        assert red.text.split("\n")[0] == title
        table.finish()
        table.wait(2)


def test_pick_is_not_taught_where_there_is_no_number_to_pick():
    table, red = lesson_of(level="pick", modes=["splitzi"])
    table.wait(4)
    assert "Get ready" in red.text


@pytest.mark.parametrize(
    ("level", "rule"), [("pick", "picks your number"), ("sharp", "TENZI keeps")]
)
def test_the_lobby_gives_the_rule_of_your_own_level(level, rule):
    table = VirtualTable({"rules": {"levels": {1: level}}}, pictures=False)
    for seat in (1, 2):
        table.seat(seat).roll()
    assert (rule in table.seat(1).text, rule in table.seat(2).text) == (True, False)


@pytest.mark.parametrize(
    "goal",
    [
        {"any_of": [[n, n + 1] for n in range(1, 10, 2)]},
        {"any_of": list(range(1, 11))},
        {"at_most": 9, "dice": 2},
        {"total": 4, "dice": 1},
        [{"groups": [1] * 7}] * 12,
        {"faces": [10, 10, 10, 9, 8, 7, 6, 5, 4, 3]},
    ],
    ids=str,
)
@pytest.mark.parametrize("modes", [["classic"], ["mega", "tower"]], ids="+".join)
def test_any_goal_that_a_user_can_write_is_drawn(goal, modes):
    challenge = {"name": "Ours", "family": "Ours", "lesson": "{0} %s", "sides": 10, "goal": goal}
    views = set()
    rules = {"challenge": challenge, "modes": modes, "settle_ms": 50, "head_start": {1: 8}}
    assert obey(rules, watch=lambda player: views.add(player._view))[0].place == 1
    assert all(
        render(view) & GOAL_ROW for view in views if not isinstance(view, Card) and view.goal.words
    )


def test_a_picture_is_spelled_out_place_by_place():
    assert "⚀ - - - ⚀, - ⚅ ⚅ ⚅ -" in landed([2] * 10, challenge="Grin")[1].text


def test_megas_lesson_says_that_it_doubles_a_challenge_whose_own_example_fits_its_words():
    table, red = lesson_of(challenge="Sevens", modes=["mega"])
    assert (red._view.example.total, "add up to 7" in red.text) == (7, True)
    table.wait(4)
    assert "twice as much" in red.text
