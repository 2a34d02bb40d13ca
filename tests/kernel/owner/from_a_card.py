"""Somebody with a box but no terminal: they wait, press buttons and pull the plug.

The rest only looks. The argument says which boot this is.
"""

import json
import os
import signal
import sys
import time
import zlib
from functools import partial
from pathlib import Path

import actions
import gadgets
import phone
from actions import (
    CONFIG,
    MENU,
    OUT,
    PREFIX,
    exposure,
    journal,
    run,
    see,
    service,
    tap,
    wait_for,
    wire,
)

actions.PATIENCE_S = 1500
CURRENT, CARD = PREFIX / "current", Path("/boot/firmware/tenzi-pi")
# Seat 1's wires are swapped, and so are seat 2's and 3's ROLL. Seat 8 has the piezo's pin.
WIRED = [(27, 17), (6, 23), (22, 13), (19, 16), (24, 25), (12, 7), (20, 21), (10, 18)]
CONNECT = "import socket; socket.socket(socket.AF_UNIX).connect('/run/tenzi-pi-admin')"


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
    answer(WIRED)
    see("wired", WIRED)
    press(WIRED[0][1])
    signal.pause()


def answer_again():
    """Only two seats are left. Their players skip the other panels, and replace the config."""
    answer(WIRED[1::-1])
    for _ in WIRED[2:]:
        press(WIRED[0][0], 3)
    for _ in ("save", "replace"):
        press(WIRED[0][1])
    signal.pause()


def answer(pairs):
    wait_for(lambda: "found a multiplexer" in journal())
    time.sleep(5)
    see("asking", {"wire": wire(), "exposure": exposure()})
    for pin in (pin for pair in pairs for pin in pair):
        press(pin)


def press(pin, seconds=0.4):
    for down in (True, False):
        actions.hold(pin, down)
        time.sleep(seconds if down else 2)


def play(roll, tenzi, tap=tap):
    wait_for(lambda: "ready, with" in journal())
    before, rounds = journal().count("round over"), the_box()["history"]

    def mash():
        for _ in range(10):
            tap(roll)
            tap(tenzi)
        return journal().count("round over") > before

    wait_for(mash)
    wait_for(lambda: the_box()["history"] != rounds)


def first_round():
    play(*WIRED[0])
    see("first round", the_box())
    see("imager", {
        "hostname": Path("/etc/hostname").read_text(),
        "finished": Path("/var/lib/imager-finished").exists(),
        "owners": CONFIG.with_name("owners").read_text(),
    })  # fmt: skip


def look_after_it():
    wait_for(lambda: "ready, with" in journal())
    phone.plug_in_a_cable()
    see("ports before it is asked for", phone.ports())
    for button in json.loads((OUT / "way to the page.json").read_text()):
        press({"menu": MENU, "roll": WIRED[0][0], "tenzi": WIRED[0][1]}[button])
    phone.wait_for_the_page()
    see("ports once it is open", phone.ports())
    see("checks", json.loads(phone.ask("checks")))
    backup, config = phone.ask("backup"), json.loads(phone.ask("config"))
    config["seats"][0]["name"] = "Zoë; $(reboot)"
    phone.restart_by("seats", {"version": config["version"], "seats": config["seats"]})
    play(*WIRED[0])
    see("renamed", the_box())
    phone.restart_by("backup", backup)
    see("restored", the_box())
    run("tenzi-pi", "backup", "/root/backup.zip")
    play(*WIRED[0])
    before = phone.ask("state")
    said = run("tenzi-pi", "restore", "/root/backup.zip")
    phone.wait_for_the_page(other_than=before)
    see("restored in a terminal", the_box() | said)

    CONFIG.write_text("[box]\npeizo = 18\n")
    run("systemctl", "restart", "tenzi-pi")
    phone.wait_for_the_page()
    see("broken", the_box() | json.loads(phone.ask("config")))
    before = phone.ask("state")
    for _ in ("the last good one", "yes"):
        press(WIRED[0][1])
    phone.wait_for_the_page(other_than=before)
    see("mended", the_box() | {"kept": [path.read_text() for path in CONFIG.parent.glob("*/*")]})
    see("root for another user", run("runuser", "-u", "maker", "--", "python3", "-c", CONNECT))
    phone.ask("find-parts", {})
    signal.pause()


def round_on_the_parts_found_again():
    play(*WIRED[1])
    see("found again", the_box())


def round_on_the_given_config():
    play(actions.ROLL, actions.TENZI)
    see("first round", the_box())
    see("wizard", run("systemctl", "is-active", "userconfig")["output"])


def plug_in_encoders_and_a_television():
    for what in ("input", "screen"):
        gadgets.load(what)
    return [gadgets.Encoder(f"usb-1.{port}/input0") for port in (1, 2)]


def answer_by_usb():
    """One seat takes the first panel, the others are skipped, and the television adds a seat."""
    wait_for(lambda: "found a multiplexer" in journal())
    first, second = plug_in_encoders_and_a_television()
    wait_for(lambda: "the television is" in journal() and journal().count("found USB") == 2)
    both, hold = (gadgets.ROLL, gadgets.TENZI), (first, gadgets.ROLL, 2.5)
    presses = [(first, code, 1) for code in both] + [hold] * 7
    presses += [(second, code, 1) for code in both] + [hold]
    for one in presses:
        gadgets.tap(*one)
    see("console", Path("/sys/class/tty/tty0/active").read_text())
    (OUT / "television").write_bytes(zlib.compress(Path("/dev/fb0").read_bytes(), 1))
    gadgets.tap(second, gadgets.TENZI, 1)
    signal.pause()


def round_by_usb():
    _, second = plug_in_encoders_and_a_television()
    play(gadgets.ROLL, gadgets.TENZI, partial(gadgets.tap, second))
    see("first round", the_box() | {"journal": journal()})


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
