"""The installer and its units on a trixie card: install, reboot, play, lose power, play on."""

import re

import pytest

from tenzi_pi.config.schema import standard_config
from tenzi_pi.table.lobby import PoweringOff
from tenzi_pi.ui.lobby import GoodbyeDisplay
from tenzi_pi.ui.screens.bitmap import to_image
from tenzi_pi.ui.screens.render import render
from tenzi_pi.virtual.box import VirtualBox
from tests.kernel.rig import CONFIG, STOCK_BOOT, panels_after, rounds

pytestmark = pytest.mark.rig


@pytest.fixture(scope="module")
def seen(installed_card, tmp_path_factory):
    with installed_card.copy(tmp_path_factory.mktemp("new-box"), "new_box.py") as card:
        card.boot("second_boot", "--unplug")
        card.boot("third_boot")
    return card.seen


def shows(panel, card):
    return panel.image.tobytes() == to_image(render(card)).tobytes()


def test_one_command_leaves_the_box_running_and_enabled(seen):
    install = seen["install"]
    assert install["status"] == 0, install["output"]
    assert install["service"]["ActiveState"] == "active"
    assert install["service"]["UnitFileState"] == "enabled"
    assert install["config"] == CONFIG
    assert "i2c_arm_baudrate=400000" in install["boot"]["config.txt"]
    assert install["boot"]["config.txt.backup-1"] == STOCK_BOOT
    assert "sudo reboot" in install["output"]


def test_after_a_reboot_it_starts_by_itself_and_lights_the_panels(seen):
    assert [panel.on for panel in panels_after(seen["played"]["wire"])] == [True] * 4 + [False] * 4


def test_the_daemon_is_unprivileged_and_confined(seen):
    status = dict(line.split(":", 1) for line in seen["process"].splitlines())
    assert set(status["Uid"].split()) == {seen["user"]["output"].strip()} != {"0"}
    assert int(status["CapBnd"], 16) == 0
    assert int(status["Seccomp"]) == 2
    assert seen["exposure"] <= 2.0


def test_the_piezo_and_the_scoreboard_work_under_that_confinement(seen):
    assert seen["played"]["pwm period"] != "0\n"
    assert "Red" in str(seen["scoreboard"])


def test_after_a_power_cut_it_returns_by_itself_and_the_round_is_there(seen):
    assert seen["unsynced"] == "", "the cut spared a file that nobody had synced"
    assert seen["after the cut"]["ActiveState"] == "active"
    assert all(panel.on for panel in panels_after(seen["after the cut"]["wire"])[:4])
    (played,) = rounds(seen["history before the cut"])
    assert [(seat["seat"], seat["place"]) for seat in played["seats"]] == [(1, 1), (2, None)]
    assert rounds(seen["history after the cut"]) == [played]


def test_the_watchdog_ends_a_hang_and_no_round_is_lost(seen):
    hang = seen["hang"]
    assert hang["journal"].count("Watchdog timeout") == 1
    assert hang["after"]["MainPID"] not in ("0", hang["before"]["MainPID"])
    assert [played["round"] for played in rounds(seen["history after the hang"])] == [1, 2]


@pytest.mark.parametrize(("command", "status"), [("run", 1), ("doctor", 0), ("selftest", 1)])
def test_commands_say_that_the_service_holds_the_pins(seen, command, status):
    said = seen[f"{command} beside the service"]
    assert "holds" in said["output"]
    assert "sudo systemctl stop tenzi-pi" in said["output"]
    assert said["status"] == status


def test_sigterm_is_clean_and_blanks_the_panels(seen):
    stopped = seen["stopped"]
    assert (stopped["ActiveState"], stopped["Result"]) == ("inactive", "success")
    assert stopped["ExecMainStatus"] == "0"
    assert not any(panel.on for panel in panels_after(stopped["wire"]))


def test_doctor_passes_a_sound_box(seen):
    doctor = seen["doctor"]
    assert doctor["status"] == 0, doctor["output"]
    for part in ("pinctrl-bcm2711", "kernel's driver", "Seat 4's panel", "kHz", "holds 2 rounds"):
        assert part in doctor["output"]


def test_selftest_names_swapped_wires(seen):
    selftest = seen["selftest"]
    assert "seat 1's TENZI, GPIO 27: good, bounce" in selftest["output"]
    assert "seat 2's ROLL, GPIO 22: that was seat 3's ROLL, GPIO 6" in selftest["output"]
    assert "found 2 problems" in selftest["output"]
    assert selftest["status"] == 1


def test_a_broken_config_leaves_the_service_up_and_the_last_good_ones_panels_lit(seen):
    broken = seen["broken config"]
    assert broken["ActiveState"] == "active"
    assert len(re.findall(r"config.toml: .*peizo", broken["journal"])) == 1
    assert [panel.on for panel in panels_after(broken["wire"])] == [True] * 4 + [False] * 4


def test_the_installer_refuses_a_broken_config(seen):
    refused = seen["install on a broken config"]
    assert (refused["status"], refused["releases"]) == (2, seen["install"]["releases"])
    assert 'did you mean "piezo"?' in refused["output"]


def test_the_service_takes_back_history_that_an_uninstall_left(seen):
    assert seen["owners"] == ["tenzi-pi", "tenzi-pi"]


@pytest.mark.parametrize(
    "moment",
    ["install", "after the cut", "root's files", "taken back", "again", "unstartable", "uninstall"],
)
def test_the_owner_reads_the_history_in_the_same_login_and_nobody_else_does(seen, moment):
    readers = seen[moment]["readers"]
    assert {"history.sqlite3", "history.sqlite3.good"} <= set(readers["maker"])
    assert "party.key" not in readers["maker"]
    assert readers["lodger"] == []


def test_another_user_is_told_why_not_and_what_to_do(seen):
    refused = seen["the lodger's history"]
    (line,) = refused["output"].splitlines()
    assert (refused["status"], "only the box's owners" in line, "sudo" in line) == (1, True, True)


def test_the_service_takes_back_the_files_that_root_left(seen):
    assert seen["root's files"]["owners"] == ["tenzi-pi", "tenzi-pi"]


def test_holding_menu_powers_off_and_the_panels_say_when_to_unplug(seen):
    off = seen["power off"]
    assert (off["target"], off["Result"]) == ("active\n", "success")
    goodbye = GoodbyeDisplay(PoweringOff(VirtualBox(standard_config(1)).state, 0)).look(1, 0).view
    assert all(shows(panel, goodbye) for panel in panels_after(off["wire"])[:4])


@pytest.mark.parametrize(("name", "status"), [("again", 0), ("dry run", 0), ("unstartable", 1)])
def test_a_second_run_a_dry_run_or_a_failed_upgrade_leaves_the_box_as_it_was(seen, name, status):
    first, later = seen["install"], seen[name]
    assert later["status"] == status, later["output"]
    for part in ("current", "releases", "unit", "boot", "config"):
        assert later[part] == first[part]
    assert later["service"]["ActiveState"] == "active"


def test_a_dry_run_does_not_interrupt_play(seen):
    assert seen["dry run"]["service"]["MainPID"] == seen["again"]["service"]["MainPID"]


def test_a_failed_upgrade_says_why(seen):
    assert "a-bad-release" in seen["unstartable"]["output"]


def test_uninstall_leaves_only_config_history_and_backups(seen):
    gone = seen["uninstall"]
    assert gone["status"] == 0, gone["output"]
    assert (gone["config"], gone["boot"]["config.txt"]) == (CONFIG, STOCK_BOOT)
    assert gone["history"] == seen["again"]["history"] is not None
    assert (gone["service"]["LoadState"], gone["service"]["MainPID"]) == ("not-found", "0")
    assert seen["left"]["files"] == []
    assert seen["left"]["user"]["status"] != 0
