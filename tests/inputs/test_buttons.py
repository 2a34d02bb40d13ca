"""What real switches and real kernels do to a press."""

import sys

import pytest

from tenzi_pi.config.schema import read_config
from tenzi_pi.errors import BoxError
from tenzi_pi.inputs.factories import open_factory
from tenzi_pi.inputs.gpio import Buttons
from tenzi_pi.units import MS
from tenzi_pi.virtual.pins import StampedPin, mock_factory
from tests.helpers import FIVES, THREES, shows_its_view

NEVER_MATCHES = [1, 2, 3, 4, 5, 6, 1, 2, 3, 4]


def false_calls_after(table, *edges):
    (red,) = table.start(dice={1: NEVER_MATCHES})
    for edge, at, *late in edges:
        red.edge("tenzi", edge, at, late=sum(late))
    return table.finish().seat(1).false_calls


def test_a_tap_shorter_than_20_ms_and_then_another(tenzi_table):
    edges = ("down", 1), ("up", 1.008), ("down", 1.016), ("up", 1.024)
    assert false_calls_after(tenzi_table, *edges) == 2


def test_a_bouncy_release_after_a_long_hold(tenzi_table):
    edges = ("down", 1), ("up", 4), ("down", 4.001), ("up", 4.003), ("down", 4.004), ("up", 4.006)
    assert false_calls_after(tenzi_table, *edges) == 1


def test_two_edges_of_one_kind(tenzi_table):
    edges = ("down", 1), ("down", 1.001), ("down", 2), ("up", 3), ("up", 3.5), ("down", 4)
    assert false_calls_after(tenzi_table, *edges) == 2


@pytest.mark.parametrize("late", [0, 0.02])
def test_a_50_microsecond_spike(tenzi_table, late):
    assert false_calls_after(tenzi_table, ("down", 1), ("up", 1.00005, late)) == 0


def test_the_first_edge_gives_the_time_even_when_it_is_mislabelled(tenzi_table):
    (red,) = tenzi_table.start(dice={1: THREES})
    red.edge("tenzi", "up", 1)
    red.edge("tenzi", "down", 1.004)
    assert tenzi_table.finish().seat(1).time_ns == 1_000_000_000


@pytest.mark.parametrize(("edges", "calls"), [(13, 1), (67, 1), (69, 0)])
def test_a_burst_over_200_ms_is_noise_but_its_level_holds(tenzi_table, edges, calls):
    burst = [("up" if n % 2 else "down", 1 + n * 0.003) for n in range(edges)]
    assert false_calls_after(tenzi_table, *burst, ("down", 2)) == calls


def test_a_button_held_at_start_up_is_no_press_until_it_is_pressed_again(mocker, caplog):
    mocker.patch.object(StampedPin, "drive_high")  # the pull-up loses to the finger
    factory, now = mock_factory(), 0
    buttons = Buttons(read_config({"seat": [{}]}), factory, lambda: now, lambda: None)
    assert "ROLL on GPIO17 is down at start-up" in caplog.text
    for at, down in ((10, True), (50, False), (90, True)):
        factory.pin(17).edge(at * MS, down)
    presses = buttons.read(200 * MS).presses
    assert [press.at for press in presses if press.down] == [90 * MS]


@pytest.mark.parametrize(("roll_edges", "before"), [(2, 3 * MS), (50, 0)])
def test_overwritten_edges_count_for_a_call_unless_the_seats_roll_chatters(roll_edges, before):
    factory = mock_factory()
    buttons = Buttons(read_config({"seat": [{}]}), factory, lambda: 0, lambda: None)
    for n in range(roll_edges):
        factory.pin(17).edge((100 - roll_edges + n) * MS, n % 2 == 0)
    factory.pin(27).overwritten = 2
    factory.pin(27).edge(100 * MS, True)
    assert [press.before for press in buttons.read(200 * MS).presses] == [before]


def test_a_chattering_button_spoils_only_its_own_seat(tenzi_table):
    red, blue = tenzi_table.start(dice={1: THREES, 2: FIVES})
    for n in range(3000):
        red.edge("tenzi", "up" if n % 2 else "down", 0.2 + n / 1000)
    blue.tenzi(at=1)
    tenzi_table.run_until(1.06)
    assert "TENZI!" in blue.text
    assert tenzi_table.finish().places == {2: 1}


def test_mashing_at_15_hz_on_every_seat_during_redraws(tenzi_table):
    players = tenzi_table.start(8, dice={n: [n % 6 + 1] * 3 for n in range(1, 9)}, seed=4)
    for player in players:
        for tap in range(60):
            player.roll(at=0.01 + tap / 15, hold=0.03, bounce=0.004)
    tenzi_table.run_until(5.5)
    assert all(shows_its_view(tenzi_table, player.seat) for player in players)
    # The first tap after each landing throws: at 0.543 s, and every eighth tap from there.
    for seat in tenzi_table.finish().seats:
        assert seat.rolls == 8 or len(set(seat.dice)) == 1


@pytest.fixture
def rpi_gpio(mocker):
    """A stand-in for the RPi.GPIO module under gpiozero's real factory."""
    package = mocker.MagicMock()
    mocker.patch.dict(sys.modules, {"RPi": package, "RPi.GPIO": package.GPIO})
    sys.modules.pop("gpiozero.pins.rpigpio", None)
    mocker.patch("gpiozero.pins.local.get_pi_revision", return_value=0xC03111)
    mocker.patch.dict("gpiozero.pins.local.LocalPiFactory.pins")
    mocker.patch.dict("gpiozero.pins.local.LocalPiFactory._reservations")
    package.GPIO.input.return_value = 1
    package.GPIO.gpio_function.return_value = package.GPIO.IN
    return package.GPIO


OLD_SYSTEM = read_config({"box": {"pin_factory": "RPi.GPIO"}, "seat": [{}]})


def test_rpi_gpio_gives_presses_with_a_warning_and_a_wider_dead_heat(rpi_gpio, mocker, caplog):
    factory = open_factory(OLD_SYSTEM)
    mocker.patch("gpiozero.pins.local.monotonic", return_value=12.5)
    buttons = Buttons(OLD_SYSTEM, factory, lambda: 0, lambda: None)
    rpi_gpio.input.return_value = 0
    rpi_gpio.add_event_detect.call_args_list[0].kwargs["callback"](17)
    assert buttons.read(13_000 * MS)[0][0][:4] == (12_500 * MS, 1, "roll", True)
    assert "within 2000 µs" in caplog.text


@pytest.mark.parametrize(
    ("call", "failure", "cause"),
    [
        ("add_event_detect", "Failed to add edge detection", "kernel 6.6"),
        ("setup", "Cannot determine SOC peripheral base address", "Pi 5"),
    ],
)
def test_rpi_gpios_known_failures_say_what_to_do(rpi_gpio, call, failure, cause):
    getattr(rpi_gpio, call).side_effect = RuntimeError(failure)
    with pytest.raises(BoxError, match=f'{cause}.*pin_factory = "gpiod"'):
        Buttons(OLD_SYSTEM, open_factory(OLD_SYSTEM), lambda: 0, lambda: None)


def test_rpi_gpio_missing_names_the_extra(mocker):
    mocker.patch.dict(sys.modules, {"gpiozero.pins.rpigpio": None})
    with pytest.raises(BoxError, match=r"\[rpi-gpio\]"):
        open_factory(OLD_SYSTEM)
