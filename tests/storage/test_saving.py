"""Nothing that was announced is lost, whatever the disk or the plug does."""

import os
import random
import signal
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from tenzi_pi.config.choices import load_settings, save_choices
from tenzi_pi.config.schema import standard_config
from tenzi_pi.errors import InputError
from tenzi_pi.storage import recorder
from tenzi_pi.storage.history import History
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.table.settings import Settings
from tenzi_pi.virtual.simulation import replay_round
from tests.helpers import FIVES, SIXES, THREES
from tests.storage.helpers import ENTRY, RECORDED, box, forks, numbers, times, win


@pytest.mark.parametrize(
    "interruption",
    [
        lambda table: table.restart(),
        lambda table: table.restart(power_cut=True),
        lambda table: table.menu(hold=3.1),
    ],
    ids=["stopped", "unplugged", "left"],
)
def test_a_round_with_a_winner_is_kept_when_it_is_cut_short(tmp_path, tenzi_pi, interruption):
    table = box(tmp_path)
    red, blue, green = table.start(dice={1: THREES, 2: FIVES, 3: [*SIXES[1:], 1]})
    blue.tenzi(at=1)
    red.tenzi(at=1.5)
    green.roll(at=1.4)
    table.run_until(2)
    interruption(table)

    (past,) = History(tmp_path).rounds()
    assert [seat.place for seat in past.seats] == [2, 1, None]
    again = replay_round(parse_round(History(tmp_path).round_file(1)))
    assert again.round.result.as_dict() == past.result
    assert "1st Blue, 2nd Red  (cut short)" in tenzi_pi("history", "--state-dir", tmp_path)[1]


def test_a_round_is_stored_at_its_win_and_completed_under_the_same_number(tmp_path):
    table = box(tmp_path)
    red, blue = table.start(dice={1: THREES, 2: FIVES})
    red.tenzi(at=1)
    blue.tenzi(at=5)
    table.run_until(1.04)
    assert numbers(tmp_path) == []
    table.run_until(1.06)
    assert numbers(tmp_path) == [1]
    result = table.finish()
    (past,) = History(tmp_path).rounds()
    assert (past.number, past.result, past.cut_short) == (1, result.as_dict(), False)


def test_a_round_that_nobody_has_won_is_not_recorded(tmp_path):
    table = box(tmp_path)
    table.start()
    table.finish()
    table.start()
    table.restart()
    assert numbers(tmp_path) == []


def test_a_match_goes_on_after_a_power_cut(tmp_path):
    table = box(tmp_path, {"rules": {"rounds_played": 3}})
    for winner in (0, 1, 1):
        table.start(dice={1: THREES, 2: FIVES})[winner].tenzi(at=1)
        table.finish()
        table.restart(power_cut=True)
        table.seat(1).roll()
        assert ("Next: round 2 of 3" in table.seat(1).text) == (winner == 0)
    assert [past.round_of_match for past in History(tmp_path).rounds()] == [1, 2, 3]
    assert table.events[-1]["event"] == "champion"
    assert [player["name"] for player in table.events[-1]["players"]] == ["Blue"]
    assert "Next: round" not in table.seat(1).text


def test_the_backlog_of_a_disk_that_hangs_is_bounded(tmp_path, mocker, caplog):
    mocker.patch.object(recorder, "MAX_UNSAVED", 5)
    keeper, hung, release = (
        recorder.Recorder(tmp_path, Settings()),
        *(threading.Event() for _ in "ab"),
    )
    keeper.on_saved.append(lambda: hung.set() or release.wait())
    with keeper.in_background():
        assert hung.wait(30)
        for number in range(1, 13):
            keeper.hear(replace(RECORDED, result=replace(RECORDED.result, number=number)))
        release.set()
    assert numbers(tmp_path) == [8, 9, 10, 11, 12]
    assert "7 rounds were lost" in caplog.text


def test_a_full_history_drops_old_presses_before_any_result_and_reuses_no_number(tmp_path):
    history = History(tmp_path, max_bytes=128 * 1024)
    for _ in range(8):
        history.add([ENTRY] * 10)
    assert numbers(tmp_path) == list(range(1, 81))
    with pytest.raises(InputError, match="only the result of round 1,"):
        history.round_file(1)

    for _ in range(22):
        history.add([ENTRY] * 10)
    assert numbers(tmp_path) == list(range(numbers(tmp_path)[0], 301))
    assert 80 < len(numbers(tmp_path)) < 200
    assert history.round_file(300)
    assert history.path.stat().st_size < 180 * 1024


@pytest.mark.parametrize("pragma", ["max_page_count = 1", "query_only = ON"], ids=["full", "ro"])
def test_rounds_wait_out_a_disk_that_takes_no_writes(tmp_path, mocker, caplog, pragma):
    table = box(tmp_path)
    win(table, 1)
    connect = sqlite3.connect

    def crippled(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute(f"PRAGMA {pragma}")
        return db

    mocker.patch("sqlite3.connect", crippled)
    for at in range(2, 40):
        win(table, at)
    assert 1 <= len(times(tmp_path)) < 39
    assert caplog.text.count("cannot save") == 1
    mocker.stopall()
    win(table, 40)
    assert times(tmp_path) == list(range(1, 41))


def test_a_state_folder_that_cannot_be_made_stops_nothing(tmp_path, caplog):
    (tmp_path / "file").touch()
    win(box(tmp_path / "file" / "state"), 1)
    assert caplog.text.count("cannot save") == 1


def test_a_newer_database_is_left_alone(tmp_path, caplog):
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / "history.sqlite3").read_bytes()
    win(box(tmp_path), 1)
    assert "newer tenzi-pi" in caplog.text
    assert (tmp_path / "history.sqlite3").read_bytes() == before


def test_the_wall_clock_jumping_by_years_disorders_nothing(tmp_path, mocker):
    table = box(tmp_path)
    for at, year in enumerate((2031, 1970, 2026), 1):
        now = datetime(year, 6, 1, tzinfo=UTC)
        mocker.patch("time.time", return_value=now.timestamp())
        mocker.patch("tenzi_pi.storage.rounds.now", return_value=now.isoformat())
        win(table, at)
    assert times(tmp_path) == [1, 2, 3]
    assert [past.ended.year for past in History(tmp_path).rounds()] == [2031, 1970, 2026]


@forks
def test_kill_9_at_200_random_moments_during_writes(tmp_path):
    chance, history = random.Random(9), History(tmp_path)
    row = ENTRY
    stored = caught_mid_write = 0
    for _ in range(200):
        receipts, sender = os.pipe()
        if (writer := os.fork()) == 0:
            try:
                while True:
                    os.write(sender, b".")
                    history.add([row])
                    save_choices(tmp_path, Settings(), Settings(bots=3).flat())
            finally:
                os._exit(1)
        os.close(sender)
        begun = len(os.read(receipts, 1))
        sum(range(chance.randrange(400_000)))
        os.kill(writer, signal.SIGKILL)
        assert os.waitpid(writer, 0)[1] == signal.SIGKILL
        begun += len(os.read(receipts, 4096))
        os.close(receipts)
        caught_mid_write += any(
            path.suffix.endswith(("journal", "new")) for path in tmp_path.iterdir()
        )
        History(tmp_path).add([])
        newest = max((past.number for past in history.rounds(1)), default=0)
        assert stored + begun - 1 <= newest <= stored + begun
        assert load_settings(tmp_path, standard_config(4)).bots in (0, 3)
        stored = newest
    assert caught_mid_write > 10
    assert len(history.rounds()) == stored
    assert not list(tmp_path.glob("*damaged*"))
