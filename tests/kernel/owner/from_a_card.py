"""Somebody with a box but no terminal: they wait, press buttons and pull the plug.

The rest only looks. The argument says which boot this is.
"""

import os
import signal
import sys
import time
from pathlib import Path

import actions
from actions import CONFIG, PREFIX, exposure, journal, run, see, service, tap, wait_for, wire

actions.PATIENCE_S = 1500
CURRENT, CARD = PREFIX / "current", Path("/boot/firmware/tenzi-pi")
# Seat 1's wires are swapped, and so are seat 2's and 3's ROLL. Seat 8 has the piezo's pin.
WIRED = [(27, 17), (6, 23), (22, 13), (19, 16), (24, 25), (12, 7), (20, 21), (10, 18)]


def the_box():
    return {
        "current": os.path.realpath(CURRENT),
        "versions": sorted(path.name for path in PREFIX.iterdir()),
        "config": CONFIG.read_text() if CONFIG.exists() else None,
        "service": service(),
        "history": run("tenzi-pi", "history", "--json"),
        "logins": run("loginctl", "--no-legend", "list-sessions")["output"],
    }


def is_building():
    others = (path for path in PREFIX.glob("*-*") if path != CURRENT.resolve())
    return any(any(path.glob("lib/*/site-packages/*")) for path in others)


def cut_in_cloud_init():
    """This command starts just after the boot hook, with most of cloud-init still to come."""
    see("cloud-init at the cut", run("systemctl", "is-active", "cloud-final")["output"])


def cut_in_the_build():
    wait_for(is_building)
    see("at the cut in the build", CURRENT.exists())


def cut_at_the_switch():
    before = CURRENT.resolve()
    wait_for(lambda: CURRENT.resolve() != before)
    os.sync()  # or the cut would undo the switch
    see("at the cut at the switch", (CARD / "SHA256SUMS").exists())


def until_it_restarts():
    signal.pause()


def answer_the_panels():
    wait_for(lambda: "8 panels" in journal())
    time.sleep(5)
    see("asking", {"wire": wire(), "exposure": exposure()})
    see("wired", WIRED)
    for pin in (pin for pair in WIRED for pin in pair):
        press(pin)
    see("answered", {"wire": wire(), "journal": journal()})
    press(WIRED[0][1])
    signal.pause()


def press(pin):
    for down in (True, False):
        actions.hold(pin, down)
        time.sleep(0.4 if down else 3)


def play(roll, tenzi):
    wait_for(lambda: "ready, with" in journal())

    def mash():
        for _ in range(10):
            tap(roll)
            tap(tenzi)
        return "round over" in journal()

    wait_for(mash)
    wait_for(lambda: '"place": 1' in run("tenzi-pi", "history", "--json")["output"])


def first_round():
    play(*WIRED[0])
    see("first round", the_box())
    see("imager", {
        "hostname": Path("/etc/hostname").read_text(),
        "finished": Path("/var/lib/imager-finished").exists(),
        "owners": CONFIG.with_name("owners").read_text(),
    })  # fmt: skip


def round_on_the_given_config():
    play(actions.ROLL, actions.TENZI)
    see("first round", the_box())
    see("wizard", run("systemctl", "is-active", "userconfig")["output"])


def after_the_card():
    wait_for(lambda: not CARD.exists() and service()["ActiveState"] == "active")


def good_upgrade():
    after_the_card()
    play(*WIRED[0])
    see("good upgrade", the_box())


def bad_upgrade():
    after_the_card()
    see("bad upgrade", the_box())


if __name__ == "__main__":
    globals()[sys.argv[1]]()
