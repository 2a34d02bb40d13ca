"""What must hold for any presses at all."""

import random
import tomllib
from collections import Counter
from itertools import combinations, count, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tenzi_pi.game.mix import why_unplayable
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.table.events import Recorded
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens.render import render
from tenzi_pi.virtual.simulation import replay_round
from tests.driving import box_of
from tests.helpers import headless, only_in_ci, replayed, shows_its_view

seeds = st.integers(0, 2**32)
RULES = st.fixed_dictionaries(
    {
        "modes": st.sampled_from([["classic"], ["stealzi"], ["tower"], ["team"], ["splitzi"]]),
        "level": st.sampled_from(["easy", "pick", "sharp"]),
        "finish": st.sampled_from(["all", "first"]),
    }
)


def scramble(seed, seats=4):
    """Two-faced dice, so that hands finish, and taps within 6 ms of every deadline.

    Tumbles, locks, holds and the steal window are all multiples of the 100 ms that taps keep to.
    """
    chance = random.Random(seed)
    dice = {seat: chance.choices([2, 5], k=150) for seat in range(1, seats + 1)}
    taps = []
    for seat in dice:
        for button, share in (("roll", 0.2), ("tenzi", 0.15)):
            step = 0
            while (step := step + 1) < 90:
                if chance.random() < share:
                    near = chance.choice([0, 0, 5e-5, chance.uniform(-0.006, 0.006)])
                    hold = chance.choice([0.04, 0.04, 0.04, 0.5 + chance.uniform(-0.006, 0.006)])
                    taps.append((seat, button, step / 10 + near, hold))
                    step += int(hold * 10 + 0.5)
    return dice, taps


def play(table, rules, dice, taps, how=dict):
    table.start(dice=dice, settle_ms=200, lockout_ms=300, **rules)
    for seat, button, at, hold in taps:
        getattr(table.seat(seat), button)(at, hold=hold, **how())
    return table


def plainly(seed, rules):
    return play(headless(), rules, *scramble(seed)).finish()


def facts(result):
    return result.as_dict()


def test_the_scramble_reaches_what_it_is_meant_to():
    results = [plainly(seed, {"modes": ["stealzi"]}) for seed in range(10)]
    assert sum(len(result.places) for result in results) > 20
    assert all(any(seat.false_calls for seat in result.seats) for result in results)


@given(seeds, RULES)
def test_delivery_order_delay_and_bounce_change_nothing(seed, rules):
    chance = random.Random(seed)
    dice, taps = scramble(seed)
    chance.shuffle(taps)

    def how():
        return {"late": chance.uniform(0, 0.0499), "bounce": chance.uniform(0, 0.012)}

    assert facts(play(headless(), rules, dice, taps, how).finish()) == facts(plainly(seed, rules))


@given(seeds, RULES)
def test_each_edge_may_be_late_by_itself(seed, rules):
    chance = random.Random(seed)
    dice, taps = scramble(seed)
    table = play(headless(), rules, dice, [])
    for seat, button, at, hold in taps:
        for edge, after in (("down", 0), ("up", 0.001), ("down", 0.003), ("up", hold)):
            table.seat(seat).edge(button, edge, round(at, 9) + after, late=chance.uniform(0, 0.04))
    taps = [(seat, button, round(at, 9), hold) for seat, button, at, hold in taps]
    assert facts(table.finish()) == facts(play(headless(), rules, dice, taps).finish())


@given(seeds, RULES, st.lists(st.tuples(st.floats(0, 9), st.floats(0, 3)), min_size=1, max_size=4))
def test_a_frozen_daemon_reaches_the_same_result(seed, rules, freezes):
    table = play(headless(), rules, *scramble(seed), how=lambda: {"bounce": 0.004})
    for at, seconds in freezes:
        table.freeze(at, seconds)
    assert facts(table.finish()) == facts(plainly(seed, rules))


@given(seeds, st.permutations(range(1, 9)), st.booleans(), st.sampled_from(["all", "first"]))
def test_how_the_seats_are_numbered_changes_nothing(seed, numbers, assist, finish):
    rules = {"assist": assist, "finish": finish}
    dice, taps = scramble(seed)
    dice = {numbers[seat]: faces for seat, faces in dice.items()}
    moved = play(headless(), rules, dice, [(numbers[seat], *rest) for seat, *rest in taps]).finish()
    for seat in plainly(seed, rules).seats:
        assert moved.seat(numbers[seat.seat]) == replace(seat, seat=numbers[seat.seat])


@given(seed=seeds, rules=RULES, most=st.sampled_from([0.01, 0.2, 1.5, 30]), raw=st.booleans())
def test_an_export_replays_identically_at_any_lateness(tmp_path, seed, rules, most, raw):
    chance = random.Random(seed)
    dice, taps = scramble(seed)

    def how():
        return {"late": chance.choice([0, chance.uniform(0, most)])}

    table = play(headless(), rules, dice, [] if raw else taps, how)
    for seat, button, at, hold in taps if raw else ():
        for edge, after in (("down", 0), ("up", 0.001), ("down", 0.003), ("up", hold)):
            table.seat(seat).edge(button, edge, at + after, **how())
    table.freeze(chance.uniform(0, 9), chance.uniform(0, most))
    drafts = []
    box_of(table).daemon.listeners.append(
        lambda e: isinstance(e, Recorded) and drafts.append(e.record)
    )
    result = table.finish()

    assert replayed(table, tmp_path) == result
    for record in drafts:
        again = replay_round(parse_round(write_round(record))).recorded.record
        assert again.result == record.result
        assert write_round(again) == write_round(record)
    events = tomllib.loads(table.export())["events"]
    standing = [(e["at"], e["seat"], e["button"]) for e in events if "withdrawn_after" not in e]
    assert len(set(standing)) == len(standing)


@pytest.mark.parametrize("controller", ["ssd1306", "ssd1309", "sh1106"])
@pytest.mark.parametrize("seed", range(4))
def test_the_glass_always_equals_the_frame_drawn(controller, seed):
    chance = random.Random(seed)
    table = VirtualTable({"seat": [{"panel": {"controller": controller}}] * 4})
    modes = [["classic"], ["mega", "stealzi"], ["tower"], ["reverse", "timed"]][seed]
    play(table, {"modes": modes}, *scramble(seed))
    while table.now < 10:
        table.wait(chance.uniform(0, 0.3))  # frames overtake each other meanwhile
        box_of(table).flush()
        assert all(shows_its_view(table, seat) for seat in range(1, 5))


def every_mix(seats):
    twists = [mode for mode in modes() if mode != "classic"]
    mixes = (mix for size in range(len(twists) + 1) for mix in combinations(twists, size))
    return [mix for mix in mixes if not why_unplayable(Rules(modes=mix), range(1, seats + 1))]


@pytest.mark.parametrize("seats", [1, 4, pytest.param(8, marks=only_in_ci)])
def test_every_playable_mix_survives_random_presses(seats):
    table, finishes, steps = headless(), 0, count()

    def draw_now_and_then(_, now):
        assert next(steps) % 10 or render(daemon.presenter.display.look(1, now).view)

    daemon = box_of(table).daemon
    daemon.watchers.append(draw_now_and_then)
    for seed, mix in enumerate(every_mix(seats)):
        chance = random.Random(seed)
        players = table.start(
            seats,
            seed=seed,
            modes=mix,
            settle_ms=50,
            lockout_ms=100,
            sides=chance.choice([2, 2, 2, 6, 10]),
            level=chance.choice(["easy", "easy", "pick", "sharp"]),
            head_start={1: chance.choice([0, 0, 5, 9])},
        )
        for player in players:
            for step in range(45):
                press = chance.choice([player.roll, player.tenzi, player.tenzi])
                press(step / 4 + chance.uniform(0, 0.1), hold=chance.choice([0.03, 0.1, 0.6]))
        result = table.finish()
        round_ = box_of(table).table.outcome.round
        check_no_die_is_made_or_lost(round_)
        for seat in result.places:
            check_complete(round_.plan, [result.seat(n).dice for n in round_.plan.team_of[seat]])
        finishes += len(result.places)
    assert finishes > 20 * seats  # or the checks on places prove little


def check_no_die_is_made_or_lost(round_):
    steps = (step for strand in round_.timeline.strands for step in pairwise(strand.moments))
    for before, after in steps:
        if after.hands is before.hands:  # a press that did nothing
            continue
        assert all(len(hand.faces) == round_.plan.dice for hand in after.hands.values())
        if after.applied > before.applied:  # only a landing may change which faces exist
            faces = [
                Counter(f for hand in m.hands.values() for f in hand.faces) for m in (before, after)
            ]
            assert faces[0] == faces[1]


def check_complete(plan, hands):
    if plan.pooled:
        counts = Counter(face for dice in hands for face in dice)
        assert tuple(counts[face] for face in range(1, plan.sides + 1)) == plan.rules.coop_pattern
        return
    assert all(Counter(dice) == Counter(hands[0]) for dice in hands)
    sizes = getattr(plan.goal, "sizes", (plan.dice,))
    assert tuple(sorted(Counter(hands[0]).values(), reverse=True)) == sizes
    assert "target" not in plan.rules.modes or hands[0][0] == plan.rules.target_number
