"""`history --bests`."""

import json
import shutil
from pathlib import Path

import pytest

from tenzi_pi.game.variant import Variant
from tenzi_pi.party.record_book import Series, Time, box_records, series_of
from tenzi_pi.party.records import Attempt, Mark
from tenzi_pi.ui.records import variant_names
from tests.party.family import family, race

ARK = Variant("Ark", goal=1)


def test_each_regular_has_a_line_for_each_game(tenzi_pi, tmp_path):
    table = family(tmp_path, "Mum", "[b]Dad")
    race(table, {1: 10, 2: 11, 3: 8})
    race(table, {1: 12, 2: 9})
    race(table, {1: 7}, challenge="Ark")
    asked = ("history", "--bests", "--state-dir", tmp_path)
    assert [*map(json.loads, tenzi_pi(*asked, "--json")[1].splitlines())] == [
        {"name": name, "game": f"{game}, throws of 50 ms", "time_ns": time * 10**9, "round": number}
        for name, game, time, number in [
            ("[b]Dad", "Classic", 9, 2),
            ("Mum", "Ark", 7, 3),
            ("Mum", "Classic", 10, 1),
        ]
    ]
    dad, ark, mum = tenzi_pi(*asked)[1].strip().splitlines()[-3:]
    assert dad.split()[0] == "[b]Dad"
    assert ("9.00 s" in dad, "box record" in dad, "box record" in mum) == (True, True, False)
    assert ("★" in ark, "★" in mum) == (True, False)


@pytest.mark.parametrize("release", ["v1", "v2/named"])
def test_an_older_history_has_none_and_is_left_as_it_is(tenzi_pi, tmp_path, release):
    stored = Path(__file__).parents[1] / "stored" / release / "history.sqlite3"
    copy = Path(shutil.copy(stored, tmp_path))
    asked = ("history", "--bests", "--state-dir", tmp_path)
    assert tenzi_pi(*asked, "--json") == (0, "", "")
    assert "New regular" in tenzi_pi(*asked)[1]
    assert ([*tmp_path.iterdir()], copy.read_bytes()) == ([copy], stored.read_bytes())


@pytest.mark.parametrize("other", [["--csv"], ["--export", 1]])
def test_another_format_is_refused(tenzi_pi, other):
    status, output, error = tenzi_pi("history", "--bests", *other)
    assert (status, output, f"--bests cannot go with {other[0]}" in error) == (2, "", True)


def test_an_attempt_that_is_there_for_its_stars_sets_no_time():
    marks = [(None, 1), (20, 1), (25, 3), (15, 2)]
    attempts = [Attempt(n, 1, Mark(ARK, *mark)) for n, mark in enumerate(marks, 1)]
    assert series_of(attempts) == [Series(1, ARK, (Time(20, 2), Time(15, 4)), 3)]
    assert box_records(series_of(attempts[:1])) == {}


def test_a_record_is_shared_within_a_round_and_not_taken_by_equalling_it():
    attempts = [Attempt(n, person, Mark(ARK, 9)) for n, person in [(1, 2), (1, 3), (2, 1)]]
    assert box_records(series_of(attempts)) == {ARK: (Time(9, 1), [2, 3])}


def test_a_challenge_that_was_edited_is_another_game():
    assert [*variant_names([ARK, Variant("Ark", goal=2), ARK]).values()] == [
        "Ark",
        "Ark, version 2",
    ]
