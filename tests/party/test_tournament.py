"""The draw, for any number of people and any results."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenzi_pi.party.tournament import Tournament


def drawn(people, at_once, heats_each=3, seed=0):
    tournament = Tournament(at_once=at_once, heats_each=heats_each, seed=seed)
    tournament.arrange(range(1, people + 1))
    return tournament


def play(tournament, heats=1000, order=sorted):
    """Places go by `order`. Returns the heats that were played."""
    played = []
    while tournament.to_play and len(played) < heats:
        heat = tournament.to_play[0]
        heat.places = {person: place for place, person in enumerate(order(heat.people), 1)}
        played.append(heat)
        tournament.arrange(tournament.entrants)
    return played


def heats_had(tournament):
    return Counter(p for heat in tournament.heats if heat.stage == "heat" for p in heat.people)


@given(st.integers(2, 40), st.integers(2, 12), st.integers(1, 4), st.integers(0, 99))
def test_everybody_plays_as_often_in_heats_of_like_size_and_one_is_champion(
    people, at_once, heats_each, seed
):
    tournament, chance = drawn(people, at_once, heats_each, seed), random.Random(seed)
    sizes = [len(set(heat.people)) for heat in tournament.heats]
    assert heats_had(tournament) == dict.fromkeys(range(1, people + 1), heats_each)
    assert max(sizes) <= min(at_once, min(sizes) + 1)
    assert sum(sizes) == people * heats_each
    final = play(tournament, order=lambda heat: chance.sample(heat, len(heat)))[-1]
    assert (final.stage, len(final.people) <= at_once) == ("final", True)
    assert [person for rank, person in tournament.ranking() if rank == 1] == tournament.champions
    assert len(tournament.champions) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_class_of_24_meets_new_opponents_nearly_every_time(seed):
    heats = drawn(24, 4, seed=seed).heats
    met = Counter(pair for heat in heats for pair in combinations(sorted(heat.people), 2))
    assert (len(heats), met.total()) == (18, 108)
    assert len(met) >= 106


def test_a_tie_for_the_finals_last_seat_is_played_off():
    tournament = drawn(12, 4, heats_each=1)
    heats = play(tournament, 3)
    winners, seconds = ({sorted(heat.people)[place] for heat in heats} for place in (0, 1))
    play_off, final = play(tournament)
    assert (play_off.stage, set(play_off.people)) == ("play-off", seconds)
    assert set(final.people) == winners | {min(seconds)}


def test_a_latecomer_plays_as_often_and_a_leaver_no_more():
    tournament = drawn(10, 4)
    done = play(tournament, 3)
    had = sum(5 in heat.people for heat in done)
    tournament.arrange([person for person in range(1, 12) if person != 5])
    play(tournament)
    assert tournament.heats[:3] == done
    assert heats_had(tournament) == {**dict.fromkeys(range(1, 12), 3), 5: had}
    assert 5 not in [person for _, person in tournament.ranking()]


def test_a_heat_that_is_played_again_undoes_the_final_and_no_other_heat():
    tournament = drawn(8, 4)
    first, *others = (heat for heat in play(tournament) if heat.stage == "heat")
    tournament.play_again(first)
    assert (tournament.champions, tournament.to_play) == ([], [first])
    assert all(heat.places for heat in others)
    play(tournament)
    assert tournament.champions == [1]
