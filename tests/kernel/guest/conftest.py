from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def one_processor():
    """A busy host can stall a second virtual processor, and with it an edge, for a whole tap.

    With one, the kernel has always taken an edge by the time that the finger moves again.
    """
    Path("/sys/devices/system/cpu/cpu1/online").write_text("0")
