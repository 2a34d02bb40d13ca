"""The service's Wi-Fi requests, through the socket to real NetworkManager on simulated radios."""

import json
import re

import pytest

from tenzi_pi.ui.words import say

pytestmark = [pytest.mark.rig, pytest.mark.slow]

HOTSPOT = "tenzi-pi-hotspot"


@pytest.fixture(scope="module")
def seen(installed_card, tmp_path_factory):
    with installed_card.copy(tmp_path_factory.mktemp("wifi"), "wifi.py") as card:
        card.boot("new")
        card.boot("rebooted", "--unplug")
        card.boot("after_a_power_cut")
    return card.seen


def shown(step):
    return step["shown"]["result"]


def test_a_box_says_what_it_lacks(seen):
    state, offer = seen["no manager"]
    assert (state["result"]["has_radio"], offer["error"]) == (False, say("radio.missing"))
    state, offer, unknown = seen["no country"]
    assert (state["result"]["has_radio"], state["result"]["country"]) == (True, "")
    assert offer["error"] == say("radio.no_country")
    assert unknown["error"] == say("radio.bad_country", code="XX")


def test_with_a_country_it_offers_its_own_network_and_still_sees_others(seen):
    step = seen["country"]
    assert (step["connection"], list(step["files"])) == (HOTSPOT, [f"{HOTSPOT}.nmconnection"])
    assert (shown(step)["country"], shown(step)["joined"]) == ("GB", "")
    assert [(one["name"], one["locked"]) for one in shown(step)["nearby"]] == [("home", True)]


@pytest.mark.parametrize(
    ("step", "before", "why"),
    [
        ("wrong", "country", "wrong_password"),
        ("wrong for a known one", "right", "wrong_password"),
        ("not there", "right", "not_found"),
    ],
)
def test_a_failure_says_why_and_brings_the_last_network_back(seen, step, before, why):
    assert shown(seen[step])["failure"] == say(f"radio.{why}")
    for part in ("connection", "addresses", "known", "files"):
        assert seen[step][part] == seen[before][part]


@pytest.mark.parametrize(
    ("step", "before", "why"),
    [("no address", "right", "no_address"), ("odd and wrong", "open", "turned_away")],
)
def test_if_the_last_network_has_gone_too_the_hotspot_starts(seen, step, before, why):
    assert shown(seen[step])["failure"] == say(f"radio.{why}")
    assert (seen[step]["connection"], seen[step]["files"]) == (HOTSPOT, seen[before]["files"])


def test_the_answer_comes_before_the_attempt_ends_and_there_is_one_at_a_time(seen):
    assert seen["wrong for a known one"]["answer"]["error"] == say("radio.busy")


def test_a_phone_on_the_hotspot_sees_the_failure_and_gets_its_answer_to_a_join(seen):
    assert json.loads(seen["on the phone"]["output"])["failure"] == say("radio.wrong_password")
    assert seen["right"]["answer"] == {"status": 0, "output": "{}\n"}


@pytest.mark.parametrize("step", ["right", "open", "odd", "changed"])
def test_it_joins(seen, step):
    assert (shown(seen[step])["joined"], shown(seen[step])["failure"]) == (seen[step]["name"], "")
    assert "192.168.7.50/24" in seen[step]["addresses"]
    assert f"{seen[step]['connection']}.nmconnection" in seen[step]["files"]


def test_after_a_reboot_a_new_password_wins_over_the_old_profile(seen):
    assert "imagers.nmconnection" in seen["rebooted"]["files"]
    assert seen["rebooted"]["connection"] == seen["changed"]["connection"]
    assert "starting connection 'netplan" not in seen["logs of rebooted"]["journal"]


def test_a_hotspot_that_was_not_installed_serves_a_phone_until_the_next_boot(seen):
    assert seen["offered"]["answer"]["hotspot"]["address"] == "10.42.0.1"
    assert re.search(r"lease of 10\.42\.0\.\d+ obtained", seen["lease"]["output"])
    assert not any(HOTSPOT in line for line in seen["after a power cut"]["known"])


def test_a_power_cut_in_an_attempt_leaves_nothing_and_a_hidden_wpa3_network_is_rejoined(seen):
    assert seen["after a power cut"]["files"] == seen["offered"]["files"]
    assert shown(seen["after a power cut"])["joined"] == seen["odd"]["name"]


def test_no_password_is_in_a_log_or_on_a_command_line(seen):
    logs = [seen["logs of new"], seen["logs of rebooted"]]
    commands = "\n".join(line for log in logs for line in log["commands"])
    journal = "\n".join(log["journal"] for log in logs)
    assert "connection up uuid" in commands
    assert "Config: added 'psk'" in journal
    assert "Traceback" not in journal
    passwords = {step["password"] for step in seen.values() if "password" in step} - {""}
    passwords.add(seen["offered"]["answer"]["hotspot"]["password"])
    assert len(passwords) == 5
    assert [word for word in passwords if word in commands + journal] == []
    assert [name for name in ("nowhere", "1;2;") if name in commands] == []
