"""A box that runs an earlier release is upgraded. The argument says which boot this is."""

import shutil
import sys

from actions import (
    BOOT,
    CONFIG,
    HISTORY,
    LODGER,
    OUT,
    STATE,
    add_a_lodger,
    check_out,
    compile_the_daemons_libraries,
    install,
    install_edited,
    play_a_round,
    readers,
    run,
    see,
    service,
    tenzi_pi,
    wait_for_the_service,
)

OWNERS = CONFIG.with_name("owners")
FAILS_AFTER_MIGRATING = """
ExecStartPost=/bin/sh -c 'until [ -e {copy} ]; do sleep 1; done; sleep 2'
ExecStartPost=/bin/sh -c 'echo a bad release; exit 1'
"""


def copy_to_come():
    """The name under which a migration will keep today's history."""
    version = int.from_bytes(HISTORY.read_bytes()[60:64])
    return f"{HISTORY}.v{version}"


def whole_journal():
    return run("journalctl", "--unit=tenzi-pi", "--output=cat")["output"]


def first_boot():
    add_a_lodger()
    STATE.mkdir()
    shutil.copy(OUT / HISTORY.name, HISTORY)
    check_out("old")
    see("old install", install("--config", "my box.toml"))
    compile_the_daemons_libraries()


def second_boot():
    wait_for_the_service()
    play_a_round()
    see("old history", tenzi_pi("history", "--json"))
    see("old service", service())
    see("unbuildable", install_edited("pyproject.toml", '"hatchling>=', '"hatchling<0.1,>='))
    fails = FAILS_AFTER_MIGRATING.format(copy=copy_to_come())
    see("unstartable", install_edited("systemd/tenzi-pi.service", "[Service]", f"[Service]{fails}"))
    play_a_round()
    see("history after the roll-back", tenzi_pi("history", "--json"))
    check_out("new")
    see("old format", copy_to_come())
    see("old security", run("systemd-analyze", "security", "tenzi-pi"))
    see("upgrade", install())
    see("new security", run("systemd-analyze", "security", "tenzi-pi"))
    compile_the_daemons_libraries()


def third_boot():
    wait_for_the_service()
    play_a_round()
    see("new history", tenzi_pi("history", "--json"))
    see("export", tenzi_pi("history", "--export", "30"))  # the first round played on this card
    see("after a reboot", {"readers": readers()})
    run("usermod", "--append", "--groups=gpio,i2c", "lodger")  # or doctor would stop at the pins
    see("the lodger's doctor", run(*LODGER, "tenzi-pi", "doctor"))
    see("report", run("tenzi-pi", "doctor", "--report"))
    see("journal", whole_journal())
    run("journalctl", "--rotate", "--vacuum-time=1s")
    see("cleared journal", whole_journal())
    see("install by the lodger", install(by="lodger"))
    OWNERS.write_text("maker\nlong-gone\n")
    run("systemctl", "restart", "tenzi-pi")
    see("lodger taken off", {"readers": readers()})
    run("systemctl", "stop", "tenzi-pi")
    see("doctor", tenzi_pi("doctor"))
    see("stock file, edited", tenzi_pi("wiring", "--boot-config", f"{BOOT}.backup-1"))
    see("uninstall", install("--uninstall"))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
