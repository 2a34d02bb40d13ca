"""What a box's owner does and looks at. It runs on a card in the rig, with that card's Python.

It judges nothing: what it sees goes to seen.json, for the tests outside.
"""

import json
import os
import re
import shutil
import subprocess
import time
from hashlib import sha256
from pathlib import Path
from urllib.request import urlopen

OUT, GPIO = Path(os.environ["RIG_OUT"]), Path(os.environ["RIG_GPIO"])
CLONE = Path("/home/maker/my projects/tenzi pi")
BOOT = Path("/boot/firmware/config.txt")
CONFIG = Path("/etc/tenzi-pi/config.toml")
STATE = Path("/var/lib/tenzi-pi")
HISTORY = STATE / "history.sqlite3"
PREFIX = Path("/opt/tenzi-pi")
UNIT = Path("/etc/systemd/system/tenzi-pi.service")
MAKER = ("runuser", "-u", "maker", "--", "env", "PATH=/usr/local/bin:/usr/bin", "HOME=/home/maker")
LODGER = ("runuser", "-u", "lodger", "--", "env", "PATH=/usr/local/bin:/usr/bin")
ROLL, TENZI, MENU = 17, 27, 26
PATIENCE_S = 180


def see(name, value):
    file = OUT / "seen.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {name: value}, indent=1))
    print(f"{time.monotonic():4.0f} s after boot: {name}", flush=True)


def run(*command, **options):
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    return {"status": done.returncode, "output": done.stdout}


def tenzi_pi(*arguments):
    return run(*MAKER, "tenzi-pi", *arguments)


def add_a_lodger():
    """Another user of the Pi."""
    subprocess.run(["useradd", "lodger"], check=True)


def readers():
    """The files that each user can open, with no group that a new login would bring them."""
    script = 'for file; do (: <"$file") 2>/dev/null && echo "${file##*/}"; done'
    command = ("sh", "-c", script, "sh", *sorted(STATE.glob("*")))
    return {
        user: run(*command, user=user, group=user, extra_groups=[], cwd="/")["output"].split()
        for user in ("maker", "lodger")
    }


def service():
    names = "MainPID,ActiveState,Result,NRestarts,ExecMainStatus,UnitFileState,LoadState"
    lines = run("systemctl", "show", "-p", names, "tenzi-pi")["output"].splitlines()
    return dict(line.split("=") for line in lines)


def exposure():
    said = run("systemd-analyze", "security", "tenzi-pi")["output"]
    return float(re.search(r"tenzi-pi.service: (\d+\.\d)", said)[1])


def journal():
    return run("journalctl", "--boot", "--unit=tenzi-pi", "--output=cat")["output"]


def wire():
    return Path("/sys/kernel/debug/i2c-sink").read_text()


def scoreboard_rounds():
    with urlopen("http://127.0.0.1:8710/rounds") as page:
        return json.load(page)["rounds"]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting; the service said:\n{journal()}")
        time.sleep(0.2)


def wait_for_the_service():
    wait_for(lambda: service()["ActiveState"] == "active")


def hold(pin, down):
    (GPIO / f"sim_gpio{pin}/pull").write_text("pull-down" if down else "pull-up")


def tap(pin):
    for down in (True, False):
        hold(pin, down)
        time.sleep(0.1)


def play_a_round():
    """Seat 1 mashes both buttons until the scoreboard lists one more round."""
    before = scoreboard_rounds()

    def mash():
        tap(ROLL)
        tap(TENZI)
        return scoreboard_rounds() != before

    wait_for(mash)


def check_out(version):
    shutil.rmtree(CLONE, ignore_errors=True)
    CLONE.mkdir(parents=True)
    subprocess.run(["tar", "-xf", OUT / f"{version}.tar", "-C", CLONE], check=True)
    shutil.copy(OUT / "my box.toml", CLONE)


def install(*options, by="maker"):
    # Compiling every module of every library would take minutes here.
    pip = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(OUT / "wheels"), "PIP_COMPILE": "0"}
    environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "SUDO_USER": by, **pip}
    done = run("systemd/install.sh", *options, cwd=CLONE, env=environment, umask=0o077)
    return done | {
        "service": service(),
        "current": os.path.realpath(PREFIX / "current"),
        "releases": sorted(str(path) for path in PREFIX.glob("*-*")),
        "boot": {path.name: path.read_text() for path in BOOT.parent.iterdir()},
        "config": CONFIG.read_text() if CONFIG.exists() else None,
        "unit": UNIT.read_text() if UNIT.exists() else None,
        "history": sha256(HISTORY.read_bytes()).hexdigest() if HISTORY.exists() else None,
        "readers": readers(),
    }


def install_edited(file, old, new, *options):
    check_out("new")
    text = (CLONE / file).read_text()
    assert old in text
    (CLONE / file).write_text(text.replace(old, new))
    return install(*options)


def compile_the_daemons_libraries():
    """Root's import does it. The service may not, and would pay again at each start."""
    libraries = "aiohttp.web, gpiod, gpiozero, PIL.ImageDraw"
    subprocess.run([PREFIX / "current/bin/python", "-Ic", f"import {libraries}"], check=True)
