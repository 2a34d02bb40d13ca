"""The parts of `tenzi-pi measure` that need no kernel. The rest is in guest/check_measure.py."""

import pytest

from tenzi_pi.config.schema import standard_config
from tenzi_pi.doctor.fairness import Race, choose_outputs
from tenzi_pi.units import MS, US


@pytest.mark.parametrize(("seats", "outputs"), [(2, [20, 21]), (4, [20, 21]), (8, [14, 15])])
def test_the_outputs_are_pins_that_the_build_leaves_free(seats, outputs):
    assert choose_outputs(standard_config(seats)) == outputs


@pytest.mark.parametrize("outputs", [("27", "20"), ("20", "BOARD38")], ids=["a button", "twice"])
def test_outputs_that_are_not_two_spare_pins_are_refused(tenzi_pi, outputs):
    status, _, errors = tenzi_pi("measure", "--outputs", *outputs)
    assert status == 2
    assert "name two of the spare GPIOs, 7, 9, 10, 12, 14, 15, 20, 21, 24, 25" in errors


def test_one_seat_has_nobody_to_race(tenzi_pi, tmp_path):
    (config := tmp_path / "config.toml").write_text("[[seat]]")
    status, _, errors = tenzi_pi("measure", "--config", config)
    assert status == 2
    assert "two seats" in errors


def test_wrong_and_lost_races_are_counted_and_fail_the_command(tenzi_pi, mocker):
    jumpers = mocker.patch("tenzi_pi.doctor.fairness.Jumpers").return_value.__enter__.return_value
    jumpers.seats = {20: 1, 21: 2}
    jumpers.race.side_effect = 50 * [
        Race(MS, MS + 10 * US, (1, 2)),
        Race(MS, MS - 10 * US, (1, 2)),
        Race(MS, 50 * US, (1, 1)),
        Race(MS, -MS, (2, 1)),
        Race(MS, None, (1, None)),
    ]
    status, output, errors = tenzi_pi("measure")
    assert " ".join(output.splitlines()[3].split()) == "1.00 ms 50 10 10 10 480 µs 2000 µs"
    assert status == 1
    assert "100 races were wrong or lost" in errors
