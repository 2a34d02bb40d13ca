"""Files as each released format wrote them. Add to tests/stored; never edit what is there."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.json import encode
from msgspec.structs import replace

from tenzi_pi.config.challenges import deck_with
from tenzi_pi.config.choices import load_settings
from tenzi_pi.config.schema import load_config
from tenzi_pi.game import plan
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import TWISTS
from tenzi_pi.storage.export import write_round
from tenzi_pi.storage.history import History
from tenzi_pi.storage.roundfile import VERSION_1_TIMING, Script, parse_round
from tenzi_pi.units import MS
from tenzi_pi.virtual.simulation import replay_round, simulate_rounds

V1 = Path(__file__).parents[1] / "stored" / "v1"


def lines(name):
    return [json.loads(line) for line in (V1 / name).read_text(encoding="utf-8").splitlines()]


ROUNDS = [(parse_round(stored["file"]), stored) for stored in lines("rounds.jsonl")]
# Version 1 lost the call of this file's worn switch, whose raw edges are meant to play otherwise.
(WORN,) = (stored for _, stored in ROUNDS if stored["name"] == "just after the longest bounce")
WORN["result"]["seats"][0] |= {"place": 1, "time_ns": 1000 * MS}
WORN["abandoned"] = False


def plays_as_stored(script, stored):
    result = replay_round(script).round.result
    found = {"result": result.as_dict(), "margin_ns": result.margin_ns}
    return stored | found | {"abandoned": result.abandoned} == stored


def with_timing(script, timing):
    return Script(replace(script.record, timing=timing), script.edges)


def test_version_1_files_open_whole_and_their_rounds_replay(tmp_path):
    state = shutil.copytree(V1, tmp_path / "v1")
    settings = load_settings(state, load_config(state / "config.toml"))
    assert (settings.bots, settings.rules.modes) == (2, ("twisted",))
    assert settings.rules.head_start == {1: 4}
    assert [past.players[1].name for past in History(state).rounds()] == ["Zoë"] * 2


@pytest.mark.parametrize("folder", [".", "every-mode"])
def test_a_version_1_history_reads_the_same_before_and_after_its_migration(tmp_path, folder):
    old = (V1 / folder / "history.sqlite3").read_bytes()
    history = History(tmp_path)
    history.path.write_bytes(old)
    before = [(past, history.round_file(past.number)) for past in history.rounds()]
    assert history.path.read_bytes() == old
    history.add([])
    assert [(past, history.round_file(past.number)) for past in history.rounds()] == before
    assert history.path.read_bytes() != old == (tmp_path / "history.sqlite3.v1").read_bytes()
    for past, text in before:
        assert replay_round(parse_round(text)).round.result.as_dict() == past.result


def test_a_version_1_history_tells_its_bots_and_its_house_patterns(tmp_path):
    shutil.copy(V1 / "every-mode/history.sqlite3", tmp_path)
    rounds = History(tmp_path).rounds()
    assert [{"round": p.number, **p.result} for p in rounds] == lines("every-mode/history.jsonl")
    assert [past.title for past in rounds[-5:]] == ["House", "House", *["Classic"] * 3]
    assert rounds[-1].players == {1: ("Zoë", False), 2: ("Bot 2", True)}


def test_version_1_rounds_play_as_they_did_and_so_do_their_exports():
    for script, stored in ROUNDS:
        assert plays_as_stored(script, stored), stored["name"]
        export = write_round(replay_round(script).recorded.record)
        assert plays_as_stored(parse_round(export), stored), stored["name"]


def test_todays_timing_constants_still_give_the_stored_results():
    """If this fails, new rounds play by other rules. Old ones are safe: see the next test."""
    for script, stored in ROUNDS:
        assert plays_as_stored(with_timing(script, {}), stored), stored["name"]


@pytest.mark.parametrize("name", VERSION_1_TIMING)
@pytest.mark.parametrize("change", [-MS, MS])
def test_changing_a_constant_is_noticed_and_falsifies_no_stored_round(monkeypatch, name, change):
    tables = [plan.TIMING, *(twist.timing for twist in TWISTS.values())]
    (table,) = (table for table in tables if name in table)
    edges = [pair for pair in ROUNDS if pair[1]["name"].startswith(("just ", "at "))]
    monkeypatch.setitem(table, name, table[name] + change)
    script, stored = next(
        (script, stored)
        for script, stored in edges
        if not plays_as_stored(with_timing(script, {}), stored)
    )
    assert plays_as_stored(script, stored)


def test_a_seed_simulates_the_rounds_that_it_did():
    for stored in lines("simulated.jsonl"):
        played = simulate_rounds(Rules(modes=tuple(stored["modes"])), ["ordinary"] * 4, 2, 7)
        for over, result in zip(played, stored["results"], strict=True):
            mix = set(
                result["modes"]
            )  # in these two, a tap that is just too late now costs nothing
            if not (mix >= {"stealzi"} or mix >= {"coop", "tower"}):
                assert over.round.result.as_dict() == result


def test_a_program_written_against_version_1_sees_what_it_saw():
    printed = subprocess.check_output([sys.executable, V1 / "program.py"], text=True)
    assert list(map(json.loads, printed.splitlines())) == lines("program.jsonl")


def test_version_2_files_open_whole_and_their_rounds_replay(tmp_path):
    state = shutil.copytree(V1.with_name("v2"), tmp_path / "v2")
    rules = load_settings(state, load_config(state / "config.toml")).rules
    assert (rules.levels, rules.catch_up) == ({1: "sharp", 2: "pick"}, True)
    assert rules.challenge == "Sevens"
    history = History(state)
    assert len(history.rounds()) == 34
    for past in history.rounds():
        again = replay_round(parse_round(history.round_file(past.number)))
        assert again.round.result.as_dict() == past.result, past.title


def test_a_released_challenge_keeps_its_goal():
    """A round file may name one, in place of spelling it out."""
    for stored in lines("../v2/deck.jsonl"):
        (challenge,) = deck_with().find(stored["name"])
        assert json.loads(encode(challenge)).items() >= stored.items()
        assert challenge.sides == stored.get("sides", 6)
