"""What the scoreboard is told: the live board, and past rounds."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer

from tenzi_pi.config.schema import standard_config
from tenzi_pi.game.rules import Rules
from tenzi_pi.game.twist import modes
from tenzi_pi.storage.history import History
from tenzi_pi.storage.roundfile import parse_round
from tenzi_pi.storage.rounds import to_entry
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.goal import progress
from tenzi_pi.units import MS, SECOND
from tenzi_pi.virtual.box import VirtualBox
from tenzi_pi.virtual.simulation import simulate_rounds
from tenzi_pi.web.scoreboard import history
from tenzi_pi.web.scoreboard.replay import replay
from tenzi_pi.web.scoreboard.state import ScoreboardState
from tests.web.helpers import CLOSE_ROUND, get, get_json, history_routes, record, with_session

HOUSE_ROUND = (Path(__file__).parents[1] / "rounds/house_pattern.toml").read_text()


def test_the_board_gives_no_die_away_before_it_lands():
    box = VirtualBox(standard_config(3), pictures=False)
    board = ScoreboardState(box.daemon)
    box.daemon.watchers.append(board.watch)
    box.play(parse_round(CLOSE_ROUND))

    def blue_at(ms):
        box.run(ms * MS)
        return list(board.describe()["lanes"][1]["faces"])

    assert blue_at(499) == [0] * 10
    assert blue_at(500) == [5] * 8 + [2, 4]
    assert blue_at(1699) == [5] * 8 + [0, 0]
    assert blue_at(1700) == [5] * 10
    box.finish()
    assert board.describe()["headline"] == "Blue wins by 0.40 ms"


def test_a_result_gives_way_when_somebody_new_sits_down():
    box = VirtualBox(standard_config(4))
    board = ScoreboardState(box.daemon)
    box.daemon.watchers.append(board.watch)
    box.play(parse_round(CLOSE_ROUND))
    box.finish()
    box.run(box.now + 3 * SECOND)
    assert board.describe()["phase"] == "result"

    box.edge(4, "roll", True, box.now)
    box.run(box.now + 100 * MS)

    state = board.describe()
    assert state["phase"] == "lobby"
    assert [lane["name"] for lane in state["lanes"]] == ["Red", "Blue", "Yellow"]


@pytest.mark.parametrize("assist", [True, False])
@pytest.mark.parametrize("mode", modes())
def test_a_reel_ends_as_its_round_did(tmp_path, mode, assist):
    over = next(simulate_rounds(Rules(modes=(mode,), assist=assist), ["quick"] * 4, 1, seed=3))
    history = History(tmp_path)
    history.add([to_entry(over.recorded)])

    shown = replay(history.rounds()[0], parse_round(history.round_file(1)), str)

    for lane, seat in zip(shown["lanes"], over.round.result.seats, strict=True):
        assert (lane["place"], lane["call"]) == (seat.place, seat.time_ns)
        assert (len(lane["throws"]), len(lane["false_calls"])) == (seat.rolls, seat.false_calls)
        assert lane["steps"][-1]["kept"] == over.round.hands[seat.seat].kept
        hands = over.round.hands
        counted = progress(over.round.plan, hands, hands[seat.seat])
        assert lane["steps"][-1]["progress"]["text"] == counted.text


@pytest.mark.parametrize(
    ("round_file", "verdict", "gap"),
    [
        (CLOSE_ROUND, "Blue wins by 0.40 ms", 400_000),
        (CLOSE_ROUND + '[rules]\nfinish = "first"', "Blue wins by 0.40 ms", 400_000),
        (CLOSE_ROUND.replace("2.0004", "2.00005"), "Dead heat: Red and Blue", 50_000),
        (CLOSE_ROUND.replace("2.0004", "0.3"), "Blue wins", None),
    ],
    ids=["margin", "near miss", "dead heat", "alone"],
)
def test_the_finish_is_what_decided_the_round(open_box, tmp_path, round_file, verdict, gap):
    record(tmp_path, round_file)
    shown = get_json(open_box().url + "rounds/1")
    assert shown["verdict"] == verdict
    assert (shown["finish"]["at"], shown["finish"]["gap"]) == (2 * SECOND, gap)
    assert shown["lanes"][1]["landing"] == 1700 * MS


def test_the_photo_finish_has_everybodys_dice_and_hands(open_box, tmp_path):
    games = [(), ("mirror",), ("stealzi",)]
    played = [next(simulate_rounds(Rules(modes=one), ["quick", "slow"], 1, 3)) for one in games]
    History(tmp_path).add([to_entry(one.recorded) for one in played])
    url = open_box().url
    classic, mirror, stealzi = (get_json(f"{url}rounds/{n}")["lanes"] for n in (1, 2, 3))

    assert [len(lane["throws"]) for lane in classic] == [19, 18]  # where the odds give 15.3
    assert classic[0]["luck"] == {"words": "Dice cost 4 extra throws", "figure": "−4"}
    assert classic[0]["pause"]["words"] == "0.13\N{NO-BREAK SPACE}s pause per press"
    assert [lane["luck"]["words"] for lane in mirror] == ["The same dice for all"] * 2
    assert [(lane["luck"], bool(lane["pause"])) for lane in stealzi] == [(None, True)] * 2


def test_history_comes_a_page_at_a_time_with_its_standings(open_box, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "RECENT", 3)
    record(tmp_path, *[CLOSE_ROUND] * 3, CLOSE_ROUND.replace("2.0004", "1.9"))
    url = open_box().url

    page = get_json(url + "rounds")
    assert ([past["round"] for past in page["rounds"]], page["more"]) == ([4, 3, 2], True)
    standings = [(row["name"], row["wins"]) for row in page["standings"]]
    assert standings == [("Blue", 2), ("Red", 1), ("Green", 0)]
    older = get_json(url + "rounds?before=2")
    assert ([past["round"] for past in older["rounds"]], older["more"]) == ([1], False)


def test_a_struck_round_is_listed_as_struck_and_wins_nothing(open_box, tmp_path):
    record(tmp_path, CLOSE_ROUND, CLOSE_ROUND)
    VirtualTable(pictures=False, state_dir=tmp_path).host.strike(1)
    page = get_json(open_box().url + "rounds")
    assert [past["title"] for past in page["rounds"]] == ["Classic", "Struck: Classic"]
    assert page["standings"][0]["wins"] == 1


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("rounds/2", 404),
        ("rounds/0.toml", 404),
        ("rounds/" + "9" * 30, 404),
        ("rounds?before=x", 400),
        ("rounds?before=" + "9" * 30, 400),
    ],
)
def test_a_round_that_is_not_there_is_refused(open_box, tmp_path, path, status):
    record(tmp_path, CLOSE_ROUND)
    assert get(open_box().url + path).status == status


def test_a_long_round_of_mashing_can_be_watched(open_box, tmp_path):
    table = VirtualTable(pictures=False, state_dir=tmp_path)
    for player in table.start(8, settle_ms=3000):
        for tap in range(600):
            player.roll(at=tap / 10)
    table.seat(1).tenzi(at=59)
    assert table.finish().places == {1: 1}
    assert '"lanes"' in get(open_box().url + "rounds/1").text


def test_a_crowd_costs_one_replay_and_a_live_round_makes_the_next_one_wait(tmp_path, mocker):
    record(tmp_path, CLOSE_ROUND, CLOSE_ROUND)
    replays = mocker.spy(history, "replay")
    store = history_routes(tmp_path, in_round=lambda: True)
    mocker.patch.object(history, "monotonic", side_effect=[0, 0, 1, 1, 1, 1, 1, 1])  # 1 s of work
    rests = mocker.patch.object(history, "asyncio", wraps=asyncio).sleep = mocker.AsyncMock()

    async def visit(session):
        app = web.Application()
        app.add_routes(store.routes())
        async with LocalServer(app) as local:
            await asyncio.gather(*(session.get(local.make_url("/rounds/1")) for _ in range(20)))
            await session.get(local.make_url("/rounds/2"))

    with_session(visit)
    store.close()
    assert replays.call_count == 2
    assert [call.args[0] for call in rests.await_args_list] == [0, history.REST_IN_ROUND]


def test_unreadable_history_is_explained_without_its_path(open_box, tmp_path):
    (tmp_path / "history.sqlite3").mkdir()
    response = get(open_box().url + "rounds")
    assert response.status == 503
    assert "doctor" in response.text
    assert str(tmp_path) not in response.text


def test_a_damaged_round_is_reported_and_the_rest_are_served(open_box, tmp_path):
    record(tmp_path, CLOSE_ROUND, HOUSE_ROUND, CLOSE_ROUND)
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as db, db:
        db.execute("UPDATE rounds SET result = '{' WHERE number = 3")
    url = open_box().url
    page = get_json(url + "rounds")
    assert [(past["round"], past["title"]) for past in page["rounds"]] == [
        (2, "House"),
        (1, "Classic"),
    ]
    assert page["damaged"] == [3]
    assert get(url + "rounds/3").text == "Round 3 is damaged."


def test_a_reel_says_so_when_it_differs_from_the_stored_result(tmp_path):
    record(tmp_path, CLOSE_ROUND)
    (past,) = History(tmp_path).rounds()
    assert replay(past, parse_round(CLOSE_ROUND), str)["disagreement"] is None
    shown = replay(past, parse_round(CLOSE_ROUND.replace("2.0004", "1.9")), str)
    assert shown["verdict"].startswith("Red wins")
    assert "seat 2 1st" in shown["disagreement"]
