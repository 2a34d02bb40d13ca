"""What can be tried without root. tests/kernel installs for real."""

import json
import os
import re
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest

from tenzi_pi.config.schema import load_config
from tenzi_pi.install.boot.edit import boot_lines
from tenzi_pi.install.hotspot import install_hotspot
from tenzi_pi.runtime.paths import SYSTEM_CONFIG

INSTALLER = Path(__file__).parents[2] / "systemd/install.sh"
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

pytestmark = pytest.mark.skipif(not shutil.which("dpkg"), reason="the installer is for Debian")


def dry_run(*options, cwd):
    command = [INSTALLER, "--dry-run", *options]
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)


def with_its_functions(script, cwd):
    command = ["bash", "-c", f'source "$1"; dry=false\n{script}', "bash", INSTALLER]
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)


@pytest.mark.skipif(SYSTEM_CONFIG.exists(), reason="this machine has a config installed")
def test_a_dry_run_shows_the_steps_and_the_lines_for_the_callers_config(tmp_path):
    (tmp_path / "my box.toml").write_text("[box]\npiezo = 12\ni2c_khz = 100\n")
    done = dry_run("--config", "my box.toml", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert rf"my\ box.toml {SYSTEM_CONFIG}" in done.stdout
    assert "systemctl restart tenzi-pi" in done.stdout
    lines = boot_lines(load_config(tmp_path / "my box.toml"))
    assert "".join(f"    {line}\n" for line in lines) in done.stdout


@pytest.mark.parametrize(
    ("config", "status", "said"),
    [("", 1, "dtoverlay=hifiberry-dac"), ("[box]\npeizo = 12", 2, 'did you mean "piezo"?')],
)
def test_a_dry_run_fails_where_the_install_would(tmp_path, config, status, said):
    (tmp_path / "config.txt").write_text("dtoverlay=hifiberry-dac\n")
    (tmp_path / "box.toml").write_text(config)
    script = "dry=true given= boot=$PWD/config.txt config=$PWD/box.toml; install_box"
    done = with_its_functions(script, tmp_path)
    assert (done.returncode, said in done.stderr) == (status, True)
    assert (tmp_path / "config.txt").read_text() == "dtoverlay=hifiberry-dac\n"


def test_a_dry_run_needs_no_library_but_the_one_that_it_fetches():
    script = "import sys, tenzi_pi.install.boot.edit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"click", "rich", "PIL", "luma", "gpiozero", "aiohttp"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("absent", "apt", "status", "warned"),
    [
        ("fonts-unifont", 0, 0, False),
        ("fonts-unifont", 100, 0, True),
        ("libfribidi0", 100, 0, True),
        ("python3-pip", 100, 100, False),
    ],
)
def test_only_the_font_may_fail_to_be_fetched(tmp_path, absent, apt, status, warned):
    script = f"""
        dpkg-query() {{ [[ $3 == {absent} ]] || echo installed; }}
        apt-get() {{ echo "apt $*"; [[ $* == *update ]] || return {apt}; }}
        install_packages"""
    done = with_its_functions(script, tmp_path)
    assert f"install --yes --no-install-recommends {absent}\n" in done.stdout
    assert (done.returncode, "could not be fetched" in done.stdout) == (status, warned)


@pytest.mark.parametrize(("source", "status"), [("overlayroot", 1), ("/dev/mmcblk0p2", 0)])
def test_an_overlay_root_is_refused(tmp_path, source, status):
    done = with_its_functions(f"findmnt() {{ echo {source}; }}; refuse_an_overlay_root", tmp_path)
    assert (done.returncode, "would vanish" in done.stderr) == (status, bool(status))


@pytest.mark.parametrize("migrates", [True, False])
def test_a_roll_back_returns_the_history_that_this_attempt_set_aside(tmp_path, migrates):
    before = {"": "today", ".v1": "last year", ".migrated-1": "last try"}
    for suffix, text in before.items():
        (tmp_path / f"history.sqlite3{suffix}").write_text(text)
    migration = """
        mv history.sqlite3 history.sqlite3.v1-2
        printf migrated >history.sqlite3; printf hot >history.sqlite3-journal"""
    script = f"""
        state=$PWD prefix=none old=old new=new unproven=$PWD/unproven
        systemctl() {{ echo active; }}
        note_the_way_back
        {migration if migrates else ""}
        switch_to() {{ :; }}
        systemctl() {{ echo "$1 with $(<history.sqlite3)"; }}
        roll_back"""
    done = with_its_functions(script, tmp_path)
    kept = {".migrated-2": "migrated", ".migrated-2-journal": "hot"} if migrates else {}
    left = {file.name[len("history.sqlite3") :]: file.read_text() for file in tmp_path.iterdir()}
    assert left == before | kept
    steps = done.stdout.splitlines()
    assert steps[0] == f"stop with {'migrated' if migrates else 'today'}"
    assert steps[-1] == "restart with today"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--config"], "--config needs a file"),
        (["--config", "absent.toml"], "--config needs a file"),
        (["--hotspot", "--country"], "--country needs two letters"),
        (["--hotspot", "--country", "Britain"], "--country needs two letters"),
        (["--country", "GB"], "--country goes with --hotspot"),
        (["--remove"], "unknown option --remove"),
    ],
)
def test_bad_options_are_refused_before_any_step(tmp_path, options, message):
    done = dry_run(*options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("options", [(), ("--hotspot", "--country", "gb")])
def test_a_dry_run_shows_the_hotspot_only_if_it_is_asked_for(tmp_path, options):
    shown = dry_run(*options, cwd=tmp_path).stdout
    assert "systemctl restart tenzi-pi" in shown
    for part in ("do_wifi_country GB", "hotspot.json", "nmcli connection load", "phones on"):
        assert (part in shown) == bool(options)


@pytest.mark.parametrize(
    ("nmcli", "country", "status", "said"),
    [
        ("return 127", "GB", 1, "needs NetworkManager"),
        ("echo disabled", "", 2, "such as --country GB"),
        ("echo disabled", "XX", 1, "could not set the Wi-Fi country to XX"),
        ("echo disabled", "GB", 0, ""),
        ("echo enabled", "", 0, ""),
    ],
)
def test_a_hotspot_needs_network_manager_and_a_country(tmp_path, nmcli, country, status, said):
    script = f"""
        touch config.txt; boot=config.txt country={country}
        nmcli() {{ {nmcli}; }}
        raspi-config() {{ [[ $3 == GB ]]; }}
        ready_the_radio"""
    done = with_its_functions(script, tmp_path)
    assert (done.returncode, said in done.stderr) == (status, True)


def write_hotspot(folder):
    install_hotspot(folder / "details", folder / "profile", folder.group())
    return json.loads((folder / "details").read_text())


def test_the_hotspots_two_files_agree_and_are_private(tmp_path):
    network, profile = write_hotspot(tmp_path), ConfigParser()
    profile.read(tmp_path / "profile")
    assert network == {
        "name": profile["wifi"]["ssid"],
        "password": profile["wifi-security"]["psk"],
        "address": profile["ipv4"]["address1"].removesuffix("/24"),
    }
    modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()}
    assert modes == {"details": 0o640, "profile": 0o600}


def test_a_hotspot_keeps_its_password_and_a_new_one_gets_another(tmp_path):
    first = write_hotspot(tmp_path)
    assert write_hotspot(tmp_path) == first
    (tmp_path / "details").unlink()
    assert write_hotspot(tmp_path)["password"] != first["password"]


@pytest.mark.parametrize(
    "details",
    [
        "",
        "[]",
        '{"name": "tenzi", "password": "short"}',
        '{"name": "a;b", "password": "longenough"}',
        '{"name": "fifteen-letters", "password": "longenough"}',
    ],
)
def test_details_that_would_not_fit_a_panels_code_are_replaced(tmp_path, details):
    (tmp_path / "details").write_text(details)
    code = "WIFI:T:WPA;S:{name};P:{password};;".format_map(write_hotspot(tmp_path))
    assert re.fullmatch(r"WIFI:T:WPA;S:tenzi-\d{3};P:[a-z]{10};;", code)


def test_the_hotspot_is_removed_even_with_network_manager_stopped(tmp_path):
    write_hotspot(tmp_path)
    script = "wifi_details=details wifi_profile=profile; nmcli() { return 8; }; remove_hotspot"
    assert with_its_functions(script, tmp_path).returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_an_upgrade_that_a_power_cut_stopped_still_goes_back_to_the_version_before(tmp_path):
    script = """
        prefix=$PWD current=$PWD/current unproven=$PWD/unproven state=$PWD
        systemctl() { echo active; }
        ln -s good current
        choose_versions; note_the_way_back
        ln -sfn bad current
        systemctl() { echo failed; }
        choose_versions; note_the_way_back; echo $old"""
    done = with_its_functions(script, tmp_path)
    assert (done.returncode, done.stdout) == (0, "good\n")


@pytest.mark.parametrize(
    ("situation", "chosen"),
    [
        ("kind=clone", "four-seats.toml"),
        ("kind=clone find_parts=true", "finding.toml"),
        ("kind=clone; touch finding", "finding.toml"),
        ("kind=card", "finding.toml"),
        ("kind=card given=given.toml", "given.toml"),
        ("kind=card find_parts=true; touch own.toml", "own.toml"),
        ("kind=card given=given.toml; touch own.toml", "own.toml"),
    ],
)
def test_a_box_finds_its_parts_only_while_it_has_no_config(tmp_path, situation, chosen):
    (tmp_path / "given.toml").write_text("[[seat]]")
    script = f"config=own.toml finding=finding given= {situation}; choose_config; echo $chosen"
    assert Path(with_its_functions(script, tmp_path).stdout.splitlines()[-1]).name == chosen


def test_a_roll_back_clears_away_every_failed_build(tmp_path):
    script = """
        prefix=$PWD current=$PWD/current unproven=$PWD/unproven old=$PWD/good new=$PWD/bad
        mkdir good bad cut-off; ln -s $old current; roll_back"""
    assert with_its_functions(script, tmp_path).returncode == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["current", "good"]
