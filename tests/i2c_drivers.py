import errno

import pytest

from tenzi_pi.virtual.wires import BCM2835, DESIGNWARE

_DRIVERS = {
    "Pi 4": BCM2835,
    "Pi 5": DESIGNWARE,
    "Pi 5 that clears the bus": DESIGNWARE._replace(sda_low=errno.EIO),
    "Pi 5 that times out": DESIGNWARE._replace(sda_low=errno.ETIMEDOUT),
}
each_driver = pytest.mark.parametrize("driver", _DRIVERS.values(), ids=_DRIVERS)
