"""`tenzi-pi measure`, with the rig's driver for jumper wires."""

import re

from tests.kernel.guest.box import command
from tests.kernel.guest.devices import is_high, join


def test_it_says_where_a_missing_wire_goes():
    join((20, 27))
    done = command("measure")
    assert done.returncode == 1
    assert done.stderr == (
        "tenzi-pi: a jumper wire is missing:\n"
        "  join GPIO 21 (header pin 40) to Blue's TENZI, GPIO 23 (header pin 16)\n"
    )


def test_it_finds_the_wired_seats_and_races_them():
    join((24, 16), (25, 23))
    done = command("measure", "--outputs", "GPIO24", "BOARD22")
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert "Racing Yellow against Blue" in done.stdout
    rows = re.findall(r"([\d.]+) ms +50 +0 +(\d+) +0 +\d+ µs +\d+ µs", done.stdout)
    assert len(rows) == 5
    assert float(rows[-1][0]) >= 5
    assert rows[-1][1] == "0"
    assert is_high(16) and is_high(23)
