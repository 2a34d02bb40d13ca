"""A bookworm card that runs an earlier release is upgraded: twice in vain, then for good."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.kernel.rig import CONFIG, PROJECT, STOCK_BOOT, SdCard, rounds

pytestmark = [pytest.mark.rig, pytest.mark.slow]

RELEASES = ("36cf0c5", "0c7df91")
STORED = PROJECT / "tests/stored/v1/every-mode"


@pytest.fixture(scope="module", params=RELEASES)
def seen(request, tmp_path_factory):
    card = SdCard(tmp_path_factory.mktemp("upgrade"), "bookworm", "old_box.py")
    archive = ["git", "archive", "--output", card.out / "old.tar", request.param]
    subprocess.run(archive, cwd=PROJECT, check=True)
    shutil.copy(STORED / "history.sqlite3", card.out)
    with card:
        card.boot("first_boot")
        card.boot("second_boot")
        card.boot("third_boot")
    return card.seen | {"release": request.param}


def assert_one_more_round(earlier, later):
    """A newer version may add keys to a round, but keeps those that it had."""
    *kept, played = later
    assert [
        {key: now[key] for key in was} for was, now in zip(earlier, kept, strict=True)
    ] == earlier
    assert played["round"] == earlier[-1]["round"] + 1
    assert [(seat["seat"], seat["place"]) for seat in played["seats"]] == [(1, 1)]


def test_the_old_release_adds_a_round_to_the_stored_history(seen):
    assert seen["old install"]["status"] == 0, seen["old install"]["output"]
    stored = map(json.loads, (STORED / "history.jsonl").read_text().splitlines())
    assert_one_more_round(list(stored), rounds(seen["old history"]))


@pytest.mark.parametrize(
    ("attempt", "reason"), [("unbuildable", "hatchling"), ("unstartable", "a bad release")]
)
def test_a_failed_upgrade_says_why_and_leaves_the_old_version_running(seen, attempt, reason):
    old, failed = seen["old install"], seen[attempt]
    assert failed["status"] == 1, failed["output"]
    assert reason in failed["output"]
    for part in ("current", "releases", "unit", "boot", "config"):
        assert failed[part] == old[part]
    assert failed["service"]["ActiveState"] == "active"


def test_a_failed_build_does_not_interrupt_play(seen):
    assert seen["unbuildable"]["service"]["MainPID"] == seen["old service"]["MainPID"]


def test_the_old_version_still_keeps_history_after_a_roll_back(seen):
    assert_one_more_round(rounds(seen["old history"]), rounds(seen["history after the roll-back"]))


def test_an_upgrade_replaces_the_old_version_and_keeps_the_config(seen):
    upgrade = seen["upgrade"]
    assert upgrade["status"] == 0, upgrade["output"]
    assert upgrade["releases"] == [upgrade["current"]] != seen["old install"]["releases"]
    assert upgrade["unit"] == (PROJECT / "systemd/tenzi-pi.service").read_text()
    assert upgrade["config"] == CONFIG
    assert upgrade["service"]["ActiveState"] == "active"


def test_the_new_version_keeps_every_round_and_adds_its_own(seen):
    assert_one_more_round(rounds(seen["history after the roll-back"]), rounds(seen["new history"]))
    assert Path(seen["old format"]).name in seen["after a reboot"]["readers"]["maker"]


def test_the_owner_keeps_the_history_through_a_roll_back(seen):
    assert "history.sqlite3" in seen["unstartable"]["readers"]["maker"]


@pytest.mark.parametrize("moment", ["upgrade", "after a reboot", "lodger taken off", "uninstall"])
def test_an_upgrade_closes_the_folder_to_all_but_the_owner(seen, moment):
    assert "history.sqlite3" in seen["old install"]["readers"]["lodger"]
    assert "history.sqlite3" in seen[moment]["readers"]["maker"]
    assert seen[moment]["readers"]["lodger"] == []


def test_another_users_doctor_says_why_it_cannot_look(seen):
    said = seen["the lodger's doctor"]["output"]
    assert ("only the box's owners" in said, "History: holds" in said) == (True, False)


def test_a_second_user_who_runs_the_installer_is_an_owner_too(seen):
    readers = seen["install by the lodger"]["readers"]
    assert "history.sqlite3" in readers["lodger"]
    assert readers["maker"] == readers["lodger"]


def test_the_service_is_no_more_exposed_than_it_was(seen):
    old, new = (
        float(re.search(r"tenzi-pi.service: (\d+\.\d)", seen[f"{age} security"]["output"])[1])
        for age in ("old", "new")
    )
    assert new <= old


def test_the_names_that_the_old_release_logged_are_not_reported_and_can_be_cleared(seen):
    assert "round over: 1. Red" in seen["journal"]
    assert "round over" in seen["report"]["output"]
    assert "Red" not in seen["report"]["output"] + seen["cleared journal"]


def test_the_old_block_in_config_txt_becomes_what_a_new_card_would_get(seen):
    upgraded = seen["upgrade"]["boot"]["config.txt"]
    assert (upgraded != seen["old install"]["boot"]["config.txt"]) == (
        seen["release"] == RELEASES[0]
    )
    assert upgraded in seen["stock file, edited"]["output"]


def test_a_round_played_under_the_old_release_replays_to_its_result(seen, tenzi_pi, tmp_path):
    (exported := tmp_path / "round.toml").write_text(seen["export"]["output"])
    status, output, errors = tenzi_pi("replay", exported, "--json")
    assert status == 0, errors
    assert json.loads(output)["seats"] == rounds(seen["old history"])[-1]["seats"]


def test_doctor_passes_the_upgraded_box(seen):
    assert seen["doctor"]["status"] == 0, seen["doctor"]["output"]


def test_uninstall_undoes_what_either_version_did_to_config_txt(seen):
    assert seen["uninstall"]["boot"]["config.txt"] == STOCK_BOOT
