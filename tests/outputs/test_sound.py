"""What sounds when, and what is heard when sounds overlap."""

import json
from itertools import groupby, pairwise

import pytest

from tenzi_pi.outputs.playlist import Playlist
from tenzi_pi.outputs.sound import Cue, sounding
from tenzi_pi.party.people import MAX_SEATS
from tenzi_pi.table import events
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import MS
from tests.driving import begin, box_of, choose


def player(seat):
    return events.Participant(seat, "Ann", "#ffffff", False)


def place(number, *seats):
    return events.Place(number, tuple(map(player, seats)), 1, False, 1, "Classic")


BEST = events.Best(player(1), 1, False, 1, "Classic")


def star(stars):
    return events.Star(player(1), stars, 1, "Classic")


@pytest.fixture(scope="module")
def heard():
    """A speaker's pitch in each millisecond, for events at these milliseconds."""
    state = box_of(VirtualTable(pictures=False)).state

    def listen(*timed):
        pitches, now = [], 0

        def speaker(notes, amplitude):
            pitches[now:] = [0] * (now - len(pitches))
            pitches.extend(hertz for hertz, milliseconds in notes for _ in range(milliseconds))

        hear = sounding(state, Playlist(state, [speaker], lambda: now * MS).add)
        for now, event in timed:  # noqa: B007
            hear(event)
        return pitches

    return listen


def test_a_win_is_whole_and_the_next_call_goes_before_its_best_and_stars(heard):
    win, second, best, stars = (heard((0, e)) for e in (place(1, 1), place(2, 2), BEST, star(3)))
    together = heard((0, place(1, 1)), (0, BEST), (0, star(3)), (100, place(2, 2)))
    assert together == win + second + best + stars
    assert len(win) <= 1300


def test_a_best_pauses_for_a_call(heard):
    call, best = heard((0, place(2, 2))), heard((0, BEST))
    assert heard((0, BEST), (200, place(2, 2))) == best[:200] + call + best[200:]


def test_a_false_call_sounds_at_once_and_ends_only_another_false_call(heard):
    win, false = heard((0, place(1, 1))), heard((0, events.Locked()))
    together = heard((0, place(1, 1)), (500, events.Locked()), (550, events.Locked()))
    assert together == win[:500] + false[:50] + false + win[500:]


@pytest.mark.parametrize("event", [events.Tick(), events.Go("Classic", ())])
def test_the_countdown_sounds_at_once_and_ends_everything_else(heard, event):
    together = heard((0, place(1, 1)), (0, BEST), (0, events.Locked()), (50, event))
    assert together[50:] == heard((0, event))


def test_a_sound_that_is_over_is_not_heard_again(heard):
    assert heard((0, BEST), (5000, star(1)))[5000:] == heard((0, star(1)))


def test_every_seat_has_its_own_call_and_wired_ones_are_a_third_apart(heard):
    calls = [heard((0, place(2, seat))) for seat in range(1, MAX_SEATS + 1)]
    beeps = [tuple(hertz for hertz, _ in groupby(call) if hertz) for call in calls]
    assert len(set(beeps)) == MAX_SEATS
    assert min(high / low for (low,), (high,) in pairwise(beeps[:8])) > 1.18


def test_a_big_teams_notes_do_not_keep_the_win_waiting(heard):
    assert heard((0, place(1, *range(1, 17)))).index(Cue.WIN.value[0][0]) <= 600


def test_there_is_a_chime_for_each_star(heard):
    rests = [[hertz for hertz, _ in groupby(heard((0, star(n))))].count(0) for n in (1, 2, 3)]
    assert rests == [1, 2, 3]


@pytest.mark.parametrize("sound", [True, False])
def test_the_harness_lists_the_five_cues_apart_from_all_that_sounded(sound):
    table = VirtualTable({"table": {"sound": sound}}, pictures=False)
    begin(table, 3, 1)
    table.finish()
    box_of(table).state.outbox += [BEST, star(2)]
    table.wait(5)
    choose(table.seat(1), "Volume", "Low")
    assert table.sounds == ["go", "win"] * sound
    assert table.tunes == ["go", "seat_3", "win", "seat_1", "best", "star_2", "volume"] * sound


def test_no_landing_match_or_keep_makes_a_sound_at_sharp():
    table = VirtualTable({"rules": {"level": "sharp"}}, pictures=False)
    table.start(dice={1: [*[3] * 8, 1, 2, 4, 5, 3, 5, 3], 2: [1, 2, 3, 4, 5] * 2})
    red = table.seat(1)
    for press in (red.roll, red.roll, red.tenzi, red.roll):  # a miss, a match, its keep, the last
        table.wait(1)
        press()
    table.wait(1)
    assert (red.dice, len(red.kept), table.tunes) == ([3] * 10, 9, ["go"])
    red.tenzi()
    table.wait(1)
    assert table.tunes == ["go", "seat_1", "win"]


def test_a_volume_from_the_menu_is_heard_at_that_volume_and_is_kept(tmp_path):
    table = VirtualTable({"table": {"volume": "medium"}}, pictures=False, state_dir=tmp_path)
    box, amplitudes = box_of(table), []
    playlist = Playlist(box.state, [lambda _, amplitude: amplitudes.append(amplitude)])
    box.daemon.listeners.append(sounding(box.state, playlist.add))
    for setting in (("Volume", "Medium"), ("Bots", "1"), ("Volume", "High"), ("Volume", "Low")):
        choose(table.seat(1), *setting)
    assert amplitudes == [1 / 3, 1, 1 / 9]
    table.restart()
    assert box_of(table).state.settings.volume == "low"
    saved = json.loads((tmp_path / "settings.json").read_text())
    assert saved["choices"]["volume"] == {"chosen": "low", "instead_of": "medium"}
