import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tenzi_pi.errors import BoxError
from tenzi_pi.game.twist import modes
from tenzi_pi.testing import VirtualTable

CLASSIC = Path(__file__).parents[1] / "rounds" / "classic.toml"


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_replay_prints_exactly_the_documented_json(tenzi_pi):
    seat = {"rolls": 2, "false_calls": 0}
    assert lines(tenzi_pi("replay", CLASSIC, "--json")[1]) == [
        {
            "modes": ["classic"],
            "seats": [
                {"seat": 1, "place": 2, "time_ns": 2000400000, **seat, "dice": [4] * 10},
                {"seat": 2, "place": 1, "time_ns": 2000000000, **seat, "dice": [6] * 10},
            ],
        }
    ]


def test_replay_tells_a_person_who_won_and_keeps_names_as_text(tenzi_pi, tmp_path):
    (tmp_path / "r.toml").write_text(CLASSIC.read_text() + '[names]\n2 = "[/b]:dog:"')
    _, output, _ = tenzi_pi("replay", tmp_path / "r.toml")
    assert "[/b]:dog: wins by 0.40 ms" in output
    assert "6 6 6 6 6 6 6 6 6 6" in output


def test_the_same_seed_gives_the_same_output_in_another_process(tenzi_pi):
    arguments = ["simulate", "--seats", "3", "--rounds", "4", "--seed", "5", "--json"]
    _, output, _ = tenzi_pi(*arguments)
    other = subprocess.run([sys.executable, "-m", "tenzi_pi", *arguments], capture_output=True)
    assert lines(output) == lines(other.stdout)
    assert len(set(output.splitlines())) == 4


def test_a_long_simulation_shows_progress_and_standings(tenzi_pi, tmp_path):
    _, output, progress = tenzi_pi("simulate", "--rounds", 12, "--seed", 1)
    assert "12 of 12 rounds were won" in output
    assert "100%" in progress
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize("mode", modes())
def test_history_exports_replay_to_the_identical_result(tenzi_pi, tmp_path, mode):
    state = ("--state-dir", tmp_path / "a 100% odd? #name")
    played = lines(
        tenzi_pi("simulate", "--mode", mode, "--rounds", 2, "--seed", 3, *state, "--json")[1]
    )
    past = lines(tenzi_pi("history", *state, "--json")[1])
    names = {"1": "Red", "2": "Blue", "3": "Green", "4": "Yellow"}
    assert past == [
        {"round": number, **result, "names": names} for number, result in enumerate(played, 1)
    ]
    (tmp_path / "r.toml").write_text(tenzi_pi("history", *state, "--export", 2)[1])
    assert lines(tenzi_pi("replay", tmp_path / "r.toml", "--json")[1]) == played[1:]


def test_history_lists_rounds_and_each_names_places(tenzi_pi, tmp_path):
    assert "No rounds yet" in tenzi_pi("history")[1]
    assert tenzi_pi("history", "--json")[:2] == (0, "")
    tenzi_pi("simulate", "--seats", 1, "--rounds", 3, "--state-dir", tmp_path / "var")
    output = tenzi_pi("history")[1]
    assert output.count("1st Red") == 3
    assert "Player" not in output, "playing alone is no win"
    tenzi_pi("simulate", "--seats", 2, "--seed", 1, "--state-dir", tmp_path / "var")
    rows = [row.split() for row in tenzi_pi("history")[1].strip().splitlines()[-2:]]
    assert [(row[0], row[2:]) for row in rows] == [("1", ["1", "0"]), ("2", ["0", "1"])]
    status, _, error = tenzi_pi("history", "--export", 5)
    assert status == 2
    assert "rounds 1 to 4" in error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--mode", "towr"], 'did you mean "tower"'),
        (["--mode", "team", "--seats", 3], "equal size"),
        (["--seats", 33], "1<=x<=32"),
    ],
)
def test_bad_simulate_arguments_are_bad_input(tenzi_pi, arguments, words):
    status, output, error = tenzi_pi("simulate", *arguments, "--json")
    assert (status, output) == (2, "")
    assert words in error


def test_run_never_falls_back_to_mock_pins(tenzi_pi, mocker, monkeypatch):
    pytest.importorskip("gpiod")
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    mocker.patch("tenzi_pi.inputs.kernel_pins.find_chip", side_effect=BoxError("no chip"))
    assert tenzi_pi("run", "--json") == (1, "", "tenzi-pi: no chip\n")


def test_history_as_csv_has_a_row_a_player_and_keeps_names_as_text(tenzi_pi, tmp_path):
    config = {"seat": [{"name": "=1+1"}, {"name": 'Zoë, "Z"'}]}
    table = VirtualTable(config, pictures=False, state_dir=tmp_path)
    table.start(dice={1: [3] * 10, 2: [1, 2]})[0].tenzi(at=1.5)
    table.finish()
    rows = csv.DictReader(tenzi_pi("history", "--csv", "--state-dir", tmp_path)[1].splitlines())
    assert [(row["round"], row["name"], row["place"], row["time_s"]) for row in rows] == [
        ("1", "'=1+1", "1", "1.500000"),
        ("1", 'Zoë, "Z"', "", ""),
    ]


@pytest.mark.parametrize(("text", "seats"), [("", "4 seats."), ("[[seat]]", "1 seat.")])
def test_check_says_how_many_seats_there_are(tenzi_pi, tmp_path, text, seats):
    (tmp_path / "box.toml").write_text(text)
    assert f"a box with {seats}" in tenzi_pi("check", tmp_path / "box.toml")[1]
