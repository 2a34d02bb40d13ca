"""Hung wires, parts that raise and a day of mishaps, with the game going on."""

import errno
import json
import random
import threading
from time import monotonic_ns

import pytest

from tenzi_pi.config.schema import read_config
from tenzi_pi.game.mix import plan_round
from tenzi_pi.game.rules import Rules
from tenzi_pi.outputs.panels.wire import NO_ANSWER, LinuxWire
from tenzi_pi.runtime.live import LiveBox
from tenzi_pi.storage.history import History
from tenzi_pi.testing import VirtualTable
from tenzi_pi.units import SECOND
from tenzi_pi.virtual.pins import mock_factory
from tenzi_pi.virtual.wires import emulate
from tests.driving import box_of, scoreboard
from tests.helpers import FIVES, THREES, headless, only_in_ci, shows_its_view


def test_presses_are_judged_while_the_wire_hangs():
    config, factory = read_config({"seat": [{}, {}]}), mock_factory()
    _, wires = emulate(config)
    hung, release = threading.Event(), threading.Event()
    wires[1].on_write = lambda *_: hung.set() or release.wait()
    with LiveBox(config, factory, wires.__getitem__, None) as box:
        table, go = box.daemon.table, monotonic_ns()
        box.daemon.step(go)
        assert hung.wait(30)
        plan = plan_round(Rules(), [1, 2], 0, {1: THREES, 2: FIVES})
        playing = table.skip_to_go(plan, go)
        factory.pin(27).edge(go + 50 * SECOND + 300_000, True)
        factory.pin(23).edge(go + 50 * SECOND, True)
        box.daemon.step(go + 200 * SECOND)
        assert playing.round.result.places == {2: 1, 1: 2}
        release.set()


@only_in_ci
def test_a_soak_of_24_hours_with_random_presses_and_faults(tmp_path, caplog):
    chance = random.Random(24)
    config = {"seat": [{}] * 3, "rules": {"settle_ms": 100, "sides": 3}}
    table = VirtualTable(config, state_dir=tmp_path)
    players = [table.seat(seat) for seat in (1, 2, 3)]
    while box_of(table).now < 24 * 3600 * SECOND:
        for _ in range(chance.randrange(250)):
            player = chance.choice(players)
            press = (
                player.tenzi if len(player.kept) >= 10 or chance.random() < 0.15 else player.roll
            )
            hold = chance.choice([0.03] * 30 + [1.2])
            press(hold=hold, bounce=chance.uniform(0, 0.02), late=chance.choice([0, 0, 0.02]))
            if chance.random() < 0.1 and scoreboard(table).menu:
                table.menu()  # or mashing would keep it open, and nobody could start
        player = chance.choice(players)
        chance.choice(
            [
                player.panel.reset,
                player.panel.unplug,
                player.panel.plug_in,
                player.panel.plug_in,
                lambda p=player: p.panel.unplug(errno.ETIMEDOUT),
                lambda p=player: p.edge("tenzi", "down", table.now),
                lambda: table.freeze(table.now, 3),
                lambda: table.menu(hold=chance.choice([0.1, 3.5])),
            ]
        )()
        table.wait(chance.choice([1, 30, 700, 4000]))
    for player in players:
        player.panel.plug_in()
    table.wait(800)
    players[0].roll()
    table.wait(12)
    assert all(shows_its_view(table, seat) for seat in (1, 2, 3))
    table.restart()
    won = [result.as_dict() for result in table.results if not result.abandoned]
    assert len(won) > 30
    history = History(tmp_path)
    assert [past.result for past in history.rounds()] == won
    for number, result in enumerate(won, 1):
        (tmp_path / "round.toml").write_text(history.round_file(number), encoding="utf-8")
        again = headless()
        again.load(tmp_path / "round.toml")
        assert json.dumps(again.finish().as_dict()) == json.dumps(result)
    assert len(caplog.records) < 300


def test_a_listener_or_watcher_that_raises_is_logged_once_and_harms_no_other(tenzi_table, caplog):
    daemon = box_of(tenzi_table).daemon
    daemon.listeners.insert(0, lambda event: 1 / 0)
    daemon.watchers.append(lambda table, now: [][0])
    tenzi_table.start(dice={1: THREES})[0].tenzi(at=1)
    assert tenzi_table.finish().places == {1: 1}
    assert tenzi_table.sounds == ["go", "win"]
    assert sorted(record.exc_info[0].__name__ for record in caplog.records) == [
        "IndexError",
        "ZeroDivisionError",
    ]
    caplog.clear()


@pytest.mark.parametrize(
    "part",
    [
        "tenzi_pi.outputs.panels.frames.render",
        "tenzi_pi.outputs.panels.oled.paint",
        "tenzi_pi.ui.hand.look",
    ],
)
def test_a_screen_that_cannot_be_drawn_stops_neither_the_round_nor_the_wire(
    tenzi_table, mocker, caplog, part
):
    mocker.patch(part, side_effect=KeyError("a bug"))
    tenzi_table.start(dice={1: THREES})[0].tenzi(at=1)
    assert tenzi_table.finish().places == {1: 1}
    assert "a bug" in caplog.text
    caplog.clear()
    mocker.stopall()
    tenzi_table.wait(7)
    assert shows_its_view(tenzi_table, 1)


def test_probing_for_a_short_leaves_the_bus_open(mocker):
    pytest.importorskip("fcntl")
    opened = mocker.patch("smbus2.SMBus")
    opened.return_value.i2c_rdwr.side_effect = OSError(NO_ANSWER, "nobody has that address")
    wire = LinuxWire(1, None)
    wire.require_free()
    wire.require_free()
    assert opened.call_count == 1
