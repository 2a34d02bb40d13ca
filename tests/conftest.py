import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers():
    """An emulated kernel needs the processors to itself."""
    return 0 if os.environ.get("TENZI_KERNEL") in ("1", "all") else None


@pytest.fixture
def tenzi_pi(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, and returns its exit status, output and errors."""
    from tenzi_pi.cli import main
    from tenzi_pi.runtime import paths

    monkeypatch.setattr(paths, "SYSTEM_CONFIG", tmp_path / "etc" / "config.toml")
    monkeypatch.setattr(paths, "SYSTEM_STATE", tmp_path / "var")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["tenzi-pi", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def add_pwm_chip(tmp_path):
    """Makes a chip in tmp_path/sys/class/pwm with one channel exported, and returns that."""

    def add(device="fe20c000.pwm", chip=0, channel=0):
        folder = tmp_path / f"sys/class/pwm/pwmchip{chip}"
        exported = folder / f"pwm{channel}"
        exported.mkdir(parents=True)
        for file in ("../export", "period", "duty_cycle", "enable"):
            (exported / file).write_text("0")
        (tmp_path / device).mkdir()
        (folder / "device").symlink_to(tmp_path / device)
        return exported

    return add


@pytest.fixture(autouse=True)
def no_bug_is_swallowed(caplog):
    """The daemon logs what a listener or a screen raises, and plays on. A test must not."""
    yield
    assert [record for record in caplog.get_records("call") if record.name == "tenzi_pi.bugs"] == []
