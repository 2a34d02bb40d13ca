"""The draw, for any number of people and any results."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenzi_pi.party.commands import Add, BringBack, Remove, apply
from tenzi_pi.party.contests import StartTournament
from tenzi_pi.party.mending import Strike
from tenzi_pi.party.results import Placing
from tenzi_pi.party.seating import EndRound, FitSeats
from tenzi_pi.party.state import Party
from tenzi_pi.party.tournament import MAX_PLAY_OFFS


def drawn(people, at_once, heats_each=3, seed=0):
    party = apply(Party(), FitSeats({seat: f"Seat {seat}" for seat in range(1, at_once + 1)}))
    party = apply(party, Add(tuple(f"P{number}" for number in range(people))))
    return apply(party, StartTournament(at_once, heats_each, seed))


def play(party, heats=1000, order=sorted):
    """The party after some heats, whose places go by `order`. Whoever it omits has none."""
    for _ in range(heats):
        if party.heat:
            places = {person: n for n, person in enumerate(order(party.heat.people), 1)}
            placings = (Placing(s, who, places.get(who), s) for s, who in party.called.items())
            party = apply(party, EndRound(party.next_result(placings, struck=False)))
    return party


def heats_of(party):
    return party.tournaments[-1].heats


def heats_had(party):
    return Counter(p for heat in heats_of(party) if heat.stage == "heat" for p in heat.people)


@given(st.integers(2, 40), st.integers(2, 12), st.integers(1, 4), st.integers(0, 99))
def test_everybody_plays_as_often_in_heats_of_like_size_and_one_is_champion(
    people, at_once, heats_each, seed
):
    party, chance = drawn(people, at_once, heats_each, seed), random.Random(seed)
    sizes = [len(set(heat.people)) for heat in heats_of(party)]
    assert heats_had(party) == dict.fromkeys(range(1, people + 1), heats_each)
    assert max(sizes) <= min(at_once, min(sizes) + 1)
    assert sum(sizes) == people * heats_each
    party = play(party, order=lambda heat: chance.sample(heat, len(heat)))
    final, winners = heats_of(party)[-1], party.results.rounds[-1].places
    assert (final.stage, len(final.people) <= at_once) == ("final", True)
    assert party.champions[1] == [person for person, place in winners.items() if place == 1]


@pytest.mark.parametrize("seed", range(3))
def test_a_class_of_24_meets_new_opponents_nearly_every_time(seed):
    heats = heats_of(drawn(24, 4, seed=seed))
    met = Counter(pair for heat in heats for pair in combinations(sorted(heat.people), 2))
    assert (len(heats), met.total()) == (18, 108)
    assert len(met) >= 106


def test_a_tie_for_the_finals_last_seat_is_played_off():
    *heats, play_off, final = heats_of(play(drawn(12, 4, heats_each=1)))
    winners, seconds = ({sorted(heat.people)[place] for heat in heats} for place in (0, 1))
    assert (play_off.stage, set(play_off.people)) == ("play-off", seconds)
    assert set(final.people) == winners | {min(seconds)}


def test_a_tournament_in_which_nobody_ever_finishes_still_ends():
    party = play(drawn(4, 2, heats_each=1), order=lambda _: ())
    stages = Counter(heat.stage for heat in heats_of(party))
    assert (party.heat, stages) == (None, {"heat": 2, "play-off": 2 * MAX_PLAY_OFFS, "final": 1})


def test_a_latecomer_plays_as_often_and_a_leaver_no_more():
    party = play(drawn(10, 4), 3)
    done = heats_of(party)[:3]
    had = sum(5 in heat.people for heat in done)
    party = play(apply(apply(party, Add(("Late",))), Remove(5)))
    assert heats_of(party)[:3] == done
    assert heats_had(party) == {**dict.fromkeys(range(1, 12), 3), 5: had}
    assert 5 not in [row.who for row in party.standings]


def test_a_struck_heat_undoes_the_final_and_no_other_heat():
    party = apply(play(drawn(8, 4)), Strike(1))
    assert (party.champions[1], party.tournament.to_play) == ([], [heats_of(party)[0]])
    assert len(party.results.counted) == 5
    assert play(party).champions[1] == [1]


def test_a_struck_play_off_undoes_the_final_and_no_other_of_its_wave():
    party = play(drawn(8, 2, heats_each=1))
    assert [heat.stage for heat in heats_of(party)[4:]] == ["play-off", "play-off", "final"]
    assert [one.number for one in apply(party, Strike(5)).results.rounds if one.struck] == [5, 7]


@pytest.mark.parametrize("back", ["before it", "after it"])
def test_somebody_who_missed_a_play_off_ranks_below_those_who_played_it(back):
    party = play(drawn(12, 4, heats_each=1), 2)
    absent = sorted(heats_of(party)[0].people)[1]  # the three seconds tie for the last seat
    party = play(apply(party, Remove(absent)), 1)
    winner, loser = sorted(party.heat.people)
    if back == "before it":
        party = play(apply(party, BringBack(absent)), 1)
    else:
        party = apply(play(party, 1), BringBack(absent))
    assert (party.heat.stage, party.heat.people[-1]) == ("final", winner)
    assert [row.who for row in party.standings][3:6] == [winner, loser, absent]


def test_a_heat_that_somebody_missed_and_made_up_is_played_again_without_them():
    party = drawn(6, 3, heats_each=1)
    missed, *others = party.heat.people
    party = play(apply(play(apply(party, Remove(missed)), 1), BringBack(missed)))
    party = apply(party, Strike(1))
    assert (list(party.heat.people), set(heats_had(party).values())) == (others, {1})
