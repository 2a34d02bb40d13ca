"""`tenzi-pi card` on a folder. tests/kernel boots what it makes."""

import errno
import re
import shutil
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest

from tenzi_pi.config.schema import load_config
from tenzi_pi.install.boot.marks import BEGIN
from tenzi_pi.install.card import contents, partition, wheels
from tests.helpers import only_in_ci

BOOTFS = Path(__file__).parents[1] / "rig/bootfs"
BOOKWORM = "rootwait quiet init=/usr/lib/raspberrypi-sys-mods/firstboot"
NO_SEEDS = dict.fromkeys(("meta-data", "user-data", "network-config"))


@pytest.fixture
def card(tmp_path):
    return Path(shutil.copytree(BOOTFS, tmp_path / "boot fs"))


@pytest.fixture
def no_download(monkeypatch):
    def gather(folder, tell):
        folder.mkdir()
        (folder / "one.whl").write_bytes(b"a wheel")

    monkeypatch.setattr(wheels, "gather_wheels", gather)


def files_of(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def alter(card, changes):
    for name, text in changes.items():
        (card / name).unlink() if text is None else (card / name).write_text(text)


def add_wheel(index, name, version="99", *needs):
    name = name.replace("-", "_").replace(".", "_")
    with ZipFile(index / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        lines += [f"Requires-Dist: {need}" for need in needs]
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", "\n".join(lines))
        wheel.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0")


@pytest.mark.parametrize("changes", [{}, {"user-data": "#cloud-config\r\nhostname: é"}, NO_SEEDS])
def test_it_adds_its_files_and_leaves_imagers_alone(tenzi_pi, card, no_download, changes):
    alter(card, changes)
    before = files_of(card)
    assert tenzi_pi("card", card)[0] == 0
    after = files_of(card)
    assert {name: after[name] for name in before} == before
    assert {"meta-data", "user-data"} <= after.keys()
    assert after["vendor-data"].startswith(b"#cloud-boothook\n#!/bin/sh\n")
    assert after["tenzi-pi.txt"].startswith(b"WAITING")
    ours = files_of(card / "tenzi-pi")
    sums = dict(reversed(line.split("  ")) for line in ours.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: sha256(data).hexdigest() for name, data in ours.items()}
    assert "config.toml" not in ours


@pytest.mark.parametrize(
    ("changes", "options", "said"),
    [
        ({"config.txt": None}, [], "not the boot partition"),
        ({"kernel8.img": None, "vmlinuz": "Ubuntu"}, [], "not the boot partition"),
        ({"kernel7.img": ""}, [], "32-bit"),
        ({"issue.txt": "Raspberry Pi reference 2025-05-13"}, [], "older system"),
        ({"cmdline.txt": BOOKWORM}, [], "older system"),
        ({**NO_SEEDS, "cmdline.txt": "rootwait"}, [], "older system"),
        ({**NO_SEEDS, "issue.txt": "Raspberry Pi reference 2025-10-01"}, [], "older system"),
        ({"vendor-data": "#cloud-config\nruncmd: [mine]"}, [], "vendor-data, and it is in use"),
        ({}, ["--country", "uk"], "the United Kingdom is GB"),
        ({}, ["--country", "GB; reboot"], "no such country"),
        ({}, ["--country", "001"], "no such country"),
        ({}, ["--country", ""], "no such country"),
        ({}, ["--config", "absent.toml"], "absent.toml: cannot be read"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(tenzi_pi, card, changes, options, said):
    alter(card, changes)
    before = files_of(card)
    status, _, error = tenzi_pi("card", card, *options)
    assert (status, said in error, files_of(card) == before) == (2, True, True), error


def test_a_folder_that_is_not_there_is_not_made(tenzi_pi, tmp_path):
    status, _, error = tenzi_pi("card", tmp_path / "E")
    assert (status, "no such folder" in error, (tmp_path / "E").exists()) == (2, True, False)


def test_a_full_card_is_refused(tenzi_pi, card, no_download, monkeypatch):
    usage = shutil.disk_usage(card)._replace(free=1 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    status, _, error = tenzi_pi("card", card)
    assert (status, "too full" in error, files_of(card)) == (2, True, files_of(BOOTFS))


def test_a_write_that_fails_leaves_the_last_files_whole(tenzi_pi, card, no_download, monkeypatch):
    tenzi_pi("card", card, "--country", "GB")
    before, write = files_of(card), partition.write_atomically

    def fill_up(path, data):
        if path.suffix == ".whl":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(partition, "write_atomically", fill_up)
    status, _, error = tenzi_pi("card", card)
    assert (status, "No space left" in error, files_of(card)) == (1, True, before)


def test_another_run_keeps_the_choices_that_it_is_not_given(tenzi_pi, card, no_download, tmp_path):
    (tmp_path / "mine.toml").write_text("[[seat]]")
    assert "--country GB" in tenzi_pi("card", card, "--config", tmp_path / "mine.toml")[1]
    tenzi_pi("card", card, "--country", " gb")
    _, output, _ = tenzi_pi("card", card)
    assert (output.count("Keeping"), "--country" in output) == (2, False)
    ours = files_of(card / "tenzi-pi")
    assert (ours["config.toml"], ours["country"]) == (b"[[seat]]", b"GB")


def test_a_used_card_is_known_and_keeps_the_pis_report(tenzi_pi, card, no_download):
    report = "FAILED: below\x1b[2J\n\nThe cause"
    alter(card, {"tenzi-pi.txt": report, "config.txt": f"{BEGIN}\n"})
    for _ in range(2):
        _, output, _ = tenzi_pi("card", card)
        assert ("FAILED: below" in output, "keeps its history" in output) == (True, True)
        assert "\x1b" not in output
        text = (card / "tenzi-pi.txt").read_text()
        assert (text[:7], text.count("WAITING"), text.endswith(report)) == ("WAITING", 1, True)


def test_the_folder_above_the_card_is_told_from_a_wrong_one(tenzi_pi, card):
    status, _, error = tenzi_pi("card", card.rename(card.with_name("bootfs")).parent)
    assert (status, f"give {card.with_name('bootfs')}" in error) == (2, True)


def test_a_config_brings_its_challenges_and_its_password(tenzi_pi, card, no_download, tmp_path):
    (tmp_path / "challenges").mkdir()
    (tmp_path / "challenges/Ours.TOML").write_text(
        'name = "Ours"\nfamily = "Home"\nlesson = "Go"\ngoal = {groups = [4]}'
    )
    (tmp_path / "mqtt-password").write_text("secret")
    text = '[[seat]]\r\nname = "Zoë"\r\n[mqtt]\r\nhost = "hub"\r\nuser = "box"\r\n'
    (tmp_path / "my box.toml").write_bytes(text.encode("utf-16"))
    assert tenzi_pi("card", card, "--config", tmp_path / "my box.toml")[0] == 0
    config = load_config(card / "tenzi-pi/config.toml")
    assert (config.seats[1].name, config.challenges[0].name) == ("Zoë", "Ours")
    assert Path(config.mqtt.password_file).read_text() == "secret"


def test_scripts_from_a_windows_clone_get_a_shells_line_endings(tmp_path, monkeypatch):
    (tmp_path / "systemd").mkdir()
    (tmp_path / "systemd/install.sh").write_bytes(b"#!/bin/bash\r\ntrue\r\n")
    monkeypatch.setattr(contents, "INSTALLER", tmp_path / "systemd")
    (tmp_path / "files").mkdir()
    contents.add_installer(tmp_path / "files")
    assert files_of(tmp_path / "files") == {"systemd/install.sh": b"#!/bin/bash\ntrue\n"}


@only_in_ci
def test_it_fetches_what_only_a_pi_needs_or_changes_nothing(tenzi_pi, card, tmp_path, monkeypatch):
    monkeypatch.setattr(wheels, "MACHINE", "riscv64")  # which no laptop is
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    for need in wheels._described()[1]:
        add_wheel(tmp_path, re.match(r"[\w.-]+", need)[0], re.search(r">=([\d.]+)", need)[1])
    add_wheel(
        tmp_path, "pip", "99", 'for-a-pi; platform_machine == "riscv64"', 'no; os_name == "nt"'
    )
    status, _, error = tenzi_pi("card", card)
    assert (status, "for-a-pi" in error, files_of(card)) == (1, True, files_of(BOOTFS))
    add_wheel(tmp_path, "for-a-pi")
    assert tenzi_pi("card", card)[0] == 0
    first = files_of(card)
    names = {path.name.split("-")[0] for path in (card / "tenzi-pi/wheels").iterdir()}
    assert {"tenzi_pi", "gpiod", "pip", "for_a_pi"} <= names
    tenzi_pi("card", card)
    assert files_of(card) == first, "the Pi would build the same version again"
