import pytest

from tenzi_pi.runtime import network
from tests.web.owner.owned import Owned


@pytest.fixture
def owned(tmp_path, monkeypatch):
    """A box whose page is not open yet. Its address is this machine's own."""
    (tmp_path / "run").mkdir()
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path / "run"))
    monkeypatch.setattr(network, "own_address", lambda: "127.0.0.1")
    monkeypatch.setattr(network, "hotspot", lambda: None)
    yield (box := Owned(tmp_path))
    box.stop()
