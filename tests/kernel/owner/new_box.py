"""A new box's life, from install to uninstall. The argument says which boot this is."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from actions import (
    CONFIG,
    HISTORY,
    LODGER,
    MAKER,
    MENU,
    STATE,
    UNIT,
    add_a_lodger,
    check_out,
    compile_the_daemons_libraries,
    exposure,
    hold,
    install,
    install_edited,
    journal,
    play_a_round,
    readers,
    run,
    scoreboard_rounds,
    see,
    service,
    tap,
    tenzi_pi,
    wait_for,
    wait_for_the_service,
    wire,
)

PWM = Path("/sys/class/pwm/pwmchip0/pwm0")
KEY = STATE / "party.key"
SECOND_ROLL = 22
UNSYNCED = Path("/var/lib/unsynced")


def first_boot():
    add_a_lodger()
    check_out("new")
    see("install", install("--config", "my box.toml"))
    compile_the_daemons_libraries()


def second_boot():
    wait_for_the_service()
    see("process", Path(f"/proc/{service()['MainPID']}/status").read_text())
    see("user", run("id", "-u", "tenzi-pi"))
    see("exposure", exposure())
    # For an hour from here, nothing reaches the card unless somebody syncs it.
    for delay in ("expire", "writeback"):
        Path(f"/proc/sys/vm/dirty_{delay}_centisecs").write_text("360000")
    os.sync()
    UNSYNCED.write_text("lost with the power")
    tap(SECOND_ROLL)  # this player never finishes, so the power goes with the round still in play
    play_a_round()
    see("played", {"pwm period": (PWM / "period").read_text(), "wire": wire()})
    see("scoreboard", scoreboard_rounds())
    see("history before the cut", tenzi_pi("history", "--json"))


def third_boot():
    wait_for_the_service()
    see("unsynced", UNSYNCED.read_text() if UNSYNCED.exists() else "")
    see("history after the cut", tenzi_pi("history", "--json"))
    see("after the cut", service() | {"wire": wire(), "readers": readers()})
    see("the lodger's history", run(*LODGER, "tenzi-pi", "history"))
    play_a_round()
    hang()
    stop_and_diagnose()
    break_the_config()
    power_off()
    install_again_and_uninstall()


def leave_roots_files():
    """As `sudo tenzi-pi play` would, with a strict umask."""
    for path in (HISTORY, KEY):
        path.touch()
        os.chown(path, 0, 0)
        path.chmod(0o600)


def hang():
    before = service()
    os.kill(int(before["MainPID"]), signal.SIGSTOP)
    leave_roots_files()
    wait_for(lambda: service()["NRestarts"] != before["NRestarts"])
    wait_for_the_service()
    see("hang", {"before": before, "after": service(), "journal": journal()})
    see("root's files", {"owners": [path.owner() for path in (HISTORY, KEY)], "readers": readers()})
    see("history after the hang", tenzi_pi("history", "--json"))
    for command in ("run", "doctor", "selftest"):
        see(f"{command} beside the service", tenzi_pi(command))


def stop_and_diagnose():
    run("systemctl", "stop", "tenzi-pi")
    see("stopped", service() | {"wire": wire()})
    see("doctor", tenzi_pi("doctor"))
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*MAKER, "tenzi-pi", "selftest"], **output) as selftest:
        said = [selftest.stdout.readline()]
        for pin in (17, 27, 6, 23, 22, 13, 19, 16, MENU):  # seats 2 and 3 have ROLL swapped
            time.sleep(0.3)
            tap(pin)
        said += selftest.stdout
    see("selftest", {"status": selftest.returncode, "output": "".join(said)})


def break_the_config():
    good = CONFIG.read_text()
    CONFIG.write_text("[box]\npeizo = 18\n")
    run("systemctl", "start", "tenzi-pi")
    wait_for(lambda: "config is broken" in journal())
    time.sleep(5)  # longer than RestartSec
    see("broken config", service() | {"wire": wire(), "journal": journal()})
    see("install on a broken config", install())
    CONFIG.write_text(good)
    run("systemctl", "stop", "tenzi-pi")
    run("chown", "-R", "root:root", STATE)  # as an uninstall leaves it
    run("systemctl", "start", "tenzi-pi")
    see("owners", [path.owner() for path in (STATE, HISTORY)])
    see("taken back", {"readers": readers()})


def power_off():
    # This target stops little but the service, so that we are still here to look at the panels.
    Path("/run/systemd/system/poweroff.target").write_text("[Unit]\nConflicts=tenzi-pi.service\n")
    run("systemctl", "daemon-reload")
    hold(MENU, True)
    wait_for(lambda: service()["ActiveState"] == "inactive")
    hold(MENU, False)
    target = run("systemctl", "is-active", "poweroff.target")["output"]
    see("power off", service() | {"target": target, "wire": wire()})
    run("systemctl", "start", "local-fs.target", "tenzi-pi")


def install_again_and_uninstall():
    see("again", install(by="root"))
    bad_release = ("systemd/tenzi-pi.service", "tenzi-pi run", "tenzi-pi a-bad-release")
    see("dry run", install_edited(*bad_release, "--dry-run"))
    see("unstartable", install_edited(*bad_release))
    see("uninstall", install("--uninstall"))
    places = (UNIT.parent, "/usr/local/bin", "/opt", "/etc/modules-load.d", "/etc/udev")
    left = [str(path) for place in places for path in Path(place).rglob("*tenzi-pi*")]
    see("left", {"files": left, "user": run("id", "tenzi-pi")})


if __name__ == "__main__":
    globals()[sys.argv[1]]()
