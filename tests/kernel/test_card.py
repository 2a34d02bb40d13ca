"""From `tenzi-pi card` to a finished round, with real cloud-init, no network and no login."""

import json
import zlib

import pytest

from tenzi_pi.config.files import check_files
from tenzi_pi.table.menu import Menu
from tenzi_pi.virtual.box import VirtualBox
from tests.kernel.fresh_card import IMAGERS, FreshCard
from tests.kernel.rig import CONFIG, panels_after, rounds

pytestmark = [pytest.mark.rig, pytest.mark.slow]

BETTER = ("systemd/tenzi-pi.service", "party console", "console")
BROKEN = ("systemd/tenzi-pi.service", "tenzi-pi run", "tenzi-pi a-bad-release")


def way_to_the_page():
    state = VirtualBox.bare(8).state
    state.has_owner_page, presses = True, ["menu"]
    menu = Menu(state, 1)
    for wanted in ("box", "owner"):
        while menu.entry.id != wanted:
            menu.next_entry()
            presses.append("roll")
        menu.select()
        presses.append("tenzi")
    return presses


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """A card with Imager's settings and no config. It is upgraded twice, once with a power cut."""
    with FreshCard(tmp_path_factory.mktemp("card"), IMAGERS) as card:
        card.prepare()
        card.boot("until_it_restarts", "--reboots")
        laptop = {"installed": card.read("tenzi-pi.txt"), "files": card.listing()}
        laptop["imager's"] = {name: card.read(name) for name in IMAGERS}
        card.boot("answer_the_panels", "--reboots")
        card.boot("first_round")
        (card.out / "way to the page.json").write_text(json.dumps(way_to_the_page()))
        with card.copy(tmp_path_factory.mktemp("page"), "from_a_card.py") as twin:
            twin.boot("look_after_it", "--reboots")
            twin.boot("answer_again", "--reboots")
            twin.boot("round_on_the_parts_found_again")
        card.prepare(edit=BETTER)
        card.boot("good_upgrade")
        laptop["upgraded"] = card.read("tenzi-pi.txt")
        card.prepare(edit=BROKEN)
        card.boot("cut_at_the_switch", "--unplug")
        card.boot("bad_upgrade")
        laptop["rolled back"] = card.read("tenzi-pi.txt")
    return twin.seen | card.seen | laptop


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    """A card on which Imager wrote nothing, whose first install loses its power three times."""
    with FreshCard(tmp_path_factory.mktemp("cut"), {}) as card:
        card.prepare("--config", card.out / "my box.toml", "--country", "gb")
        for moment in ("cut_in_cloud_init", "cut_in_the_build", "cut_at_the_switch"):
            card.boot(moment, "--unplug")
        laptop = {"unfinished": card.read("tenzi-pi.txt")}
        card.boot("until_it_restarts", "--reboots")
        card.boot("round_on_the_given_config")
        laptop["installed"] = card.read("tenzi-pi.txt")
    return card.seen | laptop


def test_it_installs_itself_says_so_and_clears_up(seen):
    assert seen["installed"].startswith("INSTALLED"), seen["installed"]
    assert "tenzi-pi/" not in seen["files"]


def test_imagers_settings_are_untouched_and_all_carried_out(seen):
    assert seen["imager's"] == IMAGERS
    assert seen["imager"] == {"hostname": "table\n", "finished": True, "owners": "maker\n"}


def test_each_panel_asks_for_its_buttons_and_swapped_wires_do_not_matter(seen):
    assert all(panel.on for panel in panels_after(seen["asking"]["wire"]))
    config = check_files({"config.toml": seen["first round"]["config"]})
    assert [[seat.roll, seat.tenzi] for seat in config.seats.values()] == seen["wired"]
    assert config.box.piezo is None


def test_the_service_is_confined_even_while_it_may_use_every_kind_of_part(seen):
    assert seen["asking"]["exposure"] <= 2.0


def test_a_round_is_won_with_nobody_logged_in(seen):
    (played,) = rounds(seen["first round"]["history"])
    assert (played["seats"][0]["place"], seen["first round"]["logins"]) == (1, "")


def test_the_owners_page_listens_only_once_it_is_asked_for_and_runs_doctor(seen):
    assert 8711 in {*seen["ports once it is open"]} - {*seen["ports before it is asked for"]}
    texts = "\n".join(text for verdict, text, _ in seen["checks"] if verdict == "ok")
    assert ("config.txt gives the build" in texts, "and no others" in texts) == (True, True)
    assert texts.count("answers the game") == 8
    assert [check for check in seen["checks"] if check[0] == "FAIL"] == []


def test_a_seat_is_renamed_and_a_backup_takes_that_and_its_round_back(seen):
    assert rounds(seen["renamed"]["history"])[1]["names"] == {"1": "Zoë; $(reboot)"}
    for part in ("config", "history"):
        assert seen["restored"][part] == seen["first round"][part]
        assert seen["restored in a terminal"][part] == seen["first round"][part]


def test_a_broken_config_leaves_the_box_up_and_two_presses_mend_it(seen):
    assert ("peizo" in seen["broken"]["problem"], seen["broken"]["has_last_good"]) == (True, True)
    assert seen["mended"]["config"] == seen["first round"]["config"]
    assert seen["broken"]["config"] in seen["mended"]["kept"]


def test_only_the_service_may_ask_root(seen):
    assert "Permission denied" in seen["root for another user"]["output"]


def test_the_parts_can_be_found_again(seen):
    config = check_files({"config.toml": seen["found again"]["config"]})
    assert [[seat.roll, seat.tenzi] for seat in config.seats.values()] == seen["wired"][1::-1]
    assert len(rounds(seen["found again"]["history"])) == 2


def test_an_upgrade_keeps_the_history_and_the_config(seen):
    before, after = seen["first round"], seen["good upgrade"]
    assert seen["upgraded"].startswith("INSTALLED"), seen["upgraded"]
    assert (after["current"] != before["current"], after["config"]) == (True, before["config"])
    first, _second = rounds(after["history"])
    assert [first] == rounds(before["history"])


def test_a_bad_upgrade_goes_back_even_after_a_power_cut(seen):
    before, after = seen["good upgrade"], seen["bad upgrade"]
    assert seen["at the cut at the switch"]
    for part in ("current", "config", "history", "versions"):
        assert after[part] == before[part]
    assert after["service"]["ActiveState"] == "active"
    assert seen["rolled back"].startswith("FAILED")
    assert "the version you had is still in place" in seen["rolled back"]


def test_power_cuts_only_make_the_install_start_again(cut):
    assert (cut["at the cut in the build"], cut["at the cut at the switch"]) == (False, True)
    assert (cut["unfinished"][:10], cut["installed"][:9]) == ("INSTALLING", "INSTALLED")
    box = cut["first round"]
    assert (box["config"], len(rounds(box["history"])), len(box["versions"])) == (CONFIG, 1, 2)


def test_usb_buttons_and_a_television_are_found_and_the_wizard_stays_hidden(tmp_path):
    with FreshCard(tmp_path, {}) as card:
        card.prepare()
        for boot in ("until_it_restarts", "answer_by_usb"):
            card.boot(boot, "--reboots")
        card.boot("round_by_usb")
    box = card.seen["first round"]
    config = check_files({"config.toml": box["config"]})
    assert (config.usb_seats, config.box.tv, config.seats[2].panel) == ([1, 2], True, None)
    assert [seat["seat"] for seat in rounds(box["history"])[0]["seats"]] == [2]
    assert (card.seen["console"], "console may show" in box["journal"]) == ("tty9\n", False)
    assert any(zlib.decompress((card.out / "television").read_bytes()))


def test_neither_the_wizard_nor_a_missing_radio_holds_the_box_up(cut):
    assert cut["wizard"] == "activating\n"
    assert "own Wi-Fi could not be set up" in cut["installed"].splitlines()[0]
