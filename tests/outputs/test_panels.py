"""Panels on the wire: how they are reached, who goes first, and what happens when they fail."""

import atexit
import errno
import tracemalloc

import pytest

from tenzi_pi.outputs.panels.pieces import BODY, mask
from tenzi_pi.outputs.panels.wire import NO_ANSWER
from tenzi_pi.testing import VirtualTable
from tenzi_pi.ui.screens.render import render
from tests.driving import box_of
from tests.helpers import FIVES, ONE_SHORT, THREES, shows_its_view
from tests.i2c_drivers import each_driver

DICE = mask(BODY)


def record_dice_writes(table):
    """(time, seat, bytes) for every write of pixels from now on."""
    box, writes = box_of(table), []
    seats = {panel: seat for seat, panel in box.panels.items()}

    def note(panel, data):
        if data[0] == 0x40:
            writes.append((table.now, seats[panel], len(data)))

    for wire in box.wires.values():
        wire.on_write = note
    return writes


@pytest.mark.parametrize(
    "config",
    [
        {"box": {"multiplexer": False}, "seat": [{}, {"panel": {"controller": "sh1106"}}]},
        {"seat": [{"panel": {"channel": 5}}, {"panel": {"channel": False, "address": 0x3D}}]},
        {"seat": [{}, {"panel": {"bus": 3, "channel": False}}]},
    ],
    ids=["no multiplexer", "one direct", "two buses"],
)
def test_every_way_of_wiring_panels_shows_the_dice(config):
    table = VirtualTable(config)
    table.start()
    table.run_until(0.7)
    assert shows_its_view(table, 1)
    assert shows_its_view(table, 2)


def test_a_panel_mounted_upside_down_is_turned_round():
    tables = [VirtualTable({"seat": [{"panel": {"rotate": turn}}]}) for turn in (0, 180)]
    upright, turned = (table.wait(0.2) or table.seat(1).panel.image for table in tables)
    assert upright != turned
    assert upright == turned.rotate(180)


def test_only_what_changed_is_sent(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [*ONE_SHORT, 2]})
    red.roll(at=1)
    tenzi_table.run_until(1.49)
    writes = record_dice_writes(tenzi_table)
    tenzi_table.run_until(2)
    assert 0 < sum(size for *_, size in writes) < 66
    assert shows_its_view(tenzi_table, 1)


def test_a_landing_that_keeps_nothing_leaves_the_header_alone(tenzi_table):
    (red,) = tenzi_table.start(dice={1: [*ONE_SHORT, 2]})
    red.roll(at=1)
    headers = []
    for at in (1.1, 1.499, 1.6):
        tenzi_table.run_until(at)
        headers.append(red.panel._frame() & ~DICE)
    spinning, settling, landed = headers
    assert spinning != settling == landed


def test_a_row_of_dice_names_its_pages_once(tenzi_table):
    tenzi_table.start(dice={1: [5] * 10}, challenge="Three times")
    tenzi_table.run_until(0.499)
    writes = []
    box_of(tenzi_table).wires[1].on_write = lambda _, data: writes.append(data)
    tenzi_table.run_until(0.6)
    row = [7, 23, *[4, 23] * 4]  # each die's window and its pips, after a control byte
    assert [len(data) for data in writes[:20]] == row * 2
    assert shows_its_view(tenzi_table, 1)


def test_a_finishing_landing_overtakes_an_ordinary_one(tenzi_table):
    red, blue = tenzi_table.start(dice={1: [1, 2, 3, 4, 5, 6] * 4, 2: [*ONE_SHORT, 3]})
    red.roll(at=1)
    blue.roll(at=1.001)
    tenzi_table.run_until(1.499)
    writes = record_dice_writes(tenzi_table)
    tenzi_table.run_until(1.6)
    seats = [seat for _, seat, _ in writes]
    assert (seats[0], seats[1], seats[-1]) == (1, 2, 1)


@pytest.mark.parametrize(
    ("rules", "button"),
    [({"challenge": "Three times"}, "roll"), ({"level": "sharp"}, "tenzi")],
    ids=["the next stage", "a change of number"],
)
def test_every_seat_has_landed_before_a_quick_player_changes_their_kept_dice(rules, button):
    table = VirtualTable()
    players = table.start(
        dice=dict.fromkeys(range(1, 5), [1, 1, 1, 2, 3, 4, 5, 6, 5, 4] * 2), **rules
    )
    getattr(players[0], button)(at=0.505)
    table.run_until(0.501)
    landed, shown = [render(player._view) & DICE for player in players], []
    kept = players[0]._view.sight.kept
    box_of(table).wires[1].on_write = lambda *_: shown.append(
        [player.panel._frame() & DICE for player in players]
    )
    table.run_until(0.6)
    assert players[0]._view.sight.kept != kept
    assert landed in shown


def test_a_press_is_shown_during_a_landing_though_its_panel_is_due_a_check(tenzi_table):
    red, blue = tenzi_table.start(dice={1: [1, 2, 3, 4, 5, 6] * 4, 2: [*ONE_SHORT, 2]})
    red.roll(at=1)
    blue.roll(at=1.497)
    tenzi_table.run_until(1.501)
    box_of(tenzi_table).schedulers[0].panels[2].checks_at = 0
    writes = record_dice_writes(tenzi_table)
    tenzi_table.run_until(1.53)
    seats = [seat for _, seat, _ in writes]
    assert 1 in seats[seats.index(2) :]


@pytest.mark.parametrize("last_die", [3, 2], ids=["finishing", "not finishing"])
def test_seats_take_turns_at_going_first(tenzi_table, last_die):
    firsts = []
    for _ in range(4):
        for player in tenzi_table.start(
            dice={seat: [*ONE_SHORT, last_die] for seat in range(1, 5)}
        ):
            player.roll(at=1)
        tenzi_table.run_until(1.499)
        writes = record_dice_writes(tenzi_table)
        tenzi_table.run_until(1.6)
        firsts.append(writes[0][1])
    assert sorted(firsts) == [1, 2, 3, 4]


def test_a_panel_absent_at_boot_is_logged_once_and_its_seat_plays(tenzi_table, caplog):
    tenzi_table.seat(2).panel.unplug(NO_ANSWER)
    _, blue = tenzi_table.start(dice={1: THREES, 2: FIVES})
    blue.tenzi(at=1)
    assert tenzi_table.finish().places == {2: 1}
    assert caplog.text.count("seat 2's panel does not answer") == 1


@pytest.mark.parametrize("unplugged_at", [0, 1.2])
def test_a_panel_comes_back_within_two_seconds_with_the_right_picture(tenzi_table, unplugged_at):
    red, *others = tenzi_table.start(8, seed=3)
    red.roll(at=1)
    for player in others:
        for tap in range(120):
            player.roll(at=tap / 15, hold=0.03)
    tenzi_table.run_until(unplugged_at)
    red.panel.unplug()
    tenzi_table.run_until(2.3)
    red.panel.plug_in()
    tenzi_table.run_until(4.3)
    assert shows_its_view(tenzi_table, 1)


def test_a_missing_panel_does_not_slow_the_others():
    last_pixel = []
    for missing in (False, True):
        table = VirtualTable()
        if missing:
            table.seat(3).panel.unplug(NO_ANSWER)
        table.start(seed=1)[0].roll(at=1.5)
        writes = record_dice_writes(table)
        table.run_until(2.5)
        last_pixel.append(max(at for at, seat, _ in writes if seat == 1))
    assert last_pixel[1] == pytest.approx(last_pixel[0], abs=0.0005)


def test_retries_grow_neither_the_log_nor_memory(tenzi_table, caplog):
    panel = tenzi_table.seat(1).panel

    def flap(times):
        for _ in range(times):
            panel.unplug()
            tenzi_table.wait(1.1)
            panel.plug_in()
            tenzi_table.wait(1.1)

    flap(2)
    hooks = atexit._ncallbacks()
    tracemalloc.start()
    flap(20)
    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert grown < 20_000
    assert atexit._ncallbacks() == hooks
    assert caplog.text.count("does not answer") == 1


def test_a_panel_that_silently_reset_is_noticed_mid_round(tenzi_table):
    (red,) = tenzi_table.start(dice={1: THREES})
    tenzi_table.run_until(1)
    red.panel.reset()
    tenzi_table.run_until(3)
    assert shows_its_view(tenzi_table, 1)


def test_a_panel_that_cannot_be_read_is_repainted_between_rounds(tenzi_table, mocker):
    mocker.patch.object(tenzi_table.seat(1).panel, "_status", return_value=0xFF)
    (red,) = tenzi_table.start(dice={1: THREES})
    tenzi_table.run_until(1)
    red.panel.reset()
    red.tenzi(at=5)
    tenzi_table.run_until(4.9)
    assert not red.panel.on
    tenzi_table.run_until(10)
    assert shows_its_view(tenzi_table, 1)


def test_a_bus_that_times_out_is_retried_only_between_rounds(tenzi_table):
    red, blue = tenzi_table.start(dice={1: THREES, 2: FIVES})
    tenzi_table.run_until(0.3)
    red.panel.unplug(errno.ETIMEDOUT)
    blue.tenzi(at=0.9)  # while the wire is blocked
    tenzi_table.run_until(2)
    red.panel.plug_in()
    red.tenzi(at=15)
    tenzi_table.run_until(14)
    assert not red.panel.on
    assert shows_its_view(tenzi_table, 2)
    assert tenzi_table.finish().seat(2).time_ns == 900_000_000
    tenzi_table.wait(2.5)
    assert shows_its_view(tenzi_table, 1)


def wire_with(driver, table):
    wire = box_of(table).wires[1]
    wire.driver = driver
    return wire


@each_driver
@pytest.mark.parametrize("line", ["SDA", "SCL"])
def test_a_short_in_a_round_is_logged_and_harms_no_result(caplog, driver, line):
    table = VirtualTable({"seat": [{}, {}]})
    wire = wire_with(driver, table)
    red, blue = table.start(dice={1: THREES, 2: FIVES})
    table.run_until(0.3)
    wire.hold_low(line)
    blue.tenzi(at=2)
    red.tenzi(at=2.001)
    assert table.finish().places == {2: 1, 1: 2}
    table.wait(3)
    assert caplog.text.count("does not answer") == 2
    wire.release()
    table.wait(12)
    assert shows_its_view(table, 1)
    assert shows_its_view(table, 2)


@each_driver
@pytest.mark.parametrize(("line", "channel"), [("SDA", None), ("SDA", 1), ("SCL", None)])
def test_panels_light_up_once_a_short_from_before_the_boot_is_gone(caplog, driver, line, channel):
    table = VirtualTable({"seat": [{}, {}]})
    wire = wire_with(driver, table)
    wire.hold_low(line, channel)
    table.wait(3)
    assert "seat 2's panel does not answer" in caplog.text
    assert not table.seat(2).panel.on
    wire.release()
    table.wait(12)
    assert shows_its_view(table, 1)
    assert shows_its_view(table, 2)


def test_a_slower_bus_takes_that_much_longer_to_draw():
    first_pictures = []
    for khz in (400, 100):
        table = VirtualTable({"box": {"i2c_khz": khz}, "seat": [{}]})
        writes = record_dice_writes(table)
        table.wait(0.4)
        assert shows_its_view(table, 1)
        first_pictures.append(writes[-1][0])
    assert first_pictures[1] / first_pictures[0] == pytest.approx(4, rel=0.1)
