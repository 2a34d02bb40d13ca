"""The tests' side of tests/rig: its commands, and the files that a guest with no network needs."""

import copy
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from tenzi_pi.config.schema import standard_config
from tenzi_pi.virtual.wires import emulate

PROJECT = Path(__file__).parents[2]
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}
GLIBC_MINORS = range(17, 37)  # up to bookworm's
STOCK_BOOT = (PROJECT / "tests/rig/bootfs/config.txt").read_text()
CONFIG = "[rules]\nsettle_ms = 50\nlockout_ms = 0\n\n[scoreboard]\nenabled = true\n"


def rig(tool, *arguments):
    """Run one of the commands in tests/rig, from the project's folder."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        [sys.executable, PROJECT / "tests/rig" / tool, *arguments],
        cwd=PROJECT,
        env={**os.environ, "PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def must_pass(done):
    print(done.stdout)
    if done.returncode:
        pytest.fail(f"it exited {done.returncode}:\n{done.stdout}", pytrace=False)


def pack_work_tree(archive):
    """What a clone would hold if everything were committed."""
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    with tarfile.open(archive, "w") as tar:
        for name in subprocess.check_output(listing, cwd=PROJECT, text=True).splitlines():
            if (PROJECT / name).exists():
                tar.add(PROJECT / name, name)


def download_wheels(archive, folder, release, machine, extra=None):
    """Those that the packed project needs on that system. It fails if one needs compiling."""
    with tarfile.open(archive) as tar:
        settings = tomllib.load(tar.extractfile("pyproject.toml"))
    project = settings["project"]
    needs = settings["build-system"]["requires"] + project["dependencies"]
    if extra:
        needs += ["editables", *project["optional-dependencies"][extra]]  # for `pip install -e`
    download(needs, folder, release, machine)


def download(needs, folder, release, machine):
    platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in GLIBC_MINORS)]
    target = [f"--python-version={PYTHONS[release]}", "--only-binary=:all:"]
    target += [f"--platform={platform}_{machine}" for platform in platforms]
    pip = [sys.executable, "-m", "pip", "download", "-qq", "--dest", folder]
    subprocess.run([*pip, *target, *needs], check=True)


class SdCard:
    """A new card, and the folder that it shares: a script of owner/ and what that will install."""

    def __init__(self, folder, release, script):
        self._image, self._release, self._script = folder / "card.img", release, script
        self.out = Path(shutil.copytree(Path(__file__).with_name("owner"), folder / "out"))
        (self.out / "my box.toml").write_text(CONFIG)
        (self.out / "seen.json").write_text("{}")
        pack_work_tree(self.out / "new.tar")

    def __enter__(self):
        for archive in self.out.glob("*.tar"):
            download_wheels(archive, self.out / "wheels", self._release, "x86_64")
        must_pass(rig("new-card", self._release, self._image))
        return self

    def __exit__(self, *_):
        self._image.unlink()

    @contextmanager
    def copy(self, folder, script):
        """Another card as this one is now, with another owner's script."""
        twin = copy.copy(self)
        twin._image, twin._script = folder / "card.img", script
        twin.out = Path(shutil.copytree(self.out, folder / "out"))
        subprocess.run(["cp", "--sparse=always", self._image, twin._image], check=True)
        try:
            yield twin
        finally:
            twin._image.unlink()

    def boot(self, which, *options):
        options = (f"--card={self._image}", f"--out={self.out}", "--timeout=1800", *options)
        must_pass(rig("boot", *options, "--", "python3", "-B", self._script, which))

    @property
    def seen(self):
        return json.loads((self.out / "seen.json").read_text())


def rounds(history):
    """The lines of a `tenzi-pi history --json` that the owner saw."""
    assert history["status"] == 0, history["output"]
    return [json.loads(line) for line in history["output"].splitlines()]


def panels_after(wire_log):
    """What eight panels would show, after the writes that the owner saw on the bus."""
    panels, wires = emulate(standard_config(8))
    for line in wire_log.splitlines():
        address, _, data = line.partition(" ")
        wires[1].send(None, int(address, 16), bytes.fromhex(data))
    return list(panels.values())
